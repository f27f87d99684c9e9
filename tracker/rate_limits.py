"""Rate limits.

They count by person, because a classroom shares one address. Each process has its own count.
"""

import time

from django.core.cache import cache

from tracker import refusals
from tracker.models import Person

CHANGES_PER_MINUTE = 120


def limit_changes(person: Person) -> None:
    """Counts one claim, release or flag. Refuses it if the person has made too many in this minute."""
    key = f"limit:{person.pk}:{time.time() // 60}"
    cache.add(key, 0, timeout=120)
    if cache.incr(key) > CHANGES_PER_MINUTE:
        raise refusals.TOO_MANY_CHANGES()
