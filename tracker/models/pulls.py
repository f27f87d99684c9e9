"""Pull requests, and what connects them to tasks and events."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from django.db import models
from django.db.models import Case, Exists, F, OuterRef, Q, Value, When
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from tracker.models.claims import Claim
from tracker.models.events import Event, Repository
from tracker.models.people import Person
from tracker.models.status import HasStatus, IssueState, Status
from tracker.site_config import github_url

if TYPE_CHECKING:
    from django_stubs_ext import WithAnnotations


class PullQuerySet(models.QuerySet["PullRequest"]):
    def open(self) -> Self:
        return self.filter(state=PullRequest.State.OPEN)

    def linked_to(self, event: Event) -> Self:
        return self.filter(pk__in=Link.objects.filter(task__event=event).values("pull"), is_hidden=False)

    def of(self, event: Event) -> Self:
        """Returns the pull requests that are linked to the event's tasks, or are in its intake."""
        return self.linked_to(event) | self.filter(pk__in=event.intake.values("pull"))


class PullRequest(models.Model):
    class State(models.TextChoices):
        OPEN = "open", pgettext_lazy("pull request", "Open")
        CLOSED = "closed", pgettext_lazy("pull request", "Closed")
        MERGED = "merged", pgettext_lazy("pull request", "Merged")

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="pulls")
    number = models.PositiveIntegerField()
    title = models.TextField()
    # The author can edit the title after a merge or a close. That can drop a task, but never add one.
    counted_title = models.TextField(default="")  # the title when it was merged or closed
    other_titles = models.JSONField(default=list)  # titles since then, or at an earlier close
    partial = models.BooleanField()
    author = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="pulls")
    state = models.TextField(choices=State)
    draft = models.BooleanField()
    head_sha = models.TextField()
    base_sha = models.TextField()
    base_ref = models.TextField(default="")
    labels = models.JSONField(default=list)
    is_locked = models.BooleanField(default=False)
    # Its description, shortened. Edits after its end are not stored. None if an older release read it.
    body = models.TextField(null=True)  # noqa: DJ001
    is_body_unsure = models.BooleanField(default=False)  # It was first read long after its end.
    # Its author can reopen what a bot has landed. Its description and its files then stay as they were.
    is_reopened_after_landing = models.BooleanField(default=False)
    changed_paths = models.JSONField(null=True)  # None until they are read
    changed_paths_of = models.TextField(default="")  # the head commit that they were read at
    needs_paths = models.BooleanField(default=False)  # A job will read them.
    closes = models.JSONField(default=list)  # the issues that its description closes, as owner/name#1
    reverts = models.PositiveIntegerField(null=True)  # the number that its description gives
    is_revert_unsure = models.BooleanField(default=False)  # That may have been added after the merge.
    is_reverted = models.BooleanField(default=False)
    # These say how it ended, when GitHub's list of pull requests does not show that.
    is_title_unsure = models.BooleanField(default=False)  # It may have been edited after the end.
    may_have_landed = models.BooleanField(default=False)  # Nobody has looked for its commit yet.
    landed_commit = models.TextField(default="")  # if a bot merged it, and GitHub shows it as closed
    doubted_commit = models.TextField(default="")  # a commit that may have merged or reverted it
    created_at = models.DateTimeField()
    updated_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)
    is_hidden = models.BooleanField(default=False)  # GitHub no longer shows it.
    requested_reviewer = models.TextField(default="")
    is_by_regular = models.BooleanField(default=False)  # GitHub calls its author a contributor or maintainer.
    # GitHub gives no time for these changes. We only know between which two readings they happened.
    seen_at = models.DateTimeField(null=True)  # by our clock, when this updated_at was first read
    pushed_after = models.DateTimeField(null=True)
    pushed_before = models.DateTimeField(null=True)
    conflict_cleared_at = models.DateTimeField(null=True)
    draft_changed_at = models.DateTimeField(null=True)
    # The rest takes requests of its own, so it is read only for an event's open pull requests.
    details_of = models.DateTimeField(null=True)  # the updated_at that they were read at
    etags = models.JSONField(default=dict)
    additions = models.PositiveIntegerField(null=True)
    deletions = models.PositiveIntegerField(null=True)
    conflict_since = models.DateTimeField(null=True)
    conflict_unknown_since = models.DateTimeField(null=True)  # GitHub is still working it out.

    objects = PullQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["repository", "number"], name="one_pull_per_number")]

    @property
    def ref(self) -> str:
        return f"{self.repository.name}#{self.number}"

    @property
    def url(self) -> str:
        return self.repository.url(f"/pull/{self.number}")

    @property
    def titles(self) -> list[str]:
        """Returns every title that it has had since its merge, or only its title if it is not merged."""
        if self.state != self.State.MERGED:
            return [self.title]
        return list(dict.fromkeys([self.counted_title, *self.other_titles, self.title]))

    def has_label(self, *words: str) -> bool:
        """Returns whether one of these words is a label. A prefix, as in ``status: invalid``, is ignored."""
        for label in self.labels:
            without_prefix = re.split(r"[^\w -]", label.lower())[-1].strip()
            if without_prefix in words:
                return True
        return False


