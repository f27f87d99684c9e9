"""The log of what happened in an event."""

from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from tracker.models.events import Event, Repository
from tracker.models.people import Block, Person
from tracker.models.pulls import PullRequest
from tracker.models.rulings import Ruling
from tracker.models.tasks import Task

READ_FROM_WORDS = gettext_noop("Read from the words of a comment.")


class ActivityQuerySet(models.QuerySet["Activity"]):
    def latest_first(self) -> Self:
        """Returns the rows that may be shown, newest first.

        It leaves out flags by blocked people, and rows about a private repository that is no longer watched.
        """
        is_watched = Exists(
            Repository.objects.filter(pk=OuterRef("pull__repository"), events=OuterRef("event"))
        )
        shown = self.filter(Q(pull=None) | Q(pull__repository__private=False) | is_watched)
        blocks = Block.objects.filter(Q(event=OuterRef("event")) | Q(event=None), person=OuterRef("person"))
        shown = shown.exclude(Exists(blocks), verb=Activity.Verb.FLAGGED)
        related = shown.select_related("task", "person", "organizer", "ruling", "pull__repository")
        return related.prefetch_related("ruling__shares__person").order_by("-at", "-pk")


class Activity(models.Model):
    """One row of an event's log. ``at`` is when the thing happened, not when Docathon read it."""

    class Verb(models.TextChoices):
        CLAIMED = "claimed", _("Claimed")
        LISTED = "listed", _("Named in the imported list")
        ASSIGNEE = "assignee", _("Assigned on GitHub")
        ISSUE_CLOSED = "issue_closed", _("Issue closed as completed")
        ISSUE_REOPENED = "issue_reopened", _("Issue reopened")
        REFUSED = "refused", _("Claim comment refused")
        RELEASED = "released", _("Released")
        RETRACTED = "retracted", _("Claim comment edited or deleted")
        WITHDRAWN = "withdrawn", _("Task withdrawn")
        RESTORED = "restored", _("Task restored")
        OPENED = "opened", _("Pull request opened")
        REOPENED = "reopened", _("Pull request reopened")
        CLOSED = "closed", _("Pull request closed")
        MERGED = "merged", _("Pull request merged")
        REVERTED = "reverted", _("Pull request reverted")
        UNLINKED = "unlinked", _("Pull request no longer names this task")
        STILL_WORKING = "still_working", _("Still working")
        REMINDED = "reminded", _("Reminded")
        STALE = "stale", _("Claim marked as stale")
        EXPIRED = "expired", _("Idle claim released")
        TAKEN_OVER = "taken_over", _("Stale claim taken over")
        FLAGGED = "flagged", _("Flagged as wrong")
        ADDED = "added", _("Task added")
        EDITED = "edited", _("Task edited")
        ASSIGN = "assign", _("Task assigned")
        REVOKED = "revoked", _("Claim released by an organizer")
        LINK = "link", _("Pull request linked")
        UNLINK = "unlink", _("Pull request unlinked")
        STATUS = "status", _("Status set")
        CREDIT = "credit", _("Credit set")
        IGNORE = "ignore", _("Marked as resolved")
        UNDONE = "undone", _("Correction undone")
        PEOPLE_MERGED = "people_merged", _("Two records merged")
        EVENT_CLOSED = "event_closed", _("Event closed")
        EVENT_REOPENED = "event_reopened", _("Event reopened")
        SETTING = "setting", _("Setting changed")
        KEPT_PRIVATE = "kept_private", _("Event kept private")
        REPOSITORY_REMOVED = "repository_removed", _("Repository removed")
        BLOCKED = "blocked", _("Blocked")
        UNBLOCKED = "unblocked", _("Unblocked")
        FLOODED = "flooded", _("Too many comments: some were not read")
        NOT_ON_GITHUB = "not_on_github", _("Removed from the team: this login does not exist on GitHub")

    event = models.ForeignKey(Event, models.CASCADE, related_name="activity")
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="activity")
    verb = models.TextField(choices=Verb)
    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="activity")
    pull = models.ForeignKey(PullRequest, models.CASCADE, null=True, related_name="+")
    at = models.DateTimeField()
    organizer = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    ruling = models.ForeignKey(Ruling, models.CASCADE, null=True, related_name="activity")
    reason = models.TextField(default="")

    objects = ActivityQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["event", "-at", "-id"], name="latest_activity")]

    @property
    def display_reason(self) -> str:
        """Returns the reason as it was written. Only Docathon's own reason is translated."""
        return gettext(self.reason) if self.reason == READ_FROM_WORDS else self.reason

    @property
    def can_be_undone(self) -> bool:
        return bool(self.ruling and not self.ruling.undone_at)
