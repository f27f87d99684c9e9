"""A pull request as one event sees it."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property

from django.utils import timezone

from tracker.matching.files import far_paths, untouched_tasks
from tracker.matching.pulls import prefix_of
from tracker.models import Event, Finding, Person, PullRequest, Run, Status, Task
from tracker.models.pulls import Evidence
from tracker.models.status import IssueState
from tracker.parsing.titles import named_tasks
from tracker.queries.turns import Conversation, Reason, Turn, Wait


@dataclass(frozen=True)
class FinishedTask:
    """A task that is already done, and the pull request that did it. An imported list may name none."""

    task: Task
    winner: PullRequest | None


@dataclass(frozen=True)
class Collision:
    """Someone else works on the same tasks or pages, by a claim or with a pull request."""

    person: Person | None
    pull: PullRequest | None
    tasks: list[Task] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)


@dataclass
class Grounds:
    """Why a pull request is linked to one task."""

    evidence: list[str] = field(default_factory=list)
    leaves_files: bool = False

    @property
    def text(self) -> str:
        return Evidence.written(self.evidence)


@dataclass
class Submission:
    event: Event
    pull: PullRequest
    tasks: list[Task]
    conversation: Conversation
    counts: Counter[str] = field(default_factory=Counter)  # of findings that are not dismissed, by severity
    finishes: list[FinishedTask] = field(default_factory=list)
    held: list[Task] = field(default_factory=list)  # those of its tasks that it holds while it is open
    closes_issue: bool = False  # Merging it would close the tracking issue.
    reviewer: str = ""
    is_first: bool = False  # the author has had nothing merged here
    collisions: list[Collision] = field(default_factory=list)
    unnamed: list[Task] = field(default_factory=list)  # the tasks that it seems to be for, but does not name

    grounds: dict[int, Grounds] = field(default_factory=dict)  # by a task's primary key
    how_to_link: str = ""  # for the ``unnamed`` tasks, if the event has no prefix

    @property
    def tasks_with_grounds(self) -> list[tuple[Task, Grounds]]:
        return [(task, self.grounds.get(task.pk, Grounds())) for task in self.tasks]

    @property
    def is_partial(self) -> bool:
        issue_states = {task.issue_state for task in self.tasks}
        if self.pull.state == PullRequest.State.MERGED and issue_states - {IssueState.NONE}:
            return IssueState.OPEN in issue_states
        return self.pull.partial or any(grounds.leaves_files for grounds in self.grounds.values())

    @cached_property
    def is_linked_by_evidence(self) -> bool:
        """Returns whether it is linked without a numbered title. Then its title is right as it is."""
        evidence = {name for grounds in self.grounds.values() for name in grounds.evidence}
        is_weighed = bool(evidence - {Evidence.LIST, Evidence.CORRECTION})
        return is_weighed and not named_tasks(self.pull.title, prefix_of(self.event))

    @property
    def needs_numbered_title(self) -> bool:
        return bool(self.event.prefix) and not self.is_linked_by_evidence

    @property
    def run(self) -> Run | None:
        return self.conversation.run

    @property
    def paths(self) -> list[str]:
        return list(self.run.paths) if self.run else []

    @property
    def errors(self) -> int:
        return self.counts[Finding.Severity.ERROR]

    @cached_property
    def unsettled_tasks(self) -> list[Task]:
        return _unsettled(self.tasks)

    @property
    def suggested(self) -> list[Task]:
        """Returns the tasks that its title should name, if the title seems wrong. Otherwise it is empty."""
        unnamed = _unsettled(self.unnamed)
        if not unnamed or self.is_linked_by_evidence:
            return []
        if self.unsettled_tasks and not self.untouched:
            return []
        kept = [task for task in self.unsettled_tasks if task not in self.untouched]
        return sorted(kept + unnamed, key=lambda task: task.sort_key)

    @cached_property
    def working_on(self) -> list[Task]:
        """Returns the unfinished tasks that it holds, or else seems to be for."""
        return _unsettled(self.held) or _unsettled(self.unnamed)

    @property
    def is_too_late(self) -> bool:
        """Returns whether all its tasks are done or withdrawn, and it does not seem to be for others."""
        return bool(self.tasks) and not (self.unsettled_tasks or self.suggested)

    @property
    def winners(self) -> list[PullRequest]:
        """Returns the other pull requests that have finished its tasks, each once."""
        winners = []
        for finish in self.finishes:
            if finish.winner and finish.task in self.tasks and finish.winner not in winners:
                winners.append(finish.winner)
        return winners

    @cached_property
    def wait(self) -> Wait | None:
        """Returns whose turn it is, why and since when. It is None unless the pull request is open."""
        if self.pull.state != PullRequest.State.OPEN:
            return None
        if self.is_too_late and all(task.status == Status.DONE for task in self.tasks):
            merges = [winner.closed_at for winner in self.winners if winner.closed_at]
            return Wait(Turn.SUPERSEDED, Reason.FINISHED, max([self.pull.created_at, *merges]))
        return self.conversation.wait(self.errors)

    @property
    def turn(self) -> Turn | None:
        return self.wait.turn if self.wait else None

    @property
    def since(self) -> datetime:
        return self.wait.since if self.wait else self.pull.created_at

    @property
    def is_overdue(self) -> bool:
        hours = self.event.response_hours
        if not hours or self.turn not in (Turn.REVIEWER, Turn.MERGE):
            return False
        return timezone.now() - self.since > timedelta(hours=hours)

    @property
    def is_proposal(self) -> bool:
        return self.pull.repository_id == self.event.proposal_repository_id

    @cached_property
    def untouched(self) -> list[Task]:
        """Returns its unfinished tasks whose files it does not change."""
        tasks = [task for task in self.unsettled_tasks if task not in self._linked_by_files]
        return untouched_tasks(tasks, self.paths) if self._has_targets else []

    @cached_property
    def far_paths(self) -> list[str]:
        """Returns the files that it changes outside the folders of its tasks."""
        return far_paths(self.tasks, self.paths) if self._has_targets else []

    @cached_property
    def _linked_by_files(self) -> set[Task]:
        return {task for task, grounds in self.tasks_with_grounds if Evidence.FILES in grounds.evidence}

    @property
    def _has_targets(self) -> bool:
        return bool(self.paths) and not self.is_proposal


def _unsettled(tasks: list[Task]) -> list[Task]:
    return [task for task in tasks if not Status(task.status).is_settled]
