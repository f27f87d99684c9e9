"""Tasks counted by status, as the progress bar and its legend show them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.core.cache import cache

from tracker.models import Event, Status, Task


@dataclass(frozen=True)
class Segment:
    status: Status
    count: int
    start: int


@dataclass(frozen=True)
class Tally:
    counts: Counter[int]

    @property
    def total(self) -> int:
        return self.counts.total() - self.counts[Status.WITHDRAWN]

    @property
    def done(self) -> int:
        return self.counts[Status.DONE]

    @property
    def free(self) -> int:
        return self.counts[Status.OPEN]

    def segments(self) -> Iterator[Segment]:
        """From done down to open, with the withdrawn last."""
        start = 0
        for status in sorted(Status, key=lambda status: (status == Status.WITHDRAWN, -status)):
            if count := self.counts[status]:
                yield Segment(status, count, start)
                start += count


def tallies(events: Sequence[Event]) -> list[Tally]:
    """Cached by each event's version, so nothing is ever invalidated."""
    keys = {event.pk: f"tally:{event.pk}:{event.version}" for event in events}
    known = cache.get_many(keys.values())
    if stale := [pk for pk, key in keys.items() if key not in known]:
        counts: dict[int, Counter[int]] = defaultdict(Counter)
        for pk, status in (
            Task.objects.filter(event__in=stale).with_status().order_by().values_list("event", "status")
        ):
            counts[pk][status] += 1
        fresh = {keys[pk]: Tally(counts[pk]) for pk in stale}
        cache.set_many(fresh)
        known |= fresh
    return [known[key] for key in keys.values()]
