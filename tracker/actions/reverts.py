"""A merged pull request that was reverted no longer finishes its tasks."""

from django.utils import timezone

from tracker.actions import touch_all
from tracker.models import Activity, Claim, Link, PullRequest, Repository
from tracker.parsing.references import reverted_in_title


def follow_reverts(repository: Repository) -> None:
    """Hold the locks of the repository's events."""
    merged = repository.pulls.filter(state=PullRequest.State.MERGED)
    reverts = list(merged.filter(counted_title__istartswith="revert").order_by("-closed_at", "-number"))
    reverted_at = {}
    for revert in reverts:  # The latest first, since a revert that was itself reverted does not count.
        if revert.pk not in reverted_at and (target := _target_of(revert)):
            reverted_at[target] = revert.closed_at or revert.updated_at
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
    touch_all(repository.events.all())


def _target_of(revert: PullRequest) -> int | None:
    """The key of the merged pull request that it names by number, or else by title."""
    if not (quoted := reverted_in_title(revert.counted_title)):
        return None
    title, number = quoted[0], revert.reverts or quoted[1]
    earlier = PullRequest.objects.exclude(pk=revert.pk).filter(
        repository=revert.repository_id, state=PullRequest.State.MERGED, closed_at__lte=revert.closed_at
    )
    named = earlier.filter(number=number) if number else earlier.filter(counted_title=title)
    return named.order_by("closed_at").values_list("pk", flat=True).last()
