"""The bytes of a saved file as text, and CSV or JSON text as a sheet."""

import csv
import io
import json
import re
from collections.abc import Iterator
from itertools import islice

from tracker.parsing.spreadsheets.headers import ROWS_ABOVE_HEADER, known_headers
from tracker.parsing.spreadsheets.sheets import MAX_ROWS, BadRow, Sheet, Unreadable
from tracker.parsing.writing import FORMULA, written_shares

# Unicode, and what spreadsheets save in. Each further encoding makes short files harder to tell apart.
_ENCODINGS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 gb18030 big5hkscs cp932 euc_jis_2004 cp949 "
    "cp874 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256"
).split()
# Ids and paths read the same in every encoding. Many of them would outweigh a few Chinese headers.
_LONG_ASCII = re.compile(
    rb"(?<![\x01-\x7f])([\x01-\x7f]{8})[\x01-\x7f]{9,}?(?:([\x01-\x7f]{8})(?=[^\x01-\x7f])|\Z)"
)
_SEPARATORS = ",;\t|，；"


def decoded(content: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    import chardet

    sample = _LONG_ASCII.sub(rb"\1 \2", content)
    encoding = chardet.detect(
        sample, max_bytes=len(sample) + 1, include_encodings=_ENCODINGS, no_match_encoding=None
    )["encoding"]
    if not encoding:
        raise Unreadable("encoding")
    try:
        return content.decode(encoding), encoding
    except UnicodeDecodeError:
        raise Unreadable("encoding") from None


def csv_sheet(text: str) -> Sheet:
    """The separator is the one that gives the best header."""

    def reader(separator: str, strict: bool = False) -> Iterator[list[str]]:
        lines = io.StringIO(text, newline="")
        return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)

    def fit(separator: str) -> tuple[int, int]:
        rows = islice(reader(separator), ROWS_ABOVE_HEADER)
        return max(((known_headers(row), len(row)) for row in rows), default=(0, 0))

    rows: list[list[str]] = []
    try:
        for row in islice(reader(max(_SEPARATORS, key=fit), strict=True), 2 * MAX_ROWS + 1):
            rows.append([cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell for cell in row])
    except csv.Error:
        raise BadRow("quotes", str(len(rows) + 1)) from None
    if len(rows) > 2 * MAX_ROWS:
        raise Unreadable("size")
    return Sheet("", rows)


def json_sheet(text: str) -> Sheet:
    """The tasks of our own JSON export."""
    plain = ("id", "title", "track", "difficulty", "url", "status")
    rows = [[*plain, "files", "reviewer", "people", "shares"]]
    try:
        for task in json.loads(text)["tasks"]:
            claims = sorted(task.get("claims", ()), key=lambda claim: claim["login"] != task.get("done_by"))
            shares = task.get("shares", {})
            if any(claim["status"] == "done" and claim["pulls"] for claim in claims):
                # Listed as done, those who only share the credit would pass for the first to finish.
                claims = [claim for claim in claims if claim["pulls"] or claim["login"] not in shares]
            on_github = (claim for claim in claims if ":" not in claim["login"])
            people = (" ".join([each["status"], f"@{each['login']}", *each["pulls"]]) for each in on_github)
            others = [" ".join(task.get("paths", ())), f"@{task.get('reviewer') or ''}", "\n".join(people)]
            rows.append([*(str(task.get(name) or "") for name in plain), *others, written_shares(shares)])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Unreadable("json") from None
    return Sheet("", rows)
