from typing import TypedDict

from django.db import models
from django.utils.translation import pgettext_lazy


class HasStatus(TypedDict):
    """What ``with_status`` adds to a row, for the type checker."""

    status: int


class IssueState(models.TextChoices):
    """The state of a task's own issue."""

    NONE = ""  # The task has no issue.
    OPEN = "open"
    COMPLETED = "completed"
    NOT_PLANNED = "not_planned"


class Status(models.IntegerChoices):
    """How far a task has come. If its claims and links give several statuses, the highest wins."""

    OPEN = 0, pgettext_lazy("task status", "Open")
    CLAIMED = 1, pgettext_lazy("task status", "Claimed")
    PROPOSAL_OPEN = 2, pgettext_lazy("task status", "Proposal open")
    PROPOSAL_ACCEPTED = 3, pgettext_lazy("task status", "Proposal accepted")
    IN_REVIEW = 4, pgettext_lazy("task status", "In review")
    PARTLY_DONE = 5, pgettext_lazy("task status", "Partly done")
    DONE = 6, pgettext_lazy("task status", "Done")
    WITHDRAWN = 7, pgettext_lazy("task status", "Withdrawn")

    @property
    def slug(self) -> str:
        return self.name.lower()

    @property
    def is_settled(self) -> bool:
        """Returns whether the task is done or withdrawn."""
        return self >= Status.DONE

    @property
    def awaits_review(self) -> bool:
        return self in (Status.PROPOSAL_OPEN, Status.IN_REVIEW)
