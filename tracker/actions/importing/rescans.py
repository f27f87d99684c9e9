"""Stores the result of scanning an event's pages again."""

from collections.abc import Mapping
from datetime import datetime

from django.db import transaction

from tracker.actions.base import lock, mark_changed
from tracker.actions.notices import notify
from tracker.models import Event, Notice, Task
from tracker.queries.attention.collect import scan_disagreement
from tracker.queries.task_states import task_states


@transaction.atomic
def store_rescan(event: Event, is_fixed: Mapping[int, bool], started_at: datetime) -> None:
    """Stores whether each task's page is fixed. If a status disagrees, it tells the organizers once."""
    event = lock(event)
    for verdict in (True, False):
        tasks = Task.objects.filter(pk__in=[pk for pk, fixed in is_fixed.items() if fixed == verdict])
        tasks.update(is_fixed=verdict, rescanned_at=started_at)
    told = set(Notice.objects.filter(task__event=event).values_list("task", "kind"))
    organizers = list(event.organizers())
    for state in task_states(event, event.tasks.exclude(faults="")):
        kind = scan_disagreement(state)
        if kind and (state.task.pk, kind) not in told:
            notify(kind, [(person, state.task) for person in organizers])
    mark_changed(event)
