"""Adds people to an event's team, and removes them."""

from django.db import transaction

from tracker import refusals
from tracker.actions import job_queue
from tracker.actions.base import lock, mark_changed
from tracker.actions.people import person_named
from tracker.actions.permissions import require_organizer, require_unblocked
from tracker.jobs.kinds import JobKind
from tracker.models import Event, Membership, Person


@transaction.atomic
def add_member(*, actor: Person, event: Event, name: str, role: Membership.Role) -> Membership:
    require_organizer(actor, event)
    lock(event)
    person = person_named(name)
    _refuse_own_role(actor, person)
    require_unblocked(person, event)
    if not (person.is_local or person.github_id or event.is_sample):
        job_queue.request(JobKind.PEOPLE, [event.pk])
    mark_changed(event)
    membership, _created = Membership.objects.update_or_create(
        event=event, person=person, defaults={"role": role}
    )
    return membership


@transaction.atomic
def remove_member(*, actor: Person, membership: Membership) -> None:
    require_organizer(actor, membership.event)
    _refuse_own_role(actor, membership.person)
    membership.delete()
    mark_changed(membership.event)


def _refuse_own_role(actor: Person, person: Person) -> None:
    if person == actor and not actor.is_administrator:
        raise refusals.OWN_TEAM_ROLE()
