"""Choosing the next thing to write, so that GitHub comes to show what the plan says."""

from collections import Counter
from datetime import datetime, timedelta

from django.utils import timezone, translation

from tracker.actions.github.posts import NotYet, update_post
from tracker.actions.job_queue import backoff
from tracker.jobs.kinds import JobKind
from tracker.models import Event, Job, Post, Write
from tracker.publishing import plan
from tracker.queries.write_budget import PeoplesWrites, next_slot
from tracker.sync.writes import WriteAttempt, owed_repairs

# Bursts of claims become one edit of the issue. In a busy hour, answers get the writes that are left.
BOARD_GAP, BUSY_BOARD_GAP, BUSY_WRITES = timedelta(seconds=10), timedelta(minutes=5), 200
MOST_FAILURES = 10  # in one hurry
GIVE_WAY = timedelta(seconds=1.5)  # longer than it takes to wake the worker of another event
IDLE_INTERVAL = timedelta(minutes=15)


def publish_next(job: Job, event: Event, forced_since: datetime | None = None) -> datetime:
    """Do what is owed, up to one write, and say when to come back.

    In a hurry, nothing waits for its time but what has failed since the hurry began.
    """
    now = timezone.now()
    if not event.publish_since:
        return now + IDLE_INTERVAL
    posts = {(post.repository_id, post.number, post.key): post for post in event.posts.all()}
    failed = [post for post in posts.values() if post.problem and post.failed_at]
    if (
        forced_since
        and sum(post.failed_at >= forced_since for post in failed if post.failed_at) >= MOST_FAILURES
    ):
        return now + backoff(0)
    # What is refused three times over lacks a permission, and trying the rest would use up everyone's writes.
    refusals = Counter(_sort_of(post) for post in failed if post.problem == Job.Problem.DENIED)
    waits = [now + (BOARD_GAP if Job.objects.first_readings(event).exists() else IDLE_INTERVAL)]
    with translation.override(event.published_language):
        items = {
            (item.repository.pk, item.number, item.key): item
            for item in plan.plan(event, event.publish_since)
        }
        for post in (post for place, post in posts.items() if post.problem and place not in items):
            update_post(post, problem="")  # It is no longer wanted.
        served = PeoplesWrites()
        # People take turns: whoever has had the fewest writes comes first.
        for place, item in sorted(items.items(), key=lambda entry: served.count(entry[1].person)):
            post = posts.get(place) or Post(
                event=event, repository=item.repository, number=item.number, key=item.key
            )
            post.person_id = item.person
            if post.version == item.version and not (post.is_unsure or owed_repairs(item)):
                continue
            if refusals[_sort_of(post)] >= 3 and not post.problem:
                continue
            if (ready_at := served.wait(item.person, item.key) or _ready_at(item, post, forced_since)) > now:
                waits.append(ready_at)
                continue
            try:
                if WriteAttempt(job, item, post).attempt():
                    return _next_write_time(event)
            except NotYet as wait:
                return wait.until
    return min(waits)


def _next_write_time(event: Event) -> datetime:
    """Events take turns: if another waits for the next slot, it gets it."""
    slot = next_slot(event.pk)
    waiting = Job.objects.filter(kind=JobKind.PUBLISH, not_before__lte=slot).exclude(subject=event.pk)
    return slot + GIVE_WAY if waiting.exists() else slot


def _sort_of(post: Post) -> tuple[int, str]:
    return post.repository_id, post.key.partition(":")[0]


def _ready_at(item: plan.Item, post: Post, forced_since: datetime | None) -> datetime:
    now = timezone.now()
    if post.problem:
        has_just_failed = forced_since and post.failed_at and post.failed_at >= forced_since
        if has_just_failed:
            return max(post.retry_at, now + BOARD_GAP)
        return now - IDLE_INTERVAL if forced_since else post.retry_at
    last = post.writes.order_by("pk").last() if isinstance(item, plan.IssueBody) and post.pk else None
    if last and not forced_since:
        is_busy = Write.objects.filter(at__gt=now - timedelta(hours=1)).count() > BUSY_WRITES
        return last.at + (BUSY_BOARD_GAP if is_busy else BOARD_GAP)
    return now - IDLE_INTERVAL
