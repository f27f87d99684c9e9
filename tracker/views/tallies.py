"""Tasks counted by status, as the progress bar and its legend show them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from tracker.models import Event, Status
from tracker.models.progress import status_counts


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


def tally_of(event: Event) -> Tally:
    return Tally(status_counts(event))
