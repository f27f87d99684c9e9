from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.template.loader import get_template, render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString
from django_htmx.http import trigger_client_event
from markdown_it import MarkdownIt

from tracker.actions.claims import obstacle
from tracker.models import Event, Person, Status
from tracker.models.tasks import TaskQuerySet
from tracker.models.work import Standing, standings
from tracker.parsing.ids import UnreadableIds, read_ids
from tracker.sync.state import sync_state
from tracker.views.common import render_event, viewer, visible_event
from tracker.views.fragments import shared
from tracker.views.tallies import tallies

ROWS_PER_PAGE = 100
MAP_CELLS = 1000
MAX_SEARCH = 200


@dataclass(frozen=True)
class Row:
    """A task, and what the viewer can do about it."""

    standing: Standing
    can_claim: bool
    can_release: bool

    @classmethod
    def of(cls, event: Event, standing: Standing, person: Person | None) -> "Row":
        mine = standing.work_of(person)
        held = bool(mine and mine.has_claim)
        can_claim = not held and not obstacle(event, standing, person, timezone.now())
        return cls(standing, can_claim, can_release=held and not standing.status.is_settled)


def board(request: HttpRequest, slug: str) -> HttpResponse:
    event, person = visible_event(request, slug), viewer(request)
    whose = person.pk if person and request.GET.get("mine") else ""
    page = shared(
        event, f"table {whose} {request.GET.urlencode()}", lambda: _table(event, request.GET, person)
    )
    context = {
        "tally": tallies([event])[0],
        "map": shared(event, "map", lambda: _map(event)),
        "page": page,
        "rows": [(cells, Row.of(event, standing, person)) for cells, standing in page],
        "statuses": list(Status),
        "instructions": shared(event, "instructions", lambda: _instructions(event)),
        "tracks": shared(event, "tracks", lambda: tracks_of(event)),
    }
    return render_event(request, "events/board.html", event, context)


def pulse(request: HttpRequest, slug: str) -> HttpResponse:
    """What an open page asks every few seconds: how sync stands, and whether to load itself again."""
    event = visible_event(request, slug)
    response = render(request, "events/_sync.html", {"event": event, "sync": sync_state(event)})
    return (
        response
        if request.GET.get("version") == str(event.version)
        else trigger_client_event(response, "changed")
    )


def _map(event: Event) -> str:
    cells = standings(event.tasks.all()[: MAP_CELLS + 1])
    context = {"event": event, "cells": cells[:MAP_CELLS], "is_cut": len(cells) > MAP_CELLS}
    return render_to_string("events/_map.html", context)


def _instructions(event: Event) -> SafeString:
    """HTML in them stays text, and no image is loaded."""
    renderer = MarkdownIt("js-default").disable("image")
    tokens = renderer.parse(event.instructions)
    for heading in (token for token in tokens if token.type.startswith("heading_")):
        heading.tag = "h3"
    return SafeString(renderer.renderer.render(tokens, renderer.options, {}))


def tracks_of(event: Event) -> list[str]:
    return list(dict.fromkeys(event.tasks.exclude(track="").values_list("track", flat=True)))


def _table(event: Event, query: QueryDict, person: Person | None) -> Page[Any]:
    """A page of tasks, each with the cells of its row. It refers to no query, so it can be cached."""
    tasks = filtered(event, query, person)
    page: Page[Any] = Paginator(range(tasks.count()), ROWS_PER_PAGE).get_page(query.get("page"))
    template, board_url = get_template("events/_cells.html"), event.get_absolute_url()
    page.object_list = [
        (template.render({"standing": standing, "board": board_url}), standing)
        for standing in standings(tasks[(page.number - 1) * ROWS_PER_PAGE :][:ROWS_PER_PAGE])
    ]
    return page


def filtered(event: Event, query: QueryDict, person: Person | None) -> TaskQuerySet:
    tasks = event.tasks.all()
    track, search = (query.get(name, "").replace("\0", "").strip() for name in ("track", "q"))
    if (status := query.get("status", "").upper()) in Status.names:
        tasks = tasks.having_status(Status[status])
    if track:
        tasks = tasks.filter(track=track)
    if query.get("mine") and person:
        tasks = tasks.involving([person])
    return _searched(tasks, search[:MAX_SEARCH]) if search else tasks


def _searched(tasks: TaskQuerySet, search: str) -> TaskQuerySet:
    """Ids find their tasks. Anything else is looked for in titles and in people's names."""
    try:
        if (numbered := tasks.with_ids(*read_ids(search))).exists():
            return numbered
    except UnreadableIds:
        pass
    people = Person.objects.filter(login__icontains=search.removeprefix("@"))
    return tasks.filter(Q(title__icontains=search) | Q(pk__in=tasks.involving(people).values("pk")))
