"""Stores what GitHub says about pull requests."""

from collections.abc import Sequence
from copy import copy
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from tracker.actions import job_queue
from tracker.actions.base import mark_changed
from tracker.actions.github.coverage import update_coverage
from tracker.actions.github.links import events_with, relink, state_activity
from tracker.actions.github.reverts import follow_reverts
from tracker.actions.people import identify
from tracker.github.snapshots import PullSnapshot
from tracker.jobs.kinds import HISTORY_INTERVAL, JobKind
from tracker.models import Activity, Event, Job, Link, Person, Post, PullRequest, Repository, Run, Task
from tracker.parsing.descriptions import stored_description
from tracker.parsing.references import closed_by, reverted_number
from tracker.parsing.titles import is_partial

_COPIED_FIELDS = (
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
_OBSERVED_FIELDS = (
    "seen_at",
    "pushed_after",
    "pushed_before",
    "draft_changed_at",
    "conflict_since",
    "conflict_unknown_since",
    "conflict_cleared_at",
)
_ENDING_FIELDS = (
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
_BODY_FIELDS = ("body", "is_body_unsure", "is_reopened_after_landing")
_FILE_FIELDS = ("changed_paths", "changed_paths_of", "needs_paths")
_MOST_TITLES = 20
# Bots add labels and comments just after a merge. A later change may be an edit of the description.
_TIDYING_UP = timedelta(minutes=5)


@transaction.atomic
def hide_pull(pull: PullRequest) -> None:
    """Closes a pull request that GitHub no longer shows, and erases its title.

    GitHub hides archived pull requests, and those of a flagged account. It may show them again later.
    """
    events = pull.repository.events.lock()
    unmerged = PullRequest.objects.filter(pk=pull.pk, is_hidden=False).exclude(state=PullRequest.State.MERGED)
    updated = unmerged.update(
        is_hidden=True,
        title="",
        body="",
        counted_title="",
        other_titles=[],
        etags={},
        state=PullRequest.State.CLOSED,
        closed_at=pull.closed_at or timezone.now(),
    )
    if updated:
        pull.refresh_from_db()
        pull.runs.all().delete()
        relink(events, [pull])
        _mark_commenting_events(pull.repository, [pull.number])


def store_pulls(
    repository: Repository, snapshots: Sequence[PullSnapshot], cursor: dict[str, Any] | None = None
) -> None:
    """Stores the snapshots and the cursor in one transaction. An older snapshot never replaces a newer."""
    people = identify(snapshot.author for snapshot in snapshots)
    with transaction.atomic():
        events = repository.events.lock()
        if cursor:
            Repository.objects.filter(pk=repository.pk).update(cursor=cursor)
        numbers = [snapshot.number for snapshot in snapshots]
        stored = {pull.number: pull for pull in repository.pulls.filter(number__in=numbers)}
        changed: dict[int, PullRequest] = {}
        for snapshot in sorted(snapshots, key=lambda snapshot: snapshot.updated_at):
            old = stored.get(snapshot.number)
            fields = _snapshot_fields(repository, old, snapshot, people)
            if old and (old.updated_at > snapshot.updated_at or _is_same(old, snapshot, fields)):
                continue
            is_history = all(snapshot.updated_at < event.created_at for event in events)
            fields["is_body_unsure"] = _is_body_unsure(old, snapshot, is_history=is_history)
            if old:
                fields |= {name: getattr(old, name) for name in _FILE_FIELDS}
            fields |= _observed_fields(old, snapshot)
            fields |= _ending_fields(repository, old, snapshot, is_history=is_history)
            pull = PullRequest(repository=repository, number=snapshot.number, **fields)
            pull.partial = _is_partial(old, pull)
            changed[pull.number] = pull
        if changed:
            _save_changed(repository, stored, changed)


@transaction.atomic
def store_ending(pull: PullRequest, earlier_titles: Sequence[str] = (), **fields: Any) -> None:
    """Stores how the pull request ended, unless it has changed since it was read."""
    events = pull.repository.events.lock()
    row = PullRequest.objects.filter(pk=pull.pk, updated_at=pull.updated_at, state=pull.state)
    old = row.first()
    if not old:
        return
    if earlier_titles:
        first, *others = earlier_titles[:_MOST_TITLES]
        fields |= {"counted_title": first, "other_titles": [*others, old.counted_title, *old.other_titles]}
    new = copy(old)
    for name, value in fields.items():
        setattr(new, name, value)
    new.partial = _is_partial(old, new)
    new.save(update_fields=[*fields, "partial"])
    if (old.state, old.titles) != (new.state, new.titles):
        _follow_changes(pull.repository, events, {pull.number: old}, {pull.number: new})
    mark_changed(pull.repository.events.all())  # Publishing may be waiting for this result.


def _snapshot_fields(
    repository: Repository, old: PullRequest | None, new: PullSnapshot, people: dict[int, Person]
) -> dict[str, Any]:
    """Returns the fields that come straight from the snapshot."""
    fields = {name: getattr(new, name) for name in _COPIED_FIELDS}
    fields["labels"] = list(new.labels)
    fields["closes"] = closed_by(new.body, repository.name)
    # An edit after the end must not change what it counts for.
    may_be_edited_late = bool(new.closed_at and (new.updated_at > new.closed_at or (old and old.closed_at)))
    is_reopened = bool(old and (old.is_reopened_after_landing or (old.landed_commit and not new.closed_at)))
    fields["is_reopened_after_landing"] = is_reopened
    if old and old.body is not None and not old.is_hidden and (may_be_edited_late or is_reopened):
        fields["body"] = old.body
    else:
        fields["body"] = stored_description(new.body)
    if new.author:
        fields["author_id"] = people[new.author.id].pk
    else:  # The GitHub account was deleted. If we know the author, they keep their work.
        fields["author_id"] = old.author_id if old else None
    return fields


def _is_partial(old: PullRequest | None, new: PullRequest) -> bool:
    if old and old.titles == new.titles:
        return old.partial  # An earlier release may have read the title in another way.
    return any(is_partial(title) for title in new.titles)


def _is_body_unsure(old: PullRequest | None, new: PullSnapshot, *, is_history: bool) -> bool:
    """Returns whether the stored description may have been written after the end. GitHub does not say."""
    if not new.closed_at:
        return False
    if old and old.body is not None:
        return old.is_body_unsure
    return not is_history and new.updated_at > new.closed_at + _TIDYING_UP


def _save_changed(
    repository: Repository, stored: dict[int, PullRequest], changed: dict[int, PullRequest]
) -> None:
    repository.lock_against_new_events()
    events = repository.events.lock()  # An event may have begun to watch it while we waited.
    other_fields = ("author", "labels", "closes", "partial", "is_hidden", *_BODY_FIELDS)
    PullRequest.objects.bulk_create(
        changed.values(),
        update_conflicts=True,
        unique_fields=["repository", "number"],
        update_fields=[*_COPIED_FIELDS, *_OBSERVED_FIELDS, *_ENDING_FIELDS, *other_fields],
    )
    _follow_changes(repository, events, stored, changed)
    if not repository.is_sample and any(pull.closed_at for pull in changed.values()):
        first_at = timezone.now() + HISTORY_INTERVAL
        history = Job(kind=JobKind.HISTORY, subject=repository.pk, not_before=first_at)
        Job.objects.bulk_create([history], ignore_conflicts=True)


def _is_same(old: PullRequest, new: PullSnapshot, fields: dict[str, Any]) -> bool:
    has_same_fields = all(getattr(old, name) == value for name, value in fields.items())
    return has_same_fields and _state_on_github(old) == new.state


def _state_on_github(pull: PullRequest) -> str:
    return PullRequest.State.CLOSED if pull.landed_commit else pull.state


def _ending_fields(
    repository: Repository, old: PullRequest | None, new: PullSnapshot, *, is_history: bool
) -> dict[str, Any]:
    """Returns the state, the title that counts and what it reverts, as they were when it ended."""
    if old and new.closed_at and _state_on_github(old) == new.state and old.closed_at == new.closed_at:
        return _kept_ending_fields(old, new)
    changed_after_closing = bool(new.closed_at and new.updated_at > new.closed_at)
    may_be_retitled = (old.title != new.title) if old else changed_after_closing
    is_title_unsure = may_be_retitled and new.state != PullRequest.State.OPEN
    title = new.title
    if is_title_unsure and (old or not is_history):
        # A later job asks GitHub for the title at the end. Until then, the new title does not count.
        title = old.counted_title if old else ""
    reverts = reverted_number(new.body, repository.name)
    was_seen_before = old and old.state == PullRequest.State.OPEN and old.reverts == reverts
    return {
        "state": new.state,
        "counted_title": title,
        "other_titles": [],
        "reverts": reverts,
        "is_revert_unsure": changed_after_closing and not was_seen_before,
        "is_title_unsure": is_title_unsure,
        "may_have_landed": new.state == PullRequest.State.CLOSED,
        "landed_commit": "",
        "doubted_commit": "",
    }


def _kept_ending_fields(old: PullRequest, new: PullSnapshot) -> dict[str, Any]:
    """Returns the ending fields of a pull request that had already ended, and has not been reopened."""
    fields = {name: getattr(old, name) for name in _ENDING_FIELDS}
    if new.title != old.title and old.title not in (old.counted_title, *old.other_titles):
        if len(old.other_titles) >= _MOST_TITLES:
            fields["other_titles"] = [""]  # Every title must name a task, so now it names none.
        else:
            fields["other_titles"] = [*old.other_titles, old.title]
    fields["may_have_landed"] = new.state == PullRequest.State.CLOSED and not old.landed_commit
    return fields


def _follow_changes(
    repository: Repository,
    events: list[Event],
    stored: dict[int, PullRequest],
    changed: dict[int, PullRequest],
) -> None:
    """Updates the log, links, runs and reverts. ``stored`` is before and ``changed`` after, by number."""
    moved = {
        stored[number].pk: pull
        for number, pull in changed.items()
        if _state_changed(stored.get(number), pull)
    }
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
        update_coverage(events)  # A revert can leave a task's file undone again.
    merged = [pull for number, pull in changed.items() if _is_new_merge(stored.get(number), pull)]
    if merged:
        _follow_merges(repository, events, merged)


def _follow_merges(repository: Repository, events: list[Event], merged: list[PullRequest]) -> None:
    """Requests rescans, and updates the events where an author is no longer a first-time contributor."""
    scanned = Task.objects.filter(event__in=events, event__closed_at=None).exclude(faults="")
    job_queue.request(JobKind.RESCAN, scanned.order_by().values_list("event", flat=True).distinct())
    by_newcomers = repository.pulls.open().filter(is_by_regular=False)
    no_longer_first = list(by_newcomers.filter(author__in={pull.author_id for pull in merged}))
    mark_changed(events_with(events, no_longer_first))


def _mark_commenting_events(repository: Repository, numbers: list[int]) -> None:
    """Marks each event with a comment on these pull requests as changed, even if they are not linked."""
    posts = Post.objects.filter(repository=repository, number__in=numbers)
    mark_changed(repository.events.filter(pk__in=posts.values("event")))


def _observed_fields(old: PullRequest | None, new: PullSnapshot) -> dict[str, Any]:
    """Returns the fields that come from comparing two snapshots, such as the time of a push."""
    fields = {name: getattr(old, name, None) for name in _OBSERVED_FIELDS}
    is_read_for_its_body = old and old.body is None and old.updated_at == new.updated_at
    if not is_read_for_its_body:
        fields["seen_at"] = timezone.now()
    if old and old.head_sha != new.head_sha:
        fields |= {"pushed_after": old.updated_at, "pushed_before": new.updated_at}
        fields |= {"conflict_since": None, "conflict_unknown_since": None}
        if old.conflict_since:
            fields["conflict_cleared_at"] = new.updated_at
    if old and old.draft != new.draft:
        fields["draft_changed_at"] = new.updated_at
    return fields


def _is_new_merge(old: PullRequest | None, new: PullRequest) -> bool:
    return new.state == PullRequest.State.MERGED and not (old and old.state == new.state)


def _state_changed(old: PullRequest | None, new: PullRequest) -> bool:
    return old is not None and old.state != new.state
