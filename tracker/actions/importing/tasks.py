"""Bringing an event's tasks in line with a list, without losing anyone's work."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace

from django.utils import timezone

from tracker import refusals
from tracker.actions.base import log
from tracker.actions.importing.participants import WorkChanges, plan_listed_work, save_listed_work
from tracker.actions.notices import tell_holders
from tracker.models import Activity, Event, Status, Task
from tracker.parsing.ids import sort_key
from tracker.parsing.task_lists.results import ListedTask

_FIELDS = ("title", "url", "track", "difficulty", "reviewer", "paths", "withdrawn", "faults")


@dataclass
class TaskChanges:
    listed: list[tuple[Task, ListedTask]] = field(default_factory=list)
    added: list[Task] = field(default_factory=list)
    updated: list[Task] = field(default_factory=list)
    dropped: list[Task] = field(default_factory=list)  # no longer listed, and so withdrawn
    kept: list[Task] = field(default_factory=list)  # no longer listed, but someone works on it

    unseen: list[Task] = field(default_factory=list)  # changed only in what the next import goes by
    old_values: dict[str, dict[str, object]] = field(default_factory=dict)  # by sort key and field
    work: WorkChanges = field(default_factory=WorkChanges)

    def whose_withdrawal_is(self, withdrawn: bool) -> list[Task]:
        """The tasks that this withdraws, or else those that it restores."""
        flipped = (task for task in self.updated if "withdrawn" in self.old_values.get(task.sort_key, ()))
        return [task for task in (*flipped, *self.dropped) if task.withdrawn == withdrawn]


def plan_tasks(
    event: Event, listed: Sequence[ListedTask], home_repository: str, *, is_whole: bool, is_scan: bool = False
) -> TaskChanges:
    """It writes nothing. A bare ``#12`` is in ``home_repository``. Only a whole list withdraws tasks."""
    existing = list(event.tasks.with_status())
    changes = TaskChanges(listed=list(zip(_match(event, existing, listed), listed, strict=True)))
    _refuse_shifted_ids(existing, changes.listed)
    # A column that the list does not have, or leaves empty throughout, erases nothing.
    fields = [name for name in _FIELDS if name == "withdrawn" or any(getattr(row, name) for row in listed)]
    for task, row in changes.listed:
        if task.pk and row.title == row.id:  # a list without titles
            row = replace(row, title=task.as_listed.get("title", task.title))
        if task.is_from_site and row.id and row.title not in (task.title, task.as_listed.get("title")):
            raise refusals.ID_TAKEN(id=task.number, title=task.title)
        facts = _found_again(task, row) if task.pk and is_scan else _facts(task, row, fields)
        task.is_from_site |= is_scan and not task.pk
        # Only the list that brought a task may withdraw it: an export has the others too.
        facts["is_listed"] = task.is_listed or (is_whole and (not task.pk or task.withdrawn))
        differing = {name for name, value in facts.items() if getattr(task, name) != value}
        if not task.pk:
            changes.added.append(task)
        elif old := {name: getattr(task, name) for name in _FIELDS if name in differing}:
            changes.updated.append(task)
            changes.old_values[task.sort_key] = old
        elif differing:
            changes.unseen.append(task)
        vars(task).update(facts)
    still_listed = {task.pk for task, _row in changes.listed}
    for task in existing:
        if is_whole and task.is_listed and task.pk not in still_listed and not task.withdrawn:
            task.withdrawn = task.status == Status.OPEN
            task.is_listed = not task.withdrawn
            (changes.dropped if task.withdrawn else changes.kept).append(task)

    changes.work = plan_listed_work(event, changes.listed, home_repository)
    restaffed = changes.work.tasks - changes.old_values.keys()
    changes.updated += [task for task, _row in changes.listed if task.pk and task.sort_key in restaffed]
    return changes


def save_tasks(event: Event, changes: TaskChanges) -> None:
    """Hold the event's lock, as when they were planned."""
    Task.objects.bulk_create(changes.added, batch_size=1000)
    Task.objects.bulk_create(
        dict.fromkeys(changes.updated + changes.dropped + changes.unseen),
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=[*_FIELDS, "is_listed", "as_listed"],
    )
    log(withdrawn := changes.whose_withdrawal_is(True), Activity.Verb.WITHDRAWN, None, timezone.now())
    tell_holders(withdrawn)
    log(changes.whose_withdrawal_is(False), Activity.Verb.RESTORED, None, timezone.now())
    save_listed_work(event, changes.work, [task for task, _row in changes.listed])


