"""Background jobs, pauses for GitHub's rate limits, and the health check's row."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from tracker.jobs.kinds import JobKind, Subject
from tracker.models.events import Event, Repository
from tracker.models.pulls import PullRequest
from tracker.site_config import has_credentials

_KINDS = {str(kind): kind for kind in JobKind}


class JobQuerySet(models.QuerySet["Job"]):
    def due(self) -> Self:
        now = timezone.now()
        ready = Q(not_before__lte=now)
        if has_credentials():
            ready |= Q(problem=Job.Problem.ANONYMOUS_LIMIT)
        return self.filter(ready, leased_until__lte=now)

    def not_rate_limited(self) -> Self:
        """Leaves out the jobs that GitHub told to wait. A token ends a wait that began without one."""
        limit = Job.Problem.RATE_LIMIT if has_credentials() else Job.Problem.ANONYMOUS_LIMIT
        return self.exclude(problem=limit, not_before__gt=timezone.now())

    def reading(self, event: Event) -> Self:
        """Returns the jobs that poll the event's pull requests and comments."""
        return self.filter(
            Q(kind=JobKind.PULLS, subject__in=event.repositories.values("pk"))
            | Q(kind=JobKind.COMMENTS, subject=event.pk)
        )

    def first_readings(self, event: Event) -> Self:
        """Returns the jobs that must finish before the board has all the work that GitHub shows."""
        pulls = PullRequest.objects.filter(repository__events=event)
        endings = self.filter(kind=JobKind.ENDING, subject__in=pulls, failures=0)
        files = self.filter(kind=JobKind.FILES, subject__in=event.repositories.values("pk"), failures=0)
        return self.reading(event).filter(succeeded_at=None) | endings | files

    def about(self, events: Sequence[Event], kinds: Iterable[JobKind] = JobKind) -> Self:
        """Returns the jobs of these kinds for these events, their repositories and their pull requests.

        For a kind with another subject, such as a person or the site, it returns all jobs.
        """
        wanted = Q(pk__in=[])
        for kind in kinds:
            match kind.subject:
                case Subject.EVENT:
                    wanted |= Q(kind=kind, subject__in=[event.pk for event in events])
                case Subject.REPOSITORY:
                    wanted |= Q(kind=kind, subject__in=Repository.objects.filter(events__in=events))
                case Subject.PULL:
                    wanted |= Q(
                        kind=kind, subject__in=PullRequest.objects.filter(repository__events__in=events)
                    )
                case _:
                    wanted |= Q(kind=kind)
        return self.filter(wanted)

    def of(self, event: Event) -> Self:
        """Returns the jobs for the event, its repositories and their pull requests."""
        subjects = (Subject.EVENT, Subject.REPOSITORY, Subject.PULL)
        return self.about([event], [kind for kind in JobKind if kind.subject in subjects])


class Job(models.Model):
    """Work that is still to do. A Celery message only wakes a worker, so losing one is harmless."""

    class Problem(models.TextChoices):
        ANONYMOUS_LIMIT = "anonymous_limit"
        RATE_LIMIT = "rate_limit"
        SPARING = "sparing"  # It waits, to save the few requests that a site without a token has.
        NOT_FOUND = "not_found"
        DENIED = "denied"
        WRITE_CAP = "write_cap"
        LOCKED = "locked"
        REJECTED = "rejected"
        FAILED = "failed"
        INTERNAL = "internal"  # a bug in Docathon

    kind = models.TextField()  # a JobKind
    subject = models.BigIntegerField()
    requested_at = models.DateTimeField(default=timezone.now)
    not_before = models.DateTimeField(default=timezone.now, db_index=True)
    sent_at = models.DateTimeField(null=True)
    leased_until = models.DateTimeField(default=timezone.now)
    lease = models.TextField(default="")  # differs each time that a worker takes the job
    succeeded_at = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)
    problem = models.TextField(choices=Problem, default="")

    is_leased = False  # whether this object has the lease; not a column
    forced_since: datetime | None = None  # if ``docathon sync`` runs it early: when that command began

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "subject"], name="one_job_per_subject")]

    @property
    def job_kind(self) -> JobKind:
        """Returns the job's row in the table of kinds."""
        return _KINDS[self.kind]


class Pause(models.Model):
    """GitHub has asked that nothing be sent against one of its rate limits."""

    allowance = models.TextField(unique=True)
    until = models.DateTimeField(default=timezone.now)
    repeats = models.PositiveIntegerField(default=0)


class Heartbeat(models.Model):
    """One row, which the health check writes to prove that the database takes writes."""

    at = models.DateTimeField()
