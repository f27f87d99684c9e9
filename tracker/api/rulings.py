"""API operations for rulings, which the pages call corrections."""

from typing import Literal

from django.db.models import Q
from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, ConfigDict, Field

from tracker.actions.typed_rulings import apply_ruling
from tracker.api.access import ANYONE, SignedRequest, visible_event
from tracker.api.schemas import Page, Paging, RulingOut, TaskStatus, Text, or_errors
from tracker.forms.rulings import TypedRuling
from tracker.models import Ruling

router = Router(tags=["rulings"])


class RulingIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    do: Literal["assign", "release", "link", "unlink", "move", "status", "credit", "withdraw", "undo"] = (
        Field(
            description="`move` links a pull request to these tasks, and unlinks it from all others. "
            "So does `link`, for the tasks that are suggested in place of a mistyped number."
        )
    )
    reason: Text
    tasks: Text = Field("", examples=["8、28-30"], description="For every action except `undo`.")
    person: Text = Field(
        "", description="Who to assign or release, or who finished a task that is set as done."
    )
    pull: Text = Field("", description="To link or unlink: `OWNER/NAME#123`.")
    status: TaskStatus | None = None
    shares: Text = Field("", description="Percentages of the credit: `ann 70, bob 30`.")
    ruling: int | None = Field(None, description="The id of the correction to undo.")


@router.get("/{slug}/rulings", auth=ANYONE, response=or_errors(Page[RulingOut]))
def list_rulings(request: HttpRequest, slug: str, paging: Query[Paging]) -> object:
    """Returns the corrections that are in effect, newest first. The activity has who made each, and why."""
    event = visible_event(request, slug)
    rulings = event.rulings.in_force().exclude(kind=Ruling.Kind.IGNORE)
    rulings = rulings.filter(Q(pull=None) | Q(pull__repository__in=event.repositories.all()))
    rulings = rulings.select_related("task", "person", "pull__repository").prefetch_related("shares__person")
    return paging.of(rulings.order_by("-pk"), _ruling)


@router.post("/{slug}/rulings", response=or_errors(list[RulingOut]))
def rule(request: SignedRequest, slug: str, body: RulingIn) -> object:
    """For organizers. Makes one correction for each task. If one is refused, none is made."""
    event = visible_event(request, slug)
    form = body.model_dump(exclude_none=True)
    rulings = apply_ruling(actor=request.auth, event=event, typed=TypedRuling(event, form))
    return [_ruling(ruling) for ruling in rulings]


def _ruling(ruling: Ruling) -> dict[str, object]:
    return {
        "id": ruling.pk,
        "kind": ruling.kind,
        "task": ruling.task.number if ruling.task else None,
        "login": ruling.person.handle if ruling.person else None,
        "pull": ruling.pull.ref if ruling.pull else None,
        "status": None if ruling.pinned is None else ruling.pinned.slug,
        "shares": {share.person.handle: share.percent for share in ruling.shares.all()},
    }
