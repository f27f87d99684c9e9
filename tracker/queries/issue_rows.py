"""The rows of the tracking issue: the task of each, and what was typed there but not followed."""

from collections.abc import Sequence
from datetime import datetime

from django.db.models import Q

from tracker.matching.rows import tasks_of_rows, without_foreign_ids
from tracker.models import Activity, Claim, Status, Task, TrackingIssue
from tracker.parsing.task_lists.reader import RepeatedId, read_task_list
from tracker.parsing.task_lists.results import ListedTask

TICK = "[x]"  # stands for a tick among the logins of ``TrackingIssue.offers``


def rows_in(body: str) -> list[ListedTask]:
    """Returns the rows of one version of the issue. There are none if it cannot be read."""
    try:
        return read_task_list(body).tasks
    except RepeatedId:
        return []


def rows_by_task(
    tasks: Sequence[Task], rows: Sequence[ListedTask], followed: Sequence[ListedTask]
) -> dict[Task, ListedTask]:
    """Returns each task's row. ``followed`` is the list that the tasks last followed."""
    matches = tasks_of_rows(tasks, without_foreign_ids(tasks, rows, followed))
    return {task: row for task, row in zip(matches, rows, strict=True) if task}


def open_offers(issue: TrackingIssue) -> dict[Task, set[str]]:
    """Returns the logins and ticks in each task's row that wait for an organizer.

    A login waits until that person claims the task or opens a pull request for it. A tick waits until the
    task is done, or an organizer sets its status.
    """
    if not issue.offers:
        return {}
    tasks = list(Task.objects.filter(event=issue.event_id).with_ids(*issue.offers).with_status())
    claims = Claim.objects.filter(task__in=tasks)
    activity = Activity.objects.filter(task__in=tasks)
    openings = activity.filter(~Q(person=None), verb=Activity.Verb.OPENED)
    answers = [
        *claims.values_list("task", "person__login", "ended_at"),
        *openings.values_list("task", "person__login", "at"),
    ]
    for task_pk, at in activity.filter(verb=Activity.Verb.STATUS).values_list("task", "at"):
        answers.append((task_pk, TICK, at))
    waiting = {task.pk: dict(issue.offers[task.number]) for task in tasks}
    for task_pk, name, until in answers:
        typed_at = waiting[task_pk].get(name.lower())
        if typed_at and (until is None or until > datetime.fromisoformat(typed_at)):
            del waiting[task_pk][name.lower()]
    return {task: set(waiting[task.pk]) for task in tasks if waiting[task.pk] and task.status < Status.DONE}
