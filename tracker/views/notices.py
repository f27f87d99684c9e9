"""A person's notices, and the email address to which they are sent."""

from django.conf import settings
from django.contrib import messages
from django.core import signing
from django.core.cache import cache
from django.core.mail import send_mail
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tracker.actions.notices import mark_delivered, set_email
from tracker.forms.people import EmailForm
from tracker.models import Notice, Person
from tracker.queries.naming import prepare_names
from tracker.views.helpers.common import absolute_url, require, signed_in

NOTICES_SHOWN = 200
_SECONDS_BETWEEN_MAILS = 60
_signer = signing.TimestampSigner(salt="email address")


@signed_in
def notices(request: HttpRequest, person: Person) -> HttpResponse:
    unread_first = Notice.objects.shown_to(person).select_related("task__event").order_by("is_read", "-pk")
    shown = list(unread_first[:NOTICES_SHOWN])
    mark_delivered([notice for notice in shown if not notice.is_read], is_read=True)
    prepare_names(notice.task.event for notice in shown)
    form = EmailForm() if settings.SENDS_EMAIL else None
    return render(request, "notices.html", {"notices": shown, "form": form})


@require_POST
@signed_in
def change_email(request: HttpRequest, person: Person) -> HttpResponse:
    """Removes the address, or sends a link to a new one. A new address is saved when the link is opened."""
    require(settings.SENDS_EMAIL)
    form = EmailForm(request.POST)
    if not form.is_valid():
        messages.error(request, str(form.errors["email"][0]))
    elif not form.cleaned_data["email"]:
        set_email(person=person, email="")
    elif not cache.add(f"confirming:{person.pk}", True, _SECONDS_BETWEEN_MAILS):
        messages.error(request, _("A link was sent a moment ago. Wait a minute before asking for another."))
    else:
        _send_confirmation_link(request, person, form.cleaned_data["email"])
    return redirect("notices")


@signed_in
def confirm_email(request: HttpRequest, person: Person, token: str) -> HttpResponse:
    try:
        pk, email = _signer.unsign_object(token, max_age=24 * 3600)
    except signing.BadSignature:
        pk = None
    if pk == person.pk:
        set_email(person=person, email=email, language=get_language() or "en")
    else:
        messages.error(request, _("That link has expired, or belongs to someone else. Ask for a new one."))
    return redirect("notices")


def _send_confirmation_link(request: HttpRequest, person: Person, email: str) -> None:
    token = _signer.sign_object([person.pk, email])
    link = absolute_url(request, reverse("confirm-email", args=[token]))
    body = _("To get Docathon's notices at this address, open this link within a day: %(url)s")
    if send_mail(_("Confirm your address"), body % {"url": link}, None, [email], fail_silently=True):
        messages.success(request, _("Open the link that was sent to %(email)s.") % {"email": email})
    else:
        messages.error(request, _("The email could not be sent. Tell the site's administrator."))
