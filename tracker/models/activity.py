from django.db import models
from django.utils.translation import gettext_lazy as _

from tracker.models.people import Person
from tracker.models.pulls import PullRequest
from tracker.models.tasks import Task


class Activity(models.Model):
    """A task's history. ``at`` is when the thing happened, not when it was read."""

    class Verb(models.TextChoices):
        CLAIMED = "claimed", _("Claimed")
        LISTED = "listed", _("Shown on the imported list")
        REFUSED = "refused", _("Sign-up refused")
        RELEASED = "released", _("Released")
        RETRACTED = "retracted", _("Sign-up edited or deleted")
        WITHDRAWN = "withdrawn", _("Task withdrawn")
        RESTORED = "restored", _("Task restored")
        OPENED = "opened", _("Pull request opened")
        REOPENED = "reopened", _("Pull request reopened")
        CLOSED = "closed", _("Pull request closed")
        MERGED = "merged", _("Pull request merged")
        LINKED = "linked", _("Pull request linked by an organizer")
        UNLINKED = "unlinked", _("Pull request no longer names this task")

    task = models.ForeignKey(Task, models.CASCADE, related_name="activity")
    verb = models.TextField(choices=Verb)
    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="activity")
    pull = models.ForeignKey(PullRequest, models.CASCADE, null=True, related_name="+")
    at = models.DateTimeField()
