"""Replacing cells in the source of a task table, and leaving every other byte as it is."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate, islice

from tracker.parsing import markdown
from tracker.parsing.task_lists.results import ListedTask
from tracker.parsing.task_lists.tables import Table, task_tables

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|$)")
_PIPE = re.compile(r"(?<!\\)\|")
_HTML_TABLE, _HTML_ROW = (
    re.compile(rf"<{tag}\b.*?</{tag}>", re.DOTALL | re.IGNORECASE) for tag in ("table", "tr")
)
_HTML_CELL = re.compile(r"(<t[dh]\b[^>]*>)(.*?)(?=</t[dh]>)", re.DOTALL | re.IGNORECASE)


@dataclass(frozen=True)
class EditableRow:
    table: Table
    task: ListedTask
    cells: list[str]
    is_html: bool


def edit_rows(text: str, new_cells: Callable[[EditableRow], dict[int, str]]) -> str:
    """``new_cells`` gives the content for some of a row's cells, by their position."""
    edits = []
    tables = [
        (Table(element), spans, is_html)
        for source, spans, is_html in _tables(text)
        for element in islice(markdown.parse(source).iter("table"), 1)
    ]
    editable = task_tables([table for table, _, _ in tables])
    for table, spans, is_html in tables:
        if not (table in editable and table.tracks_work and len(table.rows) == len(spans)):
            continue
        for index, (start, end) in enumerate(spans):
            parts = (
                _html_parts(text[start:end]) if is_html else _pipe_parts(text[start:end], len(table.headers))
            )
            if not (listed := table.row_at(index)) or len(parts) // 2 < len(table.headers):
                continue
            cells = [cell.strip() for cell in parts[1::2]]
            wanted = new_cells(EditableRow(table, listed.task(), cells, is_html))
            if changed := {at: cell for at, cell in wanted.items() if cell != cells[at]}:
                for at, cell in changed.items():
                    parts[2 * at + 1] = cell if is_html else f" {cell} "
                edits.append((start, end, "".join(parts)))
    for start, end, row in sorted(edits, reverse=True):
        text = text[:start] + row + text[end:]
    return text


def _tables(text: str) -> Iterator[tuple[str, list[tuple[int, int]], bool]]:
    """Each table's source, and where its rows are."""
    lines = _LINE.findall(text)
    starts = [0, *accumulate(map(len, lines))]
    for kind, block in markdown.top_blocks(text, "table_open", "html_block"):
        begin, end = starts[block.start], starts[block.stop]
        if kind == "table_open":
            yield text[begin:end], [(starts[n], starts[n] + len(lines[n].rstrip())) for n in block[2:]], False
            continue
        for opening in re.compile("<table", re.IGNORECASE).finditer(text, begin, end):
            if table := _HTML_TABLE.match(text, opening.start()):
                yield table[0], [row.span() for row in _HTML_ROW.finditer(text, *table.span())][1:], True


def _pipe_parts(row: str, width: int) -> list[str]:
    """What stands around the cells, and at every odd place a cell. A short row is filled up."""
    pieces = _PIPE.split(row)
    opening = "" if pieces[0].strip() else pieces.pop(0) + "|"
    closing = "" if pieces[-1].strip() or len(pieces) == 1 else "|" + pieces.pop()
    if len(pieces) < width:
        pieces, closing = pieces + [" "] * (width - len(pieces)), "|"
    return [opening, *(part for cell in pieces for part in (cell, "|"))][:-1] + [closing]  # noqa: RUF005


def _html_parts(row: str) -> list[str]:
    parts, end = [], 0
    for cell in _HTML_CELL.finditer(row):
        parts += [row[end : cell.start(2)], cell[2]]
        end = cell.end(2)
    return [*parts, row[end:]]
