"""The board, and the poll by which an open page learns that its event has changed."""

from datetime import datetime
from functools import cache

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseNotModified
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django_htmx.http import trigger_client_event

from tracker.actions.claims import why_not_claimable
from tracker.models import Event, Person, Status
from tracker.queries.cache import cached
from tracker.queries.filters import matching_tasks, tracks_of
from tracker.queries.polling import cached_sync_state
from tracker.queries.progress import status_counts_of
from tracker.queries.task_states import TaskState, cached_task_states
from tracker.views.helpers.board_html import BoardHtml
from tracker.views.helpers.common import POLL_SECONDS, render_event, viewer, visible_event
from tracker.views.helpers.page_cache import cached_page, etag_of, revalidated

ROWS_PER_PAGE = 100
MAP_CELLS = 1000
# In a rush, every poll finds a change. This longer wait keeps the reloads from crowding out the claims.
POLL_SECONDS_AFTER_CHANGE = 7


def action_on(event: Event, state: TaskState, person: Person | None, now: datetime) -> str:
    """Returns "claim", "release" or "". For a visitor, it is what they could do once signed in."""
    if state.status.is_settled:
        return ""
    if (own := state.participant_for(person)) and own.has_claim:
        return "release"
    return "" if why_not_claimable(event, state, person, now) else "claim"


@cached_page
def board(request: HttpRequest, slug: str) -> HttpResponse:
    event, person, now = visible_event(request, slug), viewer(request), timezone.now()
    matching = matching_tasks(event, request.GET, person)
    page = Paginator(matching, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    # Each row is made once for each button, however many people ask for it.
    render_row = cached(event, ("rows", get_language()), lambda: cache(BoardHtml(event).row))
    states = cached_task_states(event)
    rows = (render_row(state, action_on(event, state, person, now) if person else "") for state in page)
    context = {
        "counts": status_counts_of(event),
        "map": cached(event, ("map", get_language()), lambda: BoardHtml(event).map(states[:MAP_CELLS])),
        "map_ends_at": MAP_CELLS if len(states) > MAP_CELLS else 0,
        "page": page,
        "rows": SafeString("".join(rows)),
        "statuses": list(Status),
        "tracks": tracks_of(event),
    }
    return render_event(request, "events/board.html", event, context)


def poll(request: HttpRequest, slug: str) -> HttpResponse:
    """Answers with the state of sync and the time until the next poll. An old page also reloads."""
    etag = etag_of(request, slug)
    if request.headers.get("If-None-Match") == etag:
        return revalidated(HttpResponseNotModified(), etag)
    event = visible_event(request, slug)
    has_changed = request.GET.get("version") != str(event.version)
    context = {
        "event": event,
        "sync": cached_sync_state(event),
        "poll_seconds": POLL_SECONDS_AFTER_CHANGE if has_changed else POLL_SECONDS,
    }
    response = HttpResponse(render_to_string("events/_sync.html", context))
    return trigger_client_event(response, "changed") if has_changed else revalidated(response, etag)
