from django.http import Http404, HttpRequest
from ninja import Query, Router

from tracker.api.access import ANYONE, visible_event, whose
from tracker.api.schemas import Page, Paging, TaskOut, TaskStatus, Text, or_errors
from tracker.exports.documents import task_json
from tracker.models.filters import matching_tasks
from tracker.models.standings import standings

router = Router(tags=["tasks"])


class TaskQuery(Paging):
    status: TaskStatus | None = None
    track: Text | None = None
    q: Text | None = None
    mine: bool = False


@router.get("/{slug}/tasks", auth=ANYONE, response=or_errors(Page[TaskOut]))
def list_tasks(request: HttpRequest, slug: str, query: Query[TaskQuery]) -> object:
    """In order of id. `q` takes ids, or a part of a title or of a login."""
    return query.of(
        matching_tasks(visible_event(request, slug), query.model_dump(), whose(request, query.mine)),
        task_json,
    )


@router.get("/{slug}/tasks/{task_id}", auth=ANYONE, response=or_errors(TaskOut))
def get_task(request: HttpRequest, slug: str, task_id: str) -> object:
    event = visible_event(request, slug)
    for standing in standings(event, event.tasks.numbered(task_id)):
        return task_json(standing)
    raise Http404
