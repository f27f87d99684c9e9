"""Points, each with the task, the pull request and the rule that it comes from."""

from decimal import Decimal

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tracker.models.people import Person
from tracker.models.pulls import PullMention
from tracker.models.tasks import Task


class Award(models.Model):
    """The points of one person for one task. Awards are saved only when the event is closed."""

    class Level(models.TextChoices):
        UNRATED = "", gettext_lazy("No difficulty")
        EASY = "easy", gettext_lazy("Easy")
        MEDIUM = "medium", gettext_lazy("Medium")
        HARD = "hard", gettext_lazy("Hard")

    task = models.ForeignKey(Task, models.CASCADE, related_name="awards")
    person = models.ForeignKey(Person, models.CASCADE, related_name="awards")
    repository = models.TextField(default="")
    number = models.PositiveIntegerField(null=True)
    level = models.TextField(choices=Level)
    full_points = models.PositiveIntegerField()
    percent = models.PositiveSmallIntegerField(null=True)  # None unless an organizer set the shares
    is_late = models.BooleanField()

    @property
    def points(self) -> Decimal:
        if self.is_late:
            return Decimal(0)
        return Decimal(self.full_points * (self.percent or 100)) / 100

    @property
    def pull(self) -> PullMention | None:
        return PullMention(self.repository, self.number, self.task.event.is_sample) if self.number else None

    @property
    def rule(self) -> str:
        """Returns the text that explains the points."""
        if self.is_late:
            return _("Opened after the deadline")
        rule = _("%(level)s: %(points)d") % {
            "level": self.Level(self.level).label,
            "points": self.full_points,
        }
        if not self.percent:
            return rule
        return _("%(rule)s × %(percent)d%%, set by an organizer") % {"rule": rule, "percent": self.percent}
