from django.db.models import Q

from tracker.models.activity import Activity
from tracker.models.claims import Claim
from tracker.models.events import TrackingIssue
from tracker.models.tasks import Task


def names_without_work(issue: TrackingIssue) -> dict[Task, set[str]]:
    """The logins that were typed into each task's row on GitHub, of people who have never worked on it."""
    if not issue.typed_names:
        return {}
    tasks = list(Task.objects.filter(event=issue.event_id).with_ids(*issue.typed_names))
    worked = [
        *Claim.objects.filter(task__in=tasks).values_list("task", "person__login"),
        *Activity.objects.filter(~Q(person=None), task__in=tasks, verb=Activity.Verb.OPENED).values_list(
            "task", "person__login"
        ),
    ]
    known = {(task, login.lower()) for task, login in worked}
    return {
        task: logins
        for task in tasks
        if (logins := {login for login in issue.typed_names[task.number] if (task.pk, login) not in known})
    }
