"""Organizers' rulings, which pages call corrections."""

from collections.abc import Collection
from typing import Self

from django.db import models

from tracker.models.events import Event
from tracker.models.people import Person
from tracker.models.pulls import PullRequest
from tracker.models.status import Status
from tracker.models.tasks import Task


class RulingQuerySet(models.QuerySet["Ruling"]):
    def in_force(self) -> Self:
        return self.filter(undone_at=None)


class Ruling(models.Model):
    """An organizer's correction. Sync and import never write one, so it applies until it is undone.

    Who made it, and why, is in the activity that points here.
    """

    class Kind(models.TextChoices):
        ASSIGN = "assign"
        RELEASE = "release"
        LINK = "link"
        UNLINK = "unlink"
        STATUS = "status"
        CREDIT = "credit"
        IGNORE = "ignore"

    event = models.ForeignKey(Event, models.CASCADE, related_name="rulings")
    kind = models.TextField(choices=Kind)
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="rulings")
    person = models.ForeignKey(Person, models.CASCADE, null=True, related_name="+")
    pull = models.ForeignKey(PullRequest, models.CASCADE, null=True, related_name="+")
    status = models.IntegerField(choices=Status, null=True)
    # Whose work a ruling on credit divides. The ruling applies only while that work finishes the task.
    finisher = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    matter = models.TextField(default="")  # the key of the attention item that was marked as resolved
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="parts")  # undone with it
    undone_at = models.DateTimeField(null=True)

    objects = RulingQuerySet.as_manager()

    @property
    def pinned(self) -> Status | None:
        return None if self.status is None else Status(self.status)


class Share(models.Model):
    """One person's part of a task's credit. The latest ruling with shares decides who gets the credit."""

    ruling = models.ForeignKey(Ruling, models.CASCADE, related_name="shares")
    person = models.ForeignKey(Person, models.CASCADE, related_name="shares")
    percent = models.PositiveSmallIntegerField()


class SetAsideLink(models.Model):
    """A listed link that a ruling removed. It is kept so that the ruling can be undone."""

    ruling = models.ForeignKey(Ruling, models.CASCADE, related_name="set_aside")
    listed_person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="+")
    listed_status = models.IntegerField(choices=Status)
    listed_repository = models.TextField()
    listed_number = models.PositiveIntegerField(null=True)


def are_valid_shares(percents: Collection[int]) -> bool:
    return bool(percents) and min(percents) >= 1 and sum(percents) <= 100
