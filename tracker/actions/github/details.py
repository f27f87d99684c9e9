"""Stores the details of one pull request: its size, merge conflict, reviews and comments."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from tracker.actions.base import mark_changed
from tracker.actions.github.links import events_with
from tracker.actions.people import identify
from tracker.github.snapshots import DetailsSnapshot, RemarkSnapshot
from tracker.models import Person, PullRequest, Remark
from tracker.parsing.review_comments import meaning_of


def store_details(
    pull: PullRequest,
    details: DetailsSnapshot | None,
    remarks: Mapping[str, Sequence[RemarkSnapshot]],
    etags: dict[str, str],
) -> None:
    """Stores the details and remarks, unless there was a push after they were read.

    ``remarks`` has the complete list for each ``Remark.Source`` that changed.
    ``pull`` is the pull request as it was stored before they were read.
    """
    people = identify(remark.author for snapshots in remarks.values() for remark in snapshots)
    with transaction.atomic():
        events = pull.repository.events.lock()
        before = _shown_details(pull)
        fields: dict[str, object] = {"etags": etags, "details_of": pull.updated_at}
        if details:
            fields |= {"additions": details.additions, "deletions": details.deletions}
            fields |= _conflict_fields(pull, details)
        updated = PullRequest.objects.filter(pk=pull.pk, head_sha=pull.head_sha).update(**fields)
        if not updated:
            return  # There was a push meanwhile, and it has requested this job again.
        for source, snapshots in remarks.items():
            _replace_remarks(pull, source, snapshots, people)
        if _shown_details(pull) != before:
            mark_changed(events_with(events, [pull]))


def _shown_details(pull: PullRequest) -> list[object]:
    """Returns all that pages and posts take from the details. A comment of ours changes none of it."""
    read = PullRequest.objects.filter(pk=pull.pk).exclude(details_of=None)
    sizes = read.values_list("additions", "deletions", "conflict_since")
    return [*sizes, *pull.remarks.order_by("pk").values_list("pk", "kind", "is_maintainer")]


def _conflict_fields(pull: PullRequest, details: DetailsSnapshot) -> dict[str, datetime | None]:
    if details.has_conflict is None:  # GitHub is still working out whether the branch merges.
        return {"conflict_unknown_since": pull.conflict_unknown_since or timezone.now()}
    if details.has_conflict:
        return {"conflict_since": pull.conflict_since or timezone.now(), "conflict_unknown_since": None}
    return {"conflict_since": None, "conflict_unknown_since": None}


def _replace_remarks(
    pull: PullRequest, source: str, snapshots: Sequence[RemarkSnapshot], people: dict[int, Person]
) -> None:
    stored = pull.remarks.filter(source=source)
    stored.exclude(github_id__in=[remark.id for remark in snapshots]).delete()
    noticed_at = timezone.now()
    if pull.details_of != pull.updated_at and pull.seen_at:
        # Use the time when we saw the pull request change, because this job may have waited long.
        noticed_at = pull.seen_at
    unique = {remark.id: remark for remark in snapshots}
    Remark.objects.bulk_create(
        [
            Remark(
                pull=pull,
                source=source,
                github_id=remark.id,
                person=people[remark.author.id],
                is_maintainer=remark.is_maintainer,
                kind=_kind_of(remark, source, pull),
                commit_sha=remark.commit_sha or pull.head_sha,
                names_commit=bool(remark.commit_sha),
                at=remark.at,
                noticed_at=noticed_at,
            )
            for remark in unique.values()
            if remark.author and not remark.author.is_bot
        ],
        update_conflicts=True,
        unique_fields=["pull", "source", "github_id"],
        update_fields=["kind", "is_maintainer"],
    )


def _kind_of(remark: RemarkSnapshot, source: str, pull: PullRequest) -> str:
    """Returns the remark's kind. The text decides only for a plain comment that is not on a line."""
    is_plain = source == Remark.Source.COMMENTS or (source == Remark.Source.REVIEWS and remark.body)
    if remark.kind == Remark.Kind.COMMENTED and is_plain:
        return meaning_of(remark.body, pull.author.login if pull.author else "")
    return remark.kind
