"""What every page needs: who is looking, what they may see, and how to answer a form."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import HttpResponseClientRedirect

from tracker.actions import Refused
from tracker.actions.people import person_of
from tracker.models import Event, Notice, Person, PullRequest, TrackingIssue
from tracker.models.tasks import TaskQuerySet
from tracker.parsing.ids import single_id
from tracker.sync.state import sync_state
from tracker.views.fragments import shared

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
        "unread": lambda: notices_for(person).filter(is_read=False).count() if person else 0,
    }


def notices_for(person: Person) -> QuerySet[Notice]:
    return person.notices.filter(task__event__in=Event.objects.visible_to(person))


def signed_in(
    view: Callable[Concatenate[HttpRequest, Person, P], HttpResponse],
) -> Callable[Concatenate[HttpRequest, P], HttpResponse]:
    """Hands the view the person, or sends a visitor to sign in and then back to the page they were on."""

    @wraps(view)
    def guarded(request: HttpRequest, /, *args: P.args, **kwargs: P.kwargs) -> HttpResponse:
        if person := viewer(request):
            return view(request, person, *args, **kwargs)
        response = redirect_to_login(
            request.get_full_path() if request.method == "GET" else _origin(request) or "/"
        )
        return HttpResponseClientRedirect(response.url) if "HX-Request" in request.headers else response

    return guarded


def require(allowed: bool) -> None:
    if not allowed:
        raise PermissionDenied


def visible_event(request: HttpRequest, slug: str) -> Event:
    return get_object_or_404(Event.objects.visible_to(viewer(request)), slug=slug)


def organized_event(request: HttpRequest, slug: str) -> Event:
    event = visible_event(request, slug)
    require(event.is_organized_by(viewer(request)))
    return event


def task_numbered(event: Event, number: str) -> TaskQuerySet:
    if not (id_ := single_id(number)):
        raise Http404
    return event.tasks.with_ids(id_)


def render_event(request: HttpRequest, template: str, event: Event, context: dict[str, Any]) -> HttpResponse:
    """A page under the event's heading and tabs."""
    frame = {
        "event": event,
        "issue": TrackingIssue.objects.filter(event=event).select_related("repository").first(),
        "is_organizer": event.is_organized_by(viewer(request)),
        "open_pulls": shared(event, "open pulls", lambda: PullRequest.objects.open().of(event).count()),
        "sync": sync_state(event),
        "is_over": event.is_over(timezone.now()),
        "has_not_begun": event.since > timezone.now(),
    }
    return render(request, template, frame | context)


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
    return redirect(_origin(request) or event)


def _origin(request: HttpRequest) -> str:
    """The page that a form was on."""
    url = request.headers.get("Referer", "")
    return url if url_has_allowed_host_and_scheme(url, request.get_host()) else ""
