"""What a comment on GitHub calls a task, and which tasks it may name at all."""

import re
from collections.abc import Iterable
from functools import cached_property

from tracker.matching.names import name_to_show
from tracker.models import Event, Repository, Task, TaskIssue
from tracker.parsing.writing import inert
from tracker.queries.cache import cached
from tracker.queries.naming import named, quoted, short_list


class NamesOnGitHub:
    """For a comment in the repository ``here``. A task that has its own issue is ``OWNER/NAME#N``."""

    def __init__(self, event: Event, here: Repository | None) -> None:
        self._event = event
        self._here = here

    def may_read(self, repository: Repository) -> bool:
        """Someone who can read one private repository may have no access to another."""
        return repository == self._here or not repository.private

    def may_name(self, task: Task) -> bool:
        return not task.issue_state or task.pk in self._refs

    def ref(self, task: Task) -> str:
        """Returns a link to the task's issue, or "" if it has none that may be named."""
        return self._refs.get(task.pk, "") if task.issue_state else ""

    def plain(self, tasks: Iterable[Task], *, is_bare: bool = False) -> str:
        """Returns the names for a sentence that goes through ``escaped``."""
        tasks = list(tasks)
        if not any(task.issue_state for task in tasks):
            return named(self._event, tasks, is_bare=is_bare)
        return short_list([self.ref(task) or quoted(name_to_show(task)) for task in tasks])

    def escaped(self, text: str, tasks: Iterable[Task]) -> str:
        """Returns the text as inert, except for the links to these tasks."""
        text = inert(text)
        for ref in filter(None, map(self.ref, tasks)):
            text = re.sub(rf"{re.escape(inert(ref))}(?![0-9])", ref, text)
        return text

    @cached_property
    def _refs(self) -> dict[int, str]:
        """They are kept with the event's version, because a plan has a comment for every pull request."""
        issues = cached(self._event, "task issues", self._read_issues)
        return {issue.task_id: issue.ref for issue in issues if self.may_read(issue.repository)}

    def _read_issues(self) -> list[TaskIssue]:
        issues = TaskIssue.objects.filter(task__event=self._event).select_related("repository")
        return list(issues.only("task", "number", "repository"))
