"""What a task list says, whatever its shape."""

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
    """What the list shows of one person on one task. The login is empty if it names nobody."""

    login: str
    status: str
    pulls: tuple[PullRef, ...] = ()


@dataclass(frozen=True, slots=True)
class ListedTask:
    id: str | None
    title: str
    url: str = ""
    track: str = ""
    difficulty: str = ""
    reviewer: str = ""
    paths: tuple[str, ...] = ()
    withdrawn: bool = False
    work: tuple[ListedProgress, ...] = ()
    is_struck: bool = False  # and not only withdrawn by the word in a status cell
    faults: str = ""  # what a scan found
    shares: tuple[tuple[str, int], ...] = ()  # each login's percent of the credit, where an organizer ruled


@dataclass(frozen=True, slots=True)
class StatusDoubt:
    """A status that was not understood, or that the rest of its row disagrees with."""

    row: str  # its number in a spreadsheet, else empty
    task: str  # the id, else the title
    cell: str
    status: str = ""  # empty if it was not understood
    beside: str = ""  # what disagrees; empty if the row names nobody


@dataclass
class TaskList:
    tasks: list[ListedTask] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # rows and tables that could have been meant as tasks
    unread: list[str] = field(default_factory=list)  # cells that could have been meant as claims
    other_columns: list[str] = field(default_factory=list)  # of a spreadsheet
    other_sheets: list[str] = field(default_factory=list)
    doubts: list[StatusDoubt] = field(default_factory=list)
    encoding: str = ""  # of a text file


def without_replaced(tasks: list[ListedTask]) -> list[ListedTask]:
    """A withdrawn row gives way to another row that took its id."""
    withdrawn = {sort_key(task.id): task for task in tasks if task.id and task.withdrawn}
    if not withdrawn:
        return tasks
    kept = withdrawn | {sort_key(task.id): task for task in tasks if task.id and not task.withdrawn}
    return [task for task in tasks if not task.id or kept[sort_key(task.id)] is task]


def digest_of(rows: Sequence[ListedTask]) -> str:
    """The same for as long as only status cells change."""
    return sha256(
        ascii([replace(row, work=(), withdrawn=row.is_struck) for row in rows]).encode()
    ).hexdigest()
