"""An event's progress page, and its badge for a README."""

from collections import Counter
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from tracker.models import Event
from tracker.queries import statistics
from tracker.queries.cache import cached
from tracker.queries.open_pulls import cached_submissions
from tracker.queries.progress import StatusCounts, current_hour, progress_of, status_counts_of
from tracker.queries.task_states import cached_task_states
from tracker.queries.turns import Turn
from tracker.views.helpers.charts import burn_up_chart
from tracker.views.helpers.common import absolute_url, render_event, visible_event
from tracker.views.helpers.page_cache import cached_page

CONTRIBUTORS_SHOWN = 500


@cached_page
def progress(request: HttpRequest, event: Event) -> HttpResponse:
    badge_url = absolute_url(request, reverse("badge", args=[event.slug]))
    board_url = absolute_url(request, event.get_absolute_url())
    context = {
        "figures": cached(event, ("figures", get_language()), lambda: _figures(event), also=current_hour()),
        "badge_markdown": f"[![Docathon]({badge_url})]({board_url})",
    }
    return render_event(request, "events/progress.html", event, context)


def badge(request: HttpRequest, slug: str) -> HttpResponse:
    counts = status_counts_of(visible_event(request, slug))
    text = f"{counts.done} / {counts.total}"
    width = 14 + 7 * len(text)
    context = {"text": text, "width": width, "whole": 70 + width, "middle": 70 + width // 2, "counts": counts}
    response = render(request, "events/badge.svg", context, content_type="image/svg+xml")
    response["Cache-Control"] = "private, max-age=60"
    return response


def _figures(event: Event) -> SafeString:
    """Returns the HTML of the charts and tables, which is the same for every viewer."""
    progress = progress_of(event)
    people = statistics.contributors(cached_task_states(event))
    tracks = progress.tracks
    turns = progress.turns
    whole = statistics.Track("", sum((track.counts for track in tracks), Counter()))
    awaiting_review = [
        submission for submission in cached_submissions(event) if submission.turn == Turn.REVIEWER
    ]
    context: dict[str, Any] = {
        "event": event,
        "whole": whole,
        "whole_counts": StatusCounts(whole.counts),
        "tracks": [(track, StatusCounts(track.counts)) for track in tracks] if len(tracks) > 1 else [],
        "burn_up": progress.burn_up,
        "chart": burn_up_chart(progress.burn_up, whole.total),
        "turns": turns.items(),
        "backlog": turns[Turn.REVIEWER] + turns[Turn.MERGE],
        "oldest": min((submission.since for submission in awaiting_review), default=None),
        "responses": progress.responses,
        "people": people[:CONTRIBUTORS_SHOWN],
        "people_count": len(people),
    }
    with timezone.override(event.zone):
        return render_to_string("events/_figures.html", context)
