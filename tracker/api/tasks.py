"""API operations for tasks."""

from typing import Any

from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import BaseModel, ConfigDict, Field

from tracker import refusals
from tracker.actions.tasks import add_task, edit_tasks, flag_task
from tracker.api.access import ANYONE, SignedRequest, caller_for_filter, visible_event, visible_task
from tracker.api.schemas import Page, Paging, Reason, TaskOut, TaskStatus, Text, or_errors
from tracker.exports.documents import issue_refs, task_json
from tracker.forms.tasks import TaskForm
from tracker.models import Task
from tracker.queries.filters import matching_tasks
from tracker.queries.task_states import state_of

router = Router(tags=["tasks"])


class TaskQuery(Paging):
    status: TaskStatus | None = None
    track: Text | None = None
    q: Text | None = None
    mine: bool = False


class TaskFields(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: Text | None = None
    track: Text | None = None
    difficulty: Text | None = None
    reviewer: Text | None = None
    url: Text | None = None
    paths: list[Text] | None = None


class NewTask(TaskFields):
    id: Text = Field("", description="If omitted, the task gets the next number.")
    title: Text


class TaskChange(TaskFields):
    withdrawn: bool | None = None


@router.get("/{slug}/tasks", auth=ANYONE, response=or_errors(Page[TaskOut]))
def list_tasks(request: HttpRequest, slug: str, query: Query[TaskQuery]) -> object:
    """Returns the tasks in order of id. `q` takes ids, or a part of a title or of a login."""
    event = visible_event(request, slug)
    states = matching_tasks(event, query.model_dump(), caller_for_filter(request, query.mine))
    refs = issue_refs(event.tasks.all())
    return query.of(states, lambda state: task_json(state, refs))


@router.get("/{slug}/tasks/{task_id}", auth=ANYONE, response=or_errors(TaskOut))
def get_task(request: HttpRequest, slug: str, task_id: str) -> object:
    return _task(visible_task(request, slug, task_id))


@router.post("/{slug}/tasks", response=or_errors(TaskOut, 201))
def create_task(request: SignedRequest, slug: str, body: NewTask) -> Status[object]:
    """For organizers."""
    event = visible_event(request, slug)
    fields = _validated_fields(body, body.title)
    return Status(201, _task(add_task(actor=request.auth, event=event, number=body.id, fields=fields)))


@router.patch("/{slug}/tasks/{task_id}", response=or_errors(TaskOut))
def change_task(request: SignedRequest, slug: str, task_id: str, body: TaskChange) -> object:
    """For organizers. A field that you omit is not changed. Send null to clear a field."""
    task = visible_task(request, slug, task_id)
    fields = _validated_fields(body, task.title)
    if body.withdrawn is not None and body.withdrawn != task.is_withdrawn:
        fields["withdrawn"] = body.withdrawn
    edit_tasks(actor=request.auth, event=task.event, tasks=[task], fields=fields)
    return _task(task)


@router.post("/{slug}/tasks/{task_id}/flags", response=or_errors(None, 204))
def flag(request: SignedRequest, slug: str, task_id: str, body: Reason) -> Status[None]:
    """Tells the organizers that something is wrong with the task."""
    flag_task(task=visible_task(request, slug, task_id), person=request.auth, reason=body.reason)
    return Status(204, None)


def _task(task: Task) -> dict[str, object]:
    return task_json(state_of(task.event, task), issue_refs(Task.objects.filter(pk=task.pk)))


def _validated_fields(body: TaskFields, title: str) -> dict[str, Any]:
    """Returns the fields that the request sets, cleaned by the same form as on the pages."""
    given = body.model_dump(exclude_unset=True)
    form = TaskForm({"title": title} | given | {"paths": " ".join(body.paths or ())})
    if not form.is_valid():
        raise refusals.INVALID(
            errors="; ".join(f"{name}: {errors[0]}" for name, errors in form.errors.items())
        )
    return {name: value for name, value in form.task_fields().items() if name in given}
