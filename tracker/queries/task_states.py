"""Each task's status, and who works on it: the rows of the board, the export and the claim rules."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, F, OuterRef, Q
from django.db.models.functions import Coalesce

from tracker.models import Claim, Event, Link, Person, Reminder, Ruling, Share, Status, Task
from tracker.models.events import BEFORE_GITHUB
from tracker.models.pulls import PullMention
from tracker.models.tasks import TaskQuerySet
from tracker.queries.cache import already_cached, cached_for_events

SUGGESTIONS = 5
# A merge bot's commit closes the issue, and the bot closes the pull request a little later.
_CLOSING_DELAY = timedelta(minutes=10)

# Django takes longer to build these queries than the database takes to run them, so they are built once.
_TASKS = Task.objects.with_status()
_LINKS = (
    Link.objects.with_status()
    .annotate(
        person=Coalesce("listed_person", "pull__author"),
        repository=Coalesce("pull__repository__name", "listed_repository"),
        number=Coalesce("pull__number", "listed_number"),
        opened_at=F("pull__created_at"),
        closed_at=F("pull__closed_at"),
        is_sample=F("pull__repository__is_sample"),
    )
    .order_by("pk")
    .values_list(
        "task",
        "person",
        "status",
        "pull",
        "repository",
        "number",
        "opened_at",
        "closed_at",
        "is_sample",
        named=True,
    )
)
_LATER_STATUS = Ruling.objects.in_force().filter(
    kind=Ruling.Kind.STATUS, task=OuterRef("ruling__task"), pk__gt=OuterRef("ruling")
)
_SHARES = (
    Share.objects.filter(ruling__undone_at=None)
    .exclude(Exists(_LATER_STATUS), ruling__kind=Ruling.Kind.STATUS)
    .order_by("ruling", "pk")
    .values_list("ruling__task", "person", "ruling", "percent", "ruling__kind", "ruling__finisher")
)


@dataclass(frozen=True)
class Finish:
    """Work that finished a task. If only a list shows it, it has no pull request and counts as earliest."""

    opened_at: datetime
    at: datetime
    pull: PullMention | None


@dataclass
class Participant:
    """One person on one task. The person is None for a deleted account, or if a list names nobody."""

    person: Person | None
    status: Status = Status.CLAIMED
    pulls: list[PullMention] = field(default_factory=list)
    has_claim: bool = False
    in_review_since: datetime | None = None
    finish: Finish | None = None
    is_reminded: bool = False
    is_stale: bool = False

    def holds_task(self, at: datetime) -> bool:
        if self.is_stale:
            return False
        return self.has_claim or bool(self.in_review_since and self.in_review_since <= at)


@dataclass(eq=False)
class TaskState:
    task: Task
    status: Status
    participants: list[Participant] = field(default_factory=list)
    shares: dict[Person, int] = field(default_factory=dict)  # percent of the credit, if it is shared
    finishing_pull_pk: int | None = None  # of the earliest merge that finished it

    @property
    def finisher(self) -> Participant | None:
        """The known person who finished it first. They earn the credit, unless it is shared."""
        finishers = [
            participant for participant in self.participants if participant.finish and participant.person
        ]
        return min(finishers, key=lambda who: who.finish.at if who.finish else BEFORE_GITHUB, default=None)

    @property
    def done_by(self) -> Person | None:
        if self.status < Status.DONE:
            return None
        if self.shares:
            return max(self.shares, key=lambda person: self.shares[person])
        return self.finisher.person if self.finisher else None

    @property
    def is_stale(self) -> bool:
        return any(participant.is_stale and participant.has_claim for participant in self.participants)

    def participant_for(self, person: Person | None) -> Participant | None:
        for participant in self.participants:
            if person and participant.person == person:
                return participant
        return None

    def pulls_that_hold(self, person: Person) -> list[PullMention]:
        """Returns the person's pull requests, if they keep the task from being free."""
        participant = self.participant_for(person)
        if participant and participant.in_review_since and not self.status.is_settled:
            return participant.pulls
        return []

    def holders_besides(self, person: Person | None, at: datetime) -> list[Participant]:
        own = self.participant_for(person)
        return [other for other in self.participants if other is not own and other.holds_task(at)]


def task_states(event: Event, tasks: TaskQuerySet | None = None) -> list[TaskState]:
    """Returns the state of each of the event's tasks, or of these tasks, in order of id."""
    return task_states_by_event([event], tasks)[event.pk]


def state_of(event: Event, task: Task) -> TaskState:
    [state] = task_states(event, Task.objects.filter(pk=task.pk))
    return state


def cached_task_states(event: Event) -> list[TaskState]:
    return cached_task_states_by_event([event])[event.pk]


def task_states_if_cached(event: Event) -> list[TaskState]:
    """Returns the states if that costs nothing, or else an empty list."""
    return already_cached(event, "task states") or []


def cached_task_states_by_event(events: Iterable[Event]) -> dict[int, list[TaskState]]:
    return cached_for_events(events, "task states", task_states_by_event)


