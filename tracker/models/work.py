"""Who works on each task and how far they are: the rows of the board, the export and the claim rules."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain
from operator import itemgetter
from typing import Any

from django.db.models import F
from django.db.models.functions import Coalesce

from tracker.models.claims import Claim
from tracker.models.events import BEFORE_GITHUB, Repository
from tracker.models.people import Person
from tracker.models.pulls import Link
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


@dataclass
class Work:
    """One person on one task. A deleted account, or a list that names nobody, leaves no person."""

    person: Person | None
    status: Status = Status.CLAIMED
    pulls: list[PullMention] = field(default_factory=list)
    has_claim: bool = False
    in_review_since: datetime | None = None
    finished_at: datetime | None = None

    def holds_task(self, at: datetime) -> bool:
        return self.has_claim or bool(self.in_review_since and self.in_review_since <= at)


@dataclass
class Standing:
    task: Task
    status: Status
    work: list[Work] = field(default_factory=list)

    @property
    def done_by(self) -> Person | None:
        """The earliest merge earns the credit."""
        finishes = ((work.finished_at, work.person) for work in self.work if work.finished_at and work.person)
        return min(finishes, key=itemgetter(0), default=(None, None))[1]

    def work_of(self, person: Person | None) -> Work | None:
        return next((work for work in self.work if work.person == person), None) if person else None

    def holders_besides(self, person: Person | None, at: datetime) -> list[Work]:
        return [work for work in self.work if work.holds_task(at) and not (person and work.person == person)]


def standings(tasks: TaskQuerySet) -> list[Standing]:
    """Four queries, however many tasks there are."""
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
    people = Person.objects.in_bulk({row["person"] for row in chain(claims, links)} - {None})
    work: dict[int, dict[int | None, Work]] = defaultdict(dict)
    for claim in claims:
        work[claim["task"]][claim["person"]] = Work(people.get(claim["person"]), has_claim=True)
    for link in links:
        if link["status"] != Status.OPEN:
            _add_link(work[link["task"]].setdefault(link["person"], Work(people.get(link["person"]))), link)
    return [Standing(task, Status(task.status), list(work[task.pk].values())) for task in found]


def _add_link(work: Work, link: Mapping[str, Any]) -> None:
    """Work that only a list shows has no dates, and came before everything that has."""
    status = Status(link["status"])
    work.status = max(work.status, status)
    if status.awaits_review:
        work.in_review_since = min(filter(None, [work.in_review_since, link["opened_at"] or BEFORE_GITHUB]))
    if status == Status.DONE:
        work.finished_at = min(filter(None, [work.finished_at, link["closed_at"] or BEFORE_GITHUB]))
    pull = PullMention(link["repository"], link["number"], bool(link["is_sample"]))
    if pull.number and pull not in work.pulls:
        work.pulls.append(pull)
