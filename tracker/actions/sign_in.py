"""One-time sign-in links. Signing in changes what a link is made from, and so uses it up."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.urls import reverse
from django.utils import timezone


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
