"""Storing what GitHub says about pull requests."""

from collections.abc import Sequence
from copy import copy
from typing import Any

from django.db import transaction
from django.utils import timezone

from tracker.actions import job_queue
from tracker.actions.base import mark_changed
from tracker.actions.github.links import events_with, relink, state_activity
from tracker.actions.github.reverts import follow_reverts
from tracker.actions.people import identify
from tracker.github.snapshots import PullSnapshot
from tracker.jobs.kinds import HISTORY_INTERVAL, JobKind
from tracker.models import Activity, Event, Job, Link, Post, PullRequest, Repository, Run, Task
from tracker.parsing.references import closed_by, reverted_number
from tracker.parsing.titles import is_partial

_COPIED = (
    "title",
    "draft",
    "base_ref",
    "is_locked",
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
    "conflict_unknown_since",
    "conflict_cleared_at",
)
_ENDING = (
    "state",
    "counted_title",
    "other_titles",
    "reverts",
    "is_revert_unsure",
    "is_title_unsure",
    "may_have_landed",
    "landed_commit",
    "doubted_commit",
)
_MOST_TITLES = 20


@transaction.atomic
def hide_pull(pull: PullRequest) -> None:
    """GitHub hides an archived pull request, and those of a flagged account. It may show them again."""
    events = pull.repository.events.lock()
    closed = {"state": PullRequest.State.CLOSED, "closed_at": pull.closed_at or timezone.now()}
    unmerged = PullRequest.objects.filter(pk=pull.pk, is_hidden=False).exclude(state=PullRequest.State.MERGED)
    if unmerged.update(is_hidden=True, title="", counted_title="", other_titles=[], etags={}, **closed):
        pull.refresh_from_db()
        pull.runs.all().delete()
        relink(events, [pull])
        _mark_commenting_events(pull.repository, [pull.number])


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
            facts |= {"labels": list(snapshot.labels), "closes": closed_by(snapshot.body, repository.name)}
            old = stored.get(snapshot.number)
            if old and not snapshot.author:  # Deleting an account takes no work away from its record.
                facts["author_id"] = old.author_id
            if old and (old.updated_at > snapshot.updated_at or _is_same(old, snapshot, facts)):
                continue
            is_history = all(snapshot.updated_at < event.created_at for event in events)
            facts |= _observed(old, snapshot) | _ending(repository, old, snapshot, is_history=is_history)
            changed[snapshot.number] = pull = PullRequest(
                repository=repository, number=snapshot.number, **facts
            )
            pull.partial = any(map(is_partial, pull.titles))
        if changed:
            repository.hold_watchers()
            events = repository.events.lock()  # An event may have begun to watch it while we waited.
            PullRequest.objects.bulk_create(
                changed.values(),
                update_conflicts=True,
                unique_fields=["repository", "number"],
                update_fields=[
                    *_COPIED,
                    *_OBSERVED,
                    *_ENDING,
                    "author",
                    "labels",
                    "closes",
                    "partial",
                    "is_hidden",
                ],
            )
            _follow_changes(repository, events, stored, changed)
            if not repository.is_sample and any(pull.closed_at for pull in changed.values()):
                first_at = timezone.now() + HISTORY_INTERVAL
                history = Job(kind=JobKind.HISTORY, subject=repository.pk, not_before=first_at)
                Job.objects.bulk_create([history], ignore_conflicts=True)


@transaction.atomic
def store_ending(pull: PullRequest, earlier_titles: Sequence[str] = (), **facts: Any) -> None:
    """What was found out about how ``pull`` ended, unless it has changed since it was read."""
    events = pull.repository.events.lock()
    row = PullRequest.objects.filter(pk=pull.pk, updated_at=pull.updated_at, state=pull.state)
    if not (old := row.first()):
        return
    if earlier_titles:
        first, *others = earlier_titles[:_MOST_TITLES]
        facts |= {"counted_title": first, "other_titles": [*others, old.counted_title, *old.other_titles]}
    new = copy(old)
    vars(new).update(facts)
    new.partial = any(map(is_partial, new.titles))
    new.save(update_fields=[*facts, "partial"])
    if (old.state, old.titles) != (new.state, new.titles):
        _follow_changes(pull.repository, events, {pull.number: old}, {pull.number: new})
    mark_changed(pull.repository.events.all())  # Publishers wait for this.


def _is_same(old: PullRequest, new: PullSnapshot, facts: dict[str, Any]) -> bool:
    return facts.items() <= vars(old).items() and _state_on_github(old) == new.state


def _state_on_github(pull: PullRequest) -> str:
    return PullRequest.State.CLOSED if pull.landed_commit else pull.state


