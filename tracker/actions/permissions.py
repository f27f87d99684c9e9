"""Checks that an action is allowed, and raises a refusal if it is not."""

from tracker import refusals
from tracker.models import Event, Person


def require_administrator(actor: Person | None) -> None:
    if actor and not actor.is_administrator:
        raise refusals.NOT_ADMINISTRATOR()


def require_organizer(actor: Person | None, event: Event) -> None:
    if actor and not event.is_organized_by(actor):
        raise refusals.NOT_ORGANIZER()


def require_reviewer(actor: Person, event: Event) -> None:
    if not event.is_reviewed_by(actor):
        raise refusals.NOT_REVIEWER()


def require_unblocked(person: Person, event: Event) -> None:
    if event.has_blocked(person):
        raise refusals.BLOCKED(name=person.handle)


def require_not_sample(event: Event) -> None:
    """Refuses the sample event."""
    if event.is_sample:
        raise refusals.SAMPLE()


def require_not_closed(event: Event) -> None:
    """Refuses an event that an organizer has closed."""
    if event.closed_at:
        raise refusals.EVENT_CLOSED()
