"""API operations for claims."""

from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from tracker.actions.claims import claim_tasks, release_task
from tracker.actions.idle_claims import keep_working
from tracker.api.access import ANYONE, SignedRequest, visible_event, visible_task
from tracker.api.schemas import ClaimOut, ClaimResult, NothingClaimed, Page, Paging, Text, or_errors
from tracker.models import Claim, Person
from tracker.queries.task_states import free_tasks

router = Router(tags=["claims"])


class ClaimQuery(Paging):
    login: Text | None = None


class ClaimIn(BaseModel):
    tasks: str = Field(examples=["8、28-30"])


@router.get("/{slug}/claims", auth=ANYONE, response=or_errors(Page[ClaimOut]))
def list_claims(request: HttpRequest, slug: str, query: Query[ClaimQuery]) -> object:
    """Returns the claims that have not been released, oldest first."""
    claims = Claim.objects.live().filter(task__event=visible_event(request, slug)).order_by("pk")
    if query.login:
        claims = claims.filter(person__in=Person.objects.with_handle(query.login))
    return query.of(claims.select_related("task", "person"), _claim)


@router.post("/{slug}/claims", response=or_errors(ClaimResult) | {409: NothingClaimed})
def claim(request: SignedRequest, slug: str, body: ClaimIn) -> Status[object]:
    """Claims the tasks that are available. Returns 409 if none is. It is safe to repeat the request."""
    event = visible_event(request, slug)
    outcome = claim_tasks(event=event, person=request.auth, typed=body.tasks)
    refused = [
        {"task": id_, "code": refusal.code, "message": refusal.message}
        for id_, refusal in outcome.refused.items()
    ]
    result = {
        "claimed": outcome.claimed,
        "refused": refused,
        "free": free_tasks(event, besides={*outcome.claimed, *outcome.refused}) if refused else [],
        "warnings": outcome.warnings,
    }
    if outcome.claimed:
        return Status(200, result)
    return Status(409, refused[0] | result)  # The first refusal gives the error its code and message.


@router.delete("/{slug}/claims/{task_id}", response=or_errors(None, 204))
def release(request: SignedRequest, slug: str, task_id: str) -> Status[None]:
    release_task(task=visible_task(request, slug, task_id), person=request.auth)
    return Status(204, None)


@router.post("/{slug}/claims/{task_id}/still-working", response=or_errors(None, 204))
def still_working(request: SignedRequest, slug: str, task_id: str) -> Status[None]:
    """Restarts the idle timer of a claim."""
    keep_working(task=visible_task(request, slug, task_id), person=request.auth)
    return Status(204, None)


def _claim(claim: Claim) -> dict[str, object]:
    return {"task": claim.task.number, "login": claim.person.handle, "since": claim.since}
