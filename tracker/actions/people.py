"""Finds, creates and merges the records of people."""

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
    """Returns the person for each GitHub id. It creates new people, and stores changed logins.

    Someone who was known only by name, from a list, is merged into the account with that login.
    """
    logins = {account.id: account.login for account in accounts if account}
    people = {person.github_id or 0: person for person in Person.objects.filter(github_id__in=logins)}
    new_logins = {
        id_: login for id_, login in logins.items() if id_ not in people or people[id_].login != login
    }
    if not new_logins:
        return people
    for alias in Alias.objects.filter(github_id__in=new_logins).select_related("person"):
        people[alias.github_id or 0] = alias.person
        del new_logins[alias.github_id or 0]
    if new_logins:
        people |= _store_logins(new_logins)
    return people


def known_people(logins: Iterable[str], event: Event | None = None) -> dict[str, Person]:
    """Returns the known person for each GitHub login or alias, by that login in lower case."""
    people = {person.login.lower(): person for person in Person.objects.on_github().named(*set(logins))}
    aliases = Alias.objects.filter(Q(event=None) | Q(event=event)).select_related("person").order_by("pk")
    return people | {alias.login.lower(): alias.person for alias in aliases}


def people_named(logins: Iterable[str], event: Event | None = None) -> dict[str, Person]:
    """Returns the same as ``known_people``, but first creates a person for each unknown login."""
    spellings = {login.lower(): login for login in logins}
    people = known_people(spellings, event)
    added = [Person(login=login) for lowered, login in spellings.items() if lowered not in people]
    return people | {person.login.lower(): person for person in Person.objects.bulk_create(added)}


def person_named(name: str, event: Event | None = None) -> Person:
    """Returns the person for a typed GitHub login or ``local:NAME``. An unknown login is created.

    If several people have the login, it prefers one who is active in the event.
    """
    name = name.strip().removeprefix("@")
    if name.startswith("local:"):
        if person := Person.objects.filter(kind=Person.Kind.LOCAL).named(name.removeprefix("local:")).first():
            return person
        raise refusals.UNKNOWN_LOCAL_ACCOUNT(name=name)
    if event:
        active_in_event = Person.objects.filter(activity__event=event).exclude(kind=Person.Kind.LOCAL)
        if person := active_in_event.named(name).last():
            return person
    if not re.fullmatch(LOGIN, name):
        raise refusals.BAD_LOGIN(name=name)
    return people_named([name], event)[name.lower()]


def note_lookup(person: Person, account: Account | None) -> None:
    """Stores GitHub's answer about a login that had no id. ``account`` is None if it does not exist."""
    Person.objects.filter(pk=person.pk).update(looked_up=True)
    identify([account])
    # If the record still exists, GitHub has no such login. Whoever registers it later must not get its roles.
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
    """Returns the user's person, and creates one if there is none."""
    person, _created = Person.objects.get_or_create(
        user=user, defaults={"kind": Person.Kind.LOCAL, "login": user.username}
    )
    person.user = user
    return person


@transaction.atomic
def bind(*, actor: Person, local: Person, login: str) -> Person:
    """Joins a local account and a GitHub login. Returns the one person, who keeps the work of both."""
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
    """Merges two people. This cannot be undone.

    An organizer may only merge a name that has no account, no role and no work in another event.
    Any other merge needs an administrator.
    """
    require_organizer(actor, event)
    reason = f"{person.handle} → {into.handle}: {checked_reason(reason)}"
    mark_changed(Event.objects.lock())
    if person == into or into.is_local or Person.Kind.SAMPLE in (person.kind, into.kind):
        raise refusals.NOT_MERGEABLE()
    if person.is_administrator:
        raise refusals.ADMINISTRATOR_NOT_MERGEABLE()
    other_records = (
        person.activity.exclude(event=event),
        person.shares.exclude(ruling__event=event),
        person.awards.exclude(task__event=event),
        person.memberships.all(),
    )
    is_known_elsewhere = any(rows.exists() for rows in other_records)
    if not actor.is_administrator and (person.github_id or person.user or is_known_elsewhere):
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
    """Returns the internal user name for a GitHub account. Pages show the login instead."""
    return f"github.{github_id}"


@transaction.atomic
def _store_logins(logins: dict[int, str]) -> dict[int, Person]:
    """Creates or renames the people with these GitHub ids, and returns them by id."""
    namesakes = list(Person.objects.unresolved().named(*logins.values()))
    if namesakes or Person.objects.filter(github_id__in=logins).exists():
        mark_changed(Event.objects.lock())
    namesakes_by_login = {person.login.lower(): person for person in namesakes}
    Person.objects.bulk_create(
        [Person(github_id=id_, login=login) for id_, login in sorted(logins.items())],
        update_conflicts=True,
        unique_fields=["github_id"],
        update_fields=["login"],
    )
    people = {person.github_id or 0: person for person in Person.objects.filter(github_id__in=logins)}
    for person in people.values():
        if namesake := namesakes_by_login.pop(person.login.lower(), None):
            _merge(namesake, into=person)
    return people


def _was_made_by_github_sign_in(person: Person, user: User) -> bool:
    """Returns whether the user was created by a sign-in with GitHub.

    Both checks are needed: a local account can have any name, and the first administrator has no password.
    """
    return user.username == github_username(person.github_id) and not user.has_usable_password()


def _merge(person: Person, *, into: Person) -> None:
    """Moves everything from ``person`` to ``into``, and deletes ``person``. Hold the lock of every event."""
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
    into.user = into.user or person.user
    into.email = into.email or person.email
    person.delete()
    into.save()
