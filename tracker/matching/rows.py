"""Which task each row of a list stands for."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from tracker.models import Task
from tracker.parsing.ids import sort_key
from tracker.parsing.task_lists.results import ListedTask

LISTED_FIELDS = ("title", "url", "track", "difficulty", "reviewer", "paths", "withdrawn", "faults")

# The strictest comes first.
_COMPARISONS: list[Callable[[Task | ListedTask], Hashable]] = [
    lambda task: (task.title, task.track, tuple(task.paths), task.url),
    lambda task: (task.title, task.url) if task.url else None,
    lambda task: (task.title, *task.paths) if any("/" in path for path in task.paths) else None,
    lambda task: (task.title, task.track),
    lambda task: task.title,
    lambda task: task.title.replace("__", ""),  # An earlier release read "Kettle.__init__" as "Kettle.init".
    lambda task: (task.url, *task.paths) if task.url and task.paths else None,
    lambda task: tuple(task.paths),
    lambda task: task.url if "/blob/" in task.url else None,
]
_WORD_END = re.compile(r"\W* |[(（：]")
_NAMES_SOMEONE = re.compile(r"[@#]\w|\bby$|\bto$")


def tasks_of_rows(tasks: Sequence[Task], rows: Sequence[ListedTask]) -> list[Task | None]:
    """Returns the task for each row, or None. It is found by id, or else by title, link or paths."""
    unmatched = {task.sort_key: task for task in tasks}
    matches = [unmatched.pop(sort_key(row.id), None) if row.id else None for row in rows]
    if all(row.id for row in rows):
        return matches
    for key_of in _COMPARISONS:
        candidates = defaultdict(list)
        for task in unmatched.values():
            candidates[key_of(as_listed(task))].append(task)
        waiting = {index: key_of(row) for index, row in enumerate(rows) if not (row.id or matches[index])}
        for key, count in Counter(waiting.values()).items():
            candidates[key] = _likeliest(candidates[key], count)[::-1]
        for index, key in waiting.items():
            if key and candidates[key]:
                matches[index] = unmatched.pop(candidates[key].pop().sort_key)
    _match_by_start(rows, matches, unmatched)
    return matches


def without_foreign_ids(
    tasks: Sequence[Task], rows: Sequence[ListedTask], followed: Sequence[ListedTask]
) -> Sequence[ListedTask]:
    """Returns the rows, but without ids if the tasks were not numbered by them.

    An earlier release numbered some lists from 1. ``followed`` is the list that the tasks last followed.
    """
    titles = {task.sort_key: as_listed(task).title for task in tasks}
    known_titles = set(titles.values())
    for row in followed:
        if row.id and row.title in known_titles and titles.get(sort_key(row.id)) != row.title:
            return [replace(row, id=None) for row in rows]
    return rows


def as_listed(task: Task) -> Task:
    """Returns the task as the list last had it, without the edits that were made on the site."""
    if not task.as_listed:
        return task
    values = {name: getattr(task, name) for name in LISTED_FIELDS} | task.as_listed
    return Task(**values)


def _likeliest(candidates: list[Task], rows: int) -> list[Task]:
    """Returns the tasks for this many rows that are alike, in order.

    If there are too many tasks, the first are left over: an earlier release read example rows as tasks.
    """
    in_use = [task for task in candidates if not task.withdrawn]
    return in_use[-rows:] if len(in_use) >= rows else candidates


def _match_by_start(
    rows: Sequence[ListedTask], matches: list[Task | None], unmatched: dict[str, Task]
) -> None:
    """Matches a row and a task whose titles differ only in words about people at the end of one."""
    by_title = {as_listed(task).title: task for task in unmatched.values()}
    by_start = {start: task for title, task in by_title.items() for start in _starts(title)}
    for index, row in enumerate(rows):
        if row.id or matches[index]:
            continue
        for task in (by_start.get(row.title), *map(by_title.get, _starts(row.title))):
            if task and task.sort_key in unmatched:
                matches[index] = unmatched.pop(task.sort_key)
                break


def _starts(title: str) -> list[str]:
    """Returns the starts of the title after which it names someone, the longest first."""
    ends = [end.start() for end in _WORD_END.finditer(title) if _NAMES_SOMEONE.search(title, end.start())]
    return [title[:end] for end in reversed(ends)]
