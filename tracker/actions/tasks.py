"""Adding and changing tasks on the site."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from tracker import refusals
from tracker.actions.base import lock, log, mark_changed
from tracker.actions.github.holds import update_holds
from tracker.actions.github.links import relink_all
from tracker.actions.notices import notify, tell_holders
from tracker.actions.permissions import require_organizer, require_running, require_unblocked
from tracker.actions.rulings import Corrections
from tracker.forms.inputs import checked_reason
from tracker.models import Activity, Event, Notice, Person, Status, Task
from tracker.models.tasks import TaskQuerySet
from tracker.parsing.ids import single_id, sort_key
from tracker.rate_limits import limit_changes

MOST_FLAGS = 3  # by one person on one task


@transaction.atomic
def add_task(*, actor: Person, event: Event, number: str, facts: Mapping[str, Any]) -> Task:
    """Without a number, it gets the next. Adding the very same task twice in a row adds it once."""
    require_organizer(actor, event)
    event = lock(event)
    if not number and (same := _just_added(event, facts)):
        return same
    if not number:
        numbers = event.tasks.values_list("number", flat=True)
        number = str(max(map(int, filter(str.isdigit, numbers)), default=0) + 1)
    if not (id_ := single_id(number)):
        raise refusals.BAD_TASK_ID()
    if event.tasks.with_ids(id_).exists():
        raise refusals.TASK_ID_EXISTS(id=id_)
    task = event.tasks.create(number=id_, sort_key=sort_key(id_), is_from_site=True, **facts)
    log([task], Activity.Verb.ADDED, None, timezone.now(), organizer=actor)
    relink_all(event)
    mark_changed(event)
    return task


def _just_added(event: Event, facts: Mapping[str, Any]) -> Task | None:
    last = event.tasks.order_by("pk").last()
    if not last or not last.is_from_site or last.is_withdrawn:
        return None
    return last if all(getattr(last, name) == value for name, value in facts.items()) else None


@transaction.atomic
def edit_tasks(
    *, actor: Person, event: Event, tasks: Sequence[Task], facts: Mapping[str, Any], reason: str = ""
) -> int:
    """Returns how many tasks changed."""
    require_organizer(actor, event)
    event = lock(event)
    chosen = event.tasks.filter(pk__in=[task.pk for task in tasks])
    restored = _undo_withdrawing_rulings(actor, event, chosen) if facts.get("withdrawn") is False else set()
    changed, old_values = [], []
    for task in chosen:
        old = {name: getattr(task, name) for name, value in facts.items() if getattr(task, name) != value}
        if facts.get("withdrawn") and task.is_withdrawn:
            old.pop("withdrawn", None)
        if old:
            vars(task).update({name: facts[name] for name in old}, as_listed=old | task.as_listed)
            changed.append(task)
            old_values.append(_described(old, facts))
    Task.objects.bulk_create(
        changed, 1000, update_conflicts=True, unique_fields=["id"], update_fields=[*facts, "as_listed"]
    )
    verb = {True: Activity.Verb.WITHDRAWN, False: Activity.Verb.RESTORED, None: Activity.Verb.EDITED}
    reason = reason and checked_reason(reason)
    logged = {"event": event, "verb": verb[facts.get("withdrawn")], "organizer": actor, "at": timezone.now()}
    Activity.objects.bulk_create(
        (
            Activity(task=task, reason=reason or old, **logged)
            for task, old in zip(changed, old_values, strict=True)
        ),
        batch_size=1000,
    )
    if facts.get("withdrawn"):
        tell_holders(changed)
    update_holds([event])
    mark_changed(event)
    return len(restored | {task.pk for task in changed})


def _undo_withdrawing_rulings(actor: Person, event: Event, tasks: TaskQuerySet) -> set[int | None]:
    """Returns the primary keys of the tasks that this restores."""
    pinned = tasks.filter(pinned_status=Status.WITHDRAWN)
    rulings = list(event.rulings.in_force().filter(task__in=pinned, status=Status.WITHDRAWN))
    if rulings:
        require_running(event)
    for ruling in rulings:
        Corrections(actor, event, reason="", attention_item="").undo(ruling)
    return {ruling.task_id for ruling in rulings}


def _described(old: Mapping[str, Any], new: Mapping[str, Any]) -> str:
    """For the log, so that an edit can be taken back."""
    return "; ".join(
        f"{name}: {value or '-'} → {new[name] or '-'}" for name, value in old.items() if name != "withdrawn"
    )


@transaction.atomic
def flag_task(*, task: Task, person: Person, reason: str) -> None:
    limit_changes(person)
    event = lock(task.event)
    require_unblocked(person, event)
    if task.activity.filter(verb=Activity.Verb.FLAGGED, person=person).count() >= MOST_FLAGS:
        raise refusals.FLAGGED_ALREADY()
    log([task], Activity.Verb.FLAGGED, person, timezone.now(), reason=checked_reason(reason))
    notify(Notice.Kind.FLAGGED, [(organizer, task) for organizer in event.organizers()])
    mark_changed(event)
