"""The site's writes to GitHub, shared out so that no event and no person can use them all."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta

from django.utils import timezone

from tracker.models.events import Event
from tracker.models.posts import Write

# GitHub asks for a second between writes, and allows 500 an hour, which the token's owner shares with us.
GAP = timedelta(seconds=1)
WRITES_PER_HOUR = 400
RESERVED_PER_EVENT = 40  # All reserves together are at most half of the writes.
WRITES_PER_PERSON = 60
REPLIES_PER_PERSON = 5
_HOUR = timedelta(hours=1)


def next_slot(event_pk: int) -> datetime:
    """When the event may write next. What is reserved for other events is not its to use."""
    now = timezone.now()
    recent = list(Write.objects.filter(at__gt=now - _HOUR).order_by("-at").values_list("at", "post__event"))
    if len(recent) >= WRITES_PER_HOUR:
        return recent[WRITES_PER_HOUR - 1][0] + _HOUR
    if len(recent) >= WRITES_PER_HOUR // 2:
        publishing = Event.objects.exclude(publish_since=None).filter(closed_at=None).exclude(pk=event_pk)
        others, used = list(publishing.values_list("pk", flat=True)), Counter(event for _at, event in recent)
        reserve = min(RESERVED_PER_EVENT, WRITES_PER_HOUR // 2 // (len(others) or 1))
        kept = sum(max(0, reserve - used[other]) for other in others)
        if used[event_pk] >= reserve and len(recent) + kept >= WRITES_PER_HOUR:
            return recent[-1][0] + _HOUR
    return recent[0][0] + GAP if recent else now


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
        """Until when a write for this person has to wait, if at all."""
        if person and len(self._all[person]) >= WRITES_PER_PERSON:
            return self._all[person][WRITES_PER_PERSON - 1] + _HOUR
        if person and _is_reply(key) and len(self._replies[person]) >= REPLIES_PER_PERSON:
            return self._replies[person][REPLIES_PER_PERSON - 1] + _HOUR
        return None


def _is_reply(key: str) -> bool:
    return key.startswith("reply:")
