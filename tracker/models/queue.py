"""Pull requests with their tasks, their findings and whose turn it is."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from tracker.models.events import Event
from tracker.models.pulls import Link, PullQuerySet, PullRequest
from tracker.models.runs import Finding, Run
from tracker.models.status import Status
from tracker.models.tasks import Task


class Turn(models.TextChoices):
    REVIEWER = "reviewer", _("Ready for review")
    AUTHOR = "author", _("With its author")
    SUPERSEDED = "superseded", _("Already done by others")


@dataclass
class Submission:
    pull: PullRequest
    tasks: list[Task]
    run: Run | None
    findings: list[Finding]

    @cached_property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity != Finding.Severity.STYLE]

    @cached_property
    def style(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == Finding.Severity.STYLE]

    @cached_property
    def errors(self) -> int:
        return sum(finding.severity == Finding.Severity.ERROR for finding in self.faults)

    @property
    def warnings(self) -> int:
        return len(self.faults) - self.errors

    @property
    def turn(self) -> Turn | None:
        if self.pull.state != PullRequest.State.OPEN:
            return None
        if all(task.status == Status.DONE for task in self.tasks):
            return Turn.SUPERSEDED
        return Turn.AUTHOR if self.pull.draft or self.errors else Turn.REVIEWER


def submissions(event: Event, pulls: PullQuerySet) -> list[Submission]:
    """Five queries, however many pull requests there are."""
    chosen = list(pulls.select_related("repository", "author"))
    among: Iterable[Any] = chosen if pulls.query.is_sliced else pulls.values("pk")
    links = Link.objects.filter(task__event=event, pull__in=among)
    pulls_of = defaultdict(set)
    for task_pk, pull_pk in links.values_list("task", "pull"):
        pulls_of[task_pk].add(pull_pk)
    tasks_of: dict[int, list[Task]] = defaultdict(list)
    for task in Task.objects.filter(pk__in=links.values("task")).with_status():
        for pull_pk in pulls_of[task.pk]:
            tasks_of[pull_pk].append(task)

    runs = Run.objects.current().filter(pull__in=among, pull__state=PullRequest.State.OPEN)
    run_of = {run.pull_id: run for run in runs}
    findings_of = defaultdict(list)
    for finding in Finding.objects.filter(run__in=runs):
        findings_of[finding.run_id].append(finding)
    return [
        Submission(pull, tasks_of[pull.pk], run := run_of.get(pull.pk), findings_of[run.pk] if run else [])
        for pull in chosen
    ]
