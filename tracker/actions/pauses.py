"""Remembering which of GitHub's rate limits are used up."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from tracker.actions.outbox import backoff
from tracker.github.errors import RateLimited
from tracker.models import Pause

_SAME_TROUBLE = timedelta(minutes=10)


def paused_until(allowance: str) -> datetime | None:
    pause = Pause.objects.filter(allowance=allowance, until__gt=timezone.now()).first()
    return pause.until if pause else None


@transaction.atomic
def note_limit(allowance: str, limit: RateLimited) -> datetime:
    """When to go on. Where GitHub does not say, each pause in a row is longer than the last."""
    now = timezone.now()
    pause, is_first = Pause.objects.select_for_update().get_or_create(allowance=allowance)
    if pause.until <= now and not is_first:
        pause.repeats = pause.repeats + 1 if now - pause.until < _SAME_TROUBLE else 0
    pause.until = max(pause.until, limit.until or now + backoff(pause.repeats))
    pause.save()
    return pause.until
