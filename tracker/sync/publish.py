"""Chooses the next write, so that GitHub comes to show what the plan says."""

from collections import Counter
from datetime import datetime, timedelta

from django.utils import timezone, translation

from tracker.actions.github.posts import NotYet, update_post
from tracker.actions.job_queue import backoff
from tracker.jobs.kinds import JobKind
from tracker.models import Event, Job, Post, Write
from tracker.publishing import plan
from tracker.queries.write_budget import PeoplesWrites, next_slot
from tracker.sync.writes import WriteAttempt, pending_repairs

# The time between edits of the tracking issue, so that a burst of claims becomes one edit.
BOARD_GAP = timedelta(seconds=10)
# After this many writes in an hour, the issue is edited less often. Replies then get the remaining writes.
BUSY_WRITES = 200
BUSY_BOARD_GAP = timedelta(minutes=5)
MOST_FAILURES = 10  # in one pass of ``docathon sync``
MOST_DENIALS = 3  # of one kind of post in one repository
GIVE_WAY = timedelta(seconds=1.5)  # longer than it takes to wake the worker of another event
IDLE_INTERVAL = timedelta(minutes=15)


def publish_next(job: Job, event: Event, forced_since: datetime | None = None) -> datetime:
    """Makes at most one write from the plan. Returns when the job should run again.

    ``docathon sync`` passes its start time as ``forced_since``. Then the usual delays are skipped, except for
    posts that have failed since that time.
    """
    now = timezone.now()
    if not event.publish_since:
        return now + IDLE_INTERVAL
    posts = {(post.repository_id, post.number, post.key): post for post in event.posts.all()}
    failed = [post for post in posts.values() if post.problem and post.failed_at]
    if forced_since and sum(_has_failed_since(post, forced_since) for post in failed) >= MOST_FAILURES:
        return now + backoff(0)
    denials = Counter(_kind_of(post) for post in failed if post.problem == Job.Problem.DENIED)
    next_times = [now + (BOARD_GAP if Job.objects.first_readings(event).exists() else IDLE_INTERVAL)]
    with translation.override(event.published_language):
        planned = plan.plan(event, event.publish_since)
        items = {(item.repository.pk, item.number, item.key): item for item in planned}
        for place, post in posts.items():
            if post.problem and place not in items:
                update_post(post, problem="")  # The post is no longer wanted.
        peoples_writes = PeoplesWrites()
        # To be fair, start with the person who has had the fewest writes.
        for place, item in sorted(items.items(), key=lambda entry: peoples_writes.count(entry[1].person)):
            post = posts.get(place) or Post(
                event=event, repository=item.repository, number=item.number, key=item.key
            )
            post.person_id = item.person
            if post.version == item.version and not (post.is_unsure or pending_repairs(item)):
                continue
            # Repeated denials mean that a permission is missing. More tries would only use up the writes.
            if denials[_kind_of(post)] >= MOST_DENIALS and not post.problem:
                continue
            ready_at = peoples_writes.wait(item.person, item.key) or _ready_at(item, post, forced_since)
            if ready_at > now:
                next_times.append(ready_at)
                continue
            try:
                if WriteAttempt(job, item, post).attempt():
                    return _next_write_time(event)
            except NotYet as wait:
                return wait.until
    return min(next_times)


def _has_failed_since(post: Post, since: datetime) -> bool:
    return post.failed_at is not None and post.failed_at >= since


def _next_write_time(event: Event) -> datetime:
    """Returns the time of the event's next write. If another event is waiting, that one goes first."""
    slot = next_slot(event.pk)
    other_jobs = Job.objects.filter(kind=JobKind.PUBLISH, not_before__lte=slot).exclude(subject=event.pk)
    return slot + GIVE_WAY if other_jobs.exists() else slot


def _kind_of(post: Post) -> tuple[int, str]:
    return post.repository_id, post.key.partition(":")[0]


def _ready_at(item: plan.Item, post: Post, forced_since: datetime | None) -> datetime:
    """Returns the earliest time at which the item may be written. A time in the past means at once."""
    now = timezone.now()
    at_once = now - IDLE_INTERVAL
    if post.problem:
        if not forced_since:
            return post.retry_at
        if _has_failed_since(post, forced_since):
            return max(post.retry_at, now + BOARD_GAP)
        return at_once
    last = post.writes.order_by("pk").last() if isinstance(item, plan.IssueBody) and post.pk else None
    if last and not forced_since:
        is_busy = Write.objects.filter(at__gt=now - timedelta(hours=1)).count() > BUSY_WRITES
        return last.at + (BUSY_BOARD_GAP if is_busy else BOARD_GAP)
    return at_once
