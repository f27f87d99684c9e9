from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, Self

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
        return self.filter(
            Q(kind=JobKind.PULLS, subject__in=event.repositories.values("pk"))
            | Q(kind=JobKind.COMMENTS, subject=event.pk)
        )

    def first_readings(self, event: Event) -> Self:
        """Until these are done, the board may lack work that GitHub shows."""
        pulls = PullRequest.objects.filter(repository__events=event)
        endings = self.filter(kind=JobKind.ENDING, subject__in=pulls, failures=0)
        return self.reading(event).filter(succeeded_at=None) | endings

    def about(self, events: Sequence[Event], kinds: Iterable[JobKind] = JobKind) -> Self:
        """The jobs of these kinds, less those for other events and their repositories and pull requests."""
        subjects: dict[Subject, Any] = {
            Subject.EVENT: [event.pk for event in events],
            Subject.REPOSITORY: Repository.objects.filter(events__in=events),
            Subject.PULL: PullRequest.objects.filter(repository__events__in=events),
        }
        wanted = Q(pk__in=[])
        for kind in kinds:
            wanted |= (
                Q(kind=kind, subject__in=subjects[kind.subject]) if kind.subject in subjects else Q(kind=kind)
            )
        return self.filter(wanted)

    def of(self, event: Event) -> Self:
        """The jobs for the event, its repositories and their pull requests."""
        subjects = (Subject.EVENT, Subject.REPOSITORY, Subject.PULL)
        return self.about([event], [kind for kind in JobKind if kind.subject in subjects])


class Job(models.Model):
    """Work that is still to do. A Celery message only wakes a worker, so losing one is harmless."""

    class Problem(models.TextChoices):
        ANONYMOUS_LIMIT = "anonymous_limit"
        RATE_LIMIT = "rate_limit"
        SPARING = "sparing"  # the few requests that are left without a token
        NOT_FOUND = "not_found"
        DENIED = "denied"
        WRITE_CAP = "write_cap"
        LOCKED = "locked"
        REJECTED = "rejected"
        FAILED = "failed"
        INTERNAL = "internal"  # a fault of our own

    kind = models.TextField()  # a JobKind
    subject = models.BigIntegerField()
    requested_at = models.DateTimeField(default=timezone.now)
    not_before = models.DateTimeField(default=timezone.now, db_index=True)
    sent_at = models.DateTimeField(null=True)
    leased_until = models.DateTimeField(default=timezone.now)
    lease = models.TextField(default="")  # tells its holder from an earlier one
    succeeded_at = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)
    problem = models.TextField(choices=Problem, default="")

    is_leased = False  # by this object
    forced_since: datetime | None = None  # when the ``docathon sync`` began that runs it early

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "subject"], name="one_job_per_subject")]

    @property
    def job_kind(self) -> JobKind:
        """Its row in the table of kinds."""
        return _KINDS[self.kind]


class Pause(models.Model):
    """GitHub has asked that nothing be sent against one of its rate limits."""

    allowance = models.TextField(unique=True)
    until = models.DateTimeField(default=timezone.now)
    repeats = models.PositiveIntegerField(default=0)


class Heartbeat(models.Model):
    """One row, which the health check writes to prove that the database takes writes."""

    at = models.DateTimeField()
