"""How far the reading of GitHub has come, and how often GitHub is polled."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Self

from django.db.models import Count

from tracker.jobs.kinds import JobKind
from tracker.models import Event, Job, Repository, TrackingIssue
from tracker.queries.problems import explain, subject_of
from tracker.site_config import has_credentials

POLL_INTERVAL = timedelta(seconds=60)

# GitHub allows 60 without a token. The rest is kept for imports, and for readings of several pages.
ANONYMOUS_REQUESTS_PER_HOUR = 54


@dataclass(frozen=True)
class Coverage:
    """Every change between these Unix times is stored, and the first page had this ETag."""

    start: float = 0
    end: float = 0
    etag: str = ""


@dataclass(frozen=True)
class Cursor:
    """How much of a repository's list of pull requests has been read."""

    covered: Coverage = field(default_factory=Coverage)
    # The rest describes a reading that is under way.
    next_url: str = ""
    goal: Coverage = field(default_factory=Coverage)
    stop_at: float = 0
    reached: float = 0
    count: int = 0

    @classmethod
    def of(cls, repository: Repository) -> Self:
        values = dict(repository.cursor)
        values["covered"] = Coverage(**values.get("covered", {}))
        values["goal"] = Coverage(**values.get("goal", {}))
        return cls(**values)

    @property
    def fraction(self) -> float:
        """Returns how much of the reading is done, judged by the dates that it has passed."""
        return min(1, (self.goal.end - self.reached) / max(1, self.goal.end - self.stop_at))


@dataclass
class SyncState:
    last_read: datetime | None = None
    is_first: bool = False
    pulls_read: int = 0
    percent: int = 0
    problems: list[str] = field(default_factory=list)
    resumes_at: datetime | None = None


def cursor_of(job: Job) -> Cursor:
    if job.kind != JobKind.PULLS:
        return Cursor()
    return Cursor.of(Repository.objects.get(pk=job.subject))


def poll_interval() -> timedelta:
    """Returns the time between two polls.

    Without a token, even a 304 counts against the rate limit. So the more there is to read, the longer it is.
    """
    if has_credentials():
        return POLL_INTERVAL
    issues = (
        TrackingIssue.objects.filter(repository__is_sample=False)
        .annotate(watched=Count("event__repositories"))
        .values_list("comment_pages", "watched")
    )
    requests = 2 * Job.objects.filter(kind=JobKind.PULLS).count()
    for comment_pages, repository_count in issues:
        requests += max(1, len(comment_pages)) + 1 + 2 * repository_count
    requests += 3 * Repository.objects.filter(events__label__isnull=False, is_sample=False).count()
    return max(POLL_INTERVAL, timedelta(hours=requests / ANONYMOUS_REQUESTS_PER_HOUR))


def sync_state(event: Event) -> SyncState:
    jobs = list(Job.objects.reading(event))
    times = [job.succeeded_at for job in jobs if job.succeeded_at]
    failing = [job for job in jobs if job.problem]
    state = SyncState(last_read=min(times, default=None), is_first=len(times) < len(jobs))
    if not state.is_first and not failing:
        return state
    fractions = []
    for job in jobs:
        cursor = cursor_of(job)
        state.pulls_read += cursor.count
        fractions.append(1 if job.succeeded_at else cursor.fraction)
    state.percent = int(100 * sum(fractions) / len(fractions))
    for problem in sorted({job.problem for job in failing}):
        subjects = ", ".join(subject_of(job) for job in failing if job.problem == problem)
        state.problems.append(explain(problem, subjects))
    state.resumes_at = min((job.not_before for job in failing), default=None)
    return state
