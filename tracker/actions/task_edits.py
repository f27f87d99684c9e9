"""Adding and changing tasks on the site."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.actions import Refused, checked_reason, lock, require_organizer, touch
from tracker.actions.holds import update_holds
from tracker.actions.limits import pace
from tracker.actions.links import relink_all
from tracker.actions.log import log
from tracker.actions.notices import notify, tell_holders
from tracker.models import Activity, Event, Notice, Person, Task
from tracker.parsing.ids import UnreadableIds, read_ids, single_id, sort_key

MOST_FLAGS = 3  # by one person on one task


def tasks_typed(event: Event, typed: str) -> list[Task]:
    try:
        keys = set(map(sort_key, read_ids(typed)))
    except UnreadableIds:
        keys = set()
    if not keys or len(tasks := list(event.tasks.filter(sort_key__in=keys))) != len(keys):
        raise Refused("task_unknown", _("Type only this event's task numbers, like 8, 28-30."))
    return tasks


@transaction.atomic
def add_task(*, actor: Person, event: Event, number: str, facts: Mapping[str, Any]) -> Task:
    """Without a number, it gets the next."""
    require_organizer(actor, event)
    event = lock(event)
    if not number:
        numbers = event.tasks.values_list("number", flat=True)
        number = str(max(map(int, filter(str.isdigit, numbers)), default=0) + 1)
    if not (id_ := single_id(number)):
        raise Refused("bad_id", _("A task's id looks like 8 or A-1."))
    if event.tasks.with_ids(id_).exists():
        raise Refused("repeated_id", _("There is a task %(id)s already.") % {"id": id_})
    task = event.tasks.create(number=id_, sort_key=sort_key(id_), is_from_site=True, **facts)
    log([task], Activity.Verb.ADDED, None, timezone.now(), organizer=actor)
    relink_all(event)
    touch(event)
    return task


@transaction.atomic
def edit_tasks(
    *, actor: Person, event: Event, tasks: Sequence[Task], facts: Mapping[str, Any], reason: str = ""
) -> int:
    """Say how many changed."""
    require_organizer(actor, event)
    event = lock(event)
    if (
        facts.get("withdrawn") is False
        and tasks
        and all(task.is_withdrawn and not task.withdrawn for task in tasks)
    ):
        raise Refused("ruled", _("A ruling withdrew it. To restore it, undo that in the task's history."))
    changed = []
    for task in event.tasks.filter(pk__in=[task.pk for task in tasks]):
        if old := {
            name: getattr(task, name) for name, value in facts.items() if getattr(task, name) != value
        }:
            vars(task).update(facts, as_listed=old | task.as_listed)
            changed.append(task)
    Task.objects.bulk_create(
        changed, 1000, update_conflicts=True, unique_fields=["id"], update_fields=[*facts, "as_listed"]
    )
    verb = {True: Activity.Verb.WITHDRAWN, False: Activity.Verb.RESTORED, None: Activity.Verb.EDITED}
    reason = reason and checked_reason(reason)
    log(changed, verb[facts.get("withdrawn")], None, timezone.now(), organizer=actor, reason=reason)
    if facts.get("withdrawn"):
        tell_holders(changed)
    update_holds(event)
    touch(event)
    return len(changed)


@transaction.atomic
def flag_task(*, task: Task, person: Person, reason: str) -> None:
    pace(person)
    event = lock(task.event)
    if task.activity.filter(verb=Activity.Verb.FLAGGED, person=person).count() >= MOST_FLAGS:
        raise Refused("flagged", _("You have flagged this task already. The organizers have been told."))
    log([task], Activity.Verb.FLAGGED, person, timezone.now(), reason=checked_reason(reason))
    notify(Notice.Kind.FLAGGED, [(organizer, task) for organizer in event.organizers()])
    touch(event)
