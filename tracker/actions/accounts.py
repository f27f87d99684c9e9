"""Those who sign in: making administrators, and leaving."""

import secrets

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from tracker import refusals
from tracker.actions.base import mark_changed
from tracker.actions.claims import end_claims
from tracker.actions.people import person_of
from tracker.actions.permissions import require_administrator
from tracker.models import Activity, ApiToken, Claim, Event, Person
from tracker.parsing.text import one_line


@transaction.atomic
def first_administrator() -> User:
    user = User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first()
    person_of(user := user or User.objects.create_superuser("admin"))
    return user


@transaction.atomic
def set_administrator(*, actor: Person, person: Person, is_administrator: bool) -> None:
    require_administrator(actor)
    if person == actor:
        raise refusals.OWN_ADMINISTRATOR_ROLE()
    User.objects.filter(person=person).update(is_superuser=is_administrator)


@transaction.atomic
def delete_account(*, person: Person) -> None:
    """What GitHub shows of someone stays on the boards, under their login. A local name goes too."""
    mark_changed(Event.objects.lock())
    if person.is_administrator and User.objects.filter(is_superuser=True).count() == 1:
        raise refusals.LAST_ADMINISTRATOR()
    claims = person.claims.live().select_related("task__event")
    for claim in claims if person.is_local else claims.filter(source=Claim.Source.SITE):
        end_claims(claim.task.event, person, [claim.task.number], end=Claim.End.RELEASED, at=timezone.now())
    for rows in (person.tokens, person.notices, person.drafts, person.memberships, person.assignments):
        rows.all().delete()
    person.activity.filter(verb=Activity.Verb.FLAGGED).delete()
    User.objects.filter(person=person).delete()
    anonymous = {"login": f"deleted-{person.pk}"} if person.is_local else {}
    Person.objects.filter(pk=person.pk).update(email="", language="", **anonymous)


class _Tokens(PasswordResetTokenGenerator):
    key_salt = "docathon sign-in link"

    def _make_hash_value(self, user: AbstractBaseUser, timestamp: int) -> str:
        # Django's own drops the microseconds, which would let a link work twice within one second.
        return f"{user.pk}|{user.password}|{user.last_login}|{timestamp}"


def sign_in_path(user: User) -> str:
    return reverse("sign-in-link", args=[user.pk, _Tokens().make_token(user)])


@transaction.atomic
def redeem(user_id: int, token: str) -> User | None:
    user = User.objects.select_for_update().filter(pk=user_id, is_active=True).first()
    if not (user and _Tokens().check_token(user, token)):
        return None
    user.last_login = timezone.now()
    user.save(update_fields=["last_login"])
    return user


MOST_TOKENS = 50


def issue_token(*, person: Person, name: str = "") -> str:
    """Only its digest is kept, so this is the one time that it can be shown."""
    if person.tokens.count() >= MOST_TOKENS:
        raise refusals.TOO_MANY_TOKENS(count=MOST_TOKENS)
    token = f"docathon_{secrets.token_urlsafe(32)}"
    person.tokens.create(name=one_line(name)[:100], digest=ApiToken.digest_of(token))
    return token


def revoke_tokens(*, person: Person, pk: int | None = None) -> int:
    return (person.tokens.filter(pk=pk) if pk is not None else person.tokens.all()).delete()[0]


def owner_of(token: str) -> Person | None:
    return Person.objects.select_related("user").filter(tokens__digest=ApiToken.digest_of(token)).first()
