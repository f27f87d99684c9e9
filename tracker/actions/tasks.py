"""Adds, edits and flags tasks on the site."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from tracker import refusals
from tracker.actions.base import lock, log, mark_changed, request_paths
from tracker.actions.github.holds import update_holds
from tracker.actions.github.links import relink_all
from tracker.actions.notices import notify, tell_holders
from tracker.actions.permissions import require_not_closed, require_organizer, require_unblocked
from tracker.actions.rulings import Corrections
from tracker.forms.inputs import checked_reason
from tracker.models import Activity, Event, Notice, Person, Status, Task
from tracker.models.tasks import TaskQuerySet
from tracker.parsing.ids import single_id, sort_key
from tracker.rate_limits import limit_changes

MOST_FLAGS = 3  # by one person on one task


@transaction.atomic
def add_task(*, actor: Person, event: Event, number: str, fields: Mapping[str, Any]) -> Task:
    """Creates and returns a task with the field values in ``fields``.

    Without a number, the task gets the next one, and sending the same task twice in a row adds it once.
    """
    require_organizer(actor, event)
    event = lock(event)
    if not number and (same := _just_added(event, fields)):
        return same
    if not number:
        used = event.tasks.values_list("number", flat=True)
        highest = max((int(digits) for digits in used if digits.isdigit()), default=0)
        number = str(highest + 1)
    id_ = single_id(number)
    if not id_:
        raise refusals.BAD_TASK_ID()
    if event.tasks.with_ids(id_).exists():
        raise refusals.TASK_ID_EXISTS(id=id_)
    task = event.tasks.create(number=id_, sort_key=sort_key(id_), is_from_site=True, **fields)
    log([task], Activity.Verb.ADDED, None, timezone.now(), organizer=actor)
    relink_all(event)
    request_paths(event)
    mark_changed(event)
    return task


@transaction.atomic
def edit_tasks(
    *, actor: Person, event: Event, tasks: Sequence[Task], fields: Mapping[str, Any], reason: str = ""
) -> int:
    """Sets the field values in ``fields`` on these tasks. Returns how many tasks changed."""
    require_organizer(actor, event)
    event = lock(event)
    chosen = event.tasks.filter(pk__in=[task.pk for task in tasks])
    withdrawn = fields.get("withdrawn")
    restored: set[int | None] = set()
    if withdrawn is None:
        verb = Activity.Verb.EDITED
    elif withdrawn:
        verb = Activity.Verb.WITHDRAWN
    else:
        verb = Activity.Verb.RESTORED
        restored = _undo_withdrawing_rulings(actor, event, chosen, reason)

    edits: dict[Task, str] = {}  # each changed task, with a description of the change
    for task in chosen:
        old_values = _set_fields(task, fields)
        if old_values:
            edits[task] = _describe_edit(old_values, fields)
    changed = list(edits)
    Task.objects.bulk_create(
        changed,
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=[*fields, "as_listed", "found_paths"],
    )
    request_paths(event)
    if reason:
        reason = checked_reason(reason)
    now = timezone.now()
    rows = [
        Activity(event=event, task=task, verb=verb, organizer=actor, reason=reason or description, at=now)
        for task, description in edits.items()
    ]
    Activity.objects.bulk_create(rows, batch_size=1000)
    if withdrawn:
        tell_holders(changed)
    update_holds([event])
    mark_changed(event)
    return len(restored | {task.pk for task in changed})


@transaction.atomic
def store_found_paths(event: Event, found: Mapping[Task, list[str]]) -> None:
    """Stores the files that were found for these tasks, except for a task that was edited meanwhile."""
    event = lock(event)
    current = {task.pk: task for task in event.tasks.all()}
    changed = []
    for task, paths in found.items():
        fresh = current[task.pk]
        if (fresh.title, fresh.url, fresh.paths) == (task.title, task.url, task.paths):
            fresh.found_paths = paths
            changed.append(fresh)
    Task.objects.bulk_update(changed, ["found_paths"], batch_size=200)
    relink_all(event)
    update_holds([event])
    mark_changed(event)


@transaction.atomic
def flag_task(*, task: Task, person: Person, reason: str) -> None:
    """Reports a problem with the task to the organizers."""
    limit_changes(person)
    event = lock(task.event)
    require_unblocked(person, event)
    if task.activity.filter(verb=Activity.Verb.FLAGGED, person=person).count() >= MOST_FLAGS:
        raise refusals.FLAGGED_ALREADY()
    log([task], Activity.Verb.FLAGGED, person, timezone.now(), reason=checked_reason(reason))
    notify(Notice.Kind.FLAGGED, [(organizer, task) for organizer in event.organizers()])
    mark_changed(event)


def _just_added(event: Event, fields: Mapping[str, Any]) -> Task | None:
    """Returns the newest task if it was added on the site with these same values, or else None."""
    last = event.tasks.order_by("pk").last()
    if not last or not last.is_from_site or last.is_withdrawn:
        return None
    is_same = all(getattr(last, name) == value for name, value in fields.items())
    return last if is_same else None


def _set_fields(task: Task, values: Mapping[str, Any]) -> dict[str, Any]:
    """Sets the values on the task without saving it. Returns the old values of the fields that changed."""
    old_values = {name: getattr(task, name) for name, value in values.items() if getattr(task, name) != value}
    if values.get("withdrawn") and task.is_withdrawn:
        old_values.pop("withdrawn", None)  # A ruling may have withdrawn it already.
    for name in old_values:
        setattr(task, name, values[name])
    if "paths" in old_values:
        task.found_paths = []
    task.as_listed = old_values | task.as_listed
    return old_values


def _undo_withdrawing_rulings(
    actor: Person, event: Event, tasks: TaskQuerySet, reason: str
) -> set[int | None]:
    """Returns the primary keys of the tasks that this restores."""
    pinned = tasks.filter(pinned_status=Status.WITHDRAWN)
    rulings = list(event.rulings.in_force().filter(task__in=pinned, status=Status.WITHDRAWN))
    if rulings:
        require_not_closed(event)
    for ruling in rulings:
        Corrections(actor, event, checked_reason(reason) if reason else "", attention_item="").undo(ruling)
    return {ruling.task_id for ruling in rulings}


def _describe_edit(old: Mapping[str, Any], new: Mapping[str, Any]) -> str:
    """Returns the old and new values as text for the log, so that an organizer can change them back."""
    return "; ".join(
        f"{name}: {value or '-'} → {new[name] or '-'}" for name, value in old.items() if name != "withdrawn"
    )
