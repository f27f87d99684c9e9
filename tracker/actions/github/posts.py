"""Limits the rate of writes to GitHub, and records each write and its result."""

from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any

from django.db import connection, transaction
from django.utils import timezone

from tracker.actions import job_queue
from tracker.jobs.kinds import JobKind
from tracker.models import Job, Post, TrackingIssue, Write
from tracker.queries.write_budget import next_slot

_LOCK_NUMBER = 0xD0CB
_RACE_WINDOW = timedelta(minutes=2)


class NotYet(Exception):
    """Raised when a write must wait until a later time."""

    def __init__(self, until: datetime) -> None:
        self.until = until


@transaction.atomic
def begin_write(job: Job, post: Post, kind: Write.Kind, **fields: Any) -> Write:
    """Records and returns a write that is about to be sent.

    Raises ``NotYet`` if it is too early for the site's next write, or if this worker has lost the job.
    """
    if connection.vendor == "postgresql":  # SQLite runs only one transaction at a time anyway.
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_LOCK_NUMBER])
    slot = next_slot(post.event_id)
    if slot > timezone.now() or not job_queue.renew(job):
        raise NotYet(slot)
    update_post(post, is_unsure=True)
    return post.writes.create(kind=kind, **fields)


def update_post(post: Post, **fields: Any) -> None:
    for name, value in fields.items():
        setattr(post, name, value)
    post.save()


def note_success(post: Post, version: str) -> None:
    """Records that the post was written. Other events' records of the same post get the version too."""
    update_post(post, version=version, is_unsure=False, failures=0, problem="")
    Post.objects.filter(repository=post.repository_id, number=post.number, key=post.key).update(
        version=version
    )


def note_failure(
    post: Post, error: Exception, problem: Job.Problem, retry_at: datetime, since: datetime
) -> None:
    update_post(
        post, failures=post.failures + 1, problem=problem, failed_at=timezone.now(), retry_at=retry_at
    )
    note_error(post, error, since)


def note_error(post: Post, error: Exception, since: datetime) -> None:
    post.writes.filter(at__gte=since).update(error=str(error))


def note_board(issue: TrackingIssue, body: str, repaired: list[Write]) -> None:
    """Stores the issue's new text, and marks these writes as repaired."""
    TrackingIssue.objects.filter(pk=issue.pk).update(body=body)
    Write.objects.filter(pk__in=[write.pk for write in repaired]).update(owes_repair=False)


def note_issue_edit(issue: TrackingIssue, *, login: str, at: datetime, old: str, new: str) -> None:
    """Requests a repair if this edit was our own write, and it overwrote a text that we had not read."""
    ours = Write.objects.filter(
        post__event=issue.event_id,
        kind=Write.Kind.BOARD,
        digest_written=digest_of_body(new),
        login__iexact=login,
    )
    near = ours.filter(at__range=(at - _RACE_WINDOW, at + _RACE_WINDOW)).order_by("pk")
    # We may have written the same text twice. If any of those writes had read ``old``, nothing was lost.
    if any(digest_of_body(write.body_read) == digest_of_body(old) for write in near):
        return
    write = near.last()
    if write and write.body_replaced is None:
        Write.objects.filter(pk=write.pk).update(body_replaced=old, owes_repair=True)
        job_queue.request(JobKind.PUBLISH, [issue.event_id])


def digest_of_body(body: str) -> str:
    return sha256(body.replace("\r\n", "\n").strip().encode(errors="replace")).hexdigest()
