from typing import Literal

from django.http import Http404, HttpRequest
from ninja import Query, Router

from tracker.api.access import ANYONE, visible_event, whose
from tracker.api.schemas import Page, Paging, PullOut, PullWithFindings, Text, TurnName, or_errors
from tracker.exports.documents import pull_json
from tracker.models import Event, PullRequest
from tracker.models.cached import open_submissions, shared
from tracker.models.filters import matching_pulls
from tracker.models.queue import past_submissions
from tracker.models.submissions import Submission

router = Router(tags=["pull requests"])


class PullQuery(Paging):
    state: Literal["open", "closed", "merged"] | None = None
    author: Text | None = None


class QueueQuery(Paging):
    turn: TurnName | None = None
    track: Text | None = None
    reviewer: Text | None = None
    author: Text | None = None
    mine: bool = False


@router.get("/{slug}/pulls", auth=ANYONE, response=or_errors(Page[PullOut]))
def list_pulls(request: HttpRequest, slug: str, query: Query[PullQuery]) -> object:
    """The latest first."""
    found = [each for each in _all(visible_event(request, slug)) if query.state in (None, each.pull.state)]
    if query.author:
        found = [
            each
            for each in found
            if each.pull.author and each.pull.author.handle.lower() == query.author.lower()
        ]
    return query.of(found, pull_json)


@router.get("/{slug}/pulls/{owner}/{name}/{number}", auth=ANYONE, response=or_errors(PullWithFindings))
def get_pull(request: HttpRequest, slug: str, owner: str, name: str, number: int) -> object:
    event, ref = visible_event(request, slug), f"{owner}/{name}#{number}".lower()
    if not (found := next((each for each in _all(event) if each.pull.ref.lower() == ref), None)):
        raise Http404
    dismissed = set(event.dismissals.filter(pull=found.pull).values_list("fingerprint", flat=True))
    findings = [
        vars(each) | {"message": each.message, "dismissed": each.fingerprint in dismissed}
        for each in (found.run.findings.all() if found.run else ())
    ]
    return pull_json(found) | {"checked": bool(found.run and not found.run.failure), "findings": findings}


@router.get("/{slug}/queue", auth=ANYONE, response=or_errors(Page[PullOut]))
def list_queue(request: HttpRequest, slug: str, query: Query[QueueQuery]) -> object:
    """Open pull requests by turn, and then the longest wait first."""
    found = matching_pulls(
        open_submissions(visible_event(request, slug)), query.model_dump(), whose(request, query.mine)
    )
    return query.of([each for each in found if query.turn in (None, each.turn)], pull_json)


def _all(event: Event) -> list[Submission]:
    def gather() -> list[Submission]:
        found = [*open_submissions(event), *past_submissions(event, PullRequest.objects.of(event))]
        return sorted(found, key=lambda each: (each.pull.created_at, each.pull.pk), reverse=True)

    return shared(event, "pulls", gather)
