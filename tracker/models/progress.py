"""The figures that the progress page and the API share."""

from collections import Counter
from dataclasses import dataclass
from functools import partial

from django.utils import timezone

from tracker.models import statistics
from tracker.models.cached import by_pull, by_task, open_submissions, shared, standings_in
from tracker.models.events import Event
from tracker.models.turns import Turn


@dataclass(frozen=True)
class Progress:
    tracks: list[statistics.Track]
    burn_up: statistics.BurnUp
    turns: dict[Turn, int]
    responses: statistics.Responses


def status_counts(event: Event) -> Counter[int]:
    return shared(event, "statuses", lambda: Counter(each.status for each in standings_in(event).values()))


def progress_of(event: Event) -> Progress:
    # The chart's last period moves with the hour.
    return shared(event, f"progress {timezone.now():%j %H}", partial(_progress, event))


def _progress(event: Event) -> Progress:
    standings, turns = standings_in(event), Counter(each.turn for each in open_submissions(event))
    milestones = by_task(event, "milestones", partial(statistics.milestones, event, standings))
    hours = by_pull(event, "response hours", partial(statistics.response_hours, event))
    return Progress(
        statistics.tracks(standings.values()),
        statistics.burn_up(event, milestones.values(), timezone.now()),
        {turn: turns[turn] for turn in Turn},
        statistics.responses(hours.values()),
    )
