"""Events whose tasks are the issues under one label."""

from urllib.parse import quote

from django.db import models

from tracker.models.events import Event, Repository


class TrackingLabel(models.Model):
    """The label that makes an issue a task, in each of the event's repositories."""

    event = models.OneToOneField(Event, models.CASCADE, related_name="label")
    name = models.TextField()
    imported_at = models.DateTimeField()
    cursors = models.JSONField(default=dict)  # by a repository's primary key: how far it has been read
    held_back = models.JSONField(default=dict)  # by a repository's name: how many issues left all at once
    weight_spent = models.JSONField(default=dict)  # the cost of each person's comments in the latest hour

    def url_in(self, repository: Repository) -> str:
        return repository.url(f"/labels/{quote(self.name, safe='')}")


class TaskIssue(models.Model):
    """The issue that a task stands for, as it was last read. Whether it is open is a column of the task."""

    task = models.OneToOneField("Task", models.CASCADE, related_name="issue")
    repository = models.ForeignKey(Repository, models.CASCADE, related_name="+")
    number = models.PositiveIntegerField()
    body = models.TextField(default="")
    has_label = models.BooleanField(default=True)
    is_locked = models.BooleanField(default=False)
    assignees = models.JSONField(default=list)  # GitHub ids
    comment_count = models.PositiveIntegerField(default=0)  # as GitHub gives it
    comment_ids = models.JSONField(default=list)  # of those that were read
    updated_at = models.DateTimeField()
    assigned_at = models.DateTimeField(null=True)  # by our clock, when we last changed its assignees

    class Meta:
        indexes = [models.Index(fields=["repository", "number"], name="task_issue_by_number")]

    @property
    def ref(self) -> str:
        return f"{self.repository.name}#{self.number}"

    @property
    def url(self) -> str:
        return self.repository.url(f"/issues/{self.number}")
