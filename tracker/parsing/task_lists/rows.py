"""One row of a table or a spreadsheet as a task."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tracker.parsing.names import LOGIN, PATH
from tracker.parsing.task_lists.columns import PROGRESS_COLUMNS, Column, Columns
from tracker.parsing.task_lists.progress import (
    ProgressCell,
    doubts_about,
    groups_in_row,
    progress_of,
    read_progress_cell,
)
from tracker.parsing.task_lists.results import ListedTask, TaskList
from tracker.parsing.task_lists.row_paths import linked_path
from tracker.parsing.task_lists.status_cells import has_other_words, read_status_groups
from tracker.parsing.text import MAX_TEXT

# In these columns, a badge or a link can name a person, a status or a pull request.
EXPANDED_COLUMNS = PROGRESS_COLUMNS | {Column.ID, Column.FINISHER, Column.REVIEWER}

_FOLDER = re.compile(r"(?<![^\s,;])(?:[\w.-]+/)+(?![^\s,;])")
_SHARE = re.compile(rf"@({LOGIN}) ([0-9]{{1,3}})%")


@dataclass
class Row:
    headers: Sequence[str]
    columns: Columns
    id: str | None
    texts: Sequence[str]  # each cell on one line
    expanded: Mapping[int, str]  # the cells of EXPANDED_COLUMNS, with badges and links written out
    files: str  # the text of the path columns
    link: str = ""
    is_struck: bool = False

    def task(self) -> ListedTask:
        """Return the row's task. In a list without titles, the id is also the title."""
        groups = groups_in_row(self._progress_cells)
        says_withdrawn = any(group.status == "withdrawn" and not group.logins for group in groups)
        title = self._text_in(Column.TITLE)
        url = self._text_in(Column.URL)
        if not re.fullmatch(r"https?://\S+", url):
            url = self.link
        paths = paths_in(self.files, title)
        if len(paths) == 1 and (linked := linked_path(url)).endswith(f"/{paths[0]}"):
            paths = (linked,)
        shares = _SHARE.findall(self._text_in(Column.SHARES))
        return ListedTask(
            id=self.id,
            title=title or self.id or "",
            url=url,
            track=self._text_in(Column.TRACK),
            difficulty=self._text_in(Column.DIFFICULTY),
            reviewer=self._reviewer(),
            paths=paths,
            withdrawn=self.is_struck or says_withdrawn,
            work=progress_of(groups),
            is_struck=self.is_struck,
            faults=self._text_in(Column.FAULTS),
            shares=tuple((login, int(percent)) for login, percent in shares),
        )

    def report(self, task: ListedTask, task_list: TaskList, row_name: str = "") -> None:
        """Add to ``task_list`` what was not understood in this row."""
        if not any(progress.login for progress in task.work):
            task_list.unread += self._unread_names()
        if not task.withdrawn:
            task_list.doubts += doubts_about(self._progress_cells, row_name, task.id or task.title)

    @cached_property
    def _progress_cells(self) -> list[ProgressCell]:
        cells = []
        for kind in (Column.PEOPLE, Column.STATUS, Column.ID, Column.PULLS, Column.FINISHER):
            for index in self.columns.get(kind, ()):
                expanded = self.expanded[index]
                is_only_the_id = kind is Column.ID and expanded == self.id
                if expanded and not is_only_the_id:
                    cells.append(read_progress_cell(kind, self.headers[index], self.texts[index], expanded))
        return cells

    def _text_in(self, kind: Column) -> str:
        """Return the cell in the first column of this kind. It is empty if there is no such column."""
        indexes = self.columns.get(kind)
        return self.texts[indexes[0]] if indexes else ""

    def _reviewer(self) -> str:
        """Return the first login in the reviewer columns, or an empty string."""
        for index in self.columns.get(Column.REVIEWER, ()):
            for group in read_status_groups(self.expanded[index]):
                if group.logins:
                    return group.logins[0]
        return ""

    def _unread_names(self) -> list[str]:
        """Return "header: cell" for a name without its @, and for a mention under an unknown header."""
        indexes = []
        for index in self.columns.get(Column.PEOPLE, ()):
            if self.texts[index] and has_other_words(self.texts[index]):
                indexes.append(index)
        for index in self.columns.get(Column.OTHER, ()):
            if self.texts[index].startswith("@"):
                indexes.append(index)
        return [f"{self.headers[index]}: {self.texts[index]}" for index in indexes]


def paths_in(files: str, title: str) -> tuple[str, ...]:
    """Return the files and folders named in ``files``. If there are none, return the files in the title."""
    paths = PATH.findall(files) + _FOLDER.findall(files)
    if not paths:
        paths = PATH.findall(title)
    return tuple(paths)


def is_at_most_a_note(unstruck_text: str) -> bool:
    """Return whether the text has no words outside brackets. A cell with only that left counts as struck."""
    outside_brackets = re.sub(r"[(（].*?[)）]", "", unstruck_text[:MAX_TEXT])
    return not re.search(r"\w", outside_brackets)
