"""Notices to people, and reminders about idle claims."""

from typing import Self

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tracker.models.events import Event
from tracker.models.people import Person
from tracker.models.tasks import Task


class NoticeQuerySet(models.QuerySet["Notice"]):
    def shown_to(self, person: Person) -> Self:
        return self.filter(person=person, task__event__in=Event.objects.visible_to(person))

    def unread_count(self, person: Person) -> int:
        unread = self.filter(person=person, is_read=False)
        # Most people have none, and this first query is the quicker one.
        return unread.shown_to(person).count() if unread.exists() else 0


class Notice(models.Model):
    """Something that one person is told, once."""

    class Kind(models.TextChoices):
        REMINDER = (
            "reminder",
            _(
                "Are you still working on task %(id)s? If so, tell us or push a commit. "
                "Otherwise it will be released for others to claim."
            ),
        )
        EXPIRED = (
            "expired",
            _("Task %(id)s was released because there was no recent activity. You can claim it again."),
        )
        TAKEN_OVER = "taken_over", _("Someone took over task %(id)s because there was no recent activity.")
        ASSIGNED = "assigned", _("An organizer assigned task %(id)s to you.")
        REVOKED = "revoked", _("An organizer released your claim on task %(id)s.")
        WITHDRAWN = "withdrawn", _("The organizers withdrew task %(id)s.")
        FLAGGED = "flagged", _("Task %(id)s was flagged as wrong.")
        FIXED_ELSEWHERE = "fixed_elsewhere", _("Task %(id)s was fixed outside the event.")
        NOT_FIXED = (
            "not_fixed",
            _(
                "The pull request for task %(id)s is merged, but the problem that the scan found is still "
                "there."
            ),
        )

    person = models.ForeignKey(Person, models.CASCADE, related_name="notices")
    task = models.ForeignKey(Task, models.CASCADE, related_name="notices")
    kind = models.TextField(choices=Kind)
    at = models.DateTimeField(default=timezone.now)
    is_read = models.BooleanField(default=False)
    owes_email = models.BooleanField(default=False)
    delivered_at = models.DateTimeField(null=True)  # when it was first shown or sent

    objects = NoticeQuerySet.as_manager()

    @property
    def text(self) -> str:
        return self.text_about(self.task.number)

    def text_about(self, name: str) -> str:
        return str(self.Kind(self.kind).label % {"id": name})


class Reminder(models.Model):
    """Records that a person was reminded of an idle task. It ends with any new activity of theirs."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="reminders")
    person = models.ForeignKey(Person, models.CASCADE, related_name="reminders")
    idle_since = models.DateTimeField()
    notice = models.ForeignKey(Notice, models.CASCADE, related_name="+")
    is_stale = models.BooleanField(default=False)
    is_released = models.BooleanField(default=False)  # Only its open pull request is left.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "person"], name="one_reminder_each")]
