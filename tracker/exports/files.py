"""Writes an export as CSV, XLSX, Markdown or JSON."""

import io
import json
from collections.abc import Sequence

from tracker.exports.documents import as_json
from tracker.exports.tables import Row, result_rows, task_rows
from tracker.models import Event
from tracker.parsing.writing import csv_text, markdown_table

# The suffix and the media type of each format.
FORMATS = {
    "csv": ("csv", "text/csv; charset=utf-8"),
    "xlsx": ("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    "markdown": ("md", "text/markdown; charset=utf-8"),
    "json": ("json", "application/json"),
}
FORMAT_BY_SUFFIX = {suffix: name for name, (suffix, _type) in FORMATS.items()}


def exported(event: Event, format_: str, *, results: bool = False) -> bytes:
    """Returns the file with the event's tasks, or with its results. JSON always has both."""
    if format_ == "json":
        return json.dumps(as_json(event), ensure_ascii=False, indent=2).encode() + b"\n"
    rows = result_rows(event) if results else task_rows(event)
    if format_ == "csv":
        return csv_text(rows).encode("utf-8-sig")  # Excel needs the byte order mark.
    if format_ == "xlsx":
        return _workbook(rows)
    return markdown_table(rows).encode()


def _workbook(rows: Sequence[Row]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Docathon")
    sheet.freeze_panes = "A2"
    for index, column in enumerate(zip(*rows[:200], strict=True), 1):
        longest = max(len(str(value)) for value in column)
        sheet.column_dimensions[get_column_letter(index)].width = min(60, longest + 3)

    def cell(value: str | float) -> object:
        if value == "":
            return None
        if isinstance(value, str) and value.startswith(("=", "#")):
            # Excel must not read this text as a formula or an error, even after someone edits it.
            text = WriteOnlyCell(sheet, value)
            text.data_type = "s"
            text.quotePrefix = True
            return text
        return value

    for row in rows:
        sheet.append([cell(value) for value in row])
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
