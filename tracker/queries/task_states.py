"""Who works on each task and how far they are: the rows of the board, the export and the claim rules."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from itertools import chain
from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from tracker.models.claims import Claim
from tracker.models.events import BEFORE_GITHUB, Event
from tracker.models.notices import Reminder
from tracker.models.people import Person
from tracker.models.prepared import Prepared, Row, stand_ins
from tracker.models.pulls import Link, PullMention
from tracker.models.rulings import Ruling, Share
from tracker.models.status import Status
from tracker.models.tasks import Task, TaskQuerySet


@dataclass(frozen=True)
class LinkDates:
    """A pull request and its dates. Work that only a list shows has none, and came before all else."""

    opened_at: datetime
    at: datetime
    pull: PullMention | None


@dataclass
class Participant:
    """One person on one task. A deleted account, or a list that names nobody, leaves no person."""

    person: Person | None
    status: Status = Status.CLAIMED
    pulls: list[PullMention] = field(default_factory=list)
    has_claim: bool = False
    in_review_since: datetime | None = None
    finish: LinkDates | None = None
    is_reminded: bool = False
    is_stale: bool = False

    def holds_task(self, at: datetime) -> bool:
        return not self.is_stale and (
            self.has_claim or bool(self.in_review_since and self.in_review_since <= at)
        )


@dataclass(eq=False)
class TaskState:
    task: Task
    status: Status
    participants: list[Participant] = field(default_factory=list)
    shares: dict[Person, int] = field(default_factory=dict)  # percent of the credit, where an organizer ruled

    @property
    def finisher(self) -> Participant | None:
        """The earliest merge earns the credit."""
        finished = (work for work in self.participants if work.finish and work.person)
        return min(finished, key=lambda work: work.finish.at if work.finish else BEFORE_GITHUB, default=None)

    @property
    def done_by(self) -> Person | None:
        if self.status < Status.DONE:
            return None
        finisher = self.finisher
        return max(self.shares, key=self.shares.__getitem__, default=finisher.person if finisher else None)

    @property
    def is_stale(self) -> bool:
        return any(work.is_stale and work.has_claim for work in self.participants)

    def participant_for(self, person: Person | None) -> Participant | None:
        return next((work for work in self.participants if work.person == person), None) if person else None

    def pulls_that_hold(self, person: Person) -> list[PullMention]:
        """Theirs, if those keep the task from being free."""
        work = self.participant_for(person)
        return work.pulls if work and work.in_review_since and not self.status.is_settled else []

    def holders_besides(self, person: Person | None, at: datetime) -> list[Participant]:
        return [
            work
            for work in self.participants
            if work.holds_task(at) and not (person and work.person == person)
        ]


WithRows = dict[int, tuple[list[Row], TaskState]]  # each task's standing, and the rows that made it
_COLUMNS = [column.attname for column in Task._meta.concrete_fields]
_MOST_BY_KEY = 512


def task_states(event: Event, tasks: TaskQuerySet | None = None) -> list[TaskState]:
    """Of all its tasks, or of these, in order."""
    pks = [] if tasks is None else list(tasks.order_by().values_list("pk", flat=True))
    if tasks is None or len(pks) > _MOST_BY_KEY:
        wanted = set(pks)
        return [each for pk, (_, each) in renewed(event, {}).items() if tasks is None or pk in wanted]
    return standings_by_key(event, pks)


def state_of(event: Event, task: Task) -> TaskState:
    [state] = standings_by_key(event, [task.pk])
    return state


def standings_by_key(event: Event, pks: list[int]) -> list[TaskState]:
    if not pks:
        return []
    size = 1 << (len(pks) - 1).bit_length()
    queries = _by_keys(size)
    return _assembled(event, queries, (query.raw_rows(*(pks * size)[:size]) for query in queries))


def renewed(event: Event, known: WithRows) -> WithRows:
    """A task whose rows are unchanged keeps its very standing."""
    queries = _by_event()
    results = [query.raw_rows(event.pk) for query in queries]
    facts: dict[int, list[Row]] = defaultdict(list)
    for row in chain(*results):
        facts[row[0]].append(row)
    changed = {pk for pk, rows in facts.items() if pk not in known or known[pk][0] != rows}
    changed_rows = ([row for row in rows if row[0] in changed] for rows in results)
    fresh = {each.task.pk: each for each in _assembled(event, queries, changed_rows)}
    return {pk: (facts[pk], fresh.get(pk) or known[pk][1]) for pk in (row[0] for row in results[0])}


@cache
def _by_event() -> list[Prepared]:
    return _prepared(lambda pk: Task.objects.filter(event=pk), 1)


@cache
def _by_keys(count: int) -> list[Prepared]:
    return _prepared(lambda *pks: Task.objects.filter(pk__in=pks), count)


def _prepared(tasks: Callable[..., TaskQuerySet], count: int) -> list[Prepared]:
    """Each row starts with its task. The logins are there so that a renaming changes a row."""

    def of(query: Callable[[TaskQuerySet], QuerySet[Any, Any]]) -> Prepared:
        return Prepared(lambda *arguments: query(tasks(*arguments)), stand_ins(count))

    return list(map(of, (_tasks, _claims, _links, _shares, _reminders)))


def _tasks(tasks: TaskQuerySet) -> QuerySet[Any, Any]:
    return tasks.with_status().values_list(*_COLUMNS, "status")


def _claims(tasks: TaskQuerySet) -> QuerySet[Any, Any]:
    claims = Claim.objects.live().filter(task__in=tasks.values("pk")).order_by("since", "pk")
    return claims.values_list("task", "person", "person__login")


def _links(tasks: TaskQuerySet) -> QuerySet[Any, Any]:
    return (
        Link.objects.with_status()
        .filter(task__in=tasks.values("pk"))
        .exclude(status=Status.OPEN)
        .order_by("pk")
        .values_list(
            "task",
            Coalesce("listed_person", "pull__author"),
            Coalesce("listed_person__login", "pull__author__login"),
            "status",
            "pull__created_at",
            "pull__closed_at",
            Coalesce("pull__repository__name", "listed_repository"),
            Coalesce("pull__number", "listed_number"),
            "pull__repository__is_sample",
        )
    )


def _shares(tasks: TaskQuerySet) -> QuerySet[Any, Any]:
    statuses = Ruling.objects.in_force().filter(kind=Ruling.Kind.STATUS, task=OuterRef("ruling__task"))
    superseded = Q(Exists(statuses.filter(pk__gt=OuterRef("ruling"))), ruling__kind=Ruling.Kind.STATUS)
    shares = Share.objects.filter(~superseded, ruling__task__in=tasks.values("pk"), ruling__undone_at=None)
    return shares.order_by("ruling", "pk").values_list(
        "ruling__task", "person", "person__login", "ruling", "percent", "ruling__kind", "ruling__finisher"
    )


def _reminders(tasks: TaskQuerySet) -> QuerySet[Any, Any]:
    return (
        Reminder.objects.filter(task__in=tasks.values("pk"))
        .order_by("pk")
        .values_list("task", "person", "is_stale")
    )


def _assembled(event: Event, queries: Sequence[Prepared], results: Iterable[list[Row]]) -> list[TaskState]:
    tasks, claims, links, shares, reminders = (
        query.converted(rows) for query, rows in zip(queries, results, strict=True)
    )
    people = Person.objects.in_bulk({row[1] for row in chain(claims, links, shares)} - {None})
    work: dict[int, dict[int | None, Participant]] = defaultdict(dict)
    for task_pk, person_pk, _login in claims:
        work[task_pk][person_pk] = Participant(people.get(person_pk), has_claim=True)
    for task_pk, person_pk, _login, status, opened_at, closed_at, *pull in links:
        mention = PullMention(*pull) if pull[1] else None
        link = LinkDates(opened_at or BEFORE_GITHUB, closed_at or BEFORE_GITHUB, mention)
        _add_link(
            work[task_pk].setdefault(person_pk, Participant(people.get(person_pk))), Status(status), link
        )
    for task_pk, person_pk, is_stale in reminders:
        if idle := work[task_pk].get(person_pk):
            idle.is_reminded, idle.is_stale = True, is_stale
    found = {row[0]: _task(event, row) for row in tasks}
    rulings: dict[tuple[int, int], dict[Person, int]] = defaultdict(dict)
    for task_pk, person_pk, _login, ruling, percent, kind, finisher in shares:
        if task_pk in found and (
            kind == Ruling.Kind.STATUS or _still_divides(found[task_pk], work[task_pk], finisher)
        ):
            rulings[task_pk, ruling][people[person_pk]] = percent
    latest_shares = {task_pk: its_shares for (task_pk, _), its_shares in rulings.items()}
    result = []
    for task in found.values():
        credited = latest_shares.get(task.pk, {}) if task.status == Status.DONE else {}
        for person in credited:
            work[task.pk].setdefault(person.pk, Participant(person)).status = Status.DONE
        result.append(TaskState(task, Status(task.status), list(work[task.pk].values()), credited))
    return result


def _still_divides(task: Task, work: dict[int | None, Participant], finisher: int | None) -> bool:
    """Whether the work that a ruling on credit was about still makes the task done."""
    finishers = {person for person, theirs in work.items() if person and theirs.finish}
    if not finishers:
        return True
    return finisher in finishers if finisher else task.pinned_status == Status.DONE


def _add_link(work: Participant, status: Status, link: LinkDates) -> None:
    work.status = max(work.status, status)
    if status.awaits_review:
        work.in_review_since = min(link.opened_at, work.in_review_since or link.opened_at)
    if status == Status.DONE and not (work.finish and work.finish.at <= link.at):
        work.finish = link
    if link.pull and link.pull not in work.pulls:
        work.pulls.append(link.pull)


def _task(event: Event, row: Row) -> Task:
    task = Task.from_db(DEFAULT_DB_ALIAS, _COLUMNS, row[:-1])
    task.event, task.status = event, row[-1]
    return task