class Intake(models.Model):
    """A pull request that names no task, but changes the event's docs or has nearly the right title."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="intake")
    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="intake")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "pull"], name="taken_in_once")]


class Evidence(models.TextChoices):
    """A reason to believe that a pull request is for a task."""

    TITLE = "title", _("the task's number in the title")
    KEYWORD = "keyword", _("a keyword that closes the task's issue")
    REFERENCE = "reference", _("a reference to the issue")
    NAME = "name", _("the task's name")
    FILES = "files", _("the changed files")
    CLAIM = "claim", _("the author's claim")
    LIST = "list", _("the task list")
    CORRECTION = "correction", _("an organizer's correction")

    @classmethod
    def written(cls, values: Iterable[str]) -> str:
        return ", ".join(str(cls(value).label) for value in values)


class Suggestion(models.Model):
    """A link with too little evidence. It changes nothing until an organizer accepts it."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="suggestions")
    task = models.ForeignKey("Task", models.CASCADE, null=True, related_name="+")  # None if it is not known
    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="suggestions")
    evidence = models.JSONField(default=list)


class WeighedClaims(models.Model):
    """An event's claims as they were when links last followed them."""

    event = models.OneToOneField(Event, models.CASCADE, related_name="+")
    digests = models.JSONField(default=dict)  # by a person's primary key


class LinkQuerySet(models.QuerySet["Link"]):
    def named(self) -> Self:
        """Returns the links that come from the pull request itself, or from a ruling."""
        return self.filter(listed_status=None)

    def listed(self) -> Self:
        """Returns the links that come from an imported list."""
        return self.exclude(listed_status=None)

    def unconfirmed(self) -> Self:
        """Returns the links to unfinished work that only an imported list shows."""
        return self.filter(pull=None, listed_status__lt=Status.PARTLY_DONE)

    def with_status(self) -> "models.QuerySet[WithAnnotations[Link, HasStatus]]":
        """Annotates each link with the status that it gives its task."""
        is_open = Q(pull__state=PullRequest.State.OPEN)
        is_proposal = Q(pull__repository=F("task__event__proposal_repository"))
        finished_its_issue = Q(
            task__issue_state=IssueState.COMPLETED, pull__created_at__lte=F("task__issue_closed_at")
        )
        has_claim = Exists(
            Claim.objects.live().filter(task=OuterRef("task"), person=OuterRef("pull__author"))
        )
        return self.annotate(
            status=Case(
                When(pull=None, then=F("listed_status")),
                When(pull__state=PullRequest.State.CLOSED, then=Value(Status.OPEN)),
                When(pull__is_reverted=True, then=Value(Status.OPEN)),
                When(is_open & Q(holds=False) & ~has_claim, then=Value(Status.OPEN)),
                When(is_proposal & is_open, then=Value(Status.PROPOSAL_OPEN)),
                When(is_proposal, then=Value(Status.PROPOSAL_ACCEPTED)),
                When(is_open, then=Value(Status.IN_REVIEW)),
                # A task with an issue of its own is finished by that issue.
                When(finished_its_issue, then=Value(Status.DONE)),
                When(~Q(task__issue_state=IssueState.NONE), then=Value(Status.PARTLY_DONE)),
                # If the list says whether the merged work finished the task, the list decides.
                When(listed_status__in=[Status.PARTLY_DONE, Status.DONE], then=F("listed_status")),
                When(Q(pull__partial=True) | Q(leaves_files=True), then=Value(Status.PARTLY_DONE)),
                default=Value(Status.DONE),
                output_field=models.IntegerField(),
            )
        )


class Link(models.Model):
    """Connects a task to work on it. A link comes from evidence, from a ruling or from an imported list.

    A listed link has no pull request until that is read from GitHub. Until then, its listed status counts.
    """

    task = models.ForeignKey("Task", models.CASCADE, related_name="links")
    pull = models.ForeignKey(PullRequest, models.CASCADE, null=True, related_name="links")
    listed_status = models.IntegerField(choices=Status, null=True)
    listed_person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="listed_links")
    listed_repository = models.TextField(default="")
    listed_number = models.PositiveIntegerField(null=True)
    looked_up = models.BooleanField(default=False)
    holds = models.BooleanField(default=True)  # Its open pull request holds the task even without a claim.

    evidence = models.JSONField(default=list)  # empty for a listed link
    # It was weighed after the merge, with all facts. A later change to the tasks must not take it away.
    is_final = models.BooleanField(default=False)
    leaves_files = models.BooleanField(default=False)  # After its merge, some of the task's files are left.

    objects = LinkQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["task", "pull"], condition=Q(listed_status=None), name="named_once"
            ),
            models.CheckConstraint(condition=~Q(pull=None, listed_status=None), name="named_or_listed"),
        ]


@dataclass(frozen=True)
class PullMention:
    """The repository and number of a pull request, which may not be stored."""

    repository: str
    number: int
    is_sample: bool | None = field(default=False, compare=False)

    @property
    def ref(self) -> str:
        return f"{self.repository}#{self.number}"

    @property
    def url(self) -> str:
        return "" if self.is_sample else github_url(f"{self.repository}/pull/{self.number}")
