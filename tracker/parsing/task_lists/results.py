"""What reading a task list returns, whether the list was Markdown or a spreadsheet."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256

from tracker.parsing.ids import sort_key


@dataclass(frozen=True)
class PullRef:
    repository: str  # empty for a bare "#12"
    number: int


@dataclass(frozen=True, slots=True)
class ListedProgress:
    """One person's status and pull requests on one task."""

    login: str  # empty if the list names nobody
    status: str
    pulls: tuple[PullRef, ...] = ()


@dataclass(frozen=True, slots=True)
class ListedTask:
    """One task as the list gives it.

    ``digest_of`` hashes the repr, and the hash is stored. So if this class or a field is renamed, or a field
    is added, every tracking issue looks edited.
    """

    id: str | None
    title: str
    url: str = ""
    track: str = ""
    difficulty: str = ""
    reviewer: str = ""
    paths: tuple[str, ...] = ()
    withdrawn: bool = False  # The row is struck through, or a status cell says "withdrawn".
    work: tuple[ListedProgress, ...] = ()
    is_struck: bool = False
    faults: str = ""  # what a scan found
    shares: tuple[tuple[str, int], ...] = ()  # each login's percent of the credit, if an organizer set them


@dataclass(frozen=True, slots=True)
class RowPlace:
    """Where a task of a checklist or a plain list is written, and what other lines say about it."""

    line: int | None  # counted from 0; None for an item in HTML
    above: str = ""  # the people and pull requests on its group's heading
    below: str = ""  # those in the items under it


@dataclass(frozen=True, slots=True)
class StatusDoubt:
    """A status that was not understood, or that the rest of its row disagrees with."""

    row: str  # the row's number in a spreadsheet; empty in Markdown
    task: str  # the id, or the title if there is no id
    cell: str
    status: str = ""  # empty if it was not understood
    beside: str = ""  # the cells that disagree; empty if the row names nobody


@dataclass
class TaskList:
    """The tasks, and what the import's preview should say about the parts that were not read."""

    tasks: list[ListedTask] = field(default_factory=list)
    places: list[RowPlace] = field(default_factory=list)  # one for each task, unless they are in tables
    skipped: list[str] = field(default_factory=list)  # rows and tables that could have been meant as tasks
    unread: list[str] = field(default_factory=list)  # cells that could have been meant as claims
    other_columns: list[str] = field(default_factory=list)  # a spreadsheet's columns that were not read
    other_sheets: list[str] = field(default_factory=list)  # sheets that were not read
    doubts: list[StatusDoubt] = field(default_factory=list)
    encoding: str = ""  # of a text file


def without_replaced(tasks: list[ListedTask]) -> list[ListedTask]:
    """Return the tasks without the withdrawn ones whose id another row has taken."""
    task_by_key = {}
    for task in tasks:
        if task.id and task.withdrawn:
            task_by_key[sort_key(task.id)] = task
    if not task_by_key:
        return tasks
    for task in tasks:
        if task.id and not task.withdrawn:
            task_by_key[sort_key(task.id)] = task
    return [task for task in tasks if not task.id or task_by_key[sort_key(task.id)] is task]


def digest_of(rows: Sequence[ListedTask]) -> str:
    """Return a hash of the tasks. It stays the same when only status cells change."""
    return sha256(ascii([bare(row) for row in rows]).encode()).hexdigest()


def bare(row: ListedTask) -> ListedTask:
    """Return the row without what its status cells say."""
    return replace(row, work=(), withdrawn=row.is_struck)
