"""Storing what GitHub says about pull requests."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from tracker.actions import outbox, touch_only
from tracker.actions.links import relink, state_activity
from tracker.actions.people import identify
from tracker.github.snapshots import PullSnapshot
from tracker.models import Activity, Event, Job, Link, PullRequest, Repository, Run, Task
from tracker.parsing.titles import is_partial

_COPIED = (
    "title",
    "state",
    "draft",
    "head_sha",
    "base_sha",
    "created_at",
    "updated_at",
    "closed_at",
    "requested_reviewer",
    "is_by_regular",
)
_OBSERVED = (
    "seen_at",
    "pushed_after",
    "pushed_before",
    "draft_changed_at",
    "conflict_since",
    "conflict_cleared_at",
)


@transaction.atomic
def hide_pull(pull: PullRequest) -> None:
    """GitHub hides an archived pull request, and those of a flagged account. It may show them again."""
    events = pull.repository.events.lock()
    hidden = {"state": PullRequest.State.CLOSED, "closed_at": timezone.now(), "title": "", "etags": {}}
    if PullRequest.objects.open().filter(pk=pull.pk).update(is_hidden=True, **hidden):
        pull.refresh_from_db()
        pull.runs.all().delete()
        for event in events:
            relink(event, [pull])


def store_pulls(
    repository: Repository, snapshots: Sequence[PullSnapshot], cursor: dict[str, Any] | None = None
) -> None:
    """Store what was read and the cursor past it in one commit. An older snapshot never replaces a newer."""
    people = identify(snapshot.author for snapshot in snapshots)
    with transaction.atomic():
        events = repository.events.lock()
        if cursor:
            Repository.objects.filter(pk=repository.pk).update(cursor=cursor)
        numbers = [snapshot.number for snapshot in snapshots]
        stored = {pull.number: pull for pull in repository.pulls.filter(number__in=numbers)}
        changed: dict[int, PullRequest] = {}
        for snapshot in sorted(snapshots, key=lambda snapshot: snapshot.updated_at):
            facts = {name: getattr(snapshot, name) for name in _COPIED}
            facts["author_id"] = people[snapshot.author.id].pk if snapshot.author else None
            old = stored.get(snapshot.number)
            if old and not snapshot.author:  # Deleting an account takes no work away from its record.
                facts["author_id"] = old.author_id
            if old and (old.updated_at > snapshot.updated_at or facts.items() <= vars(old).items()):
                continue
            changed[snapshot.number] = PullRequest(
                repository=repository,
                number=snapshot.number,
                partial=is_partial(snapshot.title),
                **facts,
                **_observed(old, snapshot),
            )
        if not changed:
            return
        PullRequest.objects.bulk_create(
            changed.values(),
            update_conflicts=True,
            unique_fields=["repository", "number"],
            update_fields=[*_COPIED, *_OBSERVED, "author", "partial", "is_hidden"],
        )
        moved = {
            stored[number].pk: pull for number, pull in changed.items() if _moved(stored.get(number), pull)
        }
        links = Link.objects.filter(pull__in=moved).values_list("task__event", "task", "pull").distinct()
        Activity.objects.bulk_create(state_activity(event, task, moved[pull]) for event, task, pull in links)
        Run.objects.filter(pull__in=moved).delete()  # Previews are large, and a reopening checks again.
        for number, pull in changed.items():
            if number in stored and stored[number].head_sha != pull.head_sha:
                pull.remarks.filter(next_push_at=None).update(next_push_at=pull.updated_at)
        for event in events:
            relink(event, list(changed.values()))
        if merged := [pull for number, pull in changed.items() if _is_new_merge(stored.get(number), pull)]:
            _follow_merges(repository, events, merged)


def _follow_merges(repository: Repository, events: list[Event], merged: list[PullRequest]) -> None:
    scanned = Task.objects.filter(event__in=events, event__closed_at=None).exclude(faults="")
    outbox.request(Job.Kind.RESCAN, scanned.order_by().values_list("event", flat=True).distinct())
    by_newcomers = repository.pulls.open().filter(is_by_regular=False)
    if no_longer_first := [
        each.pk for each in by_newcomers.filter(author__in={pull.author_id for pull in merged})
    ]:
        for event in events:
            touch_only(event, pulls=no_longer_first)


def _observed(old: PullRequest | None, new: PullSnapshot) -> dict[str, Any]:
    """What only two readings together show."""
    facts = {name: getattr(old, name, None) for name in _OBSERVED}
    facts["seen_at"] = timezone.now()
    if old and old.head_sha != new.head_sha:
        facts |= {"pushed_after": old.updated_at, "pushed_before": new.updated_at, "conflict_since": None}
        if old.conflict_since:
            facts["conflict_cleared_at"] = new.updated_at
    if old and old.draft != new.draft:
        facts["draft_changed_at"] = new.updated_at
    return facts


def _is_new_merge(old: PullRequest | None, new: PullRequest) -> bool:
    return new.state == PullRequest.State.MERGED and not (old and old.state == new.state)


def _moved(old: PullRequest | None, new: PullRequest) -> bool:
    return old is not None and old.state != new.state
