"""Each person's progress on a task, from all the cells of a row. Cells may be unclear, or disagree."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from tracker.parsing.task_lists.columns import Column, asks_if_done, is_question
from tracker.parsing.task_lists.id_cells import without_date
from tracker.parsing.task_lists.results import ListedProgress, PullRef, StatusDoubt
from tracker.parsing.task_lists.status_cells import (
    StatusGroup,
    has_other_words,
    read_status_groups,
    statuses_in,
)
from tracker.parsing.task_lists.status_words import STATUS_ORDER, UNCLEAR, combined_status, yes_or_no
from tracker.parsing.text import has_letter

_MAX_SHOWN = 100  # characters of a cell
_BLANK_OR_DASH = re.compile(r"[\s/–—-]*")


@dataclass(frozen=True)
class ProgressCell:
    """A cell that may show people, a status or pull requests."""

    kind: Column
    text: str  # as the organizer sees it
    expanded: str  # with badges, links and a yes or no written out
    groups: list[StatusGroup]

    @cached_property
    def task_status(self) -> str:
        """The status that is not next to anyone's name, and so is about the whole task."""
        return combined_status([group.status for group in self.groups if not group.logins])

    @cached_property
    def is_unclear(self) -> bool:
        """Whether the cell seems to give a status that was not understood."""
        statuses = statuses_in(self.expanded)
        if UNCLEAR in statuses:
            return True
        if self.kind is not Column.STATUS:
            return False
        if statuses:
            # In "done, in review", the other status has overruled "done".
            return "done" in statuses and not _any_done(self.groups)
        if self.groups or has_letter(self.expanded):
            return has_other_words(self.expanded)
        # What is left is a number or a symbol.
        return not _BLANK_OR_DASH.fullmatch(self.expanded)


@lru_cache(maxsize=1000)  # Most status cells of a long list are alike.
def read_progress_cell(kind: Column, header: str, text: str, expanded: str) -> ProgressCell:
    expanded = without_date(expanded) if kind is Column.ID else _answer_as_status(kind, header, expanded)
    shown = text or expanded.strip()
    return ProgressCell(kind, shown[:_MAX_SHOWN], expanded, _groups_in_cell(kind, expanded))


def groups_in_row(cells: Sequence[ProgressCell]) -> list[StatusGroup]:
    """Return the groups of all the cells. Nobody is done if the status column says that the task is not."""
    groups = _all_groups(cells)
    status = combined_status([cell.task_status for cell in cells if cell.kind is Column.STATUS])
    if status in ("", "done", "withdrawn"):
        return groups
    return [replace(group, status=status) if group.status == "done" else group for group in groups]


def progress_of(groups: list[StatusGroup]) -> tuple[ListedProgress, ...]:
    """Return each person's status and pull requests. If nobody is named, there is at most one result.

    A status or pull request that is next to no name applies to everyone who has none of their own.
    """
    named_groups = []
    shared_statuses = []
    shared_pulls: list[PullRef] = []
    for group in groups:
        if group.logins:
            named_groups.append(group)
        else:
            shared_statuses.append(group.status)
            shared_pulls += group.pulls
    shared_status = combined_status(shared_statuses)

    if not named_groups:
        status = _known_status(shared_status, shared_pulls)
        if status == "claimed":  # A claim needs a person.
            return ()
        return (ListedProgress("", status, tuple(shared_pulls)),)

    # Someone who is named twice keeps their first pull requests and their last status.
    people: dict[str, ListedProgress] = {}
    own_statuses: dict[str, str] = {}
    for group in named_groups:
        for login in group.logins:
            key = login.casefold()
            if key in people and people[key].pulls:
                pulls = people[key].pulls
            else:
                pulls = tuple(group.pulls or shared_pulls)
            if group.status:
                own_statuses[key] = group.status
            status = _known_status(own_statuses.get(key, shared_status), pulls)
            people[key] = ListedProgress(login, status, pulls)
    return tuple(people.values())


def doubts_about(cells: Sequence[ProgressCell], row: str, task: str) -> Iterator[StatusDoubt]:
    """Yield a doubt for each unclear cell. Stop after the first status that the row contradicts."""
    for cell in cells:
        if cell.is_unclear:
            yield StatusDoubt(row, task, cell.text)
        elif cell.kind is Column.STATUS and _is_contradicted(cell, cells):
            yield StatusDoubt(row, task, cell.text, cell.task_status, _contradicting_text(cell, cells))
            return


def _known_status(status: str, pulls: Sequence[PullRef]) -> str:
    """Return the status if a person can have it. Otherwise return the one that the pull requests imply."""
    if status in STATUS_ORDER and status != "open":
        return status
    return "in_review" if pulls else "claimed"


def _all_groups(cells: Sequence[ProgressCell]) -> list[StatusGroup]:
    groups = []
    for cell in cells:
        groups += cell.groups
    return groups


def _any_done(groups: list[StatusGroup]) -> bool:
    return any(group.status == "done" for group in groups)


def _is_contradicted(cell: ProgressCell, cells: Sequence[ProgressCell]) -> bool:
    """Return whether the row as a whole gives another status than this cell does."""
    status = cell.task_status
    if status in ("", "withdrawn"):
        return False
    groups = _all_groups(cells)
    if status != "done" and _any_done(groups):
        return True
    if status == "unfinished":
        return False
    statuses = [progress.status for progress in progress_of(groups)]
    furthest = max(statuses, key=STATUS_ORDER.index, default="open")
    return status != furthest


def _contradicting_text(cell: ProgressCell, cells: Sequence[ProgressCell]) -> str:
    """Return the text of the other cells. It is empty if the only problem is a claim without a name."""
    names_someone = any(group.logins for group in _all_groups(cells))
    if cell.task_status == "claimed" and not names_someone:
        return ""
    return " | ".join(other.text for other in cells if other is not cell and other.groups)


def _answer_as_status(kind: Column, header: str, cell: str) -> str:
    """Return the cell with a yes or no replaced. Yes means done under "Done?", but not under "Claimed?"."""
    if kind is Column.STATUS and cell.strip() == "100%":
        return "done"
    answer = yes_or_no(cell)
    if answer is None:
        return cell
    if asks_if_done(header):
        return "done" if answer else "not done"
    if is_question(header):
        return ""
    return cell


def _groups_in_cell(kind: Column, text: str) -> list[StatusGroup]:
    """Return the cell's groups, with only those parts that count in this kind of column."""
    groups = read_status_groups(text)
    if kind is Column.ID:  # Here "#8" is the id, and not a pull request.
        return [StatusGroup(status=group.status) for group in groups if group.status]
    if kind is Column.PULLS:
        return [replace(group, logins=[]) for group in groups]
    if kind is Column.FINISHER:
        default_status = "" if "?" in text else "done"
        return [replace(group, status=group.status or default_status) for group in groups if group.logins]
    return groups
