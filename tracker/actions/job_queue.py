"""Noting, handing out and settling owed work."""

from collections.abc import Collection, Iterable
from datetime import datetime, timedelta
from secrets import token_hex

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from tracker.github.errors import RateLimited
from tracker.jobs.kinds import JobKind, Subject, kinds_about
from tracker.models import Event, Heartbeat, Job, Pause, PullRequest
from tracker.models.jobs import JobQuerySet

# A worker renews its lease as it goes, so this is how soon a dead one's job is taken up. It outlasts a write.
LEASE = timedelta(seconds=30)
# A message may be lost, or go to a busy worker while another has nothing to do.
RESEND_AFTER = timedelta(seconds=2)


def request(kind: JobKind, subjects: Iterable[int]) -> None:
    """Owe the work now, unless GitHub asked us to wait. Call it in the transaction that causes the work."""
    if not (subjects := sorted(subjects)):
        return
    now = timezone.now()
    Job.objects.bulk_create(
        [Job(kind=kind, subject=subject) for subject in subjects],
        update_conflicts=True,
        unique_fields=["kind", "subject"],
        update_fields=["requested_at"],
    )
    Job.objects.filter(kind=kind, subject__in=subjects).not_rate_limited().update(not_before=now)


def take_unannounced() -> list[Job]:
    """Returns the due jobs that no worker was told about lately, and notes that workers are now told."""
    now = timezone.now()
    waiting = Job.objects.due().filter(Q(sent_at=None) | Q(sent_at__lt=now - RESEND_AFTER))
    jobs = list(waiting.order_by("not_before").only("kind")[:500])
    if jobs:
        Job.objects.filter(pk__in=[job.pk for job in jobs]).update(sent_at=now)
    return jobs


def lease(pk: int, *, even_if_early: bool = False) -> Job | None:
    """The job, for the one worker that gets it."""
    now = timezone.now()
    free = Job.objects.filter(leased_until__lte=now) if even_if_early else Job.objects.due()
    token = token_hex(8)
    free.filter(pk=pk).update(leased_until=now + LEASE, lease=token, sent_at=None)
    if job := Job.objects.filter(pk=pk, lease=token).first():
        job.is_leased = True
    return job


def lease_next(kinds: Collection[JobKind], *, busy_repositories: Collection[int] = ()) -> Job | None:
    """Returns the due job of these kinds that has waited longest, or None.

    Reviews come last, because there can be hundreds. Pull requests of busy repositories are left for later.
    """
    due = Job.objects.due().filter(kind__in=kinds)
    if busy_repositories:
        busy_pulls = PullRequest.objects.filter(repository__in=busy_repositories)
        due = due.exclude(kind__in=kinds_about(Subject.PULL), subject__in=busy_pulls)
    in_order = due.alias(can_wait=Q(kind=JobKind.DETAILS)).order_by("can_wait", "not_before")
    for pk in in_order.values_list("pk", flat=True)[:20]:
        if job := lease(pk):  # If not, another worker was faster.
            return job
    return None


def renew(job: Job) -> bool:
    """Whether the job is still ours, now for a while longer."""
    return job.is_leased and bool(_as_held(job).update(leased_until=timezone.now() + LEASE))


def forget_leases() -> None:
    """For when whoever held one is gone: after a restore, or as the one-process server starts."""
    Job.objects.update(leased_until=timezone.now(), lease="", sent_at=None)


@transaction.atomic
def finish(job: Job, *, again_at: datetime | None, complete: bool = True) -> None:
    """The job went well. If it was asked for again while it ran, it stays due."""
    now = timezone.now()
    row = _as_held(job)
    row.update(failures=0, problem="", **({"succeeded_at": now} if complete else {}))
    unchanged = row.filter(requested_at=job.requested_at)
    if again_at:
        unchanged.update(not_before=again_at)
    else:
        unchanged.delete()
    _release(job)


def backoff(failures: int) -> timedelta:
    return timedelta(minutes=min(2 ** min(failures, 10), 30))


def postpone(job: Job, *, problem: Job.Problem, until: datetime) -> None:
    _as_held(job).update(not_before=until, failures=job.failures + 1, problem=problem)
    _release(job)


@transaction.atomic
def note_reading(job: Job) -> None:
    """However it went, open pages have something new to say about sync."""
    events = Event.objects.filter(**{"repositories" if job.kind == JobKind.PULLS else "pk": job.subject})
    Event.objects.filter(pk__in=[event.pk for event in events.lock()]).update(readings=F("readings") + 1)


def write_heartbeat() -> None:
    Heartbeat.objects.bulk_create(
        [Heartbeat(pk=1, at=timezone.now())],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["at"],
    )


def _as_held(job: Job) -> JobQuerySet:
    """Nothing, if another worker has taken it since. ``docathon sync`` reads without a lease."""
    return Job.objects.filter(pk=job.pk, **({"lease": job.lease} if job.is_leased else {}))


def _release(job: Job) -> None:
    if job.is_leased:
        _as_held(job).update(leased_until=timezone.now(), lease="")


_SAME_TROUBLE = timedelta(minutes=10)


def paused_until(allowance: str) -> datetime | None:
    pause = Pause.objects.filter(allowance=allowance, until__gt=timezone.now()).first()
    return pause.until if pause else None


@transaction.atomic
def note_limit(allowance: str, limit: RateLimited) -> datetime:
    """When to go on. Where GitHub does not say, each pause in a row is longer than the last."""
    now = timezone.now()
    pause, is_first = Pause.objects.select_for_update().get_or_create(allowance=allowance)
    if pause.until <= now and not is_first:
        pause.repeats = pause.repeats + 1 if now - pause.until < _SAME_TROUBLE else 0
    pause.until = max(pause.until, limit.until or now + backoff(pause.repeats))
    pause.save()
    return pause.until
