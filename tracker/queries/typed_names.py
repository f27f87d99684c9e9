"""Logins that someone typed by hand into the task list of the tracking issue."""

from django.db.models import Q

from tracker.models import Activity, Claim, Task, TrackingIssue


def names_without_claims(issue: TrackingIssue) -> dict[Task, set[str]]:
    """Returns the logins that were typed into each task's row, of people who have never worked on it."""
    if not issue.typed_names:
        return {}
    tasks = list(Task.objects.filter(event=issue.event_id).with_ids(*issue.typed_names))
    claims = Claim.objects.filter(task__in=tasks)
    openings = Activity.objects.filter(~Q(person=None), task__in=tasks, verb=Activity.Verb.OPENED)
    rows = [*claims.values_list("task", "person__login"), *openings.values_list("task", "person__login")]
    has_worked = {(task_pk, login.lower()) for task_pk, login in rows}
    logins_by_task = {}
    for task in tasks:
        logins = {login for login in issue.typed_names[task.number] if (task.pk, login) not in has_worked}
        if logins:
            logins_by_task[task] = logins
    return logins_by_task
