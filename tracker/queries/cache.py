"""Values that are worked out once for each version of an event, and kept in this process.

Nothing is ever invalidated: a change raises the event's version, and an older value is no longer used.
All viewers get the same objects, so a value holds nothing personal, and nobody may change it.
Never use the cache within a transaction, which may be rolled back.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, TypeVar

from cachetools import LRUCache

from tracker.models import Event

EVENTS_KEPT = 500

T = TypeVar("T")


@dataclass
class _Slot:
    lock: Lock = field(default_factory=Lock)
    version: int = -1
    also: object = None
    value: Any = None


_slots_by_event: LRUCache[Hashable, dict[Hashable, _Slot]] = LRUCache(EVENTS_KEPT)
_slots_lock = Lock()


def cached(event: Event, name: Hashable, compute: Callable[[], T], *, also: object = None) -> T:
    """Returns what ``compute`` gives for this version of the event.

    ``also`` is whatever else the value depends on, such as the hour. A value with translated text needs the
    language in its ``name``.
    """
    return cached_for_events([event], name, lambda _events: {event.pk: compute()}, also=also)[event.pk]


def cached_for_events(
    events: Iterable[Event],
    name: Hashable,
    compute: Callable[[list[Event]], Mapping[int, T]],
    *,
    also: object = None,
) -> dict[int, T]:
    """Returns a value for each event, by its primary key. ``compute`` gets all outdated events at once."""
    slots = {event: _slot(event, name) for event in sorted(events, key=lambda event: event.pk)}
    with ExitStack() as locks:
        # If many threads want a value at the same time, one computes it and the others wait.
        for slot in slots.values():
            locks.enter_context(slot.lock)
        outdated = [
            event for event, slot in slots.items() if slot.version < event.version or slot.also != also
        ]
        values = compute(outdated) if outdated else {}
        for event in outdated:
            slot = slots[event]
            slot.value, slot.version, slot.also = values[event.pk], event.version, also
        return {event.pk: slot.value for event, slot in slots.items()}


def already_cached(event: Event, name: Hashable) -> Any:
    """Returns the value for this version of the event, or None if nobody has worked it out yet."""
    slot = _slot(event, name)
    with slot.lock:
        return slot.value if slot.version >= event.version else None


def cached_is_public(event: Event) -> bool:
    """Every change to who may see an event raises its version, in the same transaction."""
    return cached(event, "is public", lambda: event.is_public)


def forget_all() -> None:
    _slots_by_event.clear()


def _slot(event: Event, name: Hashable) -> _Slot:
    key = event.pk, event.created_at  # After a restore, an event can have the primary key of a deleted one.
    with _slots_lock:
        return _slots_by_event.setdefault(key, {}).setdefault(name, _Slot())
