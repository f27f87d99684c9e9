"""What reviewers do: remarks, assignments and dismissed findings."""

from typing import Self

from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from tracker.models.events import Event
from tracker.models.people import Person
from tracker.models.pulls import PullRequest


class RemarkQuerySet(models.QuerySet["Remark"]):
    def by_people(self, event: Event) -> Self:
        """Leaves out the remarks of the event's bot accounts."""
        return self.alias(login=Lower("person__login")).exclude(login__in=event.bots)


class Remark(models.Model):
    """A review or a comment on an open pull request: who, when and on which commit, but not its text."""

    class Source(models.TextChoices):
        REVIEWS = "reviews"
        LINE_COMMENTS = "line_comments"
        COMMENTS = "comments"

    class Kind(models.TextChoices):
        APPROVED = "approved", _("Approved")
        CHANGES_REQUESTED = "changes_requested", _("Asked for changes")
        COMMENTED = "commented", _("Commented")
        DISMISSED = "dismissed", _("Review dismissed")
        ASIDE = "aside"  # a comment that asks nothing of the author

    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="remarks")
    source = models.TextField(choices=Source)
    github_id = models.BigIntegerField()
    person = models.ForeignKey(Person, models.CASCADE, related_name="remarks")
    is_maintainer = models.BooleanField(null=True)  # of the repository; None if GitHub does not tell us
    kind = models.TextField(choices=Kind)
    commit_sha = models.TextField()
    names_commit = models.BooleanField()  # If not, commit_sha is the head that it was read with.
    next_push_at = models.DateTimeField(null=True)
    at = models.DateTimeField()
    noticed_at = models.DateTimeField()

    objects = RemarkQuerySet.as_manager()

    class Meta:
        ordering = ["at", "pk"]
        constraints = [
            models.UniqueConstraint(fields=["pull", "source", "github_id"], name="one_remark_per_id")
        ]


class Assignment(models.Model):
    """A reviewer chosen on the site, which overrules the task list and GitHub. None means nobody."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="assignments")
    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="assignments")
    reviewer = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="assignments")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "pull"], name="one_assignment_per_pull")]


class Dismissal(models.Model):
    """A dismissed finding. It belongs to the pull request and not to a run, so it lasts after a push."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="dismissals")
    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="dismissals")
    fingerprint = models.TextField()
    places = models.JSONField(default=list)  # to find the finding again if its fingerprint changes
    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="dismissals")
    reason = models.TextField()
    at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["event", "pull", "fingerprint"], name="one_dismissal_per_finding")
        ]
