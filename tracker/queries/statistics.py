"""How an event is going: over time, by track and by person."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from statistics import median

from django.db.models import F, Min, Q

from tracker.models import Activity, Event, Person, PullRequest, Remark, Status
from tracker.models.events import BEFORE_GITHUB
from tracker.queries.task_states import TaskState

_HOUR = timedelta(hours=1)
_DAY = timedelta(days=1)
_MOST_POINTS = 90
_STAGES = (Status.CLAIMED, Status.PROPOSAL_OPEN, Status.DONE)
Milestones = tuple[datetime, ...]  # when a task was claimed, submitted and done, as far as it has come


@dataclass(frozen=True)
class Point:
    """How many tasks had come at least this far by the end of the period that starts ``at``."""

    at: datetime
    claimed: int
    submitted: int
    done: int


@dataclass(frozen=True)
class BurnUp:
    points: list[Point]
    is_hourly: bool


@dataclass
class Track:
    name: str
    counts: Counter[int] = field(default_factory=Counter)  # by status

    @property
    def total(self) -> int:
        return self.counts.total()

    def reached(self, status: Status) -> int:
        return sum(count for other, count in self.counts.items() if other >= status)

    @property
    def rates(self) -> list[tuple[int, int]]:
        """Returns the count and the percentage of tasks that are at least claimed, submitted and done."""
        counts = [self.reached(stage) for stage in _STAGES]
        return [(count, round(100 * count / (self.total or 1))) for count in counts]


@dataclass
class Contributor:
    person: Person
    in_hand: int = 0
    in_review: int = 0
    done: int = 0


@dataclass(frozen=True)
class Responses:
    """How long pull requests waited for a reviewer's first remark, or else for their merge."""

    count: int
    median_hours: float | None
    longest_hours: float | None


def milestones(event: Event, states: Iterable[TaskState]) -> list[Milestones]:
    """Returns the milestones of each task that is not withdrawn."""
    first_times: dict[int, dict[str, datetime]] = defaultdict(dict)  # by task and verb
    for task_pk, verb, at in event.activity.order_by().values_list("task", "verb").annotate(Min("at")):
        first_times[task_pk][verb] = at
    return [_milestones(state, first_times[state.task.pk]) for state in states if not state.task.is_withdrawn]


def burn_up(event: Event, tasks: Collection[Milestones], now: datetime) -> BurnUp:
    """Returns the chart's points. Only work that still counts is in it, so the last point is the board."""
    times_by_stage = []
    for stage in range(len(_STAGES)):
        times_by_stage.append(sorted(task[stage] for task in tasks if len(task) > stage))
    known_times = [at for times in times_by_stage for at in times if at > BEFORE_GITHUB]
    opening = min(event.since, now) if event.has_start else event.created_at
    start = min([*known_times, opening])
    is_finished = event.is_over(now) or len(times_by_stage[-1]) == len(tasks)
    end = max([start, *known_times]) if is_finished else now

    period_starts, step = _periods(start.astimezone(event.zone), end)
    points = []
    for period_start in period_starts:
        period_end = (period_start + step).astimezone(UTC) - timedelta.resolution
        claimed, submitted, done = (bisect_right(times, period_end) for times in times_by_stage)
        points.append(Point(period_start, claimed, submitted, done))
    return BurnUp(points, is_hourly=step < _DAY)


def tracks(states: Iterable[TaskState]) -> list[Track]:
    """Returns each track with the counts of its tasks. Withdrawn tasks are left out."""
    by_name: dict[str, Track] = {}
    for state in states:
        if state.status != Status.WITHDRAWN:
            track = by_name.setdefault(state.task.track, Track(state.task.track))
            track.counts[state.status] += 1
    return list(by_name.values())


def contributors(states: Iterable[TaskState]) -> list[Contributor]:
    """Returns each person with the counts of their tasks, by name. Only the leaderboard ranks people."""
    by_person: dict[Person, Contributor] = {}
    for state in states:
        for participant in state.participants:
            person = participant.person
            if not person:
                continue
            contributor = by_person.setdefault(person, Contributor(person))
            if state.status.is_settled:
                is_credited = person == state.done_by or person in state.shares
                if state.status == Status.DONE and is_credited:
                    contributor.done += 1
            elif participant.status.awaits_review:
                contributor.in_review += 1
            else:
                contributor.in_hand += 1
    return sorted(by_person.values(), key=lambda contributor: contributor.person.login.lower())


def response_hours(event: Event) -> list[float]:
    """Returns how many hours each pull request waited for its first response.

    Reviews are read only while a pull request is open, so one that ended before it was read is left out.
    """
    read = PullRequest.objects.of(event).exclude(details_of=None)
    pulls = list(read.only("created_at", "closed_at", "state"))
    by_reviewer = Q(is_maintainer=True) | Q(person__in=list(event.reviewers()))
    remarks = Remark.objects.by_people(event).filter(by_reviewer, pull__in=pulls)
    remarks = remarks.exclude(person=F("pull__author")).exclude(kind=Remark.Kind.ASIDE)
    first_remark_at = dict(remarks.order_by().values_list("pull").annotate(Min("at")))
    hours = []
    for pull in pulls:
        merged_at = pull.closed_at if pull.state == PullRequest.State.MERGED else None
        if answered_at := first_remark_at.get(pull.pk, merged_at):
            hours.append(max(0, (answered_at - pull.created_at) / _HOUR))
    return hours


def responses(hours: Collection[float]) -> Responses:
    return Responses(len(hours), median(hours) if hours else None, max(hours, default=None))


def _milestones(state: TaskState, first_times: Mapping[str, datetime]) -> Milestones:
    merges = [participant.finish.at for participant in state.participants if participant.finish]
    done = min(merges, default=first_times.get(Activity.Verb.STATUS, BEFORE_GITHUB))
    submitted = first_times.get(Activity.Verb.OPENED, done)
    if state.status == Status.DONE:
        submitted = min(submitted, done)
    starts = [
        first_times[verb] for verb in (Activity.Verb.CLAIMED, Activity.Verb.ASSIGN) if verb in first_times
    ]
    if state.status > Status.CLAIMED:
        starts.append(submitted)
    claimed = min(starts, default=BEFORE_GITHUB)
    stages_reached = bisect_right(_STAGES, state.status)
    return (claimed, submitted, done)[:stages_reached]


def _periods(start: datetime, end: datetime) -> tuple[list[datetime], timedelta]:
    """Returns the start of each period of the chart, and the length of a period."""
    start = start.replace(minute=0, second=0, microsecond=0)
    if end - start <= 2 * _DAY:
        step = _HOUR
    else:
        step = _DAY * ((end - start).days // _MOST_POINTS + 1)
        start = start.replace(hour=0)
    starts = (start + step * index for index in range((end - start) // step + 2))
    return [at for at in starts if at <= end], step
