"""Tasks from the rows of a spreadsheet. A row that cannot be read stops it all, and is named."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tracker.parsing.cells import has_other_words
from tracker.parsing.columns import Column, bare_id, kind_of, read_columns
from tracker.parsing.ids import plain, sort_key
from tracker.parsing.listed import ListedTask, TaskList
from tracker.parsing.markdown import MAX_TEXT, one_line
from tracker.parsing.rows import SPELT_COLUMNS, names_without_claim, row_task

ROWS_ABOVE_HEADER = 30
_WHOLE_NUMBER = re.compile(r"^'?([0-9]{1,3})[,. ]([0-9]{3})$|^'?([0-9]+)[.,]0+$")


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[list[str]]


class BadRow(ValueError):
    def __init__(self, fault: str, row: str, value: str = "", other_row: str = "") -> None:
        self.fault, self.facts = fault, {"row": row, "value": value[:100], "other": other_row}


def read_sheets(sheets: Sequence[Sheet]) -> TaskList:
    """The names of several sheets become tracks."""
    found = TaskList()
    headed = [(sheet, *head) for sheet in sheets if (head := _header(sheet.rows))]
    rows_by_id: dict[str, str] = {}
    for sheet, start, columns in headed:
        headers = list(map(one_line, sheet.rows[start]))
        others = {*columns.get(Column.OTHER, ()), *columns.get(Column.ASIDE, ())} - {*columns[Column.TITLE]}
        found.other_columns += filter(None, (headers[index] for index in sorted(others)))
        for number, cells in enumerate(sheet.rows[start + 1 :], start + 2):
            where = f"{sheet.name}!{number}" if len(headed) > 1 else str(number)
            if not (task := _task(cells, headers, columns, where, found)):
                continue
            if task.id and (other := rows_by_id.setdefault(sort_key(task.id), where)) != where:
                raise BadRow("repeated", where, task.id, other)
            has_own_track = len(headed) == 1 or Column.TRACK in columns
            found.tasks.append(task if has_own_track else replace(task, track=sheet.name))
    return found


def known_headers(row: Sequence[str]) -> int:
    return len({kind_of(cell[:MAX_TEXT]) for cell in row[:100] if cell} - {Column.OTHER})


def _header(rows: list[list[str]]) -> tuple[int, dict[Column, list[int]]] | None:
    """The row with the most headers that we know. A title above it may have one such word too."""
    scores = [(known_headers(row), sum(map(bool, row))) for row in rows[:ROWS_ABOVE_HEADER]]
    fitting = [index for index, (known, filled) in enumerate(scores) if known and not _has_id(rows[index])]
    if not fitting:
        return None
    start = max(fitting, key=lambda index: (scores[index][0], scores[index][1] > 1))
    sample = [_padded(row, len(rows[start])) for row in rows[start + 1 :][:1000]]
    columns = read_columns(rows[start], sample, is_a_list=True)
    return (start, columns) if Column.TITLE in columns else None


def _has_id(row: Sequence[str]) -> bool:
    return bool(_id(next(filter(None, row), "")))


def _id(cell: str) -> str | None:
    """A spreadsheet turns 1 into 1.0, and 1000 into 1,000."""
    return bare_id(_WHOLE_NUMBER.sub(r"\1\2\3", cell.strip()[:100])) if cell[:1] != "-" else None


def _padded(row: list[str], width: int) -> list[str]:
    return row + [""] * (width - len(row))


def _task(
    cells: list[str], headers: list[str], columns: dict[Column, list[int]], where: str, found: TaskList
) -> ListedTask | None:
    cells = _padded(cells, len(headers))
    text = [cell and one_line(cell)[:MAX_TEXT] for cell in cells]
    if not any(text) or text[: len(headers)] == headers:
        return None
    if stray := next(filter(None, text[len(headers) :]), ""):
        raise BadRow("stray", where, stray)
    first = {kind: text[indexes[0]] for kind, indexes in columns.items()}
    task_id = _id(first.get(Column.ID, ""))
    if Column.ID in columns and not task_id:
        raise BadRow("id", where, first[Column.ID])
    if not first[Column.TITLE]:
        if not task_id or sum(map(bool, text)) > 1:
            raise BadRow("title", where)
        found.skipped.append(task_id)  # a number that was filled in ahead
        return None
    spelt = {
        kind: [plain(cells[index]) for index in columns[kind]] for kind in columns.keys() & SPELT_COLUMNS
    }
    task = row_task(task_id, first, spelt, " ".join(text[index] for index in columns.get(Column.PATH, [])))
    if not task.reviewer and has_other_words(first.get(Column.REVIEWER, "")):
        found.unread.append(f"{headers[columns[Column.REVIEWER][0]]}: {first[Column.REVIEWER]}")
    if not any(work.login for work in task.work):
        found.unread += names_without_claim(headers, columns, text)
    return task