def task_states_by_event(
    events: Sequence[Event], tasks: TaskQuerySet | None = None
) -> dict[int, list[TaskState]]:
    """Returns the states for each event's primary key. It takes six queries, however many tasks there are."""
    events_by_pk = {event.pk: event for event in events}
    wanted = _TASKS.filter(event__in=events_by_pk)
    if tasks is not None:
        wanted = wanted.filter(pk__in=tasks.values("pk"))
    states: dict[int, TaskState] = {}
    for task in wanted:
        task.event = events_by_pk[task.event_id]
        states[task.pk] = TaskState(task, Status(task.status))
    if any(state.status != Status.OPEN for state in states.values()):  # Nobody works on an open task.
        _add_participants(states, Q(task__event__in=events_by_pk) if tasks is None else Q(task__in=states))
    by_event: dict[int, list[TaskState]] = {pk: [] for pk in events_by_pk}
    for state in states.values():
        by_event[state.task.event_id].append(state)
    return by_event


def _add_participants(states: dict[int, TaskState], of_tasks: Q) -> None:
    claims = list(Claim.objects.live().filter(of_tasks).order_by("since", "pk").values_list("task", "person"))
    links = [link for link in _LINKS.filter(of_tasks) if link.status != Status.OPEN]
    done = [pk for pk, state in states.items() if state.status == Status.DONE]
    shares = list(_SHARES.filter(ruling__task__in=done)) if done else []
    person_pks = {row[1] for row in (*claims, *links, *shares) if row[1]}
    # Not ``in_bulk``, which takes a query for every 999 rows on SQLite.
    people: dict[int | None, Person] = {
        person.pk: person for person in Person.objects.filter(pk__in=person_pks)
    }

    participants: dict[int, dict[int | None, Participant]] = defaultdict(dict)  # by task and person

    def participant(task_pk: int, person_pk: int | None) -> Participant:
        if person_pk not in participants[task_pk]:
            participants[task_pk][person_pk] = Participant(people.get(person_pk))
        return participants[task_pk][person_pk]

    for task_pk, person_pk in claims:
        participant(task_pk, person_pk).has_claim = True
    for link in links:
        _add_link(participant(link.task, link.person), link)
    merges = [link for link in links if link.status == Status.DONE and link.closed_at and link.task in states]
    for link in sorted(merges, key=lambda link: link.closed_at, reverse=True):  # so the earliest stays
        states[link.task].finishing_pull_pk = link.pull
    for task_pk, person_pk, is_stale in Reminder.objects.filter(of_tasks).values_list(
        "task", "person", "is_stale"
    ):
        if idle := participants[task_pk].get(person_pk):
            idle.is_reminded = True
            idle.is_stale = is_stale

    shares_by_ruling: dict[tuple[int, int], dict[Person, int]] = defaultdict(dict)
    for task_pk, person_pk, ruling_pk, percent, kind, finisher_pk in shares:
        if kind == Ruling.Kind.STATUS or _still_applies(states[task_pk], participants[task_pk], finisher_pk):
            shares_by_ruling[task_pk, ruling_pk][people[person_pk]] = percent
    for (task_pk, _ruling_pk), percents in shares_by_ruling.items():
        states[task_pk].shares = percents  # The latest ruling comes last, and wins.

    for task_pk, state in states.items():
        for person in state.shares:
            participant(task_pk, person.pk).status = Status.DONE
        state.participants = list(participants[task_pk].values())
        if state.task.issue_closed_at and state.status == Status.DONE and not state.shares:
            state.shares = _equal_shares(state)


def _equal_shares(state: TaskState) -> dict[Person, int]:
    """Returns equal shares if the work of several people landed before the task's issue closed."""
    closed_at = state.task.issue_closed_at
    deadline = state.task.event.until
    assert closed_at
    landed = {}
    for participant in state.participants:
        finish = participant.finish
        if not (participant.person and finish) or (deadline and finish.opened_at > deadline):
            continue
        if finish.at <= closed_at + _CLOSING_DELAY:
            landed[participant.person] = finish.at
    if len(landed) < 2:
        return {}
    first, *others = sorted(landed, key=lambda person: landed[person])
    percent = 100 // len(landed)
    return {first: 100 - percent * len(others)} | dict.fromkeys(others, percent)


def _add_link(participant: Participant, link: Any) -> None:
    """``link`` is a row of ``_LINKS``."""
    status = Status(link.status)
    opened_at = link.opened_at or BEFORE_GITHUB
    closed_at = link.closed_at or BEFORE_GITHUB
    pull = PullMention(link.repository, link.number, link.is_sample) if link.number else None
    participant.status = max(participant.status, status)
    if status.awaits_review:
        participant.in_review_since = min(opened_at, participant.in_review_since or opened_at)
    if status == Status.DONE and (not participant.finish or closed_at < participant.finish.at):
        participant.finish = Finish(opened_at, closed_at, pull)
    if pull and pull not in participant.pulls:
        participant.pulls.append(pull)


def _still_applies(
    state: TaskState, participants: dict[int | None, Participant], finisher: int | None
) -> bool:
    """A ruling on credit divides one finisher's work. It applies while that work makes the task done."""
    finishers = {pk for pk, participant in participants.items() if pk and participant.finish}
    if not finishers:
        return True
    return finisher in finishers if finisher else state.task.pinned_status == Status.DONE


def free_tasks(event: Event, besides: Collection[str] = ()) -> list[str]:
    """Returns the ids of a few open tasks to suggest."""
    free = [state.task.number for state in cached_task_states(event) if state.status == Status.OPEN]
    return [id_ for id_ in free if id_ not in besides][:SUGGESTIONS]
