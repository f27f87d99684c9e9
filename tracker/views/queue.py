from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tracker.models import Event, Person, PullRequest, Task
from tracker.queries.cache import cached
from tracker.queries.filters import matching_pulls
from tracker.queries.open_pulls import cached_submissions, cached_submissions_by_event
from tracker.queries.submissions import Submission
from tracker.queries.turns import Turn
from tracker.views.helpers.common import render_event, signed_in, viewer, visible_event
from tracker.views.helpers.page_cache import cached_page
from tracker.views.helpers.pull_rows import pull_rows

PULLS_PER_PAGE = 50


@dataclass(frozen=True)
class Load:
    reviewer: str
    waiting: int  # for this reviewer
    total: int


@cached_page
def queue(request: HttpRequest, slug: str) -> HttpResponse:
    event = visible_event(request, slug)
    team = cached(event, "reviewers", lambda: [person.handle for person in event.reviewers()])
    return render_event(
        request, "events/queue.html", event, _context(request, cached_submissions(event), team)
    )


@signed_in
def my_queue(request: HttpRequest, person: Person) -> HttpResponse:
    """The events in which one has a role or an open pull request. An administrator has a role in all."""
    events = Event.objects.visible_to(person)
    if not person.is_administrator:
        own = PullRequest.objects.open().filter(author=person)
        is_mine = Q(memberships__person=person) | Q(pk__in=own.values("links__task__event"))
        is_mine |= Q(pk__in=Task.objects.filter(reviewer__iexact=person.handle).values("event"))
        events = events.filter(is_mine | Q(pk__in=own.values("intake__event"))).distinct()
    waiting = [submission for found in cached_submissions_by_event(events).values() for submission in found]
    return render(request, "queue.html", _context(request, waiting, []) | {"spans_events": True})


def _context(request: HttpRequest, waiting: list[Submission], team: list[str]) -> dict[str, Any]:
    matching = matching_pulls(waiting, request.GET, viewer(request))
    counts = Counter(submission.turn for submission in matching)
    shown = [each for each in matching if request.GET.get("turn", "") in ("", each.turn)]
    page = Paginator(shown, PULLS_PER_PAGE).get_page(request.GET.get("page"))
    sections = groupby(pull_rows(page.object_list), key=lambda entry: entry.submission.turn)
    return {
        "page": page,
        "sections": [(turn, counts[turn], list(rows)) for turn, rows in sections],
        "turns": [(turn, counts[turn]) for turn in Turn],
        "total": len(matching),
        "is_empty": not waiting,
        "tracks": sorted({task.track for each in waiting for task in each.tasks} - {""}),
        "authors": sorted({each.pull.author.handle for each in waiting if each.pull.author}, key=str.lower),
        "loads": _loads(waiting, team),
    }


def _loads(waiting: list[Submission], team: list[str]) -> list[Load]:
    live = [each for each in waiting if each.turn != Turn.SUPERSEDED]
    totals = Counter(each.reviewer.lower() for each in live)
    theirs = Counter(each.reviewer.lower() for each in live if each.turn != Turn.AUTHOR)
    names = {name.lower(): name for name in (*(each.reviewer for each in waiting), *team)}
    loads = (Load(name, theirs[key], totals[key]) for key, name in names.items())
    return sorted(loads, key=lambda load: (not load.reviewer, -load.waiting, load.reviewer.lower()))
