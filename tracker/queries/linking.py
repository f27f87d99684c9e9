"""How a pull request comes to count for a task without a numbered title, and why it does not yet."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from tracker.models import Event, PullRequest, Task, TaskIssue, TrackingIssue
from tracker.models.status import IssueState
from tracker.parsing.changes import Change, change_in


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


def why_not_linked(pull: PullRequest, tasks: Sequence[Task]) -> str:
    """Returns what an organizer should know before they accept a suggestion."""
    if change_in(pull.title, "", " ".join(task.title for task in tasks)) == Change.SMALL:
        text = _("It was not linked, because it looks like a small fix.")
    else:
        text = _("It was not linked. A typo fix or a change to many pages can have the same evidence.")
    if pull.state != PullRequest.State.MERGED:
        return text
    if any(task.issue_state == IssueState.OPEN for task in tasks):
        effect = _("It is merged, so linking it credits its author when the task's issue closes.")
    else:
        effect = _("It is merged, so linking it finishes the task and credits its author.")
    return f"{text} {effect}".replace("。 ", "。")


def _refs(rows: Iterable[tuple[int, str, int]]) -> dict[int, str]:
    return {pk: f"{repository}#{number}" for pk, repository, number in rows}
