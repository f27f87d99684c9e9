"""Who works on each task and how far they are: the rows of the board, the export and the claim rules."""

from dataclasses import dataclass, field
from datetime import datetime

from tracker.models.events import BEFORE_GITHUB, Repository
from tracker.models.people import Person
from tracker.models.status import Status
from tracker.models.tasks import Task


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

    def pulls_that_hold(self, person: Person) -> list[PullMention]:
        """Theirs, if those keep the task from being free."""
        work = self.work_of(person)
        return work.pulls if work and work.in_review_since and not self.status.is_settled else []

    def holders_besides(self, person: Person | None, at: datetime) -> list[Work]:
        return [work for work in self.work if work.holds_task(at) and not (person and work.person == person)]
