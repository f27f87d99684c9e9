"""An event's record of what its latest versions changed, so that only that need be read again.

A version that is not in the record may have changed anything.
"""

from collections.abc import Collection
from dataclasses import dataclass

from tracker.models.events import Event

Record = dict[str, list[list[int]]]  # for each version, the keys of tasks and of pull requests
_VERSIONS_KEPT = 16
_MOST_KEYS = 30


@dataclass(frozen=True)
class Change:
    tasks: set[int]
    pulls: set[int]


def recorded(record: Record, version: int, tasks: Collection[int], pulls: Collection[int]) -> Record:
    kept = {old: keys for old, keys in record.items() if int(old) > version - _VERSIONS_KEPT}
    is_small = len(tasks) + len(pulls) <= _MOST_KEYS
    return kept | {str(version): [sorted(tasks), sorted(pulls)]} if is_small else kept


def change_since(event: Event, version: int) -> Change | None:
    """None if it may be anything."""
    change = Change(set(), set())
    for later in range(version + 1, event.version + 1):
        if not (keys := event.recent_changes.get(str(later))):
            return None
        change.tasks.update(keys[0])
        change.pulls.update(keys[1])
    return change
