"""The bytes of a saved file as text, or as sheets of text."""

import csv
import io
import json
import re
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any
from zipfile import ZipFile

from tracker.parsing.sheets import ROWS_ABOVE_HEADER, BadRow, Sheet, known_headers
from tracker.parsing.writing import FORMULA

MAX_ROWS = 100_000
MAX_COLUMNS = 100
_MAX_UNPACKED_BYTES = 200_000_000
# Unicode, and what spreadsheets save in. Each further encoding makes short files harder to tell apart.
_ENCODINGS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 gb18030 big5hkscs cp932 euc_jis_2004 cp949 "
    "cp874 cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256"
).split()
_SEPARATORS = ",;\t|，；"
_MERGED_DOWN = re.compile(rb'<mergeCell ref="([A-Z]{1,2})([0-9]{1,7}):\1([0-9]{1,7})"')


class Unreadable(ValueError):
    """``args[0]`` names the cause: encoding, workbook, json or size."""


def decoded(content: bytes) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    import chardet

    encoding = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS, no_match_encoding=None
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


def xlsx_sheets(content: bytes) -> list[Sheet]:
    import openpyxl

    try:
        archive = ZipFile(io.BytesIO(content))
        if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise Unreadable("size")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return [_sheet(sheet, archive) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except Unreadable:
        raise
    except Exception:  # A damaged workbook fails in any of a dozen ways.
        raise Unreadable("workbook") from None


def _sheet(sheet: Any, archive: ZipFile) -> Sheet:
    from openpyxl.utils import column_index_from_string

    sheet.reset_dimensions()  # Some programs write wrong ones.
    rows: list[list[str]] = []
    filled = 0
    for values in islice(sheet.iter_rows(values_only=True), 2**20):
        rows.append(["" if value is None else str(value) for value in values[:MAX_COLUMNS]])
        if (filled := filled + any(rows[-1])) > MAX_ROWS + ROWS_ABOVE_HEADER:
            raise Unreadable("size")
    # A track that is merged over its tasks holds for each. A read-only sheet does not tell of merges.
    for letters, top, bottom in _MERGED_DOWN.findall(archive.read(sheet._worksheet_path))[:MAX_ROWS]:
        column, (first, *below) = (
            column_index_from_string(letters.decode()) - 1,
            rows[int(top) - 1 : int(bottom)],
        )
        for row in (row for row in below if any(row) and column < len(first)):
            row += [""] * (column + 1 - len(row))
            row[column] = first[column]
    return Sheet(sheet.title, rows)


def json_sheet(text: str) -> Sheet:
    """The tasks of our own JSON export."""
    plain = ("id", "title", "track", "difficulty", "url", "status")
    rows = [[*plain, "files", "reviewer", "people"]]
    try:
        for task in json.loads(text)["tasks"]:
            claims = sorted(task.get("claims", ()), key=lambda claim: claim["login"] != task.get("done_by"))
            on_github = (claim for claim in claims if ":" not in claim["login"])
            people = (" ".join([each["status"], f"@{each['login']}", *each["pulls"]]) for each in on_github)
            others = [" ".join(task.get("paths", ())), f"@{task.get('reviewer') or ''}", "\n".join(people)]
            rows.append([*(str(task.get(name) or "") for name in plain), *others])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Unreadable("json") from None
    return Sheet("", rows)
