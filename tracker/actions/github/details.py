"""Storing what only a request about one pull request tells: its size, conflict, reviews and comments."""

from collections.abc import Mapping, Sequence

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
    """``remarks`` has all of each source that changed. ``pull`` is as it was stored before they were read."""
    people = identify(remark.author for found in remarks.values() for remark in found)
    with transaction.atomic():
        events = pull.repository.events.lock()
        facts: dict[str, object] = {"etags": etags, "details_of": pull.updated_at}
        if details:
            facts |= {"additions": details.additions, "deletions": details.deletions}
            # GitHub says nothing while it works out whether the branch merges.
            if details.has_conflict is not None:
                facts["conflict_since"] = (
                    (pull.conflict_since or timezone.now()) if details.has_conflict else None
                )
            unknown_since = pull.conflict_unknown_since or timezone.now()
            facts["conflict_unknown_since"] = unknown_since if details.has_conflict is None else None
        if not PullRequest.objects.filter(pk=pull.pk, head_sha=pull.head_sha).update(**facts):
            return  # A push came in between, and has asked for another reading.
        for source, found in remarks.items():
            _replace(pull, source, found, people)
        if details or remarks:
            mark_changed(events_with(events, [pull]))


def _replace(
    pull: PullRequest, source: str, found: Sequence[RemarkSnapshot], people: dict[int, Person]
) -> None:
    stored = pull.remarks.filter(source=source)
    stored.exclude(github_id__in=[remark.id for remark in found]).delete()
    # It was noticed with the change that brought it, however long this reading had to wait.
    noticed_at = (pull.details_of != pull.updated_at and pull.seen_at) or timezone.now()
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
            for remark in {remark.id: remark for remark in found}.values()
            if remark.author and not remark.author.is_bot
        ],
        update_conflicts=True,
        unique_fields=["pull", "source", "github_id"],
        update_fields=["kind", "is_maintainer"],
    )


def _kind_of(remark: RemarkSnapshot, source: str, pull: PullRequest) -> str:
    """A verdict stands as it is, and a comment on a line is always for the author."""
    is_plain = source == Remark.Source.COMMENTS or (source == Remark.Source.REVIEWS and remark.body)
    if remark.kind == Remark.Kind.COMMENTED and is_plain:
        return meaning_of(remark.body, pull.author.login if pull.author else "")
    return remark.kind
