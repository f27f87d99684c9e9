"""Who works on each task and how far they are: the rows of the board, the export and the claim rules."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain
from typing import Any

from django.db.models import Exists, F, OuterRef, Q
from django.db.models.functions import Coalesce

from tracker.models.claims import Claim
from tracker.models.events import BEFORE_GITHUB, Repository
from tracker.models.notices import Reminder
from tracker.models.people import Person
from tracker.models.pulls import Link
from tracker.models.rulings import Ruling, Share
from tracker.models.status import Status
from tracker.models.tasks import Task, TaskQuerySet


@dataclass(frozen=True)
class PullMention:
    repository: str
    number: int
    is_sample: bool = False

    @property
    def ref(self) -> str:
        return f"{self.repository}#{self.number}"

    @property
    def url(self) -> str:
        return Repository(name=self.repository, is_sample=self.is_sample).url(f"/pull/{self.number}")


@dataclass(frozen=True)
class Merge:
    """Work that only a list shows has no dates, and came before everything that has."""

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
    finish: Merge | None = None
    is_reminded: bool = False
    is_stale: bool = False

    def holds_task(self, at: datetime) -> bool:
        return not self.is_stale and (
            self.has_claim or bool(self.in_review_since and self.in_review_since <= at)
        )


@dataclass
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
    found = list(tasks.with_status())
    among: Iterable[Any] = [task.pk for task in found] if tasks.query.is_sliced else tasks.values("pk")
    claims = Claim.objects.live().filter(task__in=among).order_by("since", "pk").values("task", "person")
    links = (
        Link.objects.with_status()
        .filter(task__in=among)
        .order_by("pk")
        .values(
            "task",
            "status",
            person=Coalesce("listed_person", "pull__author"),
            repository=Coalesce("pull__repository__name", "listed_repository"),
            number=Coalesce("pull__number", "listed_number"),
            is_sample=F("pull__repository__is_sample"),
            opened_at=F("pull__created_at"),
            closed_at=F("pull__closed_at"),
        )
    )
    shares = _shares(among)
    named = chain((row["person"] for row in chain(claims, links)), *shares.values())
    people = Person.objects.in_bulk(set(named) - {None})
    work: dict[int, dict[int | None, Work]] = defaultdict(dict)
    for claim in claims:
        work[claim["task"]][claim["person"]] = Work(people.get(claim["person"]), has_claim=True)
    for link in links:
        if link["status"] != Status.OPEN:
            _add_link(work[link["task"]].setdefault(link["person"], Work(people.get(link["person"]))), link)
    reminders = Reminder.objects.filter(task__in=among).values_list("task", "person", "is_stale")
    for task_pk, person_pk, is_stale in reminders:
        if idle := work[task_pk].get(person_pk):
            # No pull request can be tied to a local account, so the want of one proves nothing.
            idle.is_reminded, idle.is_stale = True, is_stale and not people[person_pk].is_local
    result = []
    for task in found:
        credited = shares.get(task.pk, {}) if task.status == Status.DONE else {}
        for pk in credited:
            work[task.pk].setdefault(pk, Work(people[pk])).status = Status.DONE
        its_shares = {people[pk]: percent for pk, percent in credited.items()}
        result.append(Standing(task, Status(task.status), list(work[task.pk].values()), its_shares))
    return result


def _shares(tasks: Iterable[Any]) -> dict[int, dict[int, int]]:
    """For each task, the percent of each person in the latest ruling on its credit."""
    statuses = Ruling.objects.standing().filter(kind=Ruling.Kind.STATUS, task=OuterRef("ruling__task"))
    superseded = Q(Exists(statuses.filter(pk__gt=OuterRef("ruling"))), ruling__kind=Ruling.Kind.STATUS)
    rows = Share.objects.filter(~superseded, ruling__task__in=tasks, ruling__undone_at=None).order_by(
        "ruling", "pk"
    )
    rulings: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
    for task, ruling, person, percent in rows.values_list("ruling__task", "ruling", "person", "percent"):
        rulings[task, ruling][person] = percent
    return {task: shares for (task, _), shares in rulings.items()}


def _add_link(work: Work, link: Mapping[str, Any]) -> None:
    status = Status(link["status"])
    opened_at, closed_at = link["opened_at"] or BEFORE_GITHUB, link["closed_at"] or BEFORE_GITHUB
    pull = PullMention(link["repository"], link["number"], bool(link["is_sample"]))
    work.status = max(work.status, status)
    if status.awaits_review:
        work.in_review_since = min(opened_at, work.in_review_since or opened_at)
    if status == Status.DONE and not (work.finish and work.finish.at <= closed_at):
        work.finish = Merge(opened_at, closed_at, pull if pull.number else None)
    if pull.number and pull not in work.pulls:
        work.pulls.append(pull)
