"""Finds merged pull requests that were reverted, so that they no longer finish their tasks."""

from collections.abc import Mapping
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from tracker.actions.base import mark_changed
from tracker.models import Activity, Claim, Link, PullRequest, Repository
from tracker.parsing.references import reverted_in_title


def follow_reverts(repository: Repository) -> None:
    """Updates ``is_reverted`` on the repository's pull requests. Hold the locks of its events."""
    merged = repository.pulls.filter(state=PullRequest.State.MERGED)
    reverts = list(merged.filter(counted_title__icontains="revert").order_by("-closed_at", "-number"))
    reverted_at: dict[int, datetime] = {}
    for revert in reverts:  # The latest first, since a revert that was itself reverted does not count.
        if revert.pk not in reverted_at:
            reverted_at |= dict.fromkeys(_targets_of(revert), revert.closed_at or revert.updated_at)
    known = set(repository.pulls.filter(is_reverted=True).values_list("pk", flat=True))
    if known == reverted_at.keys():
        return
    repository.pulls.filter(pk__in=known - reverted_at.keys()).update(is_reverted=False)
    repository.pulls.filter(pk__in=reverted_at).update(is_reverted=True)
    links = Link.objects.filter(pull__in=reverted_at.keys() - known)
    Activity.objects.bulk_create(
        Activity(
            event_id=event, task_id=task, pull_id=pull, verb=Activity.Verb.REVERTED, at=reverted_at[pull]
        )
        for event, task, pull in links.values_list("task__event", "task", "pull").distinct()
    )
    Claim.objects.live().filter(task__in=links.values("task")).update(active_at=timezone.now())
    mark_changed(repository.events.all())


@transaction.atomic
def note_reverting_commits(repository: Repository, commits: Mapping[int, str]) -> None:
    """Stores the commits that say they revert a pull request. ``commits`` is by pull request number.

    Anyone can write such a commit message, so an organizer decides whether it counts.
    """
    repository.events.lock()
    merged = repository.pulls.filter(state=PullRequest.State.MERGED)
    stored = dict(merged.exclude(doubted_commit="").values_list("number", "doubted_commit"))
    if stored != commits:
        merged.exclude(doubted_commit="").update(doubted_commit="")
        for number, commit in commits.items():
            merged.filter(number=number).update(doubted_commit=commit)
        mark_changed(repository.events.all())


def _targets_of(revert: PullRequest) -> list[int]:
    """Returns the keys of the merged pull requests that it reverts: by number, or else by title."""
    quoted = reverted_in_title(revert.counted_title)
    if not quoted:
        return []
    numbers = list(quoted.numbers)
    if revert.reverts and not revert.is_revert_unsure:
        numbers.append(revert.reverts)
    earlier = PullRequest.objects.exclude(pk=revert.pk).filter(
        repository=revert.repository_id, state=PullRequest.State.MERGED, closed_at__lte=revert.closed_at
    )
    pks = earlier.order_by("-closed_at").values_list("pk", flat=True)
    if numbers:
        return list(pks.filter(number__in=numbers))
    return list(pks.filter(counted_title=quoted.title)[:1])
