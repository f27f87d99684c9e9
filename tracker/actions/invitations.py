"""Creates local accounts, and the invitations that they need on a site with a public address."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from tracker import refusals
from tracker.actions.permissions import require_administrator
from tracker.models import ApiToken, Invitation, Person

DAYS_VALID = 7


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(places__gt=0, expires_at__gt=timezone.now())


def invite(*, actor: Person, places: int) -> str:
    """Returns the token of a new invitation. Only its digest is stored, so it cannot be shown again."""
    require_administrator(actor)
    token = f"docathon_{secrets.token_urlsafe(24)}"
    expires_at = timezone.now() + timedelta(days=DAYS_VALID)
    Invitation.objects.create(digest=ApiToken.digest_of(token), places=places, expires_at=expires_at)
    return token


def revoke_invitation(*, actor: Person, pk: int) -> None:
    require_administrator(actor)
    Invitation.objects.filter(pk=pk).delete()


def may_sign_up(token: str) -> bool:
    return not settings.SITE_URL or _invitation(token).exists()


def save_local_account(user: User, token: str) -> None:
    """Saves the new user. If the site needs invitations, this uses up one place of the invitation."""
    try:
        with transaction.atomic():
            if settings.SITE_URL and not _invitation(token).update(places=F("places") - 1):
                raise refusals.NO_INVITATION()
            user.save()
    except IntegrityError:
        raise refusals.NAME_TAKEN() from None


def _invitation(token: str) -> QuerySet[Invitation]:
    return open_invitations().filter(digest=ApiToken.digest_of(token))
