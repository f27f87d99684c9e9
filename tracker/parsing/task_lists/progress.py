"""The cells of a row that tell of work, read together: they may be unclear, or disagree."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from tracker.parsing.task_lists.columns import Column, asks_if_done, is_question
from tracker.parsing.task_lists.id_cells import without_date
from tracker.parsing.task_lists.results import ListedProgress, StatusDoubt
from tracker.parsing.task_lists.status_cells import (
    StatusGroup,
    has_other_words,
    read_status_groups,
    statuses_in,
)
from tracker.parsing.task_lists.status_words import PROGRESS, UNCLEAR, combined, yes_or_no

_SHOWN = 100  # characters of a cell


@dataclass(frozen=True)
class WorkCell:
    kind: Column
    text: str  # as the organizer sees it
    spelt: str  # with badges, links and a yes or no spelt out
    entries: list[StatusGroup]

    @classmethod
    @lru_cache(maxsize=1000)  # Most status cells of a long list are alike.
    def read(cls, kind: Column, header: str, text: str, spelt: str) -> "WorkCell":
        spelt = without_date(spelt) if kind is Column.ID else _answered(kind, header, spelt)
        return cls(kind, (text or spelt.strip())[:_SHOWN], spelt, _entries(kind, spelt))

    @cached_property
    def task_status(self) -> str:
        """The status that stands beside nobody's name."""
        return combined([entry.status for entry in self.entries if not entry.logins])

    @cached_property
    def is_unclear(self) -> bool:
        statuses = statuses_in(self.spelt)
        if UNCLEAR in statuses:
            return True
        if self.kind is not Column.STATUS:
            return False
        if statuses:
            return "done" in statuses and all(entry.status != "done" for entry in self.entries)
        is_sign_or_number = not self.entries and not re.search(r"[^\W\d]|^[\s/–—-]*$", self.spelt)
        return is_sign_or_number or has_other_words(self.spelt)


def entries_of(cells: Sequence[WorkCell]) -> list[StatusGroup]:
    """Nobody has finished a task whose status column says that it is not done."""
    entries = [entry for cell in cells for entry in cell.entries]
    status = combined([cell.task_status for cell in cells if cell.kind is Column.STATUS])
    if status in ("", "done", "withdrawn"):
        return entries
    return [replace(entry, status=status) if entry.status == "done" else entry for entry in entries]


def doubts_about(cells: Sequence[WorkCell], row: str, task: str) -> Iterator[StatusDoubt]:
    for cell in cells:
        if cell.is_unclear:
            yield StatusDoubt(row, task, cell.text)
        elif cell.kind is Column.STATUS and _is_contradicted(cell, cells):
            beside = [other.text for other in cells if other is not cell and other.entries]
            is_named = any(entry.logins for other in cells for entry in other.entries)
            lacks_name = cell.task_status == "claimed" and not is_named
            yield StatusDoubt(
                row, task, cell.text, cell.task_status, "" if lacks_name else " | ".join(beside)
            )
            return


def _is_contradicted(cell: WorkCell, cells: Sequence[WorkCell]) -> bool:
    status = cell.task_status
    entries = [entry for other in cells for entry in other.entries]
    if status in ("", "withdrawn"):
        return False
    if status != "done" and any(entry.status == "done" for entry in entries):
        return True
    if status == "unfinished":
        return False
    return status != max((work.status for work in progress_of(entries)), key=PROGRESS.index, default="open")


def _answered(kind: Column, header: str, cell: str) -> str:
    """A yes means done under "Done?", but not under "Claimed?"."""
    if kind is Column.STATUS and cell.strip() == "100%":
        return "done"
    if (answer := yes_or_no(cell)) is None:
        return cell
    if asks_if_done(header):
        return "done" if answer else "not done"
    return "" if is_question(header) else cell


def _entries(kind: Column, text: str) -> list[StatusGroup]:
    entries = read_status_groups(text)
    if kind is Column.ID:  # where "#8" is the id, and no pull request
        return [StatusGroup(status=entry.status) for entry in entries if entry.status]
    if kind is Column.PULLS:
        return [replace(entry, logins=[]) for entry in entries]
    if kind is Column.FINISHER:
        status = "" if "?" in text else "done"
        return [replace(entry, status=entry.status or status) for entry in entries if entry.logins]
    return entries


def progress_of(entries: list[StatusGroup]) -> tuple[ListedProgress, ...]:
    """What a row shows beside nobody's name holds for each person who has no such detail."""
    common = [entry for entry in entries if not entry.logins]
    common_status = combined([entry.status for entry in common])
    common_pulls = [pull for entry in common for pull in entry.pulls]
    people: dict[str, ListedProgress] = {}
    statuses: dict[str, str] = {}
    for entry in [entry for entry in entries if entry.logins] or [StatusGroup([""])]:
        for login in entry.logins:
            earlier = people.get(login.casefold())
            pulls = earlier.pulls if earlier and earlier.pulls else tuple(entry.pulls or common_pulls)
            statuses[login.casefold()] = entry.status or statuses.get(login.casefold(), "")
            status = statuses[login.casefold()] or common_status
            if status == "open" or status not in PROGRESS:
                status = "in_review" if pulls else "claimed"
            if login or status != "claimed":
                people[login.casefold()] = ListedProgress(login, status, pulls)
    return tuple(people.values())
