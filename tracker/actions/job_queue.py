"""Requests jobs, leases them to workers, and records how they ended and when GitHub asks for a pause."""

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

# A worker renews its lease while it runs. If it dies, another worker takes the job after this time.
# It must be longer than one write to GitHub.
LEASE = timedelta(seconds=30)
# A message may be lost, or go to a busy worker while another has nothing to do.
RESEND_AFTER = timedelta(seconds=2)
# A rate limit that comes this soon after a pause counts as a repeat.
_REPEAT_WINDOW = timedelta(minutes=10)


def request(kind: JobKind, subjects: Iterable[int]) -> None:
    """Makes a job due now for each subject, unless it is waiting for GitHub's rate limit.

    Call it in the transaction that causes the work.
    """
    subjects = sorted(subjects)
    if not subjects:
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
    unannounced = Job.objects.due().filter(Q(sent_at=None) | Q(sent_at__lt=now - RESEND_AFTER))
    jobs = list(unannounced.order_by("not_before").only("kind")[:500])
    if jobs:
        Job.objects.filter(pk__in=[job.pk for job in jobs]).update(sent_at=now)
    return jobs


def lease(pk: int, *, even_if_early: bool = False) -> Job | None:
    """Leases the job and returns it. Returns None if it is not due, or if another worker has it."""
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
    """Extends the lease. Returns False if this worker does not have the lease."""
    return job.is_leased and bool(_row_if_ours(job).update(leased_until=timezone.now() + LEASE))


def forget_leases() -> None:
    """Frees every lease. Call it after a restore, or when the one-process server starts."""
    Job.objects.update(leased_until=timezone.now(), lease="", sent_at=None)


@transaction.atomic
def finish(job: Job, *, again_at: datetime | None, complete: bool = True) -> None:
    """Records that the job succeeded. If it was requested again while it ran, it stays due."""
    now = timezone.now()
    row = _row_if_ours(job)
    if complete:
        row.update(failures=0, problem="", succeeded_at=now)
    else:
        row.update(failures=0, problem="")
    unchanged = row.filter(requested_at=job.requested_at)
    if again_at:
        unchanged.update(not_before=again_at)
    else:
        unchanged.delete()
    _release(job)


def backoff(failures: int) -> timedelta:
    """Returns how long to wait after this many failures in a row."""
    return timedelta(minutes=min(2 ** min(failures, 10), 30))


def postpone(job: Job, *, problem: Job.Problem, until: datetime) -> None:
    """Records that the job failed, and when to retry it."""
    _row_if_ours(job).update(not_before=until, failures=job.failures + 1, problem=problem)
    _release(job)


@transaction.atomic
def note_sync_attempt(job: Job) -> None:
    """Tells open pages that the job has tried to read GitHub, so that they update their sync status."""
    if job.kind == JobKind.PULLS:
        events = Event.objects.filter(repositories=job.subject)
    else:
        events = Event.objects.filter(pk=job.subject)
    locked_pks = [event.pk for event in events.lock()]
    Event.objects.filter(pk__in=locked_pks).update(readings=F("readings") + 1)


def write_heartbeat() -> None:
    Heartbeat.objects.bulk_create(
        [Heartbeat(pk=1, at=timezone.now())],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=["at"],
    )


def paused_until(allowance: str) -> datetime | None:
    pause = Pause.objects.filter(allowance=allowance, until__gt=timezone.now()).first()
    return pause.until if pause else None


@transaction.atomic
def note_limit(allowance: str, limit: RateLimited) -> datetime:
    """Records that GitHub's rate limit was reached, and returns when requests may continue.

    If GitHub gives no time, each pause in a row is longer than the last.
    """
    now = timezone.now()
    pause, is_first = Pause.objects.select_for_update().get_or_create(allowance=allowance)
    if pause.until <= now and not is_first:
        if now - pause.until < _REPEAT_WINDOW:
            pause.repeats += 1
        else:
            pause.repeats = 0
    pause.until = max(pause.until, limit.until or now + backoff(pause.repeats))
    pause.save()
    return pause.until


def _row_if_ours(job: Job) -> JobQuerySet:
    """Returns a query for the job's row. It matches nothing if another worker has taken the job."""
    if job.is_leased:
        return Job.objects.filter(pk=job.pk, lease=job.lease)
    return Job.objects.filter(pk=job.pk)  # ``docathon sync`` runs jobs without a lease.


def _release(job: Job) -> None:
    if job.is_leased:
        _row_if_ours(job).update(leased_until=timezone.now(), lease="")
