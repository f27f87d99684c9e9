"""Knowing who is who."""

import re
from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, ManyToOneRel, Q
from django.utils import timezone

from tracker import refusals
from tracker.actions.base import mark_changed
from tracker.actions.permissions import require_administrator, require_organizer
from tracker.forms.inputs import checked_reason
from tracker.github.snapshots import Account
from tracker.models import Activity, Alias, Claim, Event, Membership, Person
from tracker.parsing.names import LOGIN


def identify(accounts: Iterable[Account | None]) -> dict[int, Person]:
    """The person behind each GitHub id. A name known only from a list becomes theirs."""
    logins = {account.id: account.login for account in accounts if account}
    people = {person.github_id or 0: person for person in Person.objects.filter(github_id__in=logins)}
    news = {id_: login for id_, login in logins.items() if id_ not in people or people[id_].login != login}
    for alias in Alias.objects.filter(github_id__in=news).select_related("person") if news else ():
        people[alias.github_id or 0] = alias.person
        del news[alias.github_id or 0]
    return people | _learn(news) if news else people


@transaction.atomic
def _learn(logins: dict[int, str]) -> dict[int, Person]:
    namesakes = list(Person.objects.unresolved().named(*logins.values()))
    if namesakes or Person.objects.filter(github_id__in=logins).exists():
        mark_changed(Event.objects.lock())
    listed = {person.login.lower(): person for person in namesakes}
    Person.objects.bulk_create(
        [Person(github_id=id_, login=login) for id_, login in sorted(logins.items())],
        update_conflicts=True,
        unique_fields=["github_id"],
        update_fields=["login"],
    )
    people = {person.github_id or 0: person for person in Person.objects.filter(github_id__in=logins)}
    for person in people.values():
        if namesake := listed.pop(person.login.lower(), None):
            _merge(namesake, into=person)
    return people


def known_people(logins: Iterable[str], event: Event | None = None) -> dict[str, Person]:
    """The person behind each GitHub login that is known, by that login in lower case."""
    people = {person.login.lower(): person for person in Person.objects.on_github().named(*set(logins))}
    aliases = Alias.objects.filter(Q(event=None) | Q(event=event)).select_related("person").order_by("pk")
    return people | {alias.login.lower(): alias.person for alias in aliases}


def people_named(logins: Iterable[str], event: Event | None = None) -> dict[str, Person]:
    """Like ``known_people``, but those who are not known yet are added without an id."""
    spellings = {login.lower(): login for login in logins}
    people = known_people(spellings, event)
    added = [Person(login=login) for lowered, login in spellings.items() if lowered not in people]
    return people | {person.login.lower(): person for person in Person.objects.bulk_create(added)}


def person_named(name: str, event: Event | None = None) -> Person:
    """The person that someone typed: a GitHub login, or ``local:NAME``. Of namesakes, the event's own."""
    name = name.strip().removeprefix("@")
    if name.startswith("local:"):
        if person := Person.objects.filter(kind=Person.Kind.LOCAL).named(name.removeprefix("local:")).first():
            return person
        raise refusals.UNKNOWN_LOCAL_ACCOUNT(name=name)
    if event and (
        known := Person.objects.filter(activity__event=event)
        .exclude(kind=Person.Kind.LOCAL)
        .named(name)
        .last()
    ):
        return known
    if not re.fullmatch(LOGIN, name):
        raise refusals.BAD_LOGIN(name=name)
    return people_named([name], event)[name.lower()]


def note_lookup(person: Person, account: Account | None) -> None:
    """What GitHub said about a name that was known only from a list."""
    Person.objects.filter(pk=person.pk).update(looked_up=True)
    identify([account])
    # Still without an id, the name is nobody's, and a role must not wait for whoever registers it.
    with transaction.atomic():
        if memberships := list(Membership.objects.filter(person=person.pk)):
            mark_changed(Event.objects.lock())
        for membership in memberships:
            membership.delete()
            Activity.objects.create(
                event_id=membership.event_id,
                verb=Activity.Verb.NOT_ON_GITHUB,
                person=person,
                at=timezone.now(),
            )


