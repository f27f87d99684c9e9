"""Blocking people from an event or from the whole site, and undoing that."""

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
    """A bare name is a local account's, if nobody on GitHub is known by it."""
    namesakes = Person.objects.named(name.strip())
    local = namesakes.filter(kind=Person.Kind.LOCAL).first()
    return local if local and not namesakes.exclude(github_id=None).exists() else person_named(name, event)


def _events_of(person: Person) -> QuerySet[Event]:
    """Those in which a block from the site changes something."""
    is_active = Q(pk__in=person.activity.values("event")) | Q(pk__in=person.claims.values("task__event"))
    return Event.objects.filter(is_active | Q(pk__in=person.pulls.values("intake__event")))


@transaction.atomic
def block(*, actor: Person | None, person: Person, event: Event | None) -> None:
    """Their claims end, and their pull requests, comments and flags no longer count. No event means all."""
    events = _locked_events(actor, person, event)
    team = person.memberships.exclude(role=Membership.Role.CONTRIBUTOR)
    if person.is_administrator or (team.filter(event=event) if event else team).exists():
        raise refusals.HAS_ROLE(name=person.handle)
    if person.blocks.filter(event=event).exists():
        return
    Block.objects.create(person=person, event=event)
    for each in events:
        ids = list(person.claims.live().filter(task__event=each).values_list("task__number", flat=True))
        end_claims(each, person, ids, end=Claim.End.BLOCKED, at=timezone.now())
        person.reminders.filter(task__event=each).delete()
        _follow(each, actor, person, Activity.Verb.BLOCKED)


@transaction.atomic
def unblock(*, actor: Person | None, person: Person, event: Event | None) -> None:
    """They get back each claim whose task is still free."""
    events = _locked_events(actor, person, event)
    if not person.blocks.filter(event=event).delete()[0]:
        return
    for each in events:
        if not each.has_blocked(person):
            _restore_claims(each, person)
            _follow(each, actor, person, Activity.Verb.UNBLOCKED)


def set_blocked(*, actor: Person | None, event: Event, logins: Sequence[str]) -> None:
    """Block these people from the event, and nobody else."""
    wanted = [person_to_block(login, event) for login in logins]
    for person in Person.objects.filter(blocks__event=event).exclude(pk__in=[each.pk for each in wanted]):
        unblock(actor=actor, person=person, event=event)
    for person in wanted:
        block(actor=actor, person=person, event=event)


def _locked_events(actor: Person | None, person: Person, event: Event | None) -> list[Event]:
    if event:
        require_organizer(actor, event)
        return Event.objects.filter(pk=event.pk).lock()
    require_administrator(actor)
    Event.objects.lock()  # All, so that no claim slips in anywhere.
    return list(_events_of(person))


def _restore_claims(event: Event, person: Person) -> None:
    ended, now = person.claims.filter(task__event=event, end=Claim.End.BLOCKED), timezone.now()
    tasks = task_states(event, event.tasks.filter(pk__in=ended.values("task")))
    free = [each.task.pk for each in tasks if not why_not_claimable(event, each, person, now)]
    latest = dict(ended.filter(task__in=free).order_by("pk").values_list("task", "pk"))
    Claim.objects.filter(pk__in=latest.values()).update(ended_at=None, end="", exclusive=False, active_at=now)
    ended.update(end=Claim.End.REVOKED)  # The others are lost, also to a later unblocking.


def _follow(event: Event, actor: Person | None, person: Person, verb: Activity.Verb) -> None:
    event.activity.create(verb=verb, person=person, organizer=actor, at=timezone.now())
    pulls = person.pulls.filter(repository__events=event).exclude(state=PullRequest.State.MERGED)
    relink([event], list(pulls.select_related("repository")))
    mark_changed(event)
