"""Manages user accounts: administrators, sign-in links, API tokens, and deleting an account."""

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

MOST_TOKENS = 50


@transaction.atomic
def first_administrator() -> User:
    """Returns the oldest active administrator. If there is none, it creates one."""
    user = User.objects.filter(is_superuser=True, is_active=True).order_by("pk").first()
    if not user:
        user = User.objects.create_superuser("admin")
    person_of(user)
    return user


@transaction.atomic
def set_administrator(*, actor: Person, person: Person, is_administrator: bool) -> None:
    require_administrator(actor)
    if person == actor:
        raise refusals.OWN_ADMINISTRATOR_ROLE()
    User.objects.filter(person=person).update(is_superuser=is_administrator)


@transaction.atomic
def delete_account(*, person: Person) -> None:
    """Deletes the person's account and private data.

    What is public on GitHub stays on the boards, under their login. A local account's name is removed.
    """
    mark_changed(Event.objects.lock())
    if person.is_administrator and User.objects.filter(is_superuser=True).count() == 1:
        raise refusals.LAST_ADMINISTRATOR()
    claims = person.claims.live().select_related("task__event")
    if not person.is_local:
        claims = claims.filter(source=Claim.Source.SITE)
    for claim in claims:
        end_claims(claim.task.event, person, [claim.task.number], end=Claim.End.RELEASED, at=timezone.now())
    for rows in (person.tokens, person.notices, person.drafts, person.memberships, person.assignments):
        rows.all().delete()
    person.activity.filter(verb=Activity.Verb.FLAGGED).delete()
    User.objects.filter(person=person).delete()
    erased = {"email": "", "language": ""}
    if person.is_local:
        erased["login"] = f"deleted-{person.pk}"
    Person.objects.filter(pk=person.pk).update(**erased)


def sign_in_path(user: User) -> str:
    """Returns the path of a link that signs the user in once."""
    return reverse("sign-in-link", args=[user.pk, _SignInTokens().make_token(user)])


@transaction.atomic
def redeem_sign_in_link(user_id: int, token: str) -> User | None:
    """Uses up a sign-in link. Returns its user, or None if the link is not valid."""
    user = User.objects.select_for_update().filter(pk=user_id, is_active=True).first()
    if not (user and _SignInTokens().check_token(user, token)):
        return None
    user.last_login = timezone.now()
    user.save(update_fields=["last_login"])
    return user


def issue_token(*, person: Person, name: str = "") -> str:
    """Returns a new API token. Only its digest is stored, so it cannot be shown again."""
    if person.tokens.count() >= MOST_TOKENS:
        raise refusals.TOO_MANY_TOKENS(count=MOST_TOKENS)
    token = f"docathon_{secrets.token_urlsafe(32)}"
    person.tokens.create(name=one_line(name)[:100], digest=ApiToken.digest_of(token))
    return token


def revoke_tokens(*, person: Person, pk: int | None = None) -> int:
    """Deletes one of the person's API tokens, or all if there is no ``pk``. Returns how many it deleted."""
    tokens = person.tokens.all()
    if pk is not None:
        tokens = tokens.filter(pk=pk)
    count, _by_model = tokens.delete()
    return count


def owner_of(token: str) -> Person | None:
    """Returns the person who owns this API token, or None."""
    return Person.objects.select_related("user").filter(tokens__digest=ApiToken.digest_of(token)).first()


class _SignInTokens(PasswordResetTokenGenerator):
    key_salt = "docathon sign-in link"

    def _make_hash_value(self, user: AbstractBaseUser, timestamp: int) -> str:
        # Django's version drops the microseconds, which would let a link work twice within one second.
        return f"{user.pk}|{user.password}|{user.last_login}|{timestamp}"
