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

from tracker.actions import limits
from tracker.actions.claims import obstacle
from tracker.models import Event, Person, Status
from tracker.models.cached import standings_in
from tracker.models.filters import matching_tasks, tracks_of
from tracker.models.work import Standing
from tracker.sync.state import sync_state
from tracker.views.common import render_event, viewer, visible_event
from tracker.views.page_cache import cached_page, etag_of, revalidated
from tracker.views.tallies import tally_of
from tracker.views.traffic import is_busy

ROWS_PER_PAGE = 100
MAP_CELLS = 1000
# In a rush, every claim would have every open page load itself again. The rest wait for their next turn.
RELOADS_PER_SECOND = 15

# A standing is replaced when its task changes, and its HTML goes with it.
_rendered: WeakKeyDictionary[Standing, dict[tuple[str, str, str | None], str]] = WeakKeyDictionary()


def action_on(event: Event, standing: Standing, person: Person | None, now: datetime) -> str:
    """Claim, release or nothing. For a visitor, what they could do once signed in."""
    if standing.status.is_settled:
        return ""
    if (mine := standing.work_of(person)) and mine.has_claim:
        return "release"
    return "" if obstacle(event, standing, person, now) else "claim"


@cached_page
def board(request: HttpRequest, slug: str) -> HttpResponse:
    event, person, now = visible_event(request, slug), viewer(request), timezone.now()
    page = Paginator(matching_tasks(event, request.GET, person), ROWS_PER_PAGE).get_page(
        request.GET.get("page")
    )
    standings, html = standings_in(event).values(), _renderer(event)
    rows = (
        html("events/_row.html", each, action_on(event, each, person, now) if person else "") for each in page
    )
    context = {
        "tally": tally_of(event),
        "map": SafeString(
            "".join(html("events/_map_cell.html", each, "") for each in islice(standings, MAP_CELLS))
        ),
        "map_ends_at": MAP_CELLS if len(standings) > MAP_CELLS else 0,
        "page": page,
        "rows": SafeString("".join(rows)),
        "statuses": list(Status),
        "tracks": tracks_of(event),
    }
    return render_event(request, "events/board.html", event, context)


def pulse(request: HttpRequest, slug: str) -> HttpResponse:
    """What an open page asks every few seconds: how sync stands, and whether to load itself again."""
    if is_busy():  # Claims come first, and the page will ask again.
        return HttpResponse(status=204)
    etag = etag_of(request, slug)
    if request.headers.get("If-None-Match") == etag:
        return revalidated(HttpResponseNotModified(), etag)
    # Visitors are counted apart, so that they cannot use up the turns of those who take part.
    crowd = f"reloads {slug} {SESSION_KEY in request.session}"
    if not limits.allows(crowd, RELOADS_PER_SECOND, seconds=1):
        return HttpResponse(status=204)
    event = visible_event(request, slug)
    response = render(request, "events/_sync.html", {"event": event, "sync": sync_state(event)})
    if request.GET.get("version") == str(event.version):
        return revalidated(response, etag)
    return trigger_client_event(response, "changed")


def _renderer(event: Event) -> Callable[[str, Standing, str], str]:
    board_url, language = event.get_absolute_url(), get_language()

    def html(template: str, standing: Standing, action: str) -> str:
        known, key = _rendered.setdefault(standing, {}), (template, action, language)
        if key not in known:
            context = {"standing": standing, "task": standing.task, "board": board_url, "action": action}
            known[key] = render_to_string(template, context).strip()
        return known[key]

    return html
