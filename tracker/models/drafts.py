from django.db import models
from django.utils.translation import gettext_lazy as _

from tracker.models.events import Event
from tracker.models.people import Person


class Draft(models.Model):
    """An import that waits for an organizer to confirm its preview, or for its scan to finish."""

    class Stage(models.TextChoices):
        WAITING = "waiting", _("Waiting for a worker")
        FETCHING = "fetching", _("Fetching the repository")
        CHECKING = "checking", _("Checking")

    person = models.ForeignKey(Person, models.CASCADE, related_name="drafts")
    event = models.ForeignKey(Event, models.CASCADE, null=True, related_name="+")  # None for a new event
    source = models.TextField(default="")  # the import's source, as JSON
    scan = models.JSONField(default=dict)
    stage = models.TextField(choices=Stage, default=Stage.WAITING)
    percent = models.PositiveSmallIntegerField(default=0)
    failure = models.TextField(default="")
    created_at = models.DateTimeField(auto_now_add=True)
