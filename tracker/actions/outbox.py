"""Noting, handing out and settling owed work."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Case, Q, Value, When
from django.utils import timezone

from tracker.models import Job

# Work that outlasts its lease is done twice, which is harmless. A fetch can be slow.
READ_LEASE = timedelta(minutes=2)
HEAVY_LEASE = timedelta(minutes=15)
# A write must not be done twice, so this one is renewed just before each, and outlasts its time-out.
WRITE_LEASE = timedelta(seconds=30)
RESEND_AFTER = timedelta(minutes=1)


def request(kind: Job.Kind, subjects: Iterable[int]) -> None:
    """Owe the work now, unless GitHub asked us to wait. Call it in the transaction that causes the work."""
    subjects = sorted(subjects)
    now = timezone.now()
    Job.objects.bulk_create(
        [Job(kind=kind, subject=subject) for subject in subjects],
        update_conflicts=True,
        unique_fields=["kind", "subject"],
        update_fields=["requested_at"],
    )
    Job.objects.filter(kind=kind, subject__in=subjects).exclude(pk__in=Job.objects.rate_limited()).update(
        not_before=now
    )


def unsent() -> list[tuple[int, str]]:
    """The due jobs that no worker was told about lately, now marked as told."""
    now = timezone.now()
    waiting = Job.objects.due().filter(Q(sent_at=None) | Q(sent_at__lt=now - RESEND_AFTER))
    jobs = list(waiting.order_by("not_before").values_list("pk", "kind")[:500])
    if jobs:
        Job.objects.filter(pk__in=[pk for pk, _ in jobs]).update(sent_at=now)
    return jobs


def lease(pk: int, *, even_if_early: bool = False) -> Job | None:
    """The job, for the one worker that gets it."""
    now = timezone.now()
    until = Case(
        When(kind__in=Job.HEAVY, then=Value(now + HEAVY_LEASE)),
        When(kind=Job.Kind.PUBLISH, then=Value(now + WRITE_LEASE)),
        default=Value(now + READ_LEASE),
    )
    free = Job.objects.filter(leased_until__lte=now) if even_if_early else Job.objects.due()
    taken = free.filter(pk=pk).update(leased_until=until, sent_at=None)
    return Job.objects.filter(pk=pk).first() if taken else None


def renew(job: Job) -> bool:
    """Whether the job is still ours, now for a while longer."""
    held, job.leased_until = job.leased_until, timezone.now() + WRITE_LEASE
    return bool(Job.objects.filter(pk=job.pk, leased_until=held).update(leased_until=job.leased_until))


def forget_leases() -> None:
    """For the one-process server as it starts: whoever held a lease died with the last one."""
    Job.objects.update(leased_until=timezone.now(), sent_at=None)


@transaction.atomic
def settle(job: Job, *, again_at: datetime | None, complete: bool = True) -> None:
    """The job went well. If it was asked for again while it ran, it stays due."""
    now = timezone.now()
    row = Job.objects.filter(pk=job.pk)
    _release(job)
    row.update(failures=0, problem="", **({"succeeded_at": now} if complete else {}))
    unchanged = row.filter(requested_at=job.requested_at)
    if again_at:
        unchanged.update(not_before=again_at)
    else:
        unchanged.delete()


def postpone(job: Job, *, problem: Job.Problem, until: datetime) -> None:
    Job.objects.filter(pk=job.pk).update(not_before=until, failures=job.failures + 1, problem=problem)
    _release(job)


def _release(job: Job) -> None:
    """Unless another worker has taken it since."""
    Job.objects.filter(pk=job.pk, leased_until=job.leased_until).update(leased_until=timezone.now())