def person_of(user: User) -> Person:
    person, _created = Person.objects.get_or_create(
        user=user, defaults={"kind": Person.Kind.LOCAL, "login": user.username}
    )
    person.user = user
    return person


@transaction.atomic
def bind(*, actor: Person, local: Person, login: str) -> Person:
    """Declare that a local account and a GitHub login are one person, who keeps the work of both."""
    require_administrator(actor)
    person = person_named(login)
    if person.is_local or not local.is_local or not local.user:
        raise refusals.NOT_BINDABLE()
    if person.user and not _was_made_by_github_sign_in(person, person.user):
        raise refusals.ALREADY_BOUND(login=person.login)
    mark_changed(Event.objects.lock())
    if person.user:
        # Their next sign-in with GitHub finds the local account through the person.
        local.user.is_superuser |= person.user.is_superuser
        local.user.save()
        person.user.delete()
        person.user = None
    _merge(local, into=person)
    return person


@transaction.atomic
def merge_people(*, actor: Person, event: Event, person: Person, into: Person, reason: str) -> None:
    """For good. An organizer may only merge a bare name that no other event knows: the rest is identity."""
    require_organizer(actor, event)
    reason = f"{person.handle} → {into.handle}: {checked_reason(reason)}"
    mark_changed(Event.objects.lock())
    if person == into or into.is_local or Person.Kind.SAMPLE in (person.kind, into.kind):
        raise refusals.NOT_MERGEABLE()
    if person.is_administrator:
        raise refusals.ADMINISTRATOR_NOT_MERGEABLE()
    traces = (
        person.activity.exclude(event=event),
        person.shares.exclude(ruling__event=event),
        person.awards.exclude(task__event=event),
        person.memberships.all(),
    )
    elsewhere = any(trace.exists() for trace in traces)
    if not actor.is_administrator and (person.github_id or person.user or elsewhere):
        raise refusals.MERGE_NEEDS_ADMINISTRATOR(name=person.handle)
    if person.user and into.user:
        person.user.delete()  # Their next sign-in finds the other account through the alias.
        person.user = None
    scope = None if actor.is_administrator else event
    if not person.is_local:
        into.aliases.create(login=person.login, github_id=person.github_id, event=scope)
    _merge(person, into=into)
    event.activity.create(
        verb=Activity.Verb.PEOPLE_MERGED, person=into, organizer=actor, reason=reason, at=timezone.now()
    )


def github_username(github_id: int | None) -> str:
    """Pages show the person's login, which can change, and never this name."""
    return f"github.{github_id}"


def _was_made_by_github_sign_in(person: Person, user: User) -> bool:
    """The first administrator has no password either, and a local account can choose any name."""
    return user.username == github_username(person.github_id) and not user.has_usable_password()


def _merge(person: Person, *, into: Person) -> None:
    """Move everything to the other record. Hold the lock of every event."""
    held_twice = Q(person=person, task__in=into.claims.live().values("task"))
    Claim.objects.live().filter(held_twice).update(ended_at=timezone.now(), end=Claim.End.MERGED)
    for membership in person.memberships.filter(event__in=into.memberships.values("event")):
        kept = into.memberships.get(event=membership.event)
        kept.role = min(kept.role, membership.role, key=Membership.Role.values.index)
        kept.save()
        membership.delete()
    person.reminders.all().delete()
    for share in person.shares.filter(ruling__in=into.shares.values("ruling")):
        into.shares.filter(ruling=share.ruling).update(percent=F("percent") + share.percent)
        share.delete()
    for relation in Person._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):
            rows = relation.field.model._base_manager.filter(**{relation.field.name: person})
            rows.update(**{relation.field.name: into})
    into.user, into.email = into.user or person.user, into.email or person.email
    person.delete()
    into.save()
