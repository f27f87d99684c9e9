"""Who works on each task and how far they are: the rows of the board, the export and the claim rules."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from tracker.models.claims import Claim
from tracker.models.events import BEFORE_GITHUB, Repository
from tracker.models.notices import Reminder
from tracker.models.people import Person
from tracker.models.prepared import Row
from tracker.models.pulls import Link
from tracker.models.rulings import Ruling, Share
from tracker.models.status import Status
from tracker.models.tasks import Task, TaskQuerySet


@dataclass(frozen=True)
class PullMention:
    repository: str
    number: int
    is_sample: bool | None = field(default=False, compare=False)

    @property
    def ref(self) -> str:
        return f"{self.repository}#{self.number}"

    @property
    def url(self) -> str:
        return Repository(name=self.repository, is_sample=bool(self.is_sample)).url(f"/pull/{self.number}")


@dataclass(frozen=True)
class Attempt:
    """A pull request and its dates. Work that only a list shows has none, and came before all else."""

    opened_at: datetime
    at: datetime
    pull: PullMention | None


@dataclass
class Work:
    """One person on one task. A deleted account, or a list that names nobody, leaves no person."""

    person: Person | None
    status: Status = Status.CLAIMED
    pulls: list[PullMention] = field(default_factory=list)
    has_claim: bool = False
    in_review_since: datetime | None = None
    finish: Attempt | None = None
    is_reminded: bool = False
    is_stale: bool = False

    def holds_task(self, at: datetime) -> bool:
        return not self.is_stale and (
            self.has_claim or bool(self.in_review_since and self.in_review_since <= at)
        )


@dataclass(eq=False)
class Standing:
    task: Task
    status: Status
    work: list[Work] = field(default_factory=list)
    shares: dict[Person, int] = field(default_factory=dict)  # percent of the credit, where an organizer ruled

    @property
    def finisher(self) -> Work | None:
        """The earliest merge earns the credit."""
        finished = (work for work in self.work if work.finish and work.person)
        return min(finished, key=lambda work: work.finish.at if work.finish else BEFORE_GITHUB, default=None)

    @property
    def done_by(self) -> Person | None:
        if self.status < Status.DONE:
            return None
        finisher = self.finisher
        return max(self.shares, key=self.shares.__getitem__, default=finisher.person if finisher else None)

    @property
    def is_stale(self) -> bool:
        return any(work.is_stale and work.has_claim for work in self.work)

    def work_of(self, person: Person | None) -> Work | None:
        return next((work for work in self.work if work.person == person), None) if person else None

    def holders_besides(self, person: Person | None, at: datetime) -> list[Work]:
        return [work for work in self.work if work.holds_task(at) and not (person and work.person == person)]


def standings(tasks: TaskQuerySet) -> list[Standing]:
    """Six queries, however many tasks there are."""
    rows = (list(query(tasks.values("pk"))) for query in WORK_QUERIES)
    return assembled(list(tasks.with_status()), *rows)


def _claims(tasks: Iterable[Any]) -> QuerySet[Any, Any]:
    claims = Claim.objects.live().filter(task__in=tasks).order_by("since", "pk")
    return claims.values_list("task", "person", "person__login")


def _links(tasks: Iterable[Any]) -> QuerySet[Any, Any]:
    return (
        Link.objects.with_status()
        .filter(task__in=tasks)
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


def _shares(tasks: Iterable[Any]) -> QuerySet[Any, Any]:
    statuses = Ruling.objects.standing().filter(kind=Ruling.Kind.STATUS, task=OuterRef("ruling__task"))
    superseded = Q(Exists(statuses.filter(pk__gt=OuterRef("ruling"))), ruling__kind=Ruling.Kind.STATUS)
    shares = Share.objects.filter(~superseded, ruling__task__in=tasks, ruling__undone_at=None)
    return shares.order_by("ruling", "pk").values_list(
        "ruling__task", "person", "person__login", "ruling", "percent"
    )


def _reminders(tasks: Iterable[Any]) -> QuerySet[Any, Any]:
    return Reminder.objects.filter(task__in=tasks).order_by("pk").values_list("task", "person", "is_stale")


# Each row starts with a task and a person. The logins are there so that a renaming changes the row.
WORK_QUERIES = (_claims, _links, _shares, _reminders)


def assembled(
    tasks: Iterable[Task], claims: list[Row], links: list[Row], shares: list[Row], reminders: list[Row]
) -> list[Standing]:
    people = Person.objects.in_bulk({row[1] for row in chain(claims, links, shares)} - {None})
    work: dict[int, dict[int | None, Work]] = defaultdict(dict)
    for task_pk, person_pk, _login in claims:
        work[task_pk][person_pk] = Work(people.get(person_pk), has_claim=True)
    for task_pk, person_pk, _login, status, opened_at, closed_at, *pull in links:
        if status != Status.OPEN:
            link = Attempt(
                opened_at or BEFORE_GITHUB,
                closed_at or BEFORE_GITHUB,
                PullMention(*pull) if pull[1] else None,
            )
            _add_link(work[task_pk].setdefault(person_pk, Work(people.get(person_pk))), Status(status), link)
    for task_pk, person_pk, is_stale in reminders:
        if (idle := work[task_pk].get(person_pk)) and idle.person:
            # No pull request can be tied to a local account, so the want of one proves nothing.
            idle.is_reminded, idle.is_stale = True, is_stale and not idle.person.is_local
    rulings: dict[tuple[int, int], dict[Person, int]] = defaultdict(dict)
    for task_pk, person_pk, _login, ruling, percent in shares:
        rulings[task_pk, ruling][people[person_pk]] = percent
    latest_shares = {task_pk: its_shares for (task_pk, _), its_shares in rulings.items()}
    result = []
    for task in tasks:
        credited = latest_shares.get(task.pk, {}) if task.status == Status.DONE else {}
        for person in credited:
            work[task.pk].setdefault(person.pk, Work(person)).status = Status.DONE
        result.append(Standing(task, Status(task.status), list(work[task.pk].values()), credited))
    return result


def _add_link(work: Work, status: Status, link: Attempt) -> None:
    work.status = max(work.status, status)
    if status.awaits_review:
        work.in_review_since = min(link.opened_at, work.in_review_since or link.opened_at)
    if status == Status.DONE and not (work.finish and work.finish.at <= link.at):
        work.finish = link
    if link.pull and link.pull not in work.pulls:
        work.pulls.append(link.pull)
