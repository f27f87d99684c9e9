"""Updates an event's tasks from a list, without losing anyone's work."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from django.utils import timezone

from tracker import refusals
from tracker.actions.base import log, request_paths
from tracker.actions.importing.participants import ParticipantChanges, plan_listed_work, save_listed_work
from tracker.actions.notices import tell_holders
from tracker.matching.rows import LISTED_FIELDS, as_listed, tasks_of_rows, without_foreign_ids
from tracker.models import Activity, Event, Status, Task
from tracker.parsing.ids import sort_key
from tracker.parsing.task_lists.results import ListedTask, bare


@dataclass
class TaskChanges:
    listed: list[tuple[Task, ListedTask]] = field(default_factory=list)
    added: list[Task] = field(default_factory=list)
    updated: list[Task] = field(default_factory=list)
    dropped: list[Task] = field(default_factory=list)  # no longer listed, and so withdrawn
    kept: list[Task] = field(default_factory=list)  # no longer listed, but someone works on it

    updated_silently: list[Task] = field(default_factory=list)  # only is_listed or as_listed changed
    old_values: dict[str, dict[str, object]] = field(default_factory=dict)  # by sort key and field
    work: ParticipantChanges = field(default_factory=ParticipantChanges)

    def withdrawn_tasks(self) -> list[Task]:
        """Returns the tasks that this import withdraws."""
        return [task for task in self._withdrawn_or_restored() if task.withdrawn]

    def restored_tasks(self) -> list[Task]:
        """Returns the withdrawn tasks that this import restores."""
        return [task for task in self._withdrawn_or_restored() if not task.withdrawn]

    def _withdrawn_or_restored(self) -> list[Task]:
        by_row = [task for task in self.updated if "withdrawn" in self.old_values.get(task.sort_key, ())]
        return by_row + self.dropped


def plan_tasks(
    event: Event,
    listed: Sequence[ListedTask],
    home_repository: str,
    *,
    is_whole: bool,
    is_scan: bool = False,
    earlier: Sequence[ListedTask] = (),
) -> TaskChanges:
    """Returns what the list would change. It saves nothing.

    A bare ``#12`` means a pull request in ``home_repository``.
    A task that is missing from the list is withdrawn only if ``is_whole`` is true.
    With ``earlier``, only the rows in which the list differs from that one change anything.
    """
    existing = list(event.tasks.with_status())
    may_go: Sequence[Task] = existing
    if earlier:
        listed, may_go = _only_edits(existing, listed, earlier)
    tasks = _match_rows(event, existing, listed)
    changes = TaskChanges(listed=list(zip(tasks, listed, strict=True)))
    _refuse_shifted_ids(existing, changes.listed)
    # A column that the list does not have, or leaves empty throughout, erases nothing.
    fields = [
        name for name in LISTED_FIELDS if name == "withdrawn" or any(getattr(row, name) for row in listed)
    ]
    for task, row in changes.listed:
        if task.pk and row.title == row.id:  # The list has no titles.
            row = replace(row, title=task.as_listed.get("title", task.title))
        if task.is_from_site and row.id and row.title not in (task.title, task.as_listed.get("title")):
            raise refusals.ID_TAKEN(id=task.number, title=task.title)
        values = _values_from_scan(task, row) if task.pk and is_scan else _values_from_row(task, row, fields)
        if is_scan and not task.pk:
            task.is_from_site = True
        # A list may later withdraw only the tasks that it added. An export also has tasks from the site.
        values["is_listed"] = task.is_listed or (is_whole and (not task.pk or task.withdrawn))
        _plan_update(task, values, changes)
    if is_whole:
        _plan_missing_tasks(may_go, changes)

    changes.work = plan_listed_work(event, changes.listed, home_repository)
    only_work_changed = changes.work.tasks - changes.old_values.keys()
    changes.updated += [task for task in tasks if task.pk and task.sort_key in only_work_changed]
    return changes


def plan_task(task: Task, row: ListedTask, fields: Sequence[str], changes: TaskChanges) -> None:
    """Adds to ``changes`` what these fields of its row would change in one task. It saves nothing."""
    _plan_update(task, _values_from_row(task, row, fields), changes)
    changes.listed.append((task, row))


def save_tasks(event: Event, changes: TaskChanges) -> None:
    """Saves the planned changes. Hold the event's lock from planning until now."""
    Task.objects.bulk_create(changes.added, batch_size=1000)
    Task.objects.bulk_create(
        dict.fromkeys(changes.updated + changes.dropped + changes.updated_silently),
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=[*LISTED_FIELDS, "is_listed", "as_listed"],
    )
    if changes.added or changes.updated:
        request_paths(event)
    withdrawn = changes.withdrawn_tasks()
    log(withdrawn, Activity.Verb.WITHDRAWN, None, timezone.now())
    tell_holders(withdrawn)
    log(changes.restored_tasks(), Activity.Verb.RESTORED, None, timezone.now())
    save_listed_work(event, changes.work, [task for task, _row in changes.listed])


def without_statuses(event: Event, rows: Sequence[ListedTask]) -> list[ListedTask]:
    """Returns the rows without their people, statuses and shares.

    Only striking through a row withdraws a task. The word "withdrawn" in a cell only keeps it withdrawn.
    """
    withdrawn = {name for task in event.tasks.filter(withdrawn=True) for name in (task.sort_key, task.title)}

    def stays_withdrawn(row: ListedTask) -> bool:
        return row.withdrawn and (sort_key(row.id) if row.id else row.title) in withdrawn

    return [replace(row, work=(), shares=(), withdrawn=row.is_struck or stays_withdrawn(row)) for row in rows]


