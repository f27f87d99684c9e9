"""The board, and the polls by which open pages learn that their event has changed."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import cache
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseNotModified
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django_htmx.http import trigger_client_event

from tracker.actions.claims import why_not_claimable
from tracker.models import Event, Person, Status
from tracker.queries.cache import cached
from tracker.queries.filters import matching_tasks, tracks_of
from tracker.queries.progress import status_counts_of
from tracker.queries.task_states import TaskState, cached_task_states
from tracker.views.helpers.board_html import BoardHtml
from tracker.views.helpers.common import frame_of, render_event, viewer, visible_event
from tracker.views.helpers.page_cache import cached_page, etag_of, with_etag

ROWS_PER_PAGE = 100
MAP_CELLS = 1000
# In a rush, every poll finds a change. This longer wait keeps the updates from crowding out the claims.
POLL_SECONDS_AFTER_CHANGE = 8


def board(request: HttpRequest, slug: str) -> HttpResponse:
    """An open board asks its own address for updates, so that they have its filters and its page."""
    if "X-Poll-For" in request.headers:
        return poll(request, slug, is_board=True)
    if request.headers.get("HX-Trigger") == "forms":
        return _after_form(request, slug)
    return _whole_board(request, slug)


def poll(request: HttpRequest, slug: str, *, is_board: bool = False) -> HttpResponse:
    """Answers an open page. After a change, a board gets its new parts, and any other page reloads."""
    event = visible_event(request, slug)
    person = _polling_person(request)
    context = frame_of(event) | {"request": request, "viewer": person, "is_board": is_board}
    if request.GET.get("version") == str(event.version):
        etag = etag_of(request, event, "poll", person and person.pk)
        if request.headers.get("If-None-Match") == etag:
            return with_etag(HttpResponseNotModified(), etag)
        return with_etag(HttpResponse(render_to_string("events/_poll.html", context)), etag)
    context["poll_seconds"] = POLL_SECONDS_AFTER_CHANGE
    if is_board:
        html = render_to_string(
            "events/_board_changes.html", context | _changing_parts(request, event, person)
        )
    else:
        html = render_to_string("events/_poll.html", context)
    return trigger_client_event(HttpResponse(html, headers={"Cache-Control": "no-store"}), "changed")


def _polling_person(request: HttpRequest) -> Person | None:
    """Returns whose buttons the board shows, as the page itself says. Never use it to allow anything.

    Anyone who sees the board sees who works on what. Checking the session would double the cost of a poll.
    """
    pk = request.headers.get("X-Poll-For", "")
    return Person(pk=int(pk)) if re.fullmatch("[1-9][0-9]{0,17}", pk) else None  # A visitor sends 0.


def action_on(event: Event, state: TaskState, person: Person | None, now: datetime) -> str:
    """Returns "claim", "release" or "". For a visitor, it is what they could do once signed in."""
    if state.status.is_settled:
        return ""
    own = state.participant_for(person)
    if own and own.has_claim:
        return "release"
    return "" if why_not_claimable(event, state, person, now) else "claim"


@never_cache  # Otherwise the Back button could show these parts in place of the page.
def _after_form(request: HttpRequest, slug: str) -> HttpResponse:
    """After a claim or a release, the open board needs only its messages and the parts that change."""
    event = visible_event(request, slug)
    context = frame_of(event) | _changing_parts(request, event, viewer(request))
    return render(request, "events/_board_changes.html", context)


@cached_page
def _whole_board(request: HttpRequest, event: Event) -> HttpResponse:
    context = _changing_parts(request, event, viewer(request))
    context |= {
        "claim": reverse("claim", args=[event.slug]),
        "statuses": list(Status),
        "tracks": tracks_of(event),
    }
    return render_event(request, "events/board.html", event, context)


def _changing_parts(request: HttpRequest, event: Event, person: Person | None) -> dict[str, Any]:
    matching = matching_tasks(event, request.GET, person)
    page = Paginator(matching, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    phase = event.phase_at(timezone.now())
    render_row = cached(event, ("rows", get_language()), lambda: _row_renderer(event), also=phase)
    return {
        "board": event.get_absolute_url(),
        "progress": cached(event, ("board progress", get_language()), lambda: _progress(event)),
        "page": page,
        "rows": SafeString("".join(render_row(state, person) for state in page)),
        # Only an empty table needs it.
        "can_add_tasks": not cached_task_states(event) and event.is_organized_by(viewer(request)),
    }


def _progress(event: Event) -> SafeString:
    states = cached_task_states(event)
    context = {
        "event": event,
        "counts": status_counts_of(event),
        "map": BoardHtml(event).map(states[:MAP_CELLS]),
        "map_ends_at": MAP_CELLS if len(states) > MAP_CELLS else 0,
    }
    return render_to_string("events/_board_progress.html", context)


def _row_renderer(event: Event) -> Callable[[TaskState, Person | None], str]:
    """Returns a function that gives a task's row. A row is the same for all who do not work on the task."""
    html = BoardHtml(event)

    @cache
    def shared_row(state: TaskState, is_signed_in: bool) -> str:
        return html.row(state, action_on(event, state, None, timezone.now()) if is_signed_in else "")

    def render_row(state: TaskState, person: Person | None) -> str:
        if state.participant_for(person):
            return html.row(state, action_on(event, state, person, timezone.now()))
        return shared_row(state, is_signed_in=person is not None)

    return render_row
