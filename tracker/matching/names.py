"""The index of an event's task names, for comments and pull requests alike."""

from collections.abc import Sequence
from functools import lru_cache

from tracker.models import Event, Task
from tracker.parsing.task_names import NamedTask, NameIndex


def name_indexes(events: Sequence[Event]) -> dict[int, NameIndex]:
    """Returns an index for each event's primary key, with one query. Withdrawn tasks are left out."""
    tasks: dict[int, list[NamedTask]] = {event.pk: [] for event in events}
    rows = Task.objects.not_withdrawn().filter(event__in=events)
    for event_pk, id_, title, paths, found in rows.values_list(
        "event", "number", "title", "paths", "found_paths"
    ):
        tasks[event_pk].append(NamedTask(id_, title, (*paths, *found)))
    return {event_pk: _index_of(tuple(named)) for event_pk, named in tasks.items()}


@lru_cache(maxsize=50)
def _index_of(tasks: tuple[NamedTask, ...]) -> NameIndex:
    """The key is all that the index is made from, so the result is never out of date."""
    return NameIndex(tasks)
