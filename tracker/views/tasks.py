from collections.abc import Iterator
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tracker import refusals
from tracker.actions.tasks import add_task, edit_tasks
from tracker.forms.inputs import tasks_typed
from tracker.forms.tasks import TaskForm
from tracker.models import Event, Person, PullRequest, Status, Task
from tracker.queries.filters import matching_tasks, tracks_of
from tracker.queries.next_steps import next_step
from tracker.queries.open_pulls import cached_submissions, past_submissions
from tracker.queries.scores import awards_of
from tracker.queries.task_states import task_states
from tracker.views.board import action_on
from tracker.views.helpers.common import (
    go_back,
    organized_event,
    render_event,
    reporting_refusal,
    signed_in,
    viewer,
    visible_event,
)
from tracker.views.helpers.confirmation import asking_first
from tracker.views.helpers.pull_rows import pull_rows

HISTORY_LENGTH = 100


def task(request: HttpRequest, slug: str, number: str) -> HttpResponse:
    event, person = visible_event(request, slug), viewer(request)
    if not (state := next(iter(task_states(event, event.tasks.numbered(number))), None)):
        raise Http404
    pulls = PullRequest.objects.filter(pk__in=state.task.links.values("pull"))
    found = cached_submissions(event)
    linked = [each for each in found if state.task in (*each.tasks, *each.unnamed)]
    linked += past_submissions(event, pulls)
    linked.sort(key=lambda each: each.pull.created_at, reverse=True)
    own = next((each for each in linked if each.turn and each.tasks and each.pull.author == person), None)
    work = state.participant_for(person)
    history = state.task.activity.latest_first()
    context = {
        "action": action_on(event, state, person, timezone.now()),
        "state": state,
        "task": state.task,
        "step": work and next_step(event, state, work, own, found),
        "pull_rows": pull_rows(linked),
        "history": history[:HISTORY_LENGTH],
        "participant": work,
        "awards": awards_of(event, [state]),
        "statuses": [status for status in Status if status != Status.WITHDRAWN],
        "repositories": event.repositories.all(),
    }
    return render_event(request, "events/task.html", event, context)


ROWS_PER_PAGE = 200


@signed_in
def manage(request: HttpRequest, person: Person, slug: str) -> HttpResponse:
    event = organized_event(request, slug)
    if request.method == "POST":
        with reporting_refusal(request):
            facts = _bulk_facts(request)
            tasks = _chosen(request, event, person)
            with asking_first(request, event, warnings=_erasing(tasks, facts)):
                count = edit_tasks(actor=person, event=event, tasks=tasks, facts=facts)
            message = ngettext("Changed %(count)d task.", "Changed %(count)d tasks.", count)
            messages.success(request, message % {"count": count})
        return go_back(request, event)
    page = Paginator(_filtered(request, event, person), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return render_event(request, "events/tasks.html", event, {"page": page, "tracks": tracks_of(event)})


@signed_in
def edit(request: HttpRequest, person: Person, slug: str, number: str = "") -> HttpResponse:
    event = organized_event(request, slug)
    task = get_object_or_404(event.tasks.numbered(number)) if number else None
    form = TaskForm(
        request.POST or None, initial=vars(task) | {"paths": " ".join(task.paths)} if task else {}
    )
    if task:
        del form.fields["number"]
        form.fields["paths"].widget.attrs["placeholder"] = " ".join(task.files)
    if form.is_valid():
        with reporting_refusal(request):
            if task:
                with asking_first(request, event):
                    edit_tasks(actor=person, event=event, tasks=[task], facts=form.facts())
            else:
                task = add_task(
                    actor=person, event=event, number=form.cleaned_data["number"], facts=form.facts()
                )
            messages.success(request, _("Task %(id)s is saved.") % {"id": task.number})
            return (
                redirect("add-task", slug)
                if "another" in request.POST
                else redirect("task", slug, task.number)
            )
    context = {"form": form, "task": task, "tracks": tracks_of(event)}
    return render_event(request, "events/edit_task.html", event, context)


def _filtered(request: HttpRequest, event: Event, person: Person) -> list[Task]:
    return [state.task for state in matching_tasks(event, request.GET, person)]


def _chosen(request: HttpRequest, event: Event, person: Person) -> list[Task]:
    if "all" in request.POST:
        return _filtered(request, event, person)
    if ticked := request.POST.getlist("task"):
        return tasks_typed(event, ", ".join(ticked))
    raise refusals.NOTHING_CHOSEN()


def _erasing(tasks: list[Task], facts: dict[str, Any]) -> Iterator[str]:
    for name, value in facts.items():
        if value == "" and (count := sum(bool(getattr(task, name)) for task in tasks)):
            message = ngettext(
                "The new value is empty, so “%(name)s” will be cleared for %(count)d task.",
                "The new value is empty, so “%(name)s” will be cleared for %(count)d tasks.",
                count,
            )
            yield message % {"name": TaskForm.base_fields[name].label, "count": count}


def _bulk_facts(request: HttpRequest) -> dict[str, Any]:
    name, value = request.POST.get("change", ""), request.POST.get("value", "")
    if name in ("withdraw", "restore"):
        return {"withdrawn": name == "withdraw"}
    form = TaskForm({"title": "-", name: value})
    if name not in ("track", "difficulty", "reviewer") or not form.is_valid():
        raise refusals.BAD_BULK_VALUE(value=value[:100])
    return {name: form.facts()[name]}
