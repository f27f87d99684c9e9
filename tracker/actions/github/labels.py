"""Stores what a poll of a label has read, and what we have written to its issues."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from tracker.actions.base import lock, mark_changed
from tracker.actions.github.links import relink_all
from tracker.actions.importing.issues import Place, plan_issues, save_issues
from tracker.github.snapshots import IssueSnapshot
from tracker.models import Person, Repository, TaskIssue, TrackingLabel


@transaction.atomic
def store_issues(
    label: TrackingLabel, snapshots: Sequence[IssueSnapshot], unlabelled: Collection[Place], read_at: datetime
) -> None:
    event = lock(label.event)
    watched = {repository.name.lower() for repository in event.repositories.all()}
    snapshots = [snapshot for snapshot in snapshots if snapshot.repository.lower() in watched]
    changes = plan_issues(event, label.name, snapshots, unlabelled)
    if not save_issues(event, changes, read_at):
        return
    edited = {name for old_values in changes.tasks.old_values.values() for name in old_values}
    if changes.tasks.added or edited & {"title", "paths", "withdrawn"}:
        relink_all(event)
    mark_changed(event)


@transaction.atomic
def follow_moved_issue(issue: TaskIssue, repository: Repository, number: int) -> None:
    """Keeps the task, with its claims, when its issue moves to another of the event's repositories."""
    event = lock(issue.task.event)
    if not TaskIssue.objects.filter(task__event=event, repository=repository, number=number).exists():
        TaskIssue.objects.filter(pk=issue.pk).update(repository=repository, number=number)
        mark_changed(event)


@transaction.atomic
def note_held_back(label: TrackingLabel, repository: Repository, count: int) -> None:
    """Records how many issues left the label at once, and wait for the organizer to confirm that."""
    held_back = {name: old for name, old in label.held_back.items() if name != repository.name}
    if count:
        held_back[repository.name] = count
    if held_back != label.held_back:
        lock(label.event)
        label.held_back = held_back
        label.save(update_fields=["held_back"])
        mark_changed(label.event)


def save_cursor(label: TrackingLabel, repository: Repository, cursor: dict[str, Any]) -> None:
    if label.cursors.get(str(repository.pk)) != cursor:
        label.cursors[str(repository.pk)] = cursor
        label.save(update_fields=["cursors"])


def note_read_comments(ids_by_issue: Mapping[TaskIssue, list[int]], whole: Collection[TaskIssue]) -> None:
    """Stores the ids of each issue's comments. For those in ``whole``, there are no others."""
    for issue, ids in ids_by_issue.items():
        issue.comment_ids = ids
    TaskIssue.objects.bulk_update(ids_by_issue, ["comment_ids"], batch_size=200)
    for issue in whole:
        TaskIssue.objects.filter(pk=issue.pk).update(comment_count=len(issue.comment_ids))


@transaction.atomic
def note_assignee(issue: TaskIssue, person: Person, answer: IssueSnapshot, *, is_assigned: bool) -> None:
    """Stores our own change of an assignee. What others changed meanwhile is left for the next poll."""
    lock(issue.task.event)
    current = TaskIssue.objects.get(pk=issue.pk)
    others = [id_ for id_ in current.assignees if id_ != person.github_id]
    ours = [account.id for account in answer.assignees if account.login.lower() == person.login.lower()]
    current.assignees = list(dict.fromkeys(others + ours))
    current.assigned_at = timezone.now()
    current.updated_at = max(current.updated_at, answer.changed_at)
    current.save(update_fields=["assignees", "assigned_at", "updated_at"])
    if person.claims.live().filter(task=issue.task_id).exists() != is_assigned:
        mark_changed(issue.task.event)  # The claim changed while we wrote, so a new plan is needed.
