"""Rate limits. They count people, because a classroom shares an address. Each process counts alone."""

import time

from django.core.cache import cache

from tracker import refusals
from tracker.models import Person

CHANGES_PER_MINUTE = 120


def allows(what: str, most: int, *, seconds: int) -> bool:
    key = f"limit:{hash(what)}:{time.time() // seconds}"
    cache.add(key, 0, 2 * seconds)
    return cache.incr(key) <= most


def limit_changes(person: Person) -> None:
    """For what anyone who is signed in may do: claim, release and flag."""
    if not allows(f"person {person.pk}", CHANGES_PER_MINUTE, seconds=60):
        raise refusals.TOO_MANY_CHANGES()
