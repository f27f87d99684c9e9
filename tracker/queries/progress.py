"""The figures that the progress page and the API share."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from django.db.models import Count
from django.utils import timezone

from tracker.models import Event, Status, Task
from tracker.queries import statistics
from tracker.queries.cache import cached, cached_for_events
from tracker.queries.open_pulls import cached_submissions
from tracker.queries.task_states import cached_task_states
from tracker.queries.turns import Turn

_COUNTS = "status counts"


@dataclass(frozen=True)
class Progress:
    tracks: list[statistics.Track]
    burn_up: statistics.BurnUp
    turns: dict[Turn, int]
    responses: statistics.Responses


@dataclass(frozen=True)
class Segment:
    """The part of a progress bar for one status. ``start`` is the number of tasks before it."""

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
        """Yields the parts of the progress bar: from done down to open, and then withdrawn."""
        start = 0
        for status in sorted(Status, key=lambda status: (status == Status.WITHDRAWN, -status)):
            if count := self.counts[status]:
                yield Segment(status, count, start)
                start += count


def progress_of(event: Event) -> Progress:
    # The chart's last period moves with the hour.
    return cached(event, "progress", partial(_progress, event), also=current_hour())


def current_hour() -> datetime:
    return timezone.now().replace(minute=0, second=0, microsecond=0)


def status_counts_of(event: Event) -> StatusCounts:
    return cached(
        event, _COUNTS, lambda: StatusCounts(Counter(state.status for state in cached_task_states(event)))
    )


def status_counts_by_event(events: Iterable[Event]) -> dict[int, StatusCounts]:
    """Returns the counts for each event's primary key. The database counts, so no task is loaded."""
    return cached_for_events(events, _COUNTS, _count_statuses)


def _progress(event: Event) -> Progress:
    states = cached_task_states(event)
    turns = Counter(submission.turn for submission in cached_submissions(event))
    return Progress(
        tracks=statistics.tracks(states),
        burn_up=statistics.burn_up(event, statistics.milestones(event, states), timezone.now()),
        turns={turn: turns[turn] for turn in Turn},
        responses=statistics.responses(statistics.response_hours(event)),
    )


def _count_statuses(events: list[Event]) -> dict[int, StatusCounts]:
    by_event = {event.pk: StatusCounts(Counter()) for event in events}
    tasks = Task.objects.filter(event__in=events).with_status().order_by()
    for event_pk, status, count in tasks.values_list("event", "status").annotate(Count("pk")):
        by_event[event_pk].counts[status] = count
    return by_event
