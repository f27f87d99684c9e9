from collections.abc import Collection, Iterable
from datetime import datetime
from typing import Any

from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.models import Activity, Event, Job, Person, Task
from tracker.parsing.markdown import one_line
from tracker.queries.changes import recorded
from tracker.refusals import Refused

MAX_REASON = 500


def checked_reason(typed: str) -> str:
    reason = one_line(typed)
    if not 0 < len(reason) <= MAX_REASON:
        raise Refused("no_reason", _("Give a reason of at most %(most)d characters.") % {"most": MAX_REASON})
    return reason


def lock(event: Event) -> Event:
    """The event as it is now. Others who change it wait until this transaction ends."""
    [current] = Event.objects.filter(pk=event.pk).lock()
    return current


def mark_changed(event: Event) -> None:
    touch_all(Event.objects.filter(pk=event.pk))


def touch_all(events: QuerySet[Event]) -> None:
    """Tells open pages, the cache and the publisher that anything may have changed."""
    events.update(version=F("version") + 1)
    _wake_publishers(events)


def touch_every_event() -> None:
    Event.objects.lock()
    touch_all(Event.objects.all())


def touch_only(event: Event, *, tasks: Collection[int] = (), pulls: Collection[int] = ()) -> None:
    """Tells them that only the work on these tasks, and these pull requests, changed. Hold the event's lock.

    Never for settings, the list of tasks, people or who may see the event.
    """
    row = Event.objects.filter(pk=event.pk)
    version, record, is_publishing = row.values_list("version", "recent_changes", "publish_since").get()
    row.update(version=version + 1, recent_changes=recorded(record, version + 1, tasks, pulls))
    if is_publishing:
        _wake_publishers(row)


def _wake_publishers(events: QuerySet[Event]) -> None:
    now = timezone.now()
    jobs = Job.objects.filter(kind=Job.Kind.PUBLISH, subject__in=events.values("pk"))
    jobs.exclude(pk__in=Job.objects.rate_limited()).update(requested_at=now, not_before=now)


def log(tasks: Iterable[Task], verb: Activity.Verb, person: Person | None, at: datetime, **more: Any) -> None:
    rows = (Activity(event_id=t.event_id, task=t, verb=verb, person=person, at=at, **more) for t in tasks)
    Activity.objects.bulk_create(rows, batch_size=1000)
