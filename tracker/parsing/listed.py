"""What a task list says, whatever its shape."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256

from tracker.parsing.cells import Entry, PullRef


@dataclass(frozen=True)
class ListedWork:
    """What the list shows of one person on one task. The login is empty if it names nobody."""

    login: str
    status: str
    pulls: tuple[PullRef, ...] = ()


@dataclass(frozen=True)
class ListedTask:
    id: str | None
    title: str
    url: str = ""
    track: str = ""
    difficulty: str = ""
    reviewer: str = ""
    paths: tuple[str, ...] = ()
    withdrawn: bool = False
    work: tuple[ListedWork, ...] = ()
    is_struck: bool = False  # and not only withdrawn by the word in a status cell
    faults: str = ""  # what a scan found


@dataclass
class TaskList:
    tasks: list[ListedTask] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # rows and tables that could have been meant as tasks
    unread: list[str] = field(default_factory=list)  # cells that could have been meant as claims
    other_columns: list[str] = field(default_factory=list)  # of a spreadsheet
    encoding: str = ""  # of a text file


def work_of(entries: list[Entry]) -> tuple[ListedWork, ...]:
    """What a row shows beside nobody's name holds for each person who has no such detail."""
    common = [entry for entry in entries if not entry.logins]
    common_status = next((entry.status for entry in common if entry.status), "")
    common_pulls = [pull for entry in common for pull in entry.pulls]
    people: dict[str, ListedWork] = {}
    for entry in [entry for entry in entries if entry.logins] or [Entry([""])]:
        for login in entry.logins:
            earlier = people.get(login.casefold())
            pulls = earlier.pulls if earlier and earlier.pulls else tuple(entry.pulls or common_pulls)
            status = entry.status or common_status
            if status in ("", "open", "withdrawn"):
                status = "in_review" if pulls else "claimed"
            if login or status != "claimed":
                people[login.casefold()] = ListedWork(login, status, pulls)
    return tuple(people.values())


def digest_of(rows: Sequence[ListedTask]) -> str:
    """The same for as long as only status cells change."""
    return sha256(
        ascii([replace(row, work=(), withdrawn=row.is_struck) for row in rows]).encode()
    ).hexdigest()
