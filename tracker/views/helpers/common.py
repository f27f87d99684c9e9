"""What every page needs: who is looking, what they may see, and how to answer a form."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import Prefetch, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import get_language
from django_htmx.http import HttpResponseClientRedirect

from tracker.access import event_for
from tracker.actions.people import person_of
from tracker.models import Event, Notice, Person, PullRequest, TrackingIssue, TrackingLabel
from tracker.queries.cache import cached, cached_is_public
from tracker.queries.naming import cached_shows_numbers
from tracker.queries.polling import sync_state
from tracker.refusals import Refused

POLL_SECONDS = 3

P = ParamSpec("P")


def viewer(request: HttpRequest) -> Person | None:
    user = request.user
    return (getattr(user, "person", None) or person_of(user)) if user.is_authenticated else None


def site(request: HttpRequest) -> dict[str, Any]:
    """The context of every template."""
    person = viewer(request)
    return {
        "viewer": person,
        "github_sign_in": bool(settings.GITHUB_CLIENT_ID),
        "needs_invitation": bool(settings.SITE_URL),
        "unread": lambda: Notice.objects.unread_count(person) if person else 0,
    }


def signed_in(
    view: Callable[Concatenate[HttpRequest, Person, P], HttpResponse],
) -> Callable[Concatenate[HttpRequest, P], HttpResponse]:
    """Hands the view the person, or sends a visitor to sign in and then back to the page they were on."""

    @wraps(view)
    def guarded(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        if person := viewer(request):
            return view(request, person, *args, **kwargs)
        response = redirect_to_login(
            request.get_full_path() if request.method == "GET" else origin_of(request) or "/"
        )
        return HttpResponseClientRedirect(response.url) if "HX-Request" in request.headers else response

    return guarded


def require(allowed: bool) -> None:
    if not allowed:
        raise PermissionDenied


def visible_event(request: HttpRequest, slug: str) -> Event:
    return event_for(lambda: viewer(request), slug)


def organized_event(request: HttpRequest, slug: str) -> Event:
    event = visible_event(request, slug)
    require(event.is_organized_by(viewer(request)))
    return event


def render_event(request: HttpRequest, template: str, event: Event, context: dict[str, Any]) -> HttpResponse:
    """Renders a page under the event's heading and tabs."""
    is_organizer = event.is_organized_by(viewer(request))
    return render(request, template, frame_of(event) | {"is_organizer": is_organizer} | context)


def frame_of(event: Event) -> dict[str, Any]:
    """Returns the context of the event's heading and tabs, as far as it is the same for everyone."""
    now = timezone.now()
    # Each reading of GitHub raises ``readings``, whether it finds a change or not.
    sync = cached(event, ("sync", get_language()), lambda: _sync_html(event), also=event.readings)
    return cached(event, "heading", lambda: _heading(event)) | {
        "event": event,
        "is_public": cached_is_public(event),
        "is_over": event.is_over(now),
        "phase": event.phase_at(now),
        "sync": sync,
        "poll_seconds": POLL_SECONDS,
    }


def _sync_html(event: Event) -> str:
    return render_to_string("events/_sync.html", {"event": event, "sync": sync_state(event)})


def _heading(event: Event) -> dict[str, Any]:
    # Without a prefix, only the issue's text says whether people use numbers.
    fields = ["event", "number", "repository", *([] if event.prefix else ["body"])]
    issues = TrackingIssue.objects.select_related("repository").only(*fields)
    prefetch_related_objects([event], Prefetch("issue", issues))
    issue = getattr(event, "issue", None)
    label = None if issue else TrackingLabel.objects.filter(event=event).only("name").first()
    first_repository = event.repositories.order_by("pk").first() if label else None
    return {
        "issue": issue,
        "label": label,
        "shows_numbers": cached_shows_numbers(event),
        "label_url": label.url_in(first_repository) if label and first_repository else "",
        "open_pulls": PullRequest.objects.open().of(event).count(),
    }


@contextmanager
def reporting_refusal(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        if refusal.code == "forbidden":
            raise PermissionDenied from None
        messages.error(request, refusal.message)


def absolute_url(request: HttpRequest, path: str) -> str:
    return settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path)


def go_back(request: HttpRequest, event: Event) -> HttpResponse:
    return redirect(origin_of(request) or event)


def origin_of(request: HttpRequest) -> str:
    """The page that a form was on."""
    url = request.POST.get("back") or request.headers.get("Referer", "")
    return url if url_has_allowed_host_and_scheme(url, request.get_host()) else ""
