"""What Docathon writes to GitHub, and the webhooks that it gets from GitHub."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tracker.models.events import Event, Repository
from tracker.models.jobs import Job
from tracker.models.people import Person


class Post(models.Model):
    """One thing that Docathon keeps up to date on GitHub, and the version that is known to be there."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="posts")
    repository = models.ForeignKey(Repository, models.CASCADE, related_name="+")
    number = models.PositiveIntegerField()
    key = models.TextField()
    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")  # whom it answers
    version = models.TextField(default="")
    comment_id = models.BigIntegerField(null=True)
    is_unsure = models.BooleanField(default=False)  # A write began, and no answer came.
    failures = models.PositiveIntegerField(default=0)
    problem = models.TextField(choices=Job.Problem, default="")
    failed_at = models.DateTimeField(null=True)
    retry_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["event", "repository", "number", "key"], name="one_post")
        ]

    @property
    def ref(self) -> str:
        return f"{self.repository.name}#{self.number}"


class Write(models.Model):
    """One write to GitHub. It is logged before its request is sent, and counts against the limits."""

    class Kind(models.TextChoices):
        BOARD = "board", _("Updated the tracking issue")
        COMMENT = "comment", _("Posted a comment")
        EDIT = "edit", _("Edited its comment")
        REACTION = "reaction", _("Reacted to a claim comment")
        ASSIGNEE = "assignee", _("Changed an issue's assignees")
        SUGGESTIONS = "suggestions", _("Suggested fixes")
        STATUS = "status", _("Set a commit status")

    post = models.ForeignKey(Post, models.CASCADE, related_name="writes")
    kind = models.TextField(choices=Kind)
    at = models.DateTimeField(default=timezone.now, db_index=True)
    error = models.TextField(default="")
    # A new issue body may overwrite someone's edit. GitHub's edit history or webhook shows what was lost.
    login = models.TextField(default="")
    body_read = models.TextField(default="")
    body_written = models.TextField(default="")
    digest_written = models.TextField(default="")
    body_replaced = models.TextField(null=True)  # noqa: DJ001  # None unless it differs from what was read
    owes_repair = models.BooleanField(default=False)


class Delivery(models.Model):
    """Records that a signed webhook came, so that the set-up can be checked. Its content is not stored."""

    name = models.TextField()
    at = models.DateTimeField(default=timezone.now, db_index=True)
