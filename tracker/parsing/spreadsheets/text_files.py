"""The bytes of a saved file as text, and CSV or JSON text as a sheet."""

import csv
import io
import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from tracker.parsing.spreadsheets.headers import ROWS_ABOVE_HEADER, count_known_headers
from tracker.parsing.spreadsheets.sheets import MAX_ROWS, BadRow, Sheet, Unreadable
from tracker.parsing.writing import FORMULA, written_shares

# Unicode, and what spreadsheets save in. Each further encoding makes short files harder to tell apart.
_ENCODINGS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 gb18030 big5hkscs cp932 euc_jis_2004 cp949 "
    "cp874 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256"
).split()
# Long runs of ASCII are shortened before the encoding is guessed. Ids and paths read the same in every
# encoding, and many of them would outweigh a few Chinese headers.
_LONG_ASCII = re.compile(
    rb"(?<![\x01-\x7f])([\x01-\x7f]{8})[\x01-\x7f]{9,}?(?:([\x01-\x7f]{8})(?=[^\x01-\x7f])|\Z)"
)
_SEPARATORS = ",;\t|，；"
_MAX_CSV_ROWS = 2 * MAX_ROWS  # Not every row is a task: some are blank.
_JSON_TEXT_FIELDS = ("id", "title", "track", "difficulty", "url", "status")


def decoded(content: bytes) -> tuple[str, str]:
    """Return the text, and the name of its encoding."""
    import chardet  # It is slow to load.

    sample = _LONG_ASCII.sub(rb"\1 \2", content)
    guess = chardet.detect(
        sample, max_bytes=len(sample) + 1, include_encodings=_ENCODINGS, no_match_encoding=None
    )
    encoding = guess["encoding"]
    if not encoding:
        raise Unreadable("encoding")
    try:
        return content.decode(encoding), encoding
    except UnicodeDecodeError:
        raise Unreadable("encoding") from None


def csv_sheet(text: str) -> Sheet:
    """Return CSV text as a sheet. The separator is the one that gives the best header."""
    rows: list[list[str]] = []
    try:
        separator = max(_SEPARATORS, key=lambda separator: _header_score(text, separator))
        for row in _csv_rows(text, separator, strict=True):
            rows.append([_unescape_formula(cell) for cell in row])
            if len(rows) > _MAX_CSV_ROWS:
                raise Unreadable("size")
    except csv.Error:
        raise BadRow("quotes", str(len(rows) + 1)) from None
    return Sheet("", rows)


def json_sheet(text: str) -> Sheet:
    """Return the tasks of our own JSON export as a sheet."""
    rows = [[*_JSON_TEXT_FIELDS, "files", "reviewer", "people", "shares"]]
    try:
        for task in json.loads(text)["tasks"]:
            row = [str(task.get(name) or "") for name in _JSON_TEXT_FIELDS]
            row.append(" ".join(task.get("paths", ())))
            row.append(f"@{task.get('reviewer') or ''}")
            row.append(_people_cell(task))
            row.append(written_shares(task.get("shares", {})))
            rows.append(row)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Unreadable("json") from None
    return Sheet("", rows)


def _csv_rows(text: str, separator: str, *, strict: bool) -> Iterator[list[str]]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _header_score(text: str, separator: str) -> tuple[int, int]:
    """Return the number of known headers, and of cells, in the best of the first rows."""
    first_rows = islice(_csv_rows(text, separator, strict=False), ROWS_ABOVE_HEADER)
    scores = [(count_known_headers(row), len(row)) for row in first_rows]
    return max(scores, default=(0, 0))


def _unescape_formula(cell: str) -> str:
    """Return the cell without the apostrophe that an export puts before a formula."""
    if cell.startswith("'") and FORMULA.match(cell):
        return cell[1:]
    return cell


def _people_cell(task: dict[str, Any]) -> str:
    """Return a line such as ``done @ann owner/name#1`` for each claim. The person who finished is first."""
    claims = sorted(task.get("claims", ()), key=lambda claim: claim["login"] != task.get("done_by"))
    if any(claim["status"] == "done" and claim["pulls"] for claim in claims):
        # Leave out people who only share the credit. Listed as done, they would seem to have finished first.
        shares = task.get("shares", {})
        claims = [claim for claim in claims if claim["pulls"] or claim["login"] not in shares]
    lines = []
    for claim in claims:
        is_local_account = ":" in claim["login"]
        if not is_local_account:
            lines.append(" ".join([claim["status"], f"@{claim['login']}", *claim["pulls"]]))
    return "\n".join(lines)
