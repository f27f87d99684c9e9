"""An XLSX file as sheets of text, with their links, struck text and merged cells.

openpyxl's read-only mode drops those three, and its other mode holds every cell in memory as an object.
So this module extends the parsers of the read-only mode.
"""

import io
import re
import warnings
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from lxml import etree
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries
from openpyxl.worksheet._reader import FORMULA_TAG, INLINE_STRING, WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from tracker.parsing.spreadsheets.headers import ROWS_ABOVE_HEADER
from tracker.parsing.spreadsheets.sheets import (
    MAX_COLUMNS,
    MAX_ROWS,
    CellDetails,
    Sheet,
    Unreadable,
    count_filled,
    padded,
)

_LAST_ROW = 2**20  # of an Excel sheet
_MAX_UNPACKED_BYTES = 200_000_000
_QUOTED = r'\s*"((?:[^"]|"")*)"\s*'
_HYPERLINK = re.compile(rf"\s*HYPERLINK\({_QUOTED}(?:[,;](?:{_QUOTED}|\s*([0-9]+)\s*))?\)\s*", re.IGNORECASE)
_NO_DETAILS = CellDetails()

_NAMESPACE = "{" + SHEET_MAIN_NS + "}"
_STRING_TAG = _NAMESPACE + "si"
_TEXT_TAG = _NAMESPACE + "t"
_RUN_TAG = _NAMESPACE + "r"
_FONT_TAG = _NAMESPACE + "rPr"
_STRIKE_TAG = _NAMESPACE + "strike"

# Text in several fonts: each part, and whether it is struck through. None means that the cell's font decides.
_RichText = tuple[tuple[str, bool | None], ...]


class _Style(NamedTuple):
    is_struck: bool
    is_percent: bool


def xlsx_sheets(content: bytes) -> list[Sheet]:
    """Return the sheets of an XLSX file. Raise Unreadable if the file is damaged or too large."""
    try:
        archive = ZipFile(io.BytesIO(content))
        if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise Unreadable("size")
        with warnings.catch_warnings(action="ignore"):
            reader = _BookReader(io.BytesIO(content), read_only=True)
            reader.read()
            return [_read_sheet(worksheet, archive) for worksheet in reader.wb.worksheets]
    except Unreadable:
        raise
    except Exception:  # A damaged workbook can raise almost any error.
        raise Unreadable("workbook") from None


def _read_sheet(worksheet: Any, archive: ZipFile) -> Sheet:
    if worksheet.sheet_state != "visible":
        return Sheet(worksheet.title, [], is_hidden=True)
    book = worksheet.parent
    sheet = Sheet(worksheet.title, [])
    with archive.open(worksheet._worksheet_path) as file:
        parser = _SheetParser(
            file,
            worksheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
        )
        _add_rows(sheet, parser, worksheet)
    _add_links(sheet, parser.hyperlinks.hyperlink, _link_targets(archive, worksheet._worksheet_path))
    if parser.merged_cells:
        for merged in parser.merged_cells.mergeCell[:MAX_ROWS]:
            _add_merged_cell(sheet, merged.ref)
    return sheet


def _add_rows(sheet: Sheet, parser: "_SheetParser", worksheet: Any) -> None:
    @cache
    def style_of(style_id: int) -> _Style:
        cell = ReadOnlyCell(worksheet, 1, 1, None, style_id=style_id)
        return _Style(is_struck=bool(cell.font.strike), is_percent=cell.number_format.endswith("%"))

    filled_rows = 0
    for row_number, cells in parser.parse():
        parser.row_dimensions.clear()  # They would take more memory than the text.
        index = row_number - 1
        row: list[str] = []
        for cell, formula in cells:
            is_empty = cell["value"] is None and formula is None
            if is_empty or cell["column"] > MAX_COLUMNS:
                continue
            text, details = _read_cell(cell, formula, style_of(cell["style_id"]))
            # The file leaves out empty cells and empty rows.
            while len(row) < cell["column"] - 1:
                row.append("")
            if details is not _NO_DETAILS:
                sheet.details.setdefault(index, {})[len(row)] = details
            row.append(text)
        if not any(row):
            sheet.details.pop(index, None)
            continue
        filled_rows += 1
        if filled_rows > MAX_ROWS + ROWS_ABOVE_HEADER or row_number > _LAST_ROW:
            raise Unreadable("size")
        # The empty rows share one list, because there can be a million of them.
        sheet.rows.extend([[]] * (index - len(sheet.rows)))
        sheet.rows.append(row)


def _read_cell(cell: dict[str, Any], formula: str | None, style: _Style) -> tuple[str, CellDetails]:
    """Return the text that the cell shows, and its details."""
    value = cell["value"]
    data_type = cell["data_type"]  # "n" is a number, "e" an error, and "str" a formula's text, even if empty
    link = ""
    if formula and (hyperlink := _HYPERLINK.fullmatch(formula)):
        address, text_label, number_label = (part.replace('""', '"') for part in hyperlink.groups(""))
        value = text_label or number_label or address
        link = _web_address(address)
    elif formula is not None and value is None and data_type != "str":
        return f"={formula}", CellDetails(problem="formula")
    elif data_type == "e":
        return str(value), CellDetails(problem="error")
    elif data_type == "n" and style.is_percent:
        value = f"{value * 100:g}%"

    if isinstance(value, tuple):
        text = "".join(part for part, _ in value)
        unstruck_text = _unstruck_text(value, style.is_struck)
    else:
        text = "" if value is None else str(value)
        unstruck_text = "" if style.is_struck else None
    if link or unstruck_text is not None:
        return text, CellDetails(link, unstruck_text)
    return text, _NO_DETAILS


