"""What is worked out once for each version of an event, and kept in this process. Nothing is invalidated.

Everyone who may see the event gets the same objects, so they hold nothing personal, and nobody changes them.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, TypeVar, cast

from cachetools import LRUCache
from django.utils.translation import get_language

from tracker.models.credit import Score, awards_of, leaderboard
from tracker.models.events import Event
from tracker.models.queue import submissions
from tracker.models.standings import Known, renewed
from tracker.models.submissions import Submission
from tracker.models.work import Standing

T = TypeVar("T")


@dataclass
class _Slot:
    lock: Lock = field(default_factory=Lock)
    version: int = -1
    value: Any = None


_slots: LRUCache[Hashable, _Slot] = LRUCache(300)
_slots_lock = Lock()


def shared(event: Event, name: str, make: Callable[[], T]) -> T:
    """Once for each language too."""
    return _renewed(event, (name, get_language()), lambda old: make())


def open_submissions(event: Event) -> list[Submission]:
    return _renewed(event, "waiting", lambda old: submissions(event, standings_in(event)))


def standings_in(event: Event) -> dict[int, Standing]:
    """By primary key, in order. A task whose facts are unchanged keeps its very object.

    So a task's ``event`` may be an older copy: rely on its slug, ``is_sample`` and ``profile`` alone.
    """

    def make(old: tuple[object, Known] | None) -> tuple[dict[int, Standing], Known]:
        known = renewed(event, old[1] if old else {})
        return {pk: standing for pk, (_, standing) in known.items()}, known

    return _renewed(event, ("standings", event.profile), make)[0]


def scores_in(event: Event) -> list[Score]:
    def make(old: object) -> list[Score]:
        return leaderboard(event, awards_of(event, None if event.closed_at else standings_in(event).values()))

    return _renewed(event, "scores", make)


def forget_all() -> None:
    _slots.clear()


def _renewed(event: Event, name: Hashable, make: Callable[[Any], T]) -> T:
    """Of many threads that want it at once, one makes it."""
    with _slots_lock:  # After a restore, a new event can have the key of one that is gone.
        slot = _slots.setdefault((event.pk, event.created_at, name), _Slot())
    with slot.lock:
        if slot.version < event.version:
            slot.value, slot.version = make(slot.value), event.version
        return cast(T, slot.value)
