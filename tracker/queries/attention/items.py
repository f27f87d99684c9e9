"""One thing that an organizer has to look at, and the rulings that would settle it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from tracker.models import Person, PullRequest, Task
from tracker.parsing.ids import written_ids


class AttentionKind(models.TextChoices):
    SYNC = "sync", _("Sync failures")
    ISSUE = "issue", _("Tracking issue")
    LABEL = "label", _("The event's label")
    PRIVATE = "private", _("Visibility")
    PEOPLE = "people", _("People")
    ENDING = "ending", _("Credit to confirm")
    REVIEWER = "reviewer", _("Reviewers to confirm")
    STALE = "stale", _("Stale claims")
    COLLISION = "collision", _("Collisions")
    UNMATCHED = "unmatched", _("Unmatched pull requests")
    UNKNOWN = "unknown", _("Unknown task numbers")
    UNCLEAR = "unclear", _("Unclear claim comments")
    FLAGGED = "flagged", _("Flagged tasks")
    SCAN = "scan", _("Scanned tasks")
    PINNED = "pinned", _("Outdated manual statuses")
    OVERDUE = "overdue", _("Overdue reviews")


@dataclass(frozen=True)
class Button:
    do: str  # "retry", or one of the cases in actions/typed_rulings.py
    label: str
    tasks: str = ""  # as typed; empty if the organizer has to say which
    person: Person | None = None
    pull: PullRequest | None = None
    ruling: int | None = None


@dataclass(frozen=True)
class AttentionItem:
    kind: AttentionKind
    subject: str  # part of the key, which is stored when the item is marked as resolved
    text: str
    at: datetime
    buttons: Sequence[Button] = field(default_factory=list)
    task: Task | None = None
    pull: PullRequest | None = None
    url: str = ""
    hint: str = ""  # what to know before pressing a button
    offers_import: bool = False  # Importing again would settle it.

    @property
    def key(self) -> str:
        return f"{self.kind}:{self.subject}"


def unlink_button(pull: PullRequest, ids: str) -> Button:
    return Button("unlink", gettext("Unlink #%(number)d") % {"number": pull.number}, ids, pull=pull)


def move_button(pull: PullRequest, ids: str, names: str) -> Button:
    return Button("move", gettext("Count it for %(tasks)s") % {"tasks": names}, ids, pull=pull)


def done_button(ids: str, names: str, person: Person | None) -> Button:
    return Button("done", gettext("Set %(tasks)s as done") % {"tasks": names}, ids, person)


def ids_of(tasks: Iterable[Task]) -> str:
    return written_ids(task.number for task in tasks)
