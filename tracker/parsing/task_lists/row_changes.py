"""What an edit changed in one row: its names, its pull requests and its statuses."""

from collections.abc import Sequence
from dataclasses import dataclass

from tracker.parsing.task_lists.results import ListedProgress, PullRef

Work = Sequence[ListedProgress]


@dataclass(frozen=True)
class Marks:
    """What a row says, in parts that can each be added or taken back. Logins are in lower case."""

    logins: frozenset[str] = frozenset()
    pulls: frozenset[PullRef] = frozenset()
    statuses: frozenset[tuple[str, str]] = frozenset()  # a login, which may be empty, and its status

    def __bool__(self) -> bool:
        return bool(self.logins or self.pulls or self.statuses)

    def __sub__(self, other: "Marks") -> "Marks":
        return Marks(self.logins - other.logins, self.pulls - other.pulls, self.statuses - other.statuses)


def marks_of(work: Work, home: str) -> Marks:
    """Return the row's marks. A status that a name or a pull request already implies is not one."""
    statuses = set()
    for progress in work:
        if progress.status not in ("claimed", "in_review" if progress.pulls else ""):
            statuses.add((progress.login.lower(), progress.status))
    return Marks(
        frozenset(progress.login.lower() for progress in work if progress.login),
        frozenset(in_full(pull, home) for progress in work for pull in progress.pulls),
        frozenset(statuses),
    )


def in_full(pull: PullRef, home: str) -> PullRef:
    """Return the pull request with its repository, in lower case. A bare "#12" is in ``home``."""
    return PullRef((pull.repository or home).lower(), pull.number)


def row_changes(work: Work, earlier: Sequence[Work], home: str) -> tuple[Marks, Marks]:
    """Return what was added to the row, and what was taken back.

    ``earlier`` has the row in each version from which the edit may have started. Only what differs from all
    of them is a change.
    """
    now = marks_of(work, home)
    versions = [marks_of(version, home) for version in earlier]
    added = now
    removed = versions[0] - now if versions else Marks()
    for version in versions:
        added -= version
        removed -= removed - version
    return added, removed
