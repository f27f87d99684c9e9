"""Events whose tasks are the issues under one label."""

from django.db import models

from tracker.models.events import Event, Repository


class TrackingLabel(models.Model):
    """The label that makes an issue a task, in each of the event's repositories."""

    event = models.OneToOneField(Event, models.CASCADE, related_name="label")
    name = models.TextField()
    imported_at = models.DateTimeField()
    cursors = models.JSONField(default=dict)  # by a repository's primary key: how far it has been read
    weight_spent = models.JSONField(default=dict)  # the cost of each person's comments in the latest hour


class TaskIssue(models.Model):
    """The issue that a task stands for, as it was last read."""

    class State(models.TextChoices):
        OPEN = "open"
        COMPLETED = "completed"
        NOT_PLANNED = "not_planned"

    task = models.OneToOneField("Task", models.CASCADE, related_name="issue")
    repository = models.ForeignKey(Repository, models.CASCADE, related_name="+")
    number = models.PositiveIntegerField()
    body = models.TextField(default="")
    state = models.TextField(choices=State, default=State.OPEN)
    has_label = models.BooleanField(default=True)
    is_locked = models.BooleanField(default=False)
    assignees = models.JSONField(default=list)  # GitHub ids
    comment_count = models.PositiveIntegerField(default=0)  # as GitHub gives it
    comment_ids = models.JSONField(default=list)  # of those that were read
    updated_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["repository", "number"], name="task_issue_by_number")]

    @property
    def ref(self) -> str:
        return f"{self.repository.name}#{self.number}"

    @property
    def url(self) -> str:
        return self.repository.url(f"/issues/{self.number}")
