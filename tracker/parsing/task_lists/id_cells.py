"""Reading the id in a row's id cell. An id that a spreadsheet program may have changed is refused."""

import re

from tracker.parsing.ids import single_id
from tracker.parsing.task_lists.status_words import DATE, MARKS
from tracker.parsing.text import MAX_TEXT, plain

_MARK = re.compile(f"[{MARKS}]")
_SHORT_DATE = re.compile(rf"(?<=[{MARKS}])[ (]*[0-9]{{1,2}}[-/.][0-9]{{1,2}}[ )]*$")
_NOTE_AFTER_MARK = re.compile(rf"(?<=[{MARKS}]) *\([^()]*\)")
_DECORATION = re.compile(r"^[^\w#]+|\W+$")
# A spreadsheet makes "Jan-01" of 1-1. Our own ids are in capitals, so "DEC-1" is one.
_MONTH_AND_DAY = re.compile(
    r"(?![A-Z]{3}-[1-9])"
    r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mrz|mai|okt|dez|ene|abr|ago|dic|avr)-[0-9]{1,4}"
)
_DAY_OR_DECIMAL = re.compile(r"[0-9]{1,2}-[A-Za-z]{3}|[0-9]+[.,][0-9]+(?:[Ee][+][0-9]+)?")
_NO_WHOLE_NUMBER = re.compile(r"[-−.,$€£¥][0-9]+|[0-9]+ ?[%$€£¥]")
_ZERO_FRACTION = re.compile(r"'?([0-9]+)[.,](?!000$)0+")
_THOUSANDS = re.compile(r"'?([1-9][0-9]{0,2})([,. ])([0-9]{3})")


def bare_id(cell: str) -> str | None:
    """Return the id in a cell such as ``✅A-1`` or ``8 ✅(2024/5/1)``, or None if it holds no id."""
    cell = without_date(plain(cell[:MAX_TEXT]))
    cell = _NOTE_AFTER_MARK.sub("", cell).strip()
    undecorated = _DECORATION.sub("", cell)
    if _MONTH_AND_DAY.fullmatch(undecorated) or _NO_WHOLE_NUMBER.fullmatch(cell):
        return None
    return single_id(undecorated)


def sheet_id(cell: str, previous: str | None = None) -> str | None:
    """Return the id in a spreadsheet's cell, which may show 1 as 1.0 and 1000 as 1,000. None if it has none.

    ``previous`` is the id of the row above.
    """
    if match := _ZERO_FRACTION.fullmatch(cell):
        return bare_id(match[1])
    if match := _THOUSANDS.fullmatch(cell):
        thousands, separator, rest = match.groups()
        number = int(thousands + rest)
        # "1.100" could be a decimal number. It is the id 1100 only if it follows 1099.
        if separator == "." and previous != str(number - 1):
            return None
        return str(number)
    return bare_id(cell)


def looks_like_date_or_decimal(cell: str) -> bool:
    """Return whether the cell looks like something that a spreadsheet program made out of an id."""
    return bool(_MONTH_AND_DAY.fullmatch(cell) or DATE.match(cell) or _DAY_OR_DECIMAL.fullmatch(cell))


def without_date(cell: str) -> str:
    """Return the cell without the date that some lists write beside a status mark."""
    if not _MARK.search(cell):
        return cell
    return _SHORT_DATE.sub("", DATE.sub("", cell))