def _refuse_shifted_ids(existing: Sequence[Task], listed: Sequence[tuple[Task, ListedTask]]) -> None:
    """When a row is added or removed and the ids are filled down again, work would land on other tasks."""
    rows = {task.sort_key: row for task, row in listed}

    def is_same(task: Task, row: ListedTask | None) -> bool:
        versions = (task, _as_listed(task))
        has_title = row and (row.title == row.id or _words(row) in map(_words, versions))
        return bool(
            row and has_title and (not row.paths or any(list(row.paths) == v.paths for v in versions))
        )

    moved_away = {
        name: task
        for task in existing
        if not is_same(task, rows.get(task.sort_key))
        for name in (_words(_as_listed(task)), (_words(_as_listed(task)), *_as_listed(task).paths))
    }
    for task, row in listed:
        if not row.id or (task.pk and is_same(task, row)):
            continue
        keeps_title = task.pk and _words(row) == _words(_as_listed(task))
        other = moved_away.get((_words(row), *row.paths)) or (not keeps_title and moved_away.get(_words(row)))
        if other and other is not task and any(_has_work(each) for each in (task, other)):
            raise refusals.IDS_MOVED(title=row.title, old=other.number, new=row.id)


def _words(task: Task | ListedTask) -> str:
    return " ".join(re.findall(r"\w+", task.title.casefold())) or task.title


def _has_work(task: Task) -> bool:
    return bool(task.pk) and task.status != Status.OPEN


def without_statuses(event: Event, rows: Sequence[ListedTask]) -> list[ListedTask]:
    """The word "withdrawn" in a cell keeps a task so, but only striking the row makes it so."""
    withdrawn = {name for task in event.tasks.filter(withdrawn=True) for name in (task.sort_key, task.title)}

    def stays_withdrawn(row: ListedTask) -> bool:
        return row.withdrawn and (sort_key(row.id) if row.id else row.title) in withdrawn

    return [replace(row, work=(), shares=(), withdrawn=row.is_struck or stays_withdrawn(row)) for row in rows]


def _found_again(task: Task, row: ListedTask) -> dict[str, object]:
    return {"faults": row.faults, "paths": task.paths or list(row.paths)}


def _facts(task: Task, row: ListedTask, fields: Sequence[str]) -> dict[str, object]:
    """What the row says, but for fields that were edited on the site and have not changed in the list."""
    facts = {name: list(row.paths) if name == "paths" else getattr(row, name) for name in fields}
    unchanged = {
        name: old
        for name, old in task.as_listed.items()
        if facts.get(name, old) in (old, getattr(task, name))
    }
    return {name: value for name, value in facts.items() if name not in unchanged} | {"as_listed": unchanged}


def _match(event: Event, existing: Sequence[Task], listed: Sequence[ListedTask]) -> list[Task]:
    """The task for each row: by id, else by title or path, else a new one with a number never used."""
    by_key = {task.sort_key: task for task in existing}
    matches = [by_key.pop(sort_key(row.id), None) if row.id else None for row in listed]
    likenesses: list[Callable[[Task | ListedTask], Hashable]] = [
        lambda task: (task.title, task.track, tuple(task.paths), task.url),
        lambda task: (task.title, task.track),
        lambda task: task.title,
        lambda task: tuple(task.paths),
    ]
    for likeness in likenesses if by_key and not all(row.id for row in listed) else ():
        candidates = defaultdict(list)
        for task in by_key.values():
            candidates[likeness(_as_listed(task))].append(task)
        for index, row in enumerate(listed):
            if not (row.id or matches[index]) and likeness(row) and (alike := candidates[likeness(row)]):
                matches[index] = by_key.pop(alike.pop(0).sort_key)

    used = [task.number for task in existing] + [row.id for row in listed if row.id]
    last = max((int(number) for number in used if number.isdigit()), default=0)
    tasks = []
    for match, row in zip(matches, listed, strict=True):
        if not match:
            number = row.id or str(last := last + 1)
            match = Task(event=event, number=number, sort_key=sort_key(number))
        tasks.append(match)
    return tasks


def _as_listed(task: Task) -> Task:
    return (
        Task(**{name: getattr(task, name) for name in _FIELDS} | task.as_listed) if task.as_listed else task
    )
