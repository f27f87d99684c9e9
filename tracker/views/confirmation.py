"""Asking first, with numbers, before a change takes away claims, credit or privacy."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from hashlib import sha256

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import reswap, retarget

from tracker.models import Event
from tracker.models.losses import Holdings
from tracker.views.common import origin_of


class Unconfirmed(Exception):
    def __init__(self, sentences: list[str]) -> None:
        self.sentences = sentences
        self.digest = sha256(ascii(sentences).encode()).hexdigest()


@contextmanager
def asking_first(request: HttpRequest, *events: Event, warnings: Iterable[str] = ()) -> Iterator[None]:
    """Makes the change, but takes it back and asks if it loses anything, or if there are ``warnings``.

    ``confirmed`` names the question that was answered, so a new loss is asked about. Empty, it allows any.
    """
    if request.POST.get("confirmed") == "":
        yield
        return
    with transaction.atomic():
        before = [Holdings.of(event) for event in Event.objects.filter(pk__in=[e.pk for e in events]).lock()]
        yield
        after = [Holdings.of(event) for event in sorted(events, key=lambda event: event.pk)]
        losses = [sentence for old, new in zip(before, after, strict=True) for sentence in old.losses(new)]
        question = Unconfirmed([*warnings, *losses])
        if question.sentences and question.digest != request.POST.get("confirmed"):
            raise question


class ConfirmationMiddleware(MiddlewareMixin):
    """Shows the question, with a form that sends the same request again."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Unconfirmed):
            return None
        sent = [
            (name, value)
            for name in request.POST
            for value in request.POST.getlist(name)
            if name not in ("csrfmiddlewaretoken", "back", "confirmed")
        ]
        context = {"question": error, "sent": sent, "back": origin_of(request)}
        response = render(request, "confirm.html", context)
        response["HX-Reselect"] = "#content"
        return reswap(retarget(response, "#content"), "outerHTML")
