"""The history of an event, newest first."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from tracker.views.helpers.common import render_event, visible_event

ROWS_PER_PAGE = 100


def activity(request: HttpRequest, slug: str) -> HttpResponse:
    event = visible_event(request, slug)
    rows = event.activity.latest_first()
    if request.GET.get("rulings"):
        rows = rows.exclude(organizer=None)
    page = Paginator(rows, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return render_event(request, "events/activity.html", event, {"page": page})
