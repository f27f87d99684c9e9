"""How far the reading of GitHub has come."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, Self

from django.db.models import Count
from django.utils.translation import get_language

from tracker.jobs.kinds import JobKind
from tracker.models import Event, Job, Repository, TrackingIssue
from tracker.queries.cache import cached
from tracker.queries.problems import explain, subject_of
from tracker.site_config import has_credentials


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
    return Cursor.of(Repository.objects.get(pk=job.subject)) if job.kind == JobKind.PULLS else Cursor()


@dataclass
class SyncState:
    last_read: datetime | None = None
    is_first: bool = False
    pulls_read: int = 0
    percent: int = 0
    problems: list[str] = field(default_factory=list)
    resumes_at: datetime | None = None


def cached_sync_state(event: Event) -> SyncState:
    """Returns what the event's pages say about the reading. Each reading raises ``Event.readings``."""
    return cached(event, ("sync", get_language()), lambda: _sync_state(event), also=event.readings)


def _sync_state(event: Event) -> SyncState:
    jobs = list(Job.objects.reading(event))
    times = [job.succeeded_at for job in jobs if job.succeeded_at]
    state = SyncState(last_read=min(times, default=None), is_first=len(times) < len(jobs))
    if not (state.is_first or any(job.problem for job in jobs)):
        return state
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


POLL_INTERVAL = timedelta(seconds=60)

# Of GitHub's 60, the rest is for imports and for walks of several pages.
ANONYMOUS_REQUESTS_PER_HOUR = 54


def poll_interval() -> timedelta:
    """Without a token every request counts, a 304 too, so the more there is to read, the rarer."""
    if has_credentials():
        return POLL_INTERVAL
    issues = (
        TrackingIssue.objects.filter(repository__is_sample=False)
        .annotate(watched=Count("event__repositories"))
        .values_list("comment_pages", "watched")
    )
    requests = 2 * Job.objects.filter(kind=JobKind.PULLS).count()
    requests += sum((len(pages) or 1) + 1 + 2 * repositories for pages, repositories in issues)
    return max(POLL_INTERVAL, timedelta(hours=requests / ANONYMOUS_REQUESTS_PER_HOUR))
