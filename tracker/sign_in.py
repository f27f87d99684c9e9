"""How django-allauth's accounts become people."""

from typing import Any, cast

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialLogin
from allauth.socialaccount.providers.base.constants import AuthProcess
from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest
from django.shortcuts import redirect

from tracker.actions.invitations import may_sign_up, save_local_account
from tracker.actions.people import github_username, identify
from tracker.github.snapshots import Account
from tracker.models import Person
from tracker.refusals import Refused


class AccountAdapter(DefaultAccountAdapter):
    def add_message(self, *args: Any, **kwargs: Any) -> None:
        """Shows nothing. Allauth's messages use the Django username, which may not be the person's name."""

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return may_sign_up(request.GET.get("invitation", ""))

    def save_user(self, request: HttpRequest, user: Any, form: Any, commit: bool = True) -> User:
        filled_in = cast(User, super().save_user(request, user, form, commit=False))
        try:
            save_local_account(filled_in, request.GET.get("invitation", ""))
        except Refused as refusal:
            messages.error(request, refusal.message)
            raise ImmediateHttpResponse(redirect(request.get_full_path())) from None
        return filled_in


class GitHubAdapter(DefaultSocialAccountAdapter):
    def is_open_for_signup(self, request: HttpRequest, sociallogin: SocialLogin) -> bool:
        return True

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        # Only an administrator binds a local account to GitHub.
        if sociallogin.state.get("process") == AuthProcess.CONNECT:
            raise ImmediateHttpResponse(redirect("home"))
        person = _person(sociallogin)
        if person.user and not sociallogin.is_existing:
            sociallogin.connect(request, person.user)

    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: dict[str, Any]) -> User:
        """Keeps only the login from the GitHub profile.

        It runs at every sign-in, before anything is saved.
        """
        sociallogin.email_addresses = []
        sociallogin.account.extra_data = {"login": sociallogin.account.extra_data["login"]}
        user = cast(User, sociallogin.user)
        user.username = github_username(int(sociallogin.account.uid))
        return user

    @transaction.atomic
    def save_user(self, request: HttpRequest, sociallogin: SocialLogin, form: Any = None) -> User:
        user: User = super().save_user(request, sociallogin, form)
        Person.objects.filter(pk=_person(sociallogin).pk).update(user=user)
        return user


def _person(sociallogin: SocialLogin) -> Person:
    account = Account(int(sociallogin.account.uid), sociallogin.account.extra_data["login"])
    return identify([account])[account.id]
