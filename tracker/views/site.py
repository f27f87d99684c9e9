"""Small pages of the whole site: health, language, sign-in links, the doctor and deleting the sample."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.db import Error
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET

from tracker.actions.accounts import redeem_sign_in_link
from tracker.actions.events import remove_sample
from tracker.actions.job_queue import write_heartbeat
from tracker.models import Person
from tracker.sync.doctor import run_checks
from tracker.views.helpers.common import origin_of, require, signed_in


def health(request: HttpRequest) -> HttpResponse:
    try:
        write_heartbeat()
    except Error:
        return HttpResponse("The database does not take writes.", "text/plain", 503)
    return HttpResponse("ok", "text/plain")


def language(request: HttpRequest, code: str) -> HttpResponse:
    """Sets the language.

    It is a link, not a form, so that visitors' pages have no CSRF token and can be cached.
    """
    if code not in dict(settings.LANGUAGES):
        raise Http404
    response = redirect(origin_of(request) or "home")
    response.set_cookie(settings.LANGUAGE_COOKIE_NAME, code, settings.LANGUAGE_COOKIE_AGE, samesite="Lax")
    return response


@require_GET
def sign_in_link(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    if not (user := redeem_sign_in_link(user_id, token)):
        return render(request, "account/link_used.html", status=403)
    login(request, user)
    return redirect("home")


@signed_in
def doctor(request: HttpRequest, person: Person) -> HttpResponse:
    require(person.is_administrator)
    return render(request, "doctor.html", {"checks": run_checks() if request.method == "POST" else []})


@signed_in
def delete_sample(request: HttpRequest, person: Person) -> HttpResponse:
    require(person.is_administrator)
    if request.method != "POST":
        return render(request, "delete_sample.html")
    remove_sample(actor=person)
    messages.success(request, _("The sample is deleted."))
    return redirect("home")
