"""A person's own account: its API tokens, and deleting it."""

from django.contrib import messages
from django.contrib.auth import logout
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tracker.actions.accounts import delete_account, issue_token, revoke_tokens
from tracker.models import Person
from tracker.views.helpers.common import reporting_refusal, signed_in


@never_cache
@signed_in
def account(request: HttpRequest, person: Person) -> HttpResponse:
    token = ""
    if request.method == "POST":
        with reporting_refusal(request):
            token = issue_token(person=person, name=request.POST.get("name", ""))
    return render(request, "account.html", {"token": token, "tokens": person.tokens.order_by("-pk")})


@require_POST
@signed_in
def revoke(request: HttpRequest, person: Person, pk: int) -> HttpResponse:
    revoke_tokens(person=person, pk=pk)
    return redirect("account")


@signed_in
def delete(request: HttpRequest, person: Person) -> HttpResponse:
    if request.method != "POST":
        return render(request, "delete_account.html")
    with reporting_refusal(request):
        delete_account(person=person)
        logout(request)
        messages.success(request, _("Your account is deleted."))
    return redirect("home")
