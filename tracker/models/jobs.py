from datetime import timedelta
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from tracker.models.events import Event
from tracker.models.pulls import PullRequest
from tracker.site_config import has_credentials


class JobQuerySet(models.QuerySet["Job"]):
    def due(self) -> Self:
        now = timezone.now()
        ready = Q(not_before__lte=now)
        if has_credentials():
            ready |= Q(problem=Job.Problem.ANONYMOUS_LIMIT)
        return self.filter(ready, leased_until__lte=now)

    def rate_limited(self) -> Self:
        """The jobs that GitHub told to wait. A token ends the wait that began without one."""
        limit = Job.Problem.RATE_LIMIT if has_credentials() else Job.Problem.ANONYMOUS_LIMIT
        return self.filter(problem=limit, not_before__gt=timezone.now())

    def reading(self, event: Event) -> Self:
        return self.filter(
            Q(kind=Job.Kind.PULLS, subject__in=event.repositories.values("pk"))
            | Q(kind=Job.Kind.COMMENTS, subject=event.pk)
        )

    def first_readings(self, event: Event) -> Self:
        """Until these are done, the board may lack work that GitHub shows."""
        pulls = PullRequest.objects.filter(repository__events=event)
        endings = self.filter(kind=Job.Kind.ENDING, subject__in=pulls, failures=0)
        return self.reading(event).filter(succeeded_at=None) | endings

    def of(self, event: Event) -> Self:
        own = self.filter(kind__in=Job.OF_EVENTS, subject=event.pk)
        is_watched = Exists(PullRequest.objects.filter(pk=OuterRef("subject"), repository__events=event))
        return own | self.reading(event) | self.filter(is_watched, kind__in=Job.OF_PULLS)


class Job(models.Model):
    """The outbox: work still owed. A Celery message only wakes a worker, so losing one is harmless."""

    class Kind(models.TextChoices):
        PULLS = "pulls"  # of a repository, again and again
        COMMENTS = "comments"  # of an event, again and again
        PEOPLE = "people"  # an event's names that have no id yet, once
        DETAILS = "details"  # of an open pull request, when it changes and now and then
        VALIDATE = "validate"  # a pull request, once
        ENDING = "ending"  # how a pull request ended, once
        HISTORY = "history"  # of a repository's ended pull requests, again and again
        PUBLISH = "publish"  # of an event, for as long as publishing is on
        PRUNE = "prune"  # the whole site, again and again
        PING = "ping"  # shows that a worker is there
        HEAVY_PING = "heavy_ping"
        CLOCK = "clock"  # an event's idle claims, again and again
        EMAIL = "email"  # a person's notices, once
        SCAN = "scan"  # a draft, once
        RESCAN = "rescan"  # an event's scanned tasks, after a merge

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

    # These fetch with git, so they have a queue of their own.
    HEAVY = (Kind.VALIDATE, Kind.ENDING, Kind.HISTORY, Kind.SCAN, Kind.RESCAN, Kind.HEAVY_PING)
    OF_PULLS = (Kind.DETAILS, Kind.VALIDATE, Kind.ENDING)
    OF_EVENTS = (Kind.COMMENTS, Kind.PEOPLE, Kind.CLOCK, Kind.RESCAN, Kind.PUBLISH)

    HISTORY_INTERVAL = timedelta(hours=6)

    kind = models.TextField(choices=Kind)
    subject = models.BigIntegerField()
    requested_at = models.DateTimeField(default=timezone.now)
    not_before = models.DateTimeField(default=timezone.now, db_index=True)
    sent_at = models.DateTimeField(null=True)
    leased_until = models.DateTimeField(default=timezone.now)
    lease = models.TextField(default="")  # tells its holder from an earlier one
    succeeded_at = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)
    problem = models.TextField(choices=Problem, default="")

    is_leased = False  # by this very object

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "subject"], name="one_job_per_subject")]


class Pause(models.Model):
    """GitHub has asked that nothing be sent against one of its rate limits."""

    allowance = models.TextField(unique=True)
    until = models.DateTimeField(default=timezone.now)
    repeats = models.PositiveIntegerField(default=0)


class Heartbeat(models.Model):
    """One row, which the health check writes to prove that the database takes writes."""

    at = models.DateTimeField()
