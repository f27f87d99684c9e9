"""The index of an event's task names, for comments and pull requests alike."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from django.db.models import Aggregate, TextField
from django.db.models.functions import Cast, JSONArray

from tracker.models import Event, Task
from tracker.parsing.ids import sort_key
from tracker.parsing.task_names import NamedTask, NameIndex

_NUMBERED_ROW = re.compile(r"^\|? ?(?:No\. ?)?[0-9]{1,8} {0,9}\|", re.MULTILINE)


class _JsonList(Aggregate):
    """All rows as the text of one JSON list. At 3,500 tasks, that is far faster than 3,500 rows."""

    function = "JSON_GROUP_ARRAY"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="JSON_AGG(%(expressions)s)::text", **context)


def name_indexes(events: Sequence[Event]) -> dict[int, NameIndex]:
    """Returns an index for each event's primary key, with one query. Withdrawn tasks are left out."""
    row = JSONArray("number", "title", Cast("paths", TextField()), Cast("found_paths", TextField()))
    tasks = Task.objects.not_withdrawn().filter(event__in=events).order_by()
    rows = dict(tasks.values_list("event").annotate(rows=_JsonList(row)))
    return {event.pk: _index_of(rows.get(event.pk, "[]")) for event in events}


def uses_numbers(event: Event) -> bool:
    """Returns whether people know the tasks by number: from titles with a prefix, or from the list."""
    if event.prefix not in ("", event.slug):
        return not hasattr(event, "label")
    return hasattr(event, "issue") and bool(_NUMBERED_ROW.search(event.issue.body))


def name_to_show(task: Task) -> str:
    """Returns the task's title. A title that is only a file's name gets its folder: "chapter2/1.mdx"."""
    for path in task.known_paths:
        if path.endswith(f"/{task.title}"):
            return "/".join(path.split("/")[-2:])
    return task.title


@lru_cache(maxsize=50)
def _index_of(rows: str) -> NameIndex:
    """The key is all that the index is made from, so the result is never out of date."""
    tasks = [
        NamedTask(id_, title, (*json.loads(paths), *json.loads(found)))
        for id_, title, paths, found in json.loads(rows)
    ]
    return NameIndex(sorted(tasks, key=lambda task: sort_key(task.id)))
