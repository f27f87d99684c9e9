"""Claims on tasks, and the comments that make or release them."""

from typing import Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from tracker.models.events import Event
from tracker.models.people import Person


class ClaimQuerySet(models.QuerySet["Claim"]):
    def live(self) -> Self:
        return self.filter(ended_at=None)


class Claim(models.Model):
    """One person's claim on one task. When it ends, the row is kept and gets an ``ended_at``."""

    class Source(models.TextChoices):
        SITE = "site"
        COMMENT = "comment"
        LIST = "list"
        ASSIGNEE = "assignee"  # of the task's issue
        ORGANIZER = "organizer"

    class End(models.TextChoices):
        RELEASED = "released"
        RETRACTED = "retracted"  # its comment was edited or deleted
        REVOKED = "revoked"  # by an organizer
        BLOCKED = "blocked"
        EXPIRED = "expired"
        TAKEN_OVER = "taken_over"
        MERGED = "merged"  # two records of one person both held the task

    task = models.ForeignKey("Task", models.CASCADE, related_name="claims")
    person = models.ForeignKey(Person, models.CASCADE, related_name="claims")
    source = models.TextField(choices=Source)
    # Imported claims may overlap, so they are not exclusive. They still block new claims.
    exclusive = models.BooleanField(default=False)
    since = models.DateTimeField()
    # Idle time is never counted from before Docathon knew of the claim.
    active_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)
    end = models.TextField(choices=End, default="")

    granted_by = models.ForeignKey("Ruling", models.SET_NULL, null=True, related_name="granted_claims")
    ended_by = models.ForeignKey("Ruling", models.SET_NULL, null=True, related_name="ended_claims")

    objects = ClaimQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["task", "person"], condition=Q(ended_at=None), name="one_claim_each"
            ),
            models.UniqueConstraint(
                fields=["task"], condition=Q(ended_at=None, exclusive=True), name="one_holder"
            ),
        ]


class Command(models.Model):
    """A claim comment. It is stored so that Docathon can react when it is edited or deleted."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="commands")
    comment_id = models.BigIntegerField()
    # The task on whose issue it was written. None for a comment on the tracking issue.
    task = models.ForeignKey("Task", models.CASCADE, null=True, related_name="+")
    person = models.ForeignKey(Person, models.CASCADE, related_name="commands")
    intents = models.JSONField(default=dict)  # task id or path: "claim" or "release"
    unclear = models.BooleanField(default=False)
    accepted = models.JSONField(default=dict)  # task id: its intent
    refusals = models.JSONField(default=dict)  # task id or path: the refusal's code
    updated_at = models.DateTimeField()
    digest = models.TextField(default="")  # of its text. Empty if a release that read only numbers stored it.
    words = models.TextField(default="")  # the part of it that asks in plain words
    from_words = models.JSONField(default=list)  # ids of the tasks that these words claimed or released
    candidates = models.JSONField(default=dict)  # task id: an intent that waits for an organizer
    is_one_of = models.BooleanField(default=False)  # It means only one of the candidates.
    # Its words were read long after it was written. They change nothing, and get no reply.
    is_late = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["event", "comment_id"], name="one_command_per_comment")
        ]

    @property
    def needs_reply(self) -> bool:
        return bool(self.refusals or self.unclear or self.from_words)

    @property
    def reply_subject(self) -> list[object]:
        """Returns what the reply is about. The reply is written again when this changes."""
        subject = [self.intents, self.refusals, self.unclear]
        # Digests of the subject are stored, so it stays as it was for a comment with only numbers.
        if self.is_late or not (self.from_words or self.candidates):
            return subject
        return [*subject, self.from_words, self.candidates]
