"""How an event is going: over time, by track and by person."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from statistics import median

from django.db.models import F, Min, Q

from tracker.models.activity import Activity
from tracker.models.events import BEFORE_GITHUB, Event
from tracker.models.people import Person
from tracker.models.pulls import PullRequest
from tracker.models.reviews import Remark
from tracker.models.status import Status
from tracker.queries.task_states import TaskState

_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)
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
        """The count and the percentage of tasks that are at least claimed, submitted and done."""
        counts = map(self.reached, _STAGES)
        return [(count, round(100 * count / (self.total or 1))) for count in counts]


@dataclass
class Contributor:
    person: Person
    in_hand: int = 0
    in_review: int = 0
    done: int = 0


@dataclass(frozen=True)
class Responses:
    """From the opening of a pull request to a reviewer's first word, or else its merge."""

    count: int
    median_hours: float | None
    longest_hours: float | None


def milestones(event: Event, states: Iterable[TaskState]) -> list[Milestones]:
    """Returns those of each task that is not withdrawn."""
    first_times: dict[int, dict[str, datetime]] = defaultdict(dict)  # by task and verb
    for task_pk, verb, at in event.activity.order_by().values_list("task", "verb").annotate(Min("at")):
        first_times[task_pk][verb] = at
    return [_milestones(state, first_times[state.task.pk]) for state in states if not state.task.is_withdrawn]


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
    stages_reached = bisect_right(_STAGES, state.status)
    return (min(starts, default=BEFORE_GITHUB), submitted, done)[:stages_reached]


def burn_up(event: Event, tasks: Collection[Milestones], now: datetime) -> BurnUp:
    """Of the work that still stands, so the last point is today's board."""
    times = [sorted(each[stage] for each in tasks if len(each) > stage) for stage in range(len(_STAGES))]
    dated = [at for series in times for at in series if at > BEFORE_GITHUB]
    start = min([*dated, min(event.since, now) if event.has_start else event.created_at])
    is_finished = event.is_over(now) or len(times[-1]) == len(tasks)
    starts, step = _periods(start.astimezone(event.zone), max([start, *dated]) if is_finished else now)
    ends = ((at + step).astimezone(UTC) - timedelta.resolution for at in starts)
    counts = ([bisect_right(series, end) for series in times] for end in ends)
    return BurnUp([Point(at, *row) for at, row in zip(starts, counts, strict=True)], step < _DAY)


def tracks(states: Iterable[TaskState]) -> list[Track]:
    found: dict[str, Track] = {}
    for each in states:
        if each.status != Status.WITHDRAWN:
            found.setdefault(each.task.track, Track(each.task.track)).counts[each.status] += 1
    return list(found.values())


def contributors(states: Iterable[TaskState]) -> list[Contributor]:
    """By name, because ranking is the leaderboard's choice."""
    found: dict[Person, Contributor] = {}
    for state in states:
        for work in state.participants:
            if work.person:
                who = found.setdefault(work.person, Contributor(work.person))
                is_credited = work.person == state.done_by or work.person in state.shares
                who.done += state.status == Status.DONE and is_credited
                if not state.status.is_settled:
                    who.in_review += work.status.awaits_review
                    who.in_hand += not work.status.awaits_review
    return sorted(found.values(), key=lambda who: who.person.login.lower())


def response_hours(event: Event) -> list[float]:
    """Reviews are read only while a pull request is open, so those that ended earlier are left out."""
    read = PullRequest.objects.of(event).exclude(details_of=None)
    pulls = list(read.only("created_at", "closed_at", "state"))
    by_reviewer = Q(is_maintainer=True) | Q(person__in=list(event.reviewers()))
    remarks = Remark.objects.by_people(event).filter(by_reviewer, pull__in=pulls)
    remarks = remarks.exclude(person=F("pull__author")).exclude(kind=Remark.Kind.ASIDE)
    first = dict(remarks.order_by().values_list("pull").annotate(Min("at")))
    hours = []
    for pull in pulls:
        merged_at = pull.closed_at if pull.state == PullRequest.State.MERGED else None
        if answered_at := first.get(pull.pk, merged_at):
            hours.append(max(0, (answered_at - pull.created_at) / _HOUR))
    return hours


def responses(hours: Collection[float]) -> Responses:
    return Responses(len(hours), median(hours) if hours else None, max(hours, default=None))


def _periods(start: datetime, end: datetime) -> tuple[list[datetime], timedelta]:
    start = start.replace(minute=0, second=0, microsecond=0)
    if end - start <= 2 * _DAY:
        step = _HOUR
    else:
        start, step = start.replace(hour=0), _DAY * ((end - start).days // _MOST_POINTS + 1)
    starts = (start + step * index for index in range((end - start) // step + 2))
    return [at for at in starts if at <= end], step
