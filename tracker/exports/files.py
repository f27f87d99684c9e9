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
    """JSON always has both tasks and results."""
    if format_ == "json":
        return json.dumps(as_json(event), ensure_ascii=False, indent=2).encode() + b"\n"
    rows = result_rows(event) if results else task_rows(event)
    if format_ == "csv":
        return csv_text(rows).encode("utf-8-sig")  # Excel needs the mark.
    return _workbook(rows) if format_ == "xlsx" else markdown_table(rows).encode()


def _workbook(rows: Sequence[Row]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Docathon")
    sheet.freeze_panes = "A2"
    for index, column in enumerate(zip(*rows[:200], strict=True), 1):
        sheet.column_dimensions[get_column_letter(index)].width = min(
            60, 3 + max(len(str(v)) for v in column)
        )

    def cell(value: str | float) -> object:
        if not (isinstance(value, str) and value.startswith(("=", "#"))):
            return None if value == "" else value
        text = WriteOnlyCell(sheet, value)
        text.data_type, text.quotePrefix = "s", True  # neither a formula nor an error, even once it is edited
        return text

    for row in rows:
        sheet.append(list(map(cell, row)))
    book.save(file := io.BytesIO())
    return file.getvalue()
