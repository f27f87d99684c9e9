"""API operations for pull requests, the review queue and findings."""

from typing import Literal

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Query, Router, Status
from pydantic import BaseModel

from tracker.actions import reviews
from tracker.actions.permissions import require_reviewer
from tracker.api.access import ANYONE, SignedRequest, caller_for_filter, visible_event
from tracker.api.schemas import Page, Paging, PullOut, PullWithFindings, Reason, Text, TurnName, or_errors
from tracker.exports.documents import pull_json
from tracker.models import Event, Person, PullRequest
from tracker.queries.filters import matching_pulls
from tracker.queries.open_pulls import cached_submissions, past_submissions
from tracker.queries.submissions import Submission

ONE_PULL = "/{slug}/pulls/{owner}/{name}/{number}"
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


class ReviewerIn(BaseModel):
    login: Text | None


@router.get("/{slug}/pulls", auth=ANYONE, response=or_errors(Page[PullOut]))
def list_pulls(request: HttpRequest, slug: str, query: Query[PullQuery]) -> object:
    """The latest first."""
    event = visible_event(request, slug)
    pulls = PullRequest.objects.of(event).order_by("-created_at", "-pk")
    if query.state:
        pulls = pulls.filter(state=query.state)
    if query.author:
        pulls = pulls.filter(author__in=Person.objects.with_handle(query.author))
    count, pks = query.window(pulls.values_list("pk", flat=True))
    return {"count": count, "items": [pull_json(submission) for submission in _submissions(event, pks)]}


@router.get(ONE_PULL, auth=ANYONE, response=or_errors(PullWithFindings))
def get_pull(request: HttpRequest, slug: str, owner: str, name: str, number: int) -> object:
    event = visible_event(request, slug)
    pull = _pull(event, owner, name, number)
    submissions = _submissions(event, [pull.pk])
    if not submissions:
        raise Http404
    [submission] = submissions
    run = submission.run
    dismissed = set(event.dismissals.filter(pull=submission.pull).values_list("fingerprint", flat=True))
    findings = []
    if run:
        findings = [
            vars(finding) | {"message": finding.message, "dismissed": finding.fingerprint in dismissed}
            for finding in run.findings.all()
        ]
    return pull_json(submission) | {
        "checked": bool(run and not run.failure),
        "findings": findings,
        "findings_left_out": run.findings_left_out if run else 0,
    }


@router.get("/{slug}/queue", auth=ANYONE, response=or_errors(Page[PullOut]))
def list_queue(request: HttpRequest, slug: str, query: Query[QueueQuery]) -> object:
    """Open pull requests by turn, and then the longest wait first."""
    submissions = cached_submissions(visible_event(request, slug))
    matching = matching_pulls(submissions, query.model_dump(), caller_for_filter(request, query.mine))
    if query.turn:
        matching = [submission for submission in matching if submission.turn == query.turn]
    return query.of(matching, pull_json)


@router.put(f"{ONE_PULL}/reviewer", response=or_errors(None, 204))
def set_reviewer(
    request: SignedRequest, slug: str, owner: str, name: str, number: int, body: ReviewerIn
) -> Status[None]:
    """For reviewers. Send null to remove the reviewer."""
    event = visible_event(request, slug)
    require_reviewer(request.auth, event)
    pull = _pull(event, owner, name, number)
    reviewer = None
    if body.login is not None:
        reviewer = reviews.reviewer_among(event, Person.objects.with_handle(body.login.removeprefix("@")))
    reviews.set_reviewer(actor=request.auth, event=event, pull=pull, reviewer=reviewer)
    return Status(204, None)


@router.put(f"{ONE_PULL}/dismissals/{{fingerprint}}", response=or_errors(None, 204))
def dismiss_finding(
    request: SignedRequest, slug: str, owner: str, name: str, number: int, fingerprint: str, body: Reason
) -> Status[None]:
    """For reviewers."""
    event = visible_event(request, slug)
    pull = _pull(event, owner, name, number)
    reviews.dismiss(actor=request.auth, event=event, pull=pull, fingerprint=fingerprint, reason=body.reason)
    return Status(204, None)


@router.delete(f"{ONE_PULL}/dismissals/{{fingerprint}}", response=or_errors(None, 204))
def restore_finding(
    request: SignedRequest, slug: str, owner: str, name: str, number: int, fingerprint: str
) -> Status[None]:
    """For reviewers."""
    event = visible_event(request, slug)
    pull = _pull(event, owner, name, number)
    reviews.restore(actor=request.auth, event=event, pull=pull, fingerprint=fingerprint)
    return Status(204, None)


def _pull(event: Event, owner: str, name: str, number: int) -> PullRequest:
    repository = f"{owner}/{name}".replace("\0", " ")
    return get_object_or_404(
        PullRequest.objects.of(event), repository__name__iexact=repository, number=number
    )


def _submissions(event: Event, pks: list[int]) -> list[Submission]:
    """Returns the submissions in the order of ``pks``. It omits one that opened after the event was read."""
    past = past_submissions(event, PullRequest.objects.filter(pk__in=pks))
    by_pk = {submission.pull.pk: submission for submission in (*cached_submissions(event), *past)}
    return [by_pk[pk] for pk in pks if pk in by_pk]
