"""One row of a table or a spreadsheet as a task."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tracker.parsing.names import LOGIN, PATH
from tracker.parsing.task_lists.columns import WORK_COLUMNS, Column, Columns
from tracker.parsing.task_lists.progress import WorkCell, doubts_about, entries_of, progress_of
from tracker.parsing.task_lists.results import ListedTask, TaskList
from tracker.parsing.task_lists.status_cells import has_other_words, read_status_groups
from tracker.parsing.text import MAX_TEXT

SPELT_COLUMNS = WORK_COLUMNS | {Column.ID, Column.FINISHER, Column.REVIEWER}
_FOLDER = re.compile(r"(?<![^\s,;])(?:[\w.-]+/)+(?![^\s,;])")


_SHARE = re.compile(rf"@({LOGIN}) ([0-9]{{1,3}})%")


@dataclass
class Row:
    headers: Sequence[str]
    columns: Columns
    id: str | None
    text: Sequence[str]  # each cell on one line
    spelt: Mapping[int, str]  # the cells of SPELT_COLUMNS, with badges and links spelt out
    files: str
    link: str = ""
    is_struck: bool = False

    def task(self) -> ListedTask:
        """In a list without titles, the id stands in."""
        entries = entries_of(self._work_cells)
        title, address = self._first(Column.TITLE), self._first(Column.URL)
        return ListedTask(
            id=self.id,
            title=title or self.id or "",
            url=address if re.fullmatch(r"https?://\S+", address) else self.link,
            track=self._first(Column.TRACK),
            difficulty=self._first(Column.DIFFICULTY),
            reviewer=self._reviewer(),
            paths=paths_in(self.files, title),
            withdrawn=self.is_struck or any(e.status == "withdrawn" and not e.logins for e in entries),
            work=progress_of(entries),
            is_struck=self.is_struck,
            faults=self._first(Column.FAULTS),
            shares=tuple(
                (login, int(percent)) for login, percent in _SHARE.findall(self._first(Column.SHARES))
            ),
        )

    def report(self, task: ListedTask, found: TaskList, number: str = "") -> None:
        """Add what was not understood to the list's notes."""
        if not any(work.login for work in task.work):
            found.unread += self._names_without_claim()
        if not task.withdrawn:
            found.doubts += doubts_about(self._work_cells, number, task.id or task.title)

    @cached_property
    def _work_cells(self) -> list[WorkCell]:
        return [
            WorkCell.read(kind, self.headers[index], self.text[index], self.spelt[index])
            for kind in (Column.PEOPLE, Column.STATUS, Column.ID, Column.PULLS, Column.FINISHER)
            for index in self.columns.get(kind, ())
            if self.spelt[index] and not (kind is Column.ID and self.spelt[index] == self.id)
        ]

    def _first(self, kind: Column) -> str:
        indexes = self.columns.get(kind)
        return self.text[indexes[0]] if indexes else ""

    def _reviewer(self) -> str:
        cells = (self.spelt[index] for index in self.columns.get(Column.REVIEWER, ()))
        return next(
            (login for cell in cells for entry in read_status_groups(cell) for login in entry.logins), ""
        )

    def _names_without_claim(self) -> list[str]:
        """A name without its @, or a mention under a header that is not known."""
        text = self.text
        bare = [at for at in self.columns.get(Column.PEOPLE, []) if text[at] and has_other_words(text[at])]
        stray = [at for at in self.columns.get(Column.OTHER, []) if text[at].startswith("@")]
        return [f"{self.headers[at]}: {text[at]}" for at in bare + stray]


def paths_in(files: str, title: str) -> tuple[str, ...]:
    return tuple(PATH.findall(files) + _FOLDER.findall(files) or PATH.findall(title))


def is_at_most_a_remark(standing: str) -> bool:
    """A cell counts as struck if only a remark in brackets is left of it."""
    return not re.search(r"\w", re.sub(r"[(（].*?[)）]", "", standing[:MAX_TEXT]))
