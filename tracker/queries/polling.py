from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self

from tracker.models import Event, Job, Repository
from tracker.models.prepared import Prepared
from tracker.queries.problems import explain, subject_of


@dataclass(frozen=True)
class Coverage:
    """Every change between these Unix times is stored, and the first page had this ETag."""

    start: float = 0
    end: float = 0
    etag: str = ""


@dataclass(frozen=True)
class Cursor:
    covered: Coverage = field(default_factory=Coverage)
    # The rest describes a walk that is under way.
    next_url: str = ""
    goal: Coverage = field(default_factory=Coverage)
    stop_at: float = 0
    reached: float = 0
    count: int = 0

    @classmethod
    def of(cls, repository: Repository) -> Self:
        spans: dict[str, Any] = {
            name: Coverage(**repository.cursor.get(name, {})) for name in ("covered", "goal")
        }
        return cls(**repository.cursor | spans)

    @property
    def fraction(self) -> float:
        """How far the walk has come, by the dates that it has passed."""
        return min(1, (self.goal.end - self.reached) / max(1, self.goal.end - self.stop_at))


def cursor_of(job: Job) -> Cursor:
    return Cursor.of(Repository.objects.get(pk=job.subject)) if job.kind == Job.Kind.PULLS else Cursor()


@dataclass
class SyncState:
    last_read: datetime | None = None
    is_first: bool = False
    pulls_read: int = 0
    percent: int = 0
    problems: list[str] = field(default_factory=list)
    resumes_at: datetime | None = None


_outcomes = Prepared(lambda pk: Job.objects.reading(Event(pk=pk)).values_list("succeeded_at", "problem"))


def sync_state(event: Event) -> SyncState:
    outcomes = _outcomes.converted(_outcomes.raw_rows(event.pk))
    times = [at for at, _problem in outcomes if at]
    state = SyncState(last_read=min(times, default=None), is_first=len(times) < len(outcomes))
    if not (state.is_first or any(problem for _at, problem in outcomes)):
        return state
    jobs = list(Job.objects.reading(event))
    failing = [job for job in jobs if job.problem]
    fractions = []
    for job in jobs:
        cursor = cursor_of(job)
        state.pulls_read += cursor.count
        fractions.append(1 if job.succeeded_at else cursor.fraction)
    state.percent = int(100 * sum(fractions) / (len(fractions) or 1))
    for problem in sorted({job.problem for job in failing}):
        subjects = ", ".join(subject_of(job) for job in failing if job.problem == problem)
        state.problems.append(explain(problem, subjects))
    state.resumes_at = min((job.not_before for job in failing), default=None)
    return state
