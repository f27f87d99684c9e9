"""Which of its author's claims are evidence for a pull request."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from django.db.models import OuterRef, Subquery

from tracker.models import Claim, Link, PullRequest, Status
from tracker.models.claims import ClaimQuerySet

_GIVEN_BY_A_MAINTAINER = (Claim.Source.LIST, Claim.Source.ORGANIZER, Claim.Source.ASSIGNEE)
_LOST_BY_IDLENESS = (Claim.End.EXPIRED, Claim.End.TAKEN_OVER)
_FIRST_MERGE = Subquery(
    Link.objects.with_status()
    .filter(task=OuterRef("task"), status=Status.DONE, pull__closed_at__isnull=False)
    .order_by("pull__closed_at")
    .values("pull__closed_at")[:1]
)


class ClaimFacts(NamedTuple):
    event: int
    person: int
    task_id: str
    source: str
    since: datetime
    end: str
    ended_at: datetime | None
    done_at: datetime | None  # when a merge finished the task


def claim_facts(claims: ClaimQuerySet) -> list[ClaimFacts]:
    fields = ("task__event", "person", "task__number", "source", "since", "end", "ended_at")
    return [ClaimFacts(*row) for row in claims.order_by("pk").values_list(*fields, _FIRST_MERGE)]


def claimed_for(pull: PullRequest, claims: Iterable[ClaimFacts]) -> tuple[set[str], set[str]]:
    """Returns the ids that the author claimed in time, and those that they claimed after its end."""
    in_time = set()
    late = set()
    for claim in claims:
        if claim.done_at and claim.done_at < pull.created_at:
            continue  # A claim lasts after its task is done, but says nothing about later work.
        outlasted_it = claim.ended_at and pull.closed_at and claim.ended_at >= pull.closed_at
        if claim.ended_at and claim.end not in _LOST_BY_IDLENESS and not outlasted_it:
            continue
        if pull.closed_at and claim.since > pull.closed_at and claim.source not in _GIVEN_BY_A_MAINTAINER:
            late.add(claim.task_id)
        else:
            in_time.add(claim.task_id)
    return in_time, late
