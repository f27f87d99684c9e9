"""Which sheets of a file list tasks, and where their headers are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tracker.parsing.spreadsheets.sheets import Sheet, padded
from tracker.parsing.task_lists.columns import (
    WORK_COLUMNS,
    Column,
    Columns,
    kind_of,
    lists_people,
    read_columns,
)
from tracker.parsing.task_lists.id_cells import sheet_id
from tracker.parsing.text import MAX_TEXT, one_line

ROWS_ABOVE_HEADER = 30
_SAMPLE_ROWS = 1000
_NAMED_FOR_PEOPLE = re.compile(
    r"\b(?:contributors|people|members|teams?|participants|volunteers|mentors|reviewers|roster|leaderboard)\b"
    r"|贡献者|参与者|成员|人员|名单|导师|排行|排名",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class TaskSheet:
    sheet: Sheet
    header_row: int
    headers: list[str]
    columns: Columns

    @property
    def title_header(self) -> str:
        return self.headers[self.columns[Column.TITLE][0]].casefold() if Column.TITLE in self.columns else ""

    @property
    def names_its_titles(self) -> bool:
        """Otherwise the title column is a guess."""
        return kind_of(self.title_header) in (Column.TITLE, Column.PATH)

    @property
    def is_about_people(self) -> bool:
        return lists_people(self.headers) or bool(_NAMED_FOR_PEOPLE.search(self.sheet.name))


def task_sheets(sheets: Sequence[Sheet]) -> list[TaskSheet]:
    """The sheet that looks most like a task list, and the others that go with it."""
    headed = [found for sheet in sheets if (found := _with_header(sheet))]
    if not headed:
        return []
    main = max(headed, key=lambda it: (not it.is_about_people, it.names_its_titles, Column.ID in it.columns))
    return [other for other in headed if _goes_with(other, main)]


def known_headers(row: Sequence[str]) -> int:
    return len({kind_of(cell[:MAX_TEXT]) for cell in row[:100] if cell} - {Column.OTHER})


def _goes_with(other: TaskSheet, main: TaskSheet) -> bool:
    if (other.title_header, other.columns.keys()) == (main.title_header, main.columns.keys()):
        return True
    if other.is_about_people:
        return False
    has_ids_and_work = Column.ID in other.columns and not WORK_COLUMNS.isdisjoint(other.columns)
    return other.names_its_titles or other.title_header == main.title_header or has_ids_and_work


def _with_header(sheet: Sheet) -> TaskSheet | None:
    """The header is the row with the most words that we know. A title above it may have one such word too."""
    rows = sheet.rows
    scores = [(known_headers(row), sum(map(bool, row))) for row in rows[:ROWS_ABOVE_HEADER]]
    fitting = [index for index, (known, filled) in enumerate(scores) if known and not _has_id(rows[index])]
    if not fitting:
        return None
    start = max(fitting, key=lambda index: (scores[index][0], scores[index][1] > 1))
    headers = [one_line(cell)[:MAX_TEXT] for cell in rows[start]]
    sample = [
        padded(rows[index], len(headers))
        for index in range(start + 1, len(rows))[:_SAMPLE_ROWS]
        if index not in sheet.merged_across and rows[index] != rows[start]
    ]
    columns = read_columns(headers, sample, is_a_list=True)
    return TaskSheet(sheet, start, headers, columns) if columns else None


def _has_id(row: Sequence[str]) -> bool:
    return bool(sheet_id(next(filter(None, row), "").strip()))
