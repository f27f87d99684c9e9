"""The id in a list's id cell. An id that may have been mangled is no id."""

import re

from tracker.parsing.ids import single_id
from tracker.parsing.task_lists.status_words import DATE, MARKS
from tracker.parsing.text import MAX_TEXT, plain

_MARK = re.compile(f"[{MARKS}]")
_SHORT_DATE = re.compile(rf"(?<=[{MARKS}])[ (]*[0-9]{{1,2}}[-/.][0-9]{{1,2}}[ )]*$")
_REMARK = re.compile(rf"(?<=[{MARKS}]) *\([^()]*\)")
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
    """The id in a cell such as ``✅A-1`` or ``8 ✅(2024/5/1)``."""
    cell = _REMARK.sub("", without_date(plain(cell[:MAX_TEXT]))).strip()
    bare = _DECORATION.sub("", cell)
    return None if _MONTH_AND_DAY.fullmatch(bare) or _NO_WHOLE_NUMBER.fullmatch(cell) else single_id(bare)


def sheet_id(cell: str, previous: str | None = None) -> str | None:
    """A spreadsheet shows 1 as 1.0, and 1000 as 1,000. But 1.100 is a number only if it follows 1099."""
    if whole := _ZERO_FRACTION.fullmatch(cell):
        return bare_id(whole[1])
    if grouped := _THOUSANDS.fullmatch(cell):
        number = int(grouped[1] + grouped[3])
        return str(number) if grouped[2] != "." or previous == str(number - 1) else None
    return bare_id(cell)


def looks_mangled(cell: str) -> bool:
    """Whether a cell that is no id looks like a date or a decimal number."""
    return bool(_MONTH_AND_DAY.fullmatch(cell) or DATE.match(cell) or _DAY_OR_DECIMAL.fullmatch(cell))


def without_date(cell: str) -> str:
    """Some lists write the day of the merge beside the tick."""
    return _SHORT_DATE.sub("", DATE.sub("", cell)) if _MARK.search(cell) else cell
