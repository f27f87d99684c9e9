import textwrap
from typing import Self

from django.db import models
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from tracker.models.pulls import PullRequest


class RunQuerySet(models.QuerySet["Run"]):
    def current(self) -> Self:
        return self.filter(head_sha=models.F("pull__head_sha"))


class Run(models.Model):
    """One validation of one head commit. No run means "not checked", never "passed"."""

    class Failure(models.TextChoices):
        FETCH = "fetch", _("Its commits could not be fetched. This will be tried again.")
        SOURCE = (
            "source",
            _("The library's source could not be fetched to compare. This will be tried again."),
        )
        LIMIT = "limit", _("Its pages took too long to check.")
        CONFIG = "config", _("The base branch has a faulty [tool.docathon]. docathon lint names the fault.")
        CRASH = "crash", _("The check failed. The server's log has the cause.")

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="runs")
    head_sha = models.TextField()
    pages = models.PositiveIntegerField(default=0)
    failure = models.TextField(choices=Failure, default="")
    finished_at = models.DateTimeField(auto_now_add=True)

    objects = RunQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pull", "head_sha"], name="one_run_per_head")]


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

    class Meta:
        ordering = ["pk"]

    @property
    def suggestion(self) -> str:
        """What to write in place of the line, where the fix is short enough to show."""
        lines = self.fix["lines"] if self.fix else []
        return textwrap.dedent("\n".join(lines)).strip() if len(lines) <= 3 and all(lines) else ""

    @property
    def message(self) -> str:
        return str(self.messages["zh_hans" if get_language() == "zh-hans" else "en"])
