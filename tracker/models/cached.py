"""What is worked out once for each version of an event, and kept in this process. Nothing is invalidated.

Everyone who may see the event gets the same objects, so they hold nothing personal, and nobody changes them.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, TypeVar, cast

from cachetools import LRUCache
from django.db import DEFAULT_DB_ALIAS
from django.db.models import QuerySet
from django.utils.translation import get_language

from tracker.models.credit import Score, awards_of, leaderboard
from tracker.models.events import Event
from tracker.models.prepared import Prepared, Row
from tracker.models.queue import submissions
from tracker.models.submissions import Submission
from tracker.models.tasks import Task
from tracker.models.work import WORK_QUERIES, Standing, assembled

T = TypeVar("T")
Known = dict[int, tuple[list[Row], Standing]]  # for each task, the rows that its standing was made of


@dataclass
class _Slot:
    lock: Lock = field(default_factory=Lock)
    version: int = -1
    value: Any = None


_slots: LRUCache[Hashable, _Slot] = LRUCache(300)
_slots_lock = Lock()
_COLUMNS = [column.attname for column in Task._meta.concrete_fields]


def _of_event(query: Callable[[Any], QuerySet[Any, Any]]) -> Prepared:
    return Prepared(lambda pk: query(Task.objects.filter(event=pk).values("pk")))


_QUERIES = [
    Prepared(lambda pk: Task.objects.filter(event=pk).with_status().values_list(*_COLUMNS, "status")),
    *map(_of_event, WORK_QUERIES),
]


def shared(event: Event, name: str, make: Callable[[], T]) -> T:
    """Once for each language too."""
    return _renewed(event, (name, get_language()), lambda old: make())


def waiting_in(event: Event) -> list[Submission]:
    return _renewed(event, "waiting", lambda old: submissions(event))


def standings_in(event: Event) -> dict[int, Standing]:
    """By primary key, in order. A task whose facts are unchanged keeps its very object."""
    return _renewed(event, "standings", lambda old: _standings(event, old[1] if old else {}))[0]


def scores_in(event: Event) -> list[Score]:
    def make(old: object) -> list[Score]:
        return leaderboard(event, awards_of(event, None if event.closed_at else standings_in(event).values()))

    return _renewed(event, "scores", make)


def forget_all() -> None:
    _slots.clear()


def _renewed(event: Event, name: Hashable, make: Callable[[Any], T]) -> T:
    """Of many threads that want it at once, one makes it."""
    with _slots_lock:
        slot = _slots.setdefault((event.pk, name), _Slot())
    with slot.lock:
        if slot.version < event.version:
            slot.value, slot.version = make(slot.value), event.version
        return cast(T, slot.value)


def _standings(event: Event, known: Known) -> tuple[dict[int, Standing], Known]:
    results = [query.raw_rows(event.pk) for query in _QUERIES]
    facts: dict[int, list[Row]] = defaultdict(list)
    for rows in results:
        for row in rows:
            facts[row[0]].append(row)
    changed = {pk for pk, rows in facts.items() if pk not in known or known[pk][0] != rows}
    task_rows, *work_rows = (
        query.converted([row for row in rows if row[0] in changed])
        for query, rows in zip(_QUERIES, results, strict=True)
    )
    fresh = {each.task.pk: each for each in assembled((_task(event, row) for row in task_rows), *work_rows)}
    standings = {row[0]: fresh.get(row[0]) or known[row[0]][1] for row in results[0]}
    return standings, {pk: (facts[pk], standing) for pk, standing in standings.items()}


def _task(event: Event, row: Row) -> Task:
    task = Task.from_db(DEFAULT_DB_ALIAS, _COLUMNS, row[:-1])
    task.event, task.status = event, row[-1]
    return task