def _only_edits(
    existing: Sequence[Task], listed: Sequence[ListedTask], earlier: Sequence[ListedTask]
) -> tuple[list[ListedTask], list[Task]]:
    """Returns the rows to import, and the tasks that had a row in ``earlier``.

    The tasks may come from a release that read the same text differently. So a row that was not edited
    stays as its task is, and stays out if it has no task.
    """
    listed = without_foreign_ids(existing, listed, earlier)
    earlier = without_foreign_ids(existing, earlier, earlier)
    earlier_tasks = tasks_of_rows(existing, earlier)
    unedited = set(map(bare, earlier))
    left_out = {(row.title, row.url) for row, task in zip(earlier, earlier_tasks, strict=True) if not task}
    rows = []
    for row, task in zip(listed, tasks_of_rows(existing, listed), strict=True):
        if task and bare(row) in unedited:
            stored = as_listed(task)
            values = {name: getattr(stored, name) for name in LISTED_FIELDS}
            values["paths"] = tuple(stored.paths)
            rows.append(replace(row, **values))
        elif task or (row.title, row.url) not in left_out:
            rows.append(row)
    return rows, [task for task in earlier_tasks if task]


def _plan_update(task: Task, values: dict[str, object], changes: TaskChanges) -> None:
    """Sets the values on the task without saving it, and records the difference in ``changes``."""
    differing = {name for name, value in values.items() if getattr(task, name) != value}
    old_values = {name: getattr(task, name) for name in LISTED_FIELDS if name in differing}
    if not task.pk:
        changes.added.append(task)
    elif old_values:
        changes.updated.append(task)
        changes.old_values[task.sort_key] = old_values
    elif differing:
        changes.updated_silently.append(task)
    for name, value in values.items():
        setattr(task, name, value)


def _plan_missing_tasks(existing: Sequence[Task], changes: TaskChanges) -> None:
    """Withdraws the open tasks that are no longer in the list. Those that have work are kept."""
    still_listed = {task.pk for task, _row in changes.listed}
    for task in existing:
        if not task.is_listed or task.withdrawn or task.pk in still_listed:
            continue
        if task.status == Status.OPEN:
            task.withdrawn = True
            task.is_listed = False
            changes.dropped.append(task)
        else:
            changes.kept.append(task)


def _refuse_shifted_ids(existing: Sequence[Task], listed: Sequence[tuple[Task, ListedTask]]) -> None:
    """Refuses a list in which a task has another id than before, if that would move someone's work.

    This happens when someone adds or removes a row in a spreadsheet, and then numbers the rows again.
    """
    rows = {task.sort_key: row for task, row in listed}
    # The tasks whose id no longer has their row: by title, and also by title and paths.
    moved_away: dict[str | tuple[str, ...], Task] = {}
    for task in existing:
        own_row = rows.get(task.sort_key)
        if not own_row or not _is_same_task(task, own_row):
            original = as_listed(task)
            moved_away[_words(original)] = task
            moved_away[(_words(original), *original.paths)] = task
    for task, row in listed:
        if not row.id or (task.pk and _is_same_task(task, row)):
            continue
        keeps_title = task.pk and _words(row) == _words(as_listed(task))
        other = moved_away.get((_words(row), *row.paths))
        if not other and not keeps_title:
            other = moved_away.get(_words(row))
        if other and other is not task and (_has_work(task) or _has_work(other)):
            raise refusals.IDS_MOVED(title=row.title, old=other.number, new=row.id)


def _is_same_task(task: Task, row: ListedTask) -> bool:
    """Returns whether the row's title and paths fit the task, as it is now or as it was last listed."""
    versions = (task, as_listed(task))
    title_fits = row.title == row.id or any(_words(row) == _words(version) for version in versions)
    paths_fit = not row.paths or any(list(row.paths) == version.paths for version in versions)
    return title_fits and paths_fit


def _words(task: Task | ListedTask) -> str:
    """Returns the title in lower case and without punctuation, for comparing."""
    return " ".join(re.findall(r"\w+", task.title.casefold())) or task.title


def _has_work(task: Task) -> bool:
    return bool(task.pk) and task.status != Status.OPEN


def _values_from_scan(task: Task, row: ListedTask) -> dict[str, object]:
    return {"faults": row.faults, "paths": task.paths or list(row.paths)}


def _values_from_row(task: Task, row: ListedTask, fields: Sequence[str]) -> dict[str, object]:
    """Returns the row's values for the task. An edit made on the site stays until the list changes it."""
    values = {name: list(row.paths) if name == "paths" else getattr(row, name) for name in fields}
    overridden = {}
    for name, last_listed in task.as_listed.items():
        if name not in values or values[name] in (last_listed, getattr(task, name)):
            overridden[name] = last_listed
            values.pop(name, None)
    values["as_listed"] = overridden
    return values


def _match_rows(event: Event, existing: Sequence[Task], listed: Sequence[ListedTask]) -> list[Task]:
    """Returns the task for each row: found by id, or else by title or paths, or else new and unsaved."""
    matches = tasks_of_rows(existing, listed)
    used = [task.number for task in existing] + [row.id for row in listed if row.id]
    highest = max((int(number) for number in used if number.isdigit()), default=0)
    tasks = []
    for task, row in zip(matches, listed, strict=True):
        if not task:
            number = row.id
            if not number:
                highest += 1
                number = str(highest)
            task = Task(event=event, number=number, sort_key=sort_key(number))
        tasks.append(task)
    return tasks
