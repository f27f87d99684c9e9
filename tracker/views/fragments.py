from collections.abc import Callable
from hashlib import sha256
from typing import TypeVar, cast

from django.core.cache import cache
from django.utils.translation import get_language

from tracker.models import Event
from tracker.models.queue import submissions
from tracker.models.submissions import Submission

T = TypeVar("T")


def shared(event: Event, name: str, make: Callable[[], T]) -> T:
    """Made once for each version of the event and language, so nothing is ever invalidated.

    Everyone who may see the event gets the same, so it must hold nothing personal and no elapsed time.
    """
    key = f"{event.pk}:{event.version}:{get_language()}:{sha256(name.encode()).hexdigest()}"
    return cast(T, cache.get_or_set(key, make))


def waiting_in(event: Event) -> list[Submission]:
    """Too large to keep for every version, so each replaces the last."""
    version, waiting = cache.get(f"waiting:{event.pk}", (None, []))
    if version != event.version:
        waiting = submissions(event)
        cache.set(f"waiting:{event.pk}", (event.version, waiting))
    return cast(list[Submission], waiting)
