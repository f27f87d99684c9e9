from django.utils.translation import gettext as _

from tracker.models import Event, Person
from tracker.refusals import Refused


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
