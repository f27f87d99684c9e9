"""The page of one task, and the pages where organizers add and edit tasks."""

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
from tracker.models import Event, Person, PullRequest, Status, Task, TaskIssue
from tracker.parsing.issues import without_html_comments
from tracker.queries.filters import matching_tasks, tracks_of
from tracker.queries.naming import named
from tracker.queries.next_steps import next_step
from tracker.queries.open_pulls import cached_submissions, past_submissions
from tracker.queries.scores import awards_of
from tracker.queries.submissions import Submission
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
ROWS_PER_PAGE = 200


def task(request: HttpRequest, slug: str, number: str) -> HttpResponse:
    event = visible_event(request, slug)
    person = viewer(request)
    states = task_states(event, event.tasks.numbered(number))
    if not states:
        raise Http404
    state = states[0]
    open_submissions = cached_submissions(event)
    linked = _linked_submissions(event, state.task, open_submissions)
    participant = state.participant_for(person)
    step = None
    if participant:
        step = next_step(event, state, participant, _own_submission(linked, person), open_submissions)
    history = state.task.activity.latest_first()
    own_issue = TaskIssue.objects.filter(task=state.task).select_related("repository").first()
    context = {
        "own_issue": own_issue,
        "description": without_html_comments(own_issue.body).strip() if own_issue else "",
        "action": action_on(event, state, person, timezone.now()),
        "state": state,
        "task": state.task,
        "step": step,
        "pull_rows": pull_rows(linked),
        "history": history[:HISTORY_LENGTH],
        "participant": participant,
        "awards": awards_of(event, [state]),
        "statuses": [status for status in Status if status != Status.WITHDRAWN],
        "repositories": event.repositories.all(),
    }
    return render_event(request, "events/task.html", event, context)


@signed_in
def manage(request: HttpRequest, person: Person, slug: str) -> HttpResponse:
    event = organized_event(request, slug)
    if request.method == "POST":
        with reporting_refusal(request):
            changes = _bulk_changes(request)
            tasks = _chosen_tasks(request, event, person)
            with asking_first(request, event, warnings=_clearing_warnings(tasks, changes)):
                count = edit_tasks(actor=person, event=event, tasks=tasks, fields=changes)
            message = ngettext("Changed %(count)d task.", "Changed %(count)d tasks.", count)
            messages.success(request, message % {"count": count})
        return go_back(request, event)
    page = Paginator(_filtered_tasks(request, event, person), ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return render_event(request, "events/tasks.html", event, {"page": page, "tracks": tracks_of(event)})


@signed_in
def edit(request: HttpRequest, person: Person, slug: str, number: str = "") -> HttpResponse:
    event = organized_event(request, slug)
    task = get_object_or_404(event.tasks.numbered(number)) if number else None
    initial = vars(task) | {"paths": " ".join(task.paths)} if task else {}
    form = TaskForm(request.POST or None, initial=initial)
    if task:
        del form.fields["number"]
        form.fields["paths"].widget.attrs["placeholder"] = " ".join(task.files)
    if form.is_valid():
        with reporting_refusal(request):
            if task:
                with asking_first(request, event):
                    edit_tasks(actor=person, event=event, tasks=[task], fields=form.task_fields())
            else:
                task = add_task(
                    actor=person, event=event, number=form.cleaned_data["number"], fields=form.task_fields()
                )
            name = named(event, [Task.objects.get(pk=task.pk)], is_bare=True)
            messages.success(request, _("Task %(id)s is saved.") % {"id": name})
            if "another" in request.POST:
                return redirect("add-task", slug)
            return redirect("task", slug, task.number)
    context = {"form": form, "task": task, "tracks": tracks_of(event)}
    return render_event(request, "events/edit_task.html", event, context)


def _linked_submissions(event: Event, task: Task, open_submissions: list[Submission]) -> list[Submission]:
    """Returns the task's open and past submissions, newest first."""
    linked = [
        submission
        for submission in open_submissions
        if task in submission.tasks or task in submission.unnamed
    ]
    linked += past_submissions(event, PullRequest.objects.filter(pk__in=task.links.values("pull")))
    return sorted(linked, key=lambda submission: submission.pull.created_at, reverse=True)


def _own_submission(submissions: list[Submission], person: Person | None) -> Submission | None:
    """Returns the person's first submission that is open and counts for a task."""
    for submission in submissions:
        if submission.turn and submission.tasks and submission.pull.author == person:
            return submission
    return None


def _filtered_tasks(request: HttpRequest, event: Event, person: Person) -> list[Task]:
    return [state.task for state in matching_tasks(event, request.GET, person)]


def _chosen_tasks(request: HttpRequest, event: Event, person: Person) -> list[Task]:
    if "all" in request.POST:
        return _filtered_tasks(request, event, person)
    if ticked := request.POST.getlist("task"):
        return tasks_typed(event, ", ".join(ticked))
    raise refusals.NOTHING_CHOSEN()


def _clearing_warnings(tasks: list[Task], changes: dict[str, Any]) -> Iterator[str]:
    """Yields a warning for each field that the change would clear."""
    for name, value in changes.items():
        if value != "":
            continue
        count = sum(1 for task in tasks if getattr(task, name))
        if count:
            message = ngettext(
                "The new value is empty, so “%(name)s” will be cleared for %(count)d task.",
                "The new value is empty, so “%(name)s” will be cleared for %(count)d tasks.",
                count,
            )
            yield message % {"name": TaskForm.base_fields[name].label, "count": count}


def _bulk_changes(request: HttpRequest) -> dict[str, Any]:
    """Returns the field to change in all the chosen tasks, with its new value."""
    name = request.POST.get("change", "")
    value = request.POST.get("value", "")
    if name in ("withdraw", "restore"):
        return {"withdrawn": name == "withdraw"}
    form = TaskForm({"title": "-", name: value})
    if name not in ("track", "difficulty", "reviewer") or not form.is_valid():
        raise refusals.BAD_BULK_VALUE(value=value[:100])
    return {name: form.task_fields()[name]}