def _unstruck_text(rich_text: _RichText, is_cell_struck: bool) -> str | None:
    """Return the text that is not struck through, or None if nothing is struck."""
    unstruck_parts = []
    for part, is_struck in rich_text:
        if is_struck is None:
            is_struck = is_cell_struck
        if not is_struck:
            unstruck_parts.append(part)
    if len(unstruck_parts) == len(rich_text):
        return None
    return "".join(unstruck_parts)


def _link_targets(archive: ZipFile, sheet_path: str) -> dict[str | None, str]:
    """Return the address of each link in the sheet, by the link's id."""
    folder, _, name = sheet_path.rpartition("/")
    path = f"{folder}/_rels/{name}.rels"
    if path not in archive.namelist():
        return {}
    relations = etree.fromstring(archive.read(path), etree.XMLParser(resolve_entities=False))
    return {relation.get("Id"): relation.get("Target", "") for relation in relations}


def _add_links(sheet: Sheet, links: list[Any], targets: dict[str | None, str]) -> None:
    for link in links:
        address = _web_address(targets.get(link.id, ""))
        if not address:
            continue
        if link.location:
            address += f"#{link.location}"
        rows, columns = _area(sheet, link.ref)
        for index in rows:
            end = min(columns.stop, len(sheet.rows[index]))
            for column in range(columns.start, end):
                row_details = sheet.details.setdefault(index, {})
                row_details[column] = replace(row_details.get(column, _NO_DETAILS), link=address)


def _web_address(address: str) -> str:
    """Return the address if it is an HTTP or HTTPS one, or else an empty string."""
    return address if address.startswith(("http://", "https://")) else ""


def _add_merged_cell(sheet: Sheet, reference: str) -> None:
    """Record a cell that is merged across a row, and copy one that is merged down into each of its rows."""
    rows, columns = _area(sheet, reference)
    if not rows:
        return
    top_row = sheet.rows[rows.start]
    column = columns.start
    if column >= len(top_row) or not top_row[column]:
        return
    if len(columns) > 1 and count_filled(top_row) == 1:
        sheet.merged_across[rows.start] = columns
    details = sheet.details.get(rows.start, {}).get(column)
    for index in rows[1:]:
        if sheet.rows[index]:
            sheet.rows[index] = padded(sheet.rows[index], column + 1)
            sheet.rows[index][column] = top_row[column]
            if details:
                sheet.details.setdefault(index, {})[column] = details


def _area(sheet: Sheet, reference: str) -> tuple[range, range]:
    """Return the indexes of the rows and of the columns in a reference such as ``B2:C5``."""
    # The bounds count from 1. A reference to whole columns or rows, such as "B:C", lacks two of them.
    left, top, right, bottom = range_boundaries(reference)
    rows = range((top or 1) - 1, min(bottom or _LAST_ROW, len(sheet.rows)))
    columns = range((left or 1) - 1, right or MAX_COLUMNS)
    return rows, columns


class _BookReader(ExcelReader):
    """openpyxl's reader, changed to keep which parts of a shared string are struck through."""

    package: Any
    shared_strings: list[Any]

    def read_strings(self) -> None:
        part = self.package.find(SHARED_STRINGS)
        if not part:
            return
        with self.archive.open(part.PartName[1:]) as file:
            for _, element in iterparse(file):
                if element.tag == _STRING_TAG:
                    self.shared_strings.append(_read_string(element))
                    element.clear()


class _SheetParser(WorkSheetParser):
    """openpyxl's parser, changed to keep both a formula and its result, and struck parts of a string."""

    def parse_cell(self, element: Any) -> Any:
        """Return the cell with its stored value, and its formula or None."""
        inline_string = element.find(INLINE_STRING)
        if inline_string is not None:
            element.remove(inline_string)
        cell = super().parse_cell(element)
        if inline_string is not None:
            cell["value"] = _read_string(inline_string)
        return cell, element.findtext(FORMULA_TAG)


def _read_string(element: Element) -> str | _RichText:
    runs = element.findall(_RUN_TAG)
    if not runs:
        return _read_text(element)
    return tuple((_read_text(run), _is_run_struck(run)) for run in runs)


def _read_text(element: Element) -> str:
    # Excel writes a carriage return as _x000D_, and protects a real underscore with _x005F_.
    return element.findtext(_TEXT_TAG, "").replace("_x000D_", "").replace("_x005F_", "_")


def _is_run_struck(run: Element) -> bool | None:
    """Return None if this part of the text has no font of its own."""
    font = run.find(_FONT_TAG)
    if font is None:
        return None
    strike = font.find(_STRIKE_TAG)
    return strike is not None and strike.get("val") not in ("0", "false")