def _ending(
    repository: Repository, old: PullRequest | None, new: PullSnapshot, *, is_history: bool
) -> dict[str, Any]:
    """Its state, and its words as they were when it ended."""
    is_closed = new.state == PullRequest.State.CLOSED
    if old and new.closed_at and (_state_on_github(old), old.closed_at) == (new.state, new.closed_at):
        kept = {name: getattr(old, name) for name in _ENDING}
        if new.title != old.title and old.title not in (old.counted_title, *old.other_titles):
            is_endless = len(old.other_titles) >= _MOST_TITLES  # Then none of them names a task.
            kept["other_titles"] = [""] if is_endless else [*old.other_titles, old.title]
        return kept | {"may_have_landed": is_closed and not old.landed_commit}
    is_edited = old.title != new.title if old else bool(new.closed_at and new.updated_at > new.closed_at)
    is_unsure = is_edited and new.state != PullRequest.State.OPEN
    title = new.title
    if is_unsure and (old or not is_history):  # Its events will tell. Until then it gains nothing.
        title = old.counted_title if old else ""
    reverts = reverted_number(new.body, repository.name)
    was_seen_before = old and old.state == PullRequest.State.OPEN and old.reverts == reverts
    return {
        "state": new.state,
        "counted_title": title,
        "other_titles": [],
        "reverts": reverts,
        "is_revert_unsure": bool(new.closed_at and new.updated_at > new.closed_at and not was_seen_before),
        "is_title_unsure": is_unsure,
        "may_have_landed": is_closed,
        "landed_commit": "",
        "doubted_commit": "",
    }


def _follow_changes(
    repository: Repository,
    events: list[Event],
    stored: dict[int, PullRequest],
    changed: dict[int, PullRequest],
) -> None:
    """Both are by number: the pull requests as they were, and as they are now."""
    moved = {stored[number].pk: pull for number, pull in changed.items() if _moved(stored.get(number), pull)}
    links = Link.objects.filter(pull__in=moved).values_list("task__event", "task", "pull").distinct()
    Activity.objects.bulk_create(state_activity(event, task, moved[pull]) for event, task, pull in links)
    Run.objects.filter(pull__in=moved).delete()  # Previews are large, and a reopening checks again.
    for number, pull in changed.items():
        if number in stored and stored[number].head_sha != pull.head_sha:
            pull.remarks.filter(next_push_at=None).update(next_push_at=pull.updated_at)
    relink(events, list(changed.values()))
    _mark_commenting_events(repository, list(changed))
    if any(pull.state == PullRequest.State.MERGED for pull in (*stored.values(), *changed.values())):
        follow_reverts(repository)
    if merged := [pull for number, pull in changed.items() if _is_new_merge(stored.get(number), pull)]:
        _follow_merges(repository, events, merged)


def _follow_merges(repository: Repository, events: list[Event], merged: list[PullRequest]) -> None:
    scanned = Task.objects.filter(event__in=events, event__closed_at=None).exclude(faults="")
    job_queue.request(JobKind.RESCAN, scanned.order_by().values_list("event", flat=True).distinct())
    by_newcomers = repository.pulls.open().filter(is_by_regular=False)
    no_longer_first = list(by_newcomers.filter(author__in={pull.author_id for pull in merged}))
    mark_changed(events_with(events, no_longer_first))


def _mark_commenting_events(repository: Repository, numbers: list[int]) -> None:
    """An event keeps its comment on a pull request up to date, even when that is no longer linked."""
    posts = Post.objects.filter(repository=repository, number__in=numbers)
    mark_changed(repository.events.filter(pk__in=posts.values("event")))


def _observed(old: PullRequest | None, new: PullSnapshot) -> dict[str, Any]:
    """What only two readings together show."""
    facts = {name: getattr(old, name, None) for name in _OBSERVED}
    facts["seen_at"] = timezone.now()
    if old and old.head_sha != new.head_sha:
        facts |= {"pushed_after": old.updated_at, "pushed_before": new.updated_at}
        facts |= {"conflict_since": None, "conflict_unknown_since": None}
        if old.conflict_since:
            facts["conflict_cleared_at"] = new.updated_at
    if old and old.draft != new.draft:
        facts["draft_changed_at"] = new.updated_at
    return facts


def _is_new_merge(old: PullRequest | None, new: PullRequest) -> bool:
    return new.state == PullRequest.State.MERGED and not (old and old.state == new.state)


def _moved(old: PullRequest | None, new: PullRequest) -> bool:
    return old is not None and old.state != new.state
