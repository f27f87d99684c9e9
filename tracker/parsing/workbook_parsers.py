"""openpyxl's parsers, made to keep what its read-only mode drops.

Its other mode keeps links, merges and fonts, but holds every cell in memory as an object.
"""

from typing import Any
from xml.etree.ElementTree import Element, iterparse

from openpyxl.reader.excel import ExcelReader
from openpyxl.worksheet._reader import FORMULA_TAG, INLINE_STRING, WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

# Text in several fonts: each part, and whether it is struck through. None leaves that to the cell's font.
Runs = tuple[tuple[str, bool | None], ...]
_STRING, _TEXT, _RUN, _FONT, _STRIKE = (f"{{{SHEET_MAIN_NS}}}{tag}" for tag in "si t r rPr strike".split())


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
