import re
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from django.db import models
from django.db.models import Case, Exists, F, OuterRef, Q, Value, When
from django.utils.translation import pgettext_lazy

from tracker.models.claims import Claim
from tracker.models.events import Event, Repository
from tracker.models.people import Person
from tracker.models.status import HasStatus, Status

if TYPE_CHECKING:
    from django_stubs_ext import WithAnnotations


class PullQuerySet(models.QuerySet["PullRequest"]):
    def open(self) -> Self:
        return self.filter(state=PullRequest.State.OPEN)

    def linked_to(self, event: Event) -> Self:
        return self.filter(pk__in=Link.objects.filter(task__event=event).values("pull"), is_hidden=False)

    def of(self, event: Event) -> Self:
        """Linked to the event's tasks, or taken in without one."""
        return self.linked_to(event) | self.filter(pk__in=event.intake.values("pull"))


class PullRequest(models.Model):
    class State(models.TextChoices):
        OPEN = "open", pgettext_lazy("pull request", "Open")
        CLOSED = "closed", pgettext_lazy("pull request", "Closed")
        MERGED = "merged", pgettext_lazy("pull request", "Merged")

    repository = models.ForeignKey(Repository, models.CASCADE, related_name="pulls")
    number = models.PositiveIntegerField()
    title = models.TextField()
    # Its author can edit the title after the end. That can drop a task, but never add one.
    counted_title = models.TextField(default="")  # as it was when it ended
    other_titles = models.JSONField(default=list)  # between that and today's, or at an earlier closing
    partial = models.BooleanField()
    author = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="pulls")
    state = models.TextField(choices=State)
    draft = models.BooleanField()
    head_sha = models.TextField()
    base_sha = models.TextField()
    base_ref = models.TextField(default="")
    labels = models.JSONField(default=list)
    is_locked = models.BooleanField(default=False)
    closes = models.JSONField(default=list)  # the issues that its description closes, as owner/name#1
    reverts = models.PositiveIntegerField(null=True)  # the number that its description gives
    is_revert_unsure = models.BooleanField(default=False)  # That may have been added after the merge.
    is_reverted = models.BooleanField(default=False)
    # How it ended, where the list of pull requests does not tell.
    is_title_unsure = models.BooleanField(default=False)  # It may have been edited after the end.
    may_have_landed = models.BooleanField(default=False)  # Nobody has looked for its commit yet.
    landed_commit = models.TextField(default="")  # from a merge bot; GitHub calls such a one closed
    doubted_commit = models.TextField(default="")  # may have landed a closed one, or reverted a merged one
    created_at = models.DateTimeField()
    updated_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)
    is_hidden = models.BooleanField(default=False)  # GitHub no longer shows it, so neither do we
    requested_reviewer = models.TextField(default="")
    is_by_regular = models.BooleanField(default=False)  # a contributor or maintainer, as GitHub has it
    # GitHub gives no time for these changes, only for the readings between which they came.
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
        """Every title that it has had since its merge. Any other goes by today's alone."""
        if self.state != self.State.MERGED:
            return [self.title]
        return list(dict.fromkeys([self.counted_title, *self.other_titles, self.title]))

    def has_label(self, *words: str) -> bool:
        """Also with a prefix, as in ``status: invalid``."""
        return any(re.split(r"[^\w -]", label.lower())[-1].strip() in words for label in self.labels)


class Intake(models.Model):
    """A pull request that names no task, but touches the event's docs or nearly has its title."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="intake")
    pull = models.ForeignKey(PullRequest, models.CASCADE, related_name="intake")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "pull"], name="taken_in_once")]


class LinkQuerySet(models.QuerySet["Link"]):
    def named(self) -> Self:
        return self.filter(listed_status=None)

    def listed(self) -> Self:
        return self.exclude(listed_status=None)

    def unconfirmed(self) -> Self:
        """Work under way on a list's word alone."""
        return self.filter(pull=None, listed_status__lt=Status.PARTLY_DONE)

    def with_status(self) -> "models.QuerySet[WithAnnotations[Link, HasStatus]]":
        """Annotate each link with the status that it gives its task."""
        is_open = Q(pull__state=PullRequest.State.OPEN)
        is_proposal = Q(pull__repository=F("task__event__proposal_repository"))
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
                # Whether merged work was all of the task is the organizer's word, where the list gives it.
                When(listed_status__in=[Status.PARTLY_DONE, Status.DONE], then=F("listed_status")),
                When(pull__partial=True, then=Value(Status.PARTLY_DONE)),
                default=Value(Status.DONE),
                output_field=models.IntegerField(),
            )
        )


class Link(models.Model):
    """Work on a task. Sync writes the rows that a title or a ruling names, import those that a list shows.

    A listed row has no pull request until GitHub's facts about one arrive; until then its status stands.
    """

    task = models.ForeignKey("Task", models.CASCADE, related_name="links")
    pull = models.ForeignKey(PullRequest, models.CASCADE, null=True, related_name="links")
    listed_status = models.IntegerField(choices=Status, null=True)
    listed_person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="listed_links")
    listed_repository = models.TextField(default="")
    listed_number = models.PositiveIntegerField(null=True)
    looked_up = models.BooleanField(default=False)
    holds = models.BooleanField(default=True)  # Its open pull request holds the task even without a claim.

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
    repository: str
    number: int
    is_sample: bool | None = field(default=False, compare=False)

    @property
    def ref(self) -> str:
        return f"{self.repository}#{self.number}"

    @property
    def url(self) -> str:
        return Repository(name=self.repository, is_sample=bool(self.is_sample)).url(f"/pull/{self.number}")
