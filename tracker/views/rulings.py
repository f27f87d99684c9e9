"""One address for every ruling. ``do`` names it, and the other fields are as people type them."""

import re

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tracker.actions import Refused
from tracker.actions.people import merge_people, person_named
from tracker.actions.reviews import assign
from tracker.actions.rulings import Bench, ruling_on
from tracker.actions.task_edits import tasks_typed
from tracker.models import Event, Person, PullRequest, Status, Task
from tracker.parsing.cells import REPOSITORY
from tracker.parsing.ids import plain
from tracker.parsing.markdown import one_line
from tracker.views.common import go_back, organized_event, reporting_refusal, signed_in

_PULL = re.compile(rf"(?:(?:https?://[^/]+/)?({REPOSITORY})(?:#|/pull/)|#)?([0-9]{{1,9}})(?:[/?#]\S*)?")


@require_POST
@signed_in
def rule(request: HttpRequest, person: Person, slug: str) -> HttpResponse:
    event, form = organized_event(request, slug), request.POST
    with reporting_refusal(request):
        matter, newest = _field(form, "matter"), Person.objects.latest("pk").pk
        with ruling_on(event, actor=person, reason=form.get("reason", ""), matter=matter) as bench:
            _carry_out(bench, form)
        messages.success(request, _("Saved."))
        strangers = Person.objects.unresolved().filter(pk__gt=newest).values_list("login", flat=True)
        for login in strangers:
            message = _(
                "Nobody called %(name)s is known here yet. If that is a slip, undo this in the history."
            )
            messages.warning(request, message % {"name": login})
    return go_back(request, event)


@signed_in
def merge(request: HttpRequest, person: Person, slug: str) -> HttpResponse:
    event, form = organized_event(request, slug), request.POST
    if request.method == "POST":
        with reporting_refusal(request):
            gone, kept = (person_named(_field(form, name), event) for name in ("person", "into"))
            for each in (gone, kept):
                if not ((each is kept and each.github_id) or each.activity.filter(event=event).exists()):
                    message = _("Nobody called %(name)s has worked in this event.")
                    raise Refused("unknown_person", message % {"name": each.handle})
            if "confirmed" not in form:
                return render(request, "events/merge.html", {"event": event, "gone": gone, "kept": kept})
            merge_people(actor=person, event=event, person=gone, into=kept, reason=form.get("reason", ""))
            messages.success(request, _("Saved."))
            return redirect("activity", slug)
    return render(request, "events/merge.html", {"event": event})


def _carry_out(bench: Bench, form: QueryDict) -> None:
    event, do, who = bench.event, form.get("do"), _field(form, "person")

    def tasks() -> list[Task]:
        return tasks_typed(event, _field(form, "tasks"))

    match do:
        case "assign":
            for task in tasks():
                bench.assign(task, person_named(who, event))
        case "release":
            for task in tasks():
                bench.release(task, person_named(who, event))
        case "link" | "unlink":
            (bench.link if do == "link" else bench.unlink)(tasks(), _pull(event, _field(form, "pull")))
        case "status" if (status := _field(form, "status").upper()) in Status.names[: Status.WITHDRAWN]:
            for task in tasks():
                bench.set_status(task, Status[status], person_named(who, event) if who else None)
        case "credit":
            for task in tasks():
                bench.share_credit(task, _shares(event, _field(form, "shares")))
        case "withdraw":
            for task in tasks():
                bench.set_status(task, Status.WITHDRAWN)
        case "take":
            assign(
                actor=bench.actor, event=event, pull=_pull(event, _field(form, "pull")), reviewer=bench.actor
            )
        case "ignore" if bench.matter:
            pull = _pull(event, _field(form, "pull")) if form.get("pull") else None
            bench.ignore(tasks()[0] if form.get("tasks") else None, pull)
        case "undo" if re.fullmatch(r"[0-9]{1,9}", form.get("ruling", "")):
            bench.undo(get_object_or_404(event.rulings, pk=form["ruling"]))
        case _:
            raise Http404


def _field(form: QueryDict, name: str) -> str:
    return one_line(form.get(name, ""))[:3000]


def _pull(event: Event, typed: str) -> PullRequest:
    match, found = _PULL.fullmatch(plain(typed)), []
    if match:
        pulls = PullRequest.objects.filter(repository__events=event, number=match[2]).select_related(
            "repository"
        )
        found = list(pulls.filter(repository__name__iexact=match[1]) if match[1] else pulls)
    if len(found) != 1:
        message = _("No one pull request “%(name)s” has been read in this event. Write it as OWNER/NAME#123.")
        raise Refused("unknown_pull", message % {"name": typed})
    return found[0]


def _shares(event: Event, typed: str) -> dict[Person, int]:
    """From ``ann 70, bob 30``. Those with no figure divide what is left."""
    given: dict[Person, int | None] = {}
    for word in re.findall(r"[^\s,、;=%]+", plain(typed)):
        if given and re.fullmatch(r"[0-9]{1,3}", word):
            given[list(given)[-1]] = int(word)
        elif re.fullmatch(r"[0-9]*\.[0-9]+", word):
            raise Refused("bad_shares", _("Give each share as a whole percentage."))
        else:
            given[person_named(word, event)] = None
    left = 100 - sum(filter(None, given.values()))
    for person in reversed([who for who, percent in given.items() if percent is None]):
        given[person] = left // (list(given.values()).count(None))
        left -= given[person] or 0
    return {person: percent or 0 for person, percent in given.items()}
