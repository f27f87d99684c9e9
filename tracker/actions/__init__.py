"""Every change to data: one function, one transaction, its permission check included.

An ``actor`` of None is whoever runs a command on the server, who may do anything.
"""

from collections.abc import Collection

from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.models import Event, Job, Person
from tracker.models.changes import recorded
from tracker.parsing.markdown import one_line

MAX_REASON = 500


class Refused(Exception):
    """A stable code for programs, and a sentence that tells a person what to do."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


def require_administrator(actor: Person | None) -> None:
    if actor and not actor.is_administrator:
        raise Refused("forbidden", _("Only a site administrator can do this."))


def require_organizer(actor: Person | None, event: Event) -> None:
    if actor and not event.is_organized_by(actor):
        raise Refused("forbidden", _("Only this event's organizers can do this."))


def require_reviewer(actor: Person, event: Event) -> None:
    if not event.is_reviewed_by(actor):
        raise Refused("forbidden", _("Only this event's reviewers can do this."))


def require_unblocked(person: Person, event: Event) -> None:
    if event.has_blocked(person):
        raise Refused("blocked", _("%(name)s is blocked from this event.") % {"name": person.handle})


def require_real(event: Event) -> None:
    if event.is_sample:
        raise Refused("sample", _("The sample never contacts GitHub. Import an event of your own."))


def require_running(event: Event) -> None:
    if event.closed_at:
        raise Refused("closed", _("This event is closed and its results are frozen. Reopen it first."))


def checked_reason(typed: str) -> str:
    reason = one_line(typed)
    if not 0 < len(reason) <= MAX_REASON:
        raise Refused("no_reason", _("Give a reason of at most %(most)d characters.") % {"most": MAX_REASON})
    return reason


def lock(event: Event) -> Event:
    """The event as it is now. Others who change it wait until this transaction ends."""
    [current] = Event.objects.filter(pk=event.pk).lock()
    return current


def touch(event: Event) -> None:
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
