"""What nearly every action does: lock its event, log the change, and mark the event as changed."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.db.models import F
from django.utils import timezone

from tracker.actions import job_queue
from tracker.jobs.kinds import JobKind
from tracker.models import Activity, Event, Job, Person, Task


def lock(event: Event) -> Event:
    """Locks the event until this transaction ends, and returns a fresh copy of it."""
    [current] = Event.objects.filter(pk=event.pk).lock()
    return current


def mark_changed(events: Event | Iterable[Event]) -> None:
    """Raises the version of these events. Call it in the transaction that changes them.

    Cached values and pages are then worked out again, open pages reload, and publishing runs.
    """
    pks = [events.pk] if isinstance(events, Event) else [event.pk for event in events]
    if not pks:
        return
    now = timezone.now()
    Event.objects.filter(pk__in=pks).update(version=F("version") + 1)
    publishing = Job.objects.filter(kind=JobKind.PUBLISH, subject__in=pks)
    publishing.not_rate_limited().update(requested_at=now, not_before=now)


def request_paths(event: Event) -> None:
    """Has the tasks' files looked for in the repository. Call it when tasks are added or changed."""
    if not event.is_sample:
        job_queue.request(JobKind.PATHS, [event.pk])


def log(
    tasks: Iterable[Task], verb: Activity.Verb, person: Person | None, at: datetime, **fields: Any
) -> None:
    """Adds one row to the activity log for each task."""
    rows = (
        Activity(event_id=task.event_id, task=task, verb=verb, person=person, at=at, **fields)
        for task in tasks
    )
    Activity.objects.bulk_create(rows, batch_size=1000)
