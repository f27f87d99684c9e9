"""How a contributor makes a pull request count for a task, in an event that has no title prefix."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from tracker.models import Event, Task, TaskIssue, TrackingIssue


class HowToLink(NamedTuple):
    sentence: str
    text: str = ""  # to paste into the description


class LinkGuide:
    """Knows the issues of these events. It makes no query for events that have a prefix."""

    def __init__(self, events: Iterable[Event], tasks: Iterable[Task] | None = None) -> None:
        without_prefix = [event for event in events if not event.prefix]
        issues = TrackingIssue.objects.filter(event__in=without_prefix)
        self._tracking_issues = _refs(issues.values_list("event", "repository__name", "number"))
        task_issues = TaskIssue.objects.filter(task__event__in=without_prefix)
        if tasks is not None:
            task_issues = task_issues.filter(task__in=tasks)
        self._task_issues = _refs(task_issues.values_list("task", "repository__name", "number"))

    def how_to_link(self, event: Event, tasks: Sequence[Task]) -> HowToLink:
        if tasks and all(task.pk in self._task_issues for task in tasks):
            text = ", ".join(f"Fixes {self._task_issues[task.pk]}" for task in tasks)
            return HowToLink(_("In the pull request's description, write “%(text)s”.") % {"text": text}, text)
        if issue := self._tracking_issues.get(event.pk):
            sentence = _("In the pull request's description, mention %(issue)s and the task's name.")
            names = ", ".join(task.title for task in tasks)
            return HowToLink(sentence % {"issue": issue}, f"Part of {issue}: {names}")
        return HowToLink(_("In the pull request's title, write the task's name."))


def _refs(rows: Iterable[tuple[int, str, int]]) -> dict[int, str]:
    return {pk: f"{repository}#{number}" for pk, repository, number in rows}
