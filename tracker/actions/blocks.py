"""Blocks people from an event or from the whole site, and unblocks them."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from tracker import refusals
from tracker.actions.base import mark_changed
from tracker.actions.claims import end_claims, why_not_claimable
from tracker.actions.github.links import relink
from tracker.actions.people import person_named
from tracker.actions.permissions import require_administrator, require_organizer
from tracker.models import Activity, Block, Claim, Event, Membership, Person, PullRequest
from tracker.queries.task_states import task_states


def person_to_block(name: str, event: Event | None) -> Person:
    """Returns the person with this name. That is a local account only if no GitHub user has the name."""
    namesakes = Person.objects.named(name.strip())
    local = namesakes.filter(kind=Person.Kind.LOCAL).first()
    if local and not namesakes.exclude(github_id=None).exists():
        return local
    return person_named(name, event)


@transaction.atomic
def block(*, actor: Person | None, person: Person, event: Event | None) -> None:
    """Blocks the person from the event, or from the whole site if ``event`` is None.

    Their claims end. Their pull requests, comments and flags no longer count.
    """
    events = _locked_events(actor, person, event)
    roles = person.memberships.exclude(role=Membership.Role.CONTRIBUTOR)
    if event:
        roles = roles.filter(event=event)
    if person.is_administrator or roles.exists():
        raise refusals.HAS_ROLE(name=person.handle)
    if person.blocks.filter(event=event).exists():
        return
    Block.objects.create(person=person, event=event)
    for affected in events:
        ids = list(person.claims.live().filter(task__event=affected).values_list("task__number", flat=True))
        end_claims(affected, person, ids, end=Claim.End.BLOCKED, at=timezone.now())
        person.reminders.filter(task__event=affected).delete()
        _log_and_relink(affected, actor, person, Activity.Verb.BLOCKED)


@transaction.atomic
def unblock(*, actor: Person | None, person: Person, event: Event | None) -> None:
    """Removes the block, and gives the person back each claim whose task is still free."""
    events = _locked_events(actor, person, event)
    deleted, _by_model = person.blocks.filter(event=event).delete()
    if not deleted:
        return
    for affected in events:
        if not affected.has_blocked(person):
            _restore_claims(affected, person)
            _log_and_relink(affected, actor, person, Activity.Verb.UNBLOCKED)


def set_blocked(*, actor: Person | None, event: Event, logins: Sequence[str]) -> None:
    """Blocks these people from the event, and unblocks everyone else."""
    wanted = [person_to_block(login, event) for login in logins]
    wanted_pks = [person.pk for person in wanted]
    for person in Person.objects.filter(blocks__event=event).exclude(pk__in=wanted_pks):
        unblock(actor=actor, person=person, event=event)
    for person in wanted:
        block(actor=actor, person=person, event=event)


def _events_of(person: Person) -> QuerySet[Event]:
    """Returns the events in which the person has activity, a claim or a pull request in the intake."""
    is_active = Q(pk__in=person.activity.values("event")) | Q(pk__in=person.claims.values("task__event"))
    return Event.objects.filter(is_active | Q(pk__in=person.pulls.values("intake__event")))


def _locked_events(actor: Person | None, person: Person, event: Event | None) -> list[Event]:
    """Checks the actor's permission, takes the locks, and returns the events that the block affects."""
    if event:
        require_organizer(actor, event)
        return Event.objects.filter(pk=event.pk).lock()
    require_administrator(actor)
    Event.objects.lock()  # Lock every event, so that the person cannot claim a task meanwhile.
    return list(_events_of(person))


def _restore_claims(event: Event, person: Person) -> None:
    now = timezone.now()
    ended = person.claims.filter(task__event=event, end=Claim.End.BLOCKED)
    states = task_states(event, event.tasks.filter(pk__in=ended.values("task")))
    free = [state.task.pk for state in states if not why_not_claimable(event, state, person, now)]
    latest = dict(ended.filter(task__in=free).order_by("pk").values_list("task", "pk"))
    Claim.objects.filter(pk__in=latest.values()).update(ended_at=None, end="", exclusive=False, active_at=now)
    ended.update(end=Claim.End.REVOKED)  # A later unblock must not restore the remaining claims.


def _log_and_relink(event: Event, actor: Person | None, person: Person, verb: Activity.Verb) -> None:
    event.activity.create(verb=verb, person=person, organizer=actor, at=timezone.now())
    pulls = person.pulls.filter(repository__events=event).exclude(state=PullRequest.State.MERGED)
    relink([event], list(pulls.select_related("repository")))
    mark_changed(event)
