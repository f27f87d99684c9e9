"""Replacing cells in the text of a task table, and leaving every other byte as it is."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from tracker.parsing import markdown
from tracker.parsing.task_lists.results import ListedTask
from tracker.parsing.task_lists.tables import Table, task_tables

_PIPE = re.compile(r"(?<!\\)\|")
_HTML_TABLE_START = re.compile("<table", re.IGNORECASE)
_HTML_TABLE = re.compile(r"<table\b.*?</table>", re.DOTALL | re.IGNORECASE)
_HTML_ROW = re.compile(r"<tr\b.*?</tr>", re.DOTALL | re.IGNORECASE)
_HTML_CELL = re.compile(r"<t[dh]\b[^>]*>(?P<content>.*?)(?=</t[dh]>)", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True)
class EditableRow:
    table: Table
    task: ListedTask
    cells: list[str]  # as they are written, in Markdown or HTML
    is_html: bool


# Takes a row, and returns the new content for some of its cells, by their position.
NewCells = Callable[[EditableRow], dict[int, str]]


@dataclass(frozen=True)
class _WrittenTable:
    markup: str
    row_spans: list[tuple[int, int]]  # where each row below the header starts and ends in the whole text
    is_html: bool


@dataclass
class _SplitRow:
    """A row's markup, cut so that joining it again gives the same text."""

    cells: list[str]
    before_cells: list[str]  # the markup before each cell
    end: str  # the markup after the last cell

    def joined(self) -> str:
        parts = [before + cell for before, cell in zip(self.before_cells, self.cells, strict=True)]
        return "".join(parts) + self.end


def edit_rows(text: str, new_cells: NewCells) -> str:
    """Return the text with new cells in its task tables. ``new_cells`` is called for each task's row."""
    tables: dict[Table, _WrittenTable] = {}
    for written in _find_tables(text):
        element = markdown.parse(written.markup).find(".//table")
        if element is not None:
            tables[Table(element)] = written
    listing_tasks = task_tables(list(tables))

    edits = []
    for table, written in tables.items():
        if table not in listing_tasks or not table.shows_progress:
            continue
        if len(table.rows) != len(written.row_spans):
            continue  # We cannot tell which text belongs to which row.
        for index, (start, end) in enumerate(written.row_spans):
            new_markup = _edited_row(table, index, text[start:end], written.is_html, new_cells)
            if new_markup is not None:
                edits.append((start, end, new_markup))

    # From the end, so that an edit does not move the places of the remaining ones.
    for start, end, new_markup in sorted(edits, reverse=True):
        text = text[:start] + new_markup + text[end:]
    return text


def _edited_row(table: Table, index: int, markup: str, is_html: bool, new_cells: NewCells) -> str | None:
    """Return the row's new markup, or None if it stays as it is."""
    width = len(table.headers)
    split = _split_html_row(markup) if is_html else _split_markdown_row(markup, width)
    row = table.row_at(index)
    if row is None or len(split.cells) < width:
        return None
    old_cells = [cell.strip() for cell in split.cells]
    is_changed = False
    for column, cell in new_cells(EditableRow(table, row.task(), old_cells, is_html)).items():
        if cell != old_cells[column]:
            split.cells[column] = cell if is_html else f" {cell} "
            is_changed = True
    return split.joined() if is_changed else None


def _find_tables(text: str) -> Iterator[_WrittenTable]:
    lines = markdown.lines_of(text)
    line_starts = [0, *accumulate(len(line) for line in lines)]
    for kind, line_numbers in markdown.top_blocks(text, "table_open", "html_block"):
        start, end = line_starts[line_numbers.start], line_starts[line_numbers.stop]
        if kind == "html_block":
            yield from _find_html_tables(text, start, end)
            continue
        row_spans = []
        for number in line_numbers[2:]:  # after the header and the line of dashes
            row_start = line_starts[number]
            row_spans.append((row_start, row_start + len(lines[number].rstrip())))
        yield _WrittenTable(text[start:end], row_spans, is_html=False)


def _find_html_tables(text: str, start: int, end: int) -> Iterator[_WrittenTable]:
    """Yield the tables that open between ``start`` and ``end``. They may close after ``end``."""
    for opening in _HTML_TABLE_START.finditer(text, start, end):
        if table := _HTML_TABLE.match(text, opening.start()):
            row_spans = [row.span() for row in _HTML_ROW.finditer(text, table.start(), table.end())]
            yield _WrittenTable(table[0], row_spans[1:], is_html=True)


def _split_markdown_row(markup: str, width: int) -> _SplitRow:
    """Return the row's cells. A short row gets empty cells, up to ``width``."""
    cells = _PIPE.split(markup)
    # The pipes at both ends of a row are optional.
    start = end = ""
    if not cells[0].strip():
        start = cells.pop(0) + "|"
    if not cells[-1].strip() and len(cells) > 1:
        end = "|" + cells.pop()
    if len(cells) < width:
        cells += [" "] * (width - len(cells))
        end = "|"
    before_cells = [start] + ["|"] * (len(cells) - 1)
    return _SplitRow(cells, before_cells, end)


def _split_html_row(markup: str) -> _SplitRow:
    cells = []
    before_cells = []
    position = 0
    for match in _HTML_CELL.finditer(markup):
        before_cells.append(markup[position : match.start("content")])
        cells.append(match["content"])
        position = match.end("content")
    return _SplitRow(cells, before_cells, markup[position:])
