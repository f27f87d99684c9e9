"""An XLSX file as sheets of text, with their links, struck text and merged cells."""

import io
import re
import warnings
from dataclasses import replace
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from lxml import etree
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries
from openpyxl.worksheet._reader import FORMULA_TAG, INLINE_STRING, WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from tracker.parsing.spreadsheets.headers import ROWS_ABOVE_HEADER
from tracker.parsing.spreadsheets.sheets import MAX_ROWS, Extra, Sheet, Unreadable, padded

_MAX_COLUMNS = 100
_LAST_ROW = 2**20
_MAX_UNPACKED_BYTES = 200_000_000
_QUOTED = r'\s*"((?:[^"]|"")*)"\s*'
_HYPERLINK = re.compile(rf"\s*HYPERLINK\({_QUOTED}(?:[,;](?:{_QUOTED}|\s*([0-9]+)\s*))?\)\s*", re.IGNORECASE)
_NO_EXTRA = Extra()
# Text in several fonts: each part, and whether it is struck through. None leaves that to the cell's font.
Runs = tuple[tuple[str, bool | None], ...]
_STRING, _TEXT, _RUN, _FONT, _STRIKE = (f"{{{SHEET_MAIN_NS}}}{tag}" for tag in "si t r rPr strike".split())


def xlsx_sheets(content: bytes) -> list[Sheet]:
    try:
        archive = ZipFile(io.BytesIO(content))
        if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise Unreadable("size")
        with warnings.catch_warnings(action="ignore"):
            reader = BookReader(io.BytesIO(content), read_only=True)
            reader.read()
            return [_sheet(worksheet, archive) for worksheet in reader.wb.worksheets]
    except Unreadable:
        raise
    except Exception:  # A damaged workbook fails in any of a dozen ways.
        raise Unreadable("workbook") from None


def _sheet(worksheet: Any, archive: ZipFile) -> Sheet:
    if worksheet.sheet_state != "visible":
        return Sheet(worksheet.title, [], is_hidden=True)
    book, sheet = worksheet.parent, Sheet(worksheet.title, [])

    @cache
    def style(style_id: int) -> tuple[bool, bool]:
        """Whether it strikes through, and whether it shows a number as a percentage."""
        cell = ReadOnlyCell(worksheet, 1, 1, None, style_id=style_id)
        return bool(cell.font.strike), cell.number_format.endswith("%")

    with archive.open(worksheet._worksheet_path) as source:
        parser = SheetParser(
            source,
            worksheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
        )
        filled = 0
        for number, cells in parser.parse():
            parser.row_dimensions.clear()  # They would take more memory than the text.
            row: list[str] = []
            for cell, formula in cells:
                if cell["column"] > _MAX_COLUMNS or (cell["value"] is None and formula is None):
                    continue
                text, extra = _cell(cell, formula, *style(cell["style_id"]))
                row += [""] * (cell["column"] - 1 - len(row)) + [text]
                if extra is not _NO_EXTRA:
                    sheet.extras.setdefault(number - 1, {})[len(row) - 1] = extra
            if not any(row):
                sheet.extras.pop(number - 1, None)
                continue
            if (filled := filled + 1) > MAX_ROWS + ROWS_ABOVE_HEADER or number > _LAST_ROW:
                raise Unreadable("size")
            sheet.rows.extend([[]] * (number - 1 - len(sheet.rows)) + [row])
    _add_links(sheet, parser.hyperlinks.hyperlink, _link_targets(archive, worksheet._worksheet_path))
    for merged in parser.merged_cells.mergeCell[:MAX_ROWS] if parser.merged_cells else ():
        _merge(sheet, merged.ref)
    return sheet


def _cell(cell: dict[str, Any], formula: str | None, is_struck: bool, is_percent: bool) -> tuple[str, Extra]:
    value, kind, link = cell["value"], cell["data_type"], ""
    if formula and (plain_link := _HYPERLINK.fullmatch(formula)):
        address, *labels = (part.replace('""', '"') for part in plain_link.groups(""))
        value, link = "".join(labels) or address, _web_address(address)
    elif formula is not None and value is None and kind != "str":  # "str" marks a result that is empty text
        return f"={formula}", Extra(fault="formula")
    elif kind == "e":
        return str(value), Extra(fault="error")
    elif kind == "n" and is_percent:
        value = f"{value * 100:g}%"
    standing = "" if is_struck else None
    if isinstance(value, tuple):
        standing = _standing(value, is_struck)
        value = "".join(text for text, _ in value)
    text = "" if value is None else str(value)
    return text, Extra(link, standing) if link or standing is not None else _NO_EXTRA


