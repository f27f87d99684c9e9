from collections.abc import Callable
from hashlib import sha256
from typing import TypeVar, cast

from django.core.cache import cache
from django.utils.translation import get_language

from tracker.models import Event

T = TypeVar("T")


def shared(event: Event, name: str, make: Callable[[], T]) -> T:
    """Made once for each version of the event and language, so nothing is ever invalidated.

    Everyone who may see the event gets the same, so it must hold nothing personal and no elapsed time.
    """
    key = f"{event.pk}:{event.version}:{get_language()}:{sha256(name.encode()).hexdigest()}"
    return cast(T, cache.get_or_set(key, make))
