"""The review queue of one event, and "My queue", which covers several events."""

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
from tracker.views.helpers.common import render_event, signed_in, viewer
from tracker.views.helpers.page_cache import cached_page
from tracker.views.helpers.pull_rows import pull_rows

PULLS_PER_PAGE = 50


@dataclass(frozen=True)
class Load:
    """How many open pull requests one reviewer has."""

    reviewer: str
    waiting: int  # how many of them wait for the reviewer, and not for the author
    total: int


@cached_page
def queue(request: HttpRequest, event: Event) -> HttpResponse:
    team = cached(event, "reviewers", lambda: [person.handle for person in event.reviewers()])
    return render_event(
        request, "events/queue.html", event, _context(request, cached_submissions(event), team)
    )


@signed_in
def my_queue(request: HttpRequest, person: Person) -> HttpResponse:
    """Shows the events where the person has a role or an open pull request. Administrators see all."""
    events = Event.objects.visible_to(person)
    if not person.is_administrator:
        own = PullRequest.objects.open().filter(author=person)
        is_mine = Q(memberships__person=person) | Q(pk__in=own.values("links__task__event"))
        is_mine |= Q(pk__in=Task.objects.filter(reviewer__iexact=person.handle).values("event"))
        events = events.filter(is_mine | Q(pk__in=own.values("intake__event"))).distinct()
    submissions = []
    for submissions_of_event in cached_submissions_by_event(events).values():
        submissions += submissions_of_event
    return render(request, "queue.html", _context(request, submissions, []) | {"spans_events": True})


def _context(request: HttpRequest, submissions: list[Submission], team: list[str]) -> dict[str, Any]:
    matching = matching_pulls(submissions, request.GET, viewer(request))
    counts = Counter(submission.turn for submission in matching)
    chosen_turn = request.GET.get("turn", "")
    shown = [submission for submission in matching if not chosen_turn or submission.turn == chosen_turn]
    page = Paginator(shown, PULLS_PER_PAGE).get_page(request.GET.get("page"))
    sections = groupby(pull_rows(page.object_list), key=lambda row: row.submission.turn)
    tracks = {task.track for submission in submissions for task in submission.tasks if task.track}
    authors = {submission.pull.author.handle for submission in submissions if submission.pull.author}
    return {
        "page": page,
        "sections": [(turn, counts[turn], list(rows)) for turn, rows in sections],
        "turns": [(turn, counts[turn]) for turn in Turn],
        "total": len(matching),
        "is_empty": not submissions,
        "tracks": sorted(tracks),
        "authors": sorted(authors, key=str.lower),
        "loads": _loads(submissions, team),
    }


def _loads(submissions: list[Submission], team: list[str]) -> list[Load]:
    """Returns each reviewer's load, the largest first. The load of "no reviewer" comes last."""
    live = [submission for submission in submissions if submission.turn != Turn.SUPERSEDED]
    totals = Counter(submission.reviewer.lower() for submission in live)
    waiting_for = Counter(
        submission.reviewer.lower() for submission in live if submission.turn != Turn.AUTHOR
    )
    reviewers = [submission.reviewer for submission in submissions]
    names = {name.lower(): name for name in [*reviewers, *team]}
    loads = (Load(name, waiting_for[key], totals[key]) for key, name in names.items())
    return sorted(loads, key=lambda load: (not load.reviewer, -load.waiting, load.reviewer.lower()))
