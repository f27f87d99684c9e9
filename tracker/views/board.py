from collections.abc import Callable
from datetime import datetime
from itertools import islice
from weakref import WeakKeyDictionary

from django.contrib.auth import SESSION_KEY
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseNotModified
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.translation import get_language
from django_htmx.http import trigger_client_event

from tracker import rate_limits
from tracker.actions.claims import why_not_claimable
from tracker.models import Event, Person, Status
from tracker.queries.cache import cached_task_states
from tracker.queries.filters import matching_tasks, tracks_of
from tracker.queries.polling import sync_state
from tracker.queries.progress import status_counts_of
from tracker.queries.task_states import TaskState
from tracker.views.helpers.common import render_event, viewer, visible_event
from tracker.views.helpers.page_cache import cached_page, etag_of, revalidated
from tracker.views.traffic import is_busy

ROWS_PER_PAGE = 100
MAP_CELLS = 1000
# In a rush, every claim would have every open page load itself again. The rest wait for their next turn.
RELOADS_PER_SECOND = 15

# A standing is replaced when its task changes, and its HTML goes with it.
_rendered: WeakKeyDictionary[TaskState, dict[tuple[str, str, str | None], str]] = WeakKeyDictionary()


def action_on(event: Event, state: TaskState, person: Person | None, now: datetime) -> str:
    """Claim, release or nothing. For a visitor, what they could do once signed in."""
    if state.status.is_settled:
        return ""
    if (mine := state.participant_for(person)) and mine.has_claim:
        return "release"
    return "" if why_not_claimable(event, state, person, now) else "claim"


@cached_page
def board(request: HttpRequest, slug: str) -> HttpResponse:
    event, person, now = visible_event(request, slug), viewer(request), timezone.now()
    page = Paginator(matching_tasks(event, request.GET, person), ROWS_PER_PAGE).get_page(
        request.GET.get("page")
    )
    states, html = cached_task_states(event).values(), _renderer(event)
    rows = (
        html("events/_row.html", each, action_on(event, each, person, now) if person else "") for each in page
    )
    context = {
        "counts": status_counts_of(event),
        "map": SafeString(
            "".join(html("events/_map_cell.html", each, "") for each in islice(states, MAP_CELLS))
        ),
        "map_ends_at": MAP_CELLS if len(states) > MAP_CELLS else 0,
        "page": page,
        "rows": SafeString("".join(rows)),
        "statuses": list(Status),
        "tracks": tracks_of(event),
    }
    return render_event(request, "events/board.html", event, context)


def poll(request: HttpRequest, slug: str) -> HttpResponse:
    """What an open page asks every few seconds: how sync stands, and whether to load itself again."""
    if is_busy():  # Claims come first, and the page will ask again.
        return HttpResponse(status=204)
    etag = etag_of(request, slug)
    if request.headers.get("If-None-Match") == etag:
        return revalidated(HttpResponseNotModified(), etag)
    # Visitors are counted apart, so that they cannot use up the turns of those who take part.
    crowd = f"reloads {slug} {SESSION_KEY in request.session}"
    if not rate_limits.allows(crowd, RELOADS_PER_SECOND, seconds=1):
        return HttpResponse(status=204)
    event = visible_event(request, slug)
    response = render(request, "events/_sync.html", {"event": event, "sync": sync_state(event)})
    if request.GET.get("version") == str(event.version):
        return revalidated(response, etag)
    return trigger_client_event(response, "changed")


def _renderer(event: Event) -> Callable[[str, TaskState, str], str]:
    board_url, language = event.get_absolute_url(), get_language()

    def html(template: str, state: TaskState, action: str) -> str:
        known, key = _rendered.setdefault(state, {}), (template, action, language)
        if key not in known:
            context = {"state": state, "task": state.task, "board": board_url, "action": action}
            known[key] = render_to_string(template, context).strip()
        return known[key]

    return html