def _standing(runs: Runs, is_cell_struck: bool) -> str | None:
    """The text that is not struck through, or None if nothing is."""
    standing = [text for text, is_struck in runs if not (is_cell_struck if is_struck is None else is_struck)]
    return "".join(standing) if len(standing) < len(runs) else None


def _link_targets(archive: ZipFile, sheet_path: str) -> dict[str | None, str]:
    folder, _, name = sheet_path.rpartition("/")
    if (path := f"{folder}/_rels/{name}.rels") not in archive.namelist():
        return {}
    relations = etree.fromstring(archive.read(path), etree.XMLParser(resolve_entities=False))
    return {relation.get("Id"): relation.get("Target", "") for relation in relations}


def _add_links(sheet: Sheet, links: list[Any], targets: dict[str | None, str]) -> None:
    for link in links:
        if not (address := _web_address(targets.get(link.id, ""))):
            continue
        address += f"#{link.location}" if link.location else ""
        rows, columns = _area(sheet, link.ref)
        for index in rows:
            for at in columns[: max(0, len(sheet.rows[index]) - columns.start)]:
                extras = sheet.extras.setdefault(index, {})
                extras[at] = replace(extras.get(at, _NO_EXTRA), link=address)


def _web_address(address: str) -> str:
    return address if re.match(r"https?://", address) else ""


def _merge(sheet: Sheet, reference: str) -> None:
    """A cell that is merged down holds for each of its rows, as a track does for its tasks."""
    rows, columns = _area(sheet, reference)
    top, at = sheet.rows[rows[0]] if rows else [], columns.start
    if at >= len(top) or not top[at]:
        return
    if len(columns) > 1 and sum(map(bool, top)) == 1:
        sheet.merged_across[rows[0]] = columns
    extra = sheet.extras.get(rows[0], {}).get(at)
    for index in rows[1:]:
        if sheet.rows[index]:
            sheet.rows[index] = padded(sheet.rows[index], at + 1)
            sheet.rows[index][at] = top[at]
            if extra:
                sheet.extras.setdefault(index, {})[at] = extra


def _area(sheet: Sheet, reference: str) -> tuple[range, range]:
    """The rows and the columns of a reference such as ``B2:C5``."""
    left, top, right, bottom = range_boundaries(reference)
    rows = range((top or 1) - 1, min(bottom or _LAST_ROW, len(sheet.rows)))
    return rows, range((left or 1) - 1, right or _MAX_COLUMNS)


class BookReader(ExcelReader):
    package: Any
    shared_strings: list[Any]

    def read_strings(self) -> None:
        if part := self.package.find(SHARED_STRINGS):
            with self.archive.open(part.PartName[1:]) as source:
                for _, element in iterparse(source):
                    if element.tag == _STRING:
                        self.shared_strings.append(_string(element))
                        element.clear()


class SheetParser(WorkSheetParser):
    def parse_cell(self, element: Any) -> Any:
        """The cell with its stored value, and its formula or None."""
        if (inline := element.find(INLINE_STRING)) is not None:
            element.remove(inline)
        cell = super().parse_cell(element)
        if inline is not None:
            cell["value"] = _string(inline)
        return cell, element.findtext(FORMULA_TAG)


def _string(element: Element) -> str | Runs:
    return tuple((_text(run), _is_struck(run)) for run in element.findall(_RUN)) or _text(element)


def _text(element: Element) -> str:
    """Excel spells a carriage return as _x000D_, and protects a real underscore with _x005F_."""
    return element.findtext(_TEXT, "").replace("_x000D_", "").replace("_x005F_", "_")


def _is_struck(run: Element) -> bool | None:
    if (font := run.find(_FONT)) is None:
        return None
    strike = font.find(_STRIKE)
    return strike is not None and strike.get("val") not in ("0", "false")
