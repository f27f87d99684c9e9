"""The site's writes to GitHub, shared out so that no event and no person can use them all."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta

from django.utils import timezone

from tracker.models import Event, Write

# GitHub asks for a second between writes, and allows 500 an hour, which the token's owner shares with us.
GAP = timedelta(seconds=1)
WRITES_PER_HOUR = 400
RESERVED_PER_EVENT = 40  # All reserves together are at most half of the writes.
WRITES_PER_PERSON = 60
REPLIES_PER_PERSON = 5
_HOUR = timedelta(hours=1)


def next_slot(event_pk: int) -> datetime:
    """Returns when the event may next write to GitHub."""
    now = timezone.now()
    recent = list(Write.objects.filter(at__gt=now - _HOUR).order_by("-at").values_list("at", "post__event"))
    if not recent:
        return now
    times = [at for at, _event_pk in recent]  # newest first
    if len(times) >= WRITES_PER_HOUR:
        return times[WRITES_PER_HOUR - 1] + _HOUR
    if len(times) >= WRITES_PER_HOUR // 2:
        writes_by_event = Counter(writer_pk for _at, writer_pk in recent)
        if _is_rest_reserved(event_pk, writes_by_event):
            return times[-1] + _HOUR
    return times[0] + GAP


class PeoplesWrites:
    """The writes of the last hour, by the person whom each answered."""

    def __init__(self) -> None:
        self._all: dict[int, list[datetime]] = defaultdict(list)
        self._replies: dict[int, list[datetime]] = defaultdict(list)
        recent = (
            Write.objects.filter(at__gt=timezone.now() - _HOUR).exclude(post__person=None).order_by("-at")
        )
        for at, person, key, kind, error in recent.values_list(
            "at", "post__person", "post__key", "kind", "error"
        ):
            self._all[person].append(at)
            if _is_reply(key) and kind == Write.Kind.COMMENT and not error:
                self._replies[person].append(at)

    def count(self, person: int | None) -> int:
        return len(self._all[person]) if person else 0

    def wait(self, person: int | None, key: str) -> datetime | None:
        """Returns until when a write for this person has to wait, or None if it need not wait."""
        if person and len(self._all[person]) >= WRITES_PER_PERSON:
            return self._all[person][WRITES_PER_PERSON - 1] + _HOUR
        if person and _is_reply(key) and len(self._replies[person]) >= REPLIES_PER_PERSON:
            return self._replies[person][REPLIES_PER_PERSON - 1] + _HOUR
        return None


def _is_rest_reserved(event_pk: int, writes_by_event: Counter[int]) -> bool:
    """Returns whether the event has used its own reserve, and all other writes are reserved for others."""
    publishing = Event.objects.exclude(publish_since=None).filter(closed_at=None)
    other_pks = list(publishing.exclude(pk=event_pk).values_list("pk", flat=True))
    reserve = min(RESERVED_PER_EVENT, WRITES_PER_HOUR // 2 // max(1, len(other_pks)))
    reserved = sum(max(0, reserve - writes_by_event[pk]) for pk in other_pks)
    return writes_by_event[event_pk] >= reserve and writes_by_event.total() + reserved >= WRITES_PER_HOUR


def _is_reply(key: str) -> bool:
    return key.startswith("reply:")
