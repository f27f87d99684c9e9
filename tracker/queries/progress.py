"""The figures that the progress page and the API share."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from django.utils import timezone

from tracker.models import Event, Status
from tracker.queries import statistics
from tracker.queries.cache import by_pull, by_task, cached_submissions, cached_task_states, shared
from tracker.queries.turns import Turn


@dataclass(frozen=True)
class Progress:
    tracks: list[statistics.Track]
    burn_up: statistics.BurnUp
    turns: dict[Turn, int]
    responses: statistics.Responses


def status_counts(event: Event) -> Counter[int]:
    return shared(
        event, "statuses", lambda: Counter(each.status for each in cached_task_states(event).values())
    )


def progress_of(event: Event) -> Progress:
    # The chart's last period moves with the hour.
    return shared(event, f"progress {timezone.now():%j %H}", partial(_progress, event))


def _progress(event: Event) -> Progress:
    states, turns = cached_task_states(event), Counter(each.turn for each in cached_submissions(event))
    milestones = by_task(event, "milestones", partial(statistics.milestones, event, states))
    hours = by_pull(event, "response hours", partial(statistics.response_hours, event))
    return Progress(
        statistics.tracks(states.values()),
        statistics.burn_up(event, milestones.values(), timezone.now()),
        {turn: turns[turn] for turn in Turn},
        statistics.responses(hours.values()),
    )


@dataclass(frozen=True)
class Segment:
    status: Status
    count: int
    start: int


@dataclass(frozen=True)
class StatusCounts:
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


def status_counts_of(event: Event) -> StatusCounts:
    return StatusCounts(status_counts(event))
