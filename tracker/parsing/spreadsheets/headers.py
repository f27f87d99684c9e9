"""Which sheets of a file list tasks, and where their headers are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tracker.parsing.spreadsheets.sheets import MAX_COLUMNS, Sheet, count_filled, padded
from tracker.parsing.task_lists.columns import (
    PROGRESS_COLUMNS,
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
    """A sheet with a header that could belong to a task list."""

    sheet: Sheet
    header_row: int
    headers: list[str]
    columns: Columns

    @property
    def title_header(self) -> str:
        """The header of the title column in lower case, or an empty string if there is no such column."""
        if Column.TITLE not in self.columns:
            return ""
        title_column = self.columns[Column.TITLE][0]
        return self.headers[title_column].casefold()

    @property
    def has_known_title_header(self) -> bool:
        """False if the title column was only guessed."""
        return kind_of(self.title_header) in (Column.TITLE, Column.PATH)

    @property
    def is_about_people(self) -> bool:
        return lists_people(self.headers) or bool(_NAMED_FOR_PEOPLE.search(self.sheet.name))


def task_sheets(sheets: Sequence[Sheet]) -> list[TaskSheet]:
    """Return the sheet that looks most like a task list and the others that go with it, in file order."""
    candidates = []
    for sheet in sheets:
        if candidate := _as_task_sheet(sheet):
            candidates.append(candidate)
    if not candidates:
        return []
    main = max(candidates, key=_task_list_score)
    return [candidate for candidate in candidates if _goes_with(candidate, main)]


def count_known_headers(row: Sequence[str]) -> int:
    """Return how many different kinds of column the row's cells would name as headers."""
    kinds = {kind_of(cell[:MAX_TEXT]) for cell in row[:MAX_COLUMNS] if cell}
    kinds.discard(Column.OTHER)
    return len(kinds)


def _task_list_score(candidate: TaskSheet) -> tuple[bool, bool, bool]:
    """Return the signs of a task list, the most important first."""
    return not candidate.is_about_people, candidate.has_known_title_header, Column.ID in candidate.columns


def _goes_with(other: TaskSheet, main: TaskSheet) -> bool:
    has_same_title_header = other.title_header == main.title_header
    if has_same_title_header and other.columns.keys() == main.columns.keys():
        return True
    if other.is_about_people:
        return False
    if other.has_known_title_header or has_same_title_header:
        return True
    return Column.ID in other.columns and not PROGRESS_COLUMNS.isdisjoint(other.columns)


def _as_task_sheet(sheet: Sheet) -> TaskSheet | None:
    """Return the sheet with its header and columns, or None if it is not a task list."""
    rows = sheet.rows
    header_row = _find_header_row(rows)
    if header_row is None:
        return None
    headers = [one_line(cell)[:MAX_TEXT] for cell in rows[header_row]]
    first_row = header_row + 1
    sample = []
    for index, row in enumerate(rows[first_row : first_row + _SAMPLE_ROWS], start=first_row):
        if index not in sheet.merged_across and row != rows[header_row]:
            sample.append(padded(row, len(headers)))
    columns = read_columns(headers, sample, is_a_list=True)
    if not columns:
        return None
    return TaskSheet(sheet, header_row, headers, columns)


def _find_header_row(rows: list[list[str]]) -> int | None:
    """Return the index of the row with the most known headers, or None if no row has any."""
    scores = {}
    for index, row in enumerate(rows[:ROWS_ABOVE_HEADER]):
        known = count_known_headers(row)
        if known and not _starts_with_id(row):
            # A title above the header may hold a known word too, but it fills only one cell.
            scores[index] = (known, count_filled(row) > 1)
    return max(scores, key=lambda index: scores[index], default=None)


def _starts_with_id(row: Sequence[str]) -> bool:
    for cell in row:
        if cell:
            return sheet_id(cell.strip()) is not None
    return False
