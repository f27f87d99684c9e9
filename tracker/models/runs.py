"""The results of checking a pull request: runs, findings, previews and pictures."""

import textwrap
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from tracker.models.pulls import PullRequest
from tracker.models.reviews import Dismissal


class RunQuerySet(models.QuerySet["Run"]):
    def current(self) -> Self:
        return self.filter(head_sha=models.F("pull__head_sha"))


class Run(models.Model):
    """One validation of one head commit. No run means "not checked", never "passed"."""

    class Failure(models.TextChoices):
        FETCH = "fetch", _("The commits could not be fetched. Docathon will retry.")
        SOURCE = (
            "source",
            _("The library's source could not be fetched. Docathon will retry."),
        )
        LIMIT = "limit", _("Checking the pages took too long.")
        CONFIG = "config", _("[tool.docathon] on the base branch has an error. Run docathon lint to see it.")
        CRASH = "crash", _("The check failed. The cause is in the server's log.")

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="runs")
    head_sha = models.TextField()
    basis = models.TextField(default="")  # the base branch and the settings; it is redone when they change
    paths = models.JSONField(default=list)  # all that the pull request changes
    committed_at = models.DateTimeField(null=True)
    pages = models.PositiveIntegerField(default=0)
    findings_left_out = models.PositiveIntegerField(default=0)
    failure = models.TextField(choices=Failure, default="")
    finished_at = models.DateTimeField()  # if the author answered its errors: when they were first found
    errors_cleared_at = models.DateTimeField(null=True)  # by the push after the last run that had any

    objects = RunQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pull", "head_sha"], name="one_run_per_head")]


class FindingQuerySet(models.QuerySet["Finding"]):
    def not_dismissed(self, dismissals: models.QuerySet[Dismissal]) -> Self:
        dismissals = dismissals.filter(pull=OuterRef("run__pull"), fingerprint=OuterRef("fingerprint"))
        return self.exclude(Exists(dismissals))


class Finding(models.Model):
    class Severity(models.TextChoices):
        ERROR = "error", _("Error")
        WARNING = "warning", _("Warning")
        STYLE = "style", _("Style")

    run = models.ForeignKey(Run, models.CASCADE, related_name="findings")
    path = models.TextField()
    line = models.PositiveIntegerField()
    rule = models.TextField()
    severity = models.TextField(choices=Severity)
    messages = models.JSONField()
    fix = models.JSONField(null=True)
    fingerprint = models.TextField()
    places = models.JSONField(default=list)  # for each of its lines, a hash of the path, rule and text

    objects = FindingQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]

    @property
    def suggestion(self) -> str:
        """Returns the text to write in place of the line. It is empty unless there is a short fix."""
        lines = self.fix["lines"] if self.fix else []
        if len(lines) > 3 or not all(lines):
            return ""
        return textwrap.dedent("\n".join(lines)).strip()

    @property
    def message(self) -> str:
        return str(self.messages["zh_hans" if get_language() == "zh-hans" else "en"])


class Preview(models.Model):
    """One page of a run."""

    class Change(models.TextChoices):
        ADDED = "added", _("Added")
        MODIFIED = "modified", _("Modified")
        RENAMED = "renamed", _("Renamed")
        REMOVED = "removed", _("Removed")
        UNCHANGED = "unchanged", _("Not changed, but affected")

    run = models.ForeignKey(Run, models.CASCADE, related_name="previews")
    path = models.TextField()
    change = models.TextField(choices=Change)
    rows = models.JSONField()  # of its diff; see tracker.preview.diffs
    html = models.TextField()  # sanitised; empty if it could not be rendered

    class Meta:
        ordering = ["pk"]


class Picture(models.Model):
    """An image in a preview. It is in the database, because workers may share no disk with the site."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="pictures")
    blob = models.TextField()
    media_type = models.TextField()
    content = models.BinaryField()
