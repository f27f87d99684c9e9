"""Tasks, and the query that computes their status."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Self

from django.db import models
from django.db.models import Case, Exists, F, OuterRef, Q, Subquery, Value, When
from django.db.models.functions import Coalesce, Greatest

from tracker.lint.sites.profiles import PROFILES
from tracker.models.claims import Claim
from tracker.models.events import Event
from tracker.models.people import Person
from tracker.models.pulls import Link, PullRequest
from tracker.models.status import HasStatus, IssueState, Status
from tracker.parsing.ids import UnreadableIds, read_ids, single_id, sort_key

if TYPE_CHECKING:
    from django_stubs_ext import WithAnnotations


# A task is withdrawn by its list, on the Tasks page or by a ruling. Only code that writes the two columns
# reads them. All other code uses ``not_withdrawn``, ``with_status`` or ``Task.is_withdrawn``.
_IS_WITHDRAWN = Q(withdrawn=True) | Q(pinned_status=Status.WITHDRAWN)


class TaskQuerySet(models.QuerySet["Task"]):
    def with_ids(self, *ids: str) -> Self:
        return self.filter(sort_key__in=map(sort_key, ids))

    def numbered(self, typed: str) -> Self:
        """Returns the task with the typed id. The result is empty if the text is not one id."""
        if task_id := single_id(typed):
            return self.with_ids(task_id)
        return self.filter(pk=None)

    def not_withdrawn(self) -> Self:
        return self.exclude(_IS_WITHDRAWN)

    def involving(self, people: Iterable[Person]) -> Self:
        """Returns the tasks for which these people have a claim, or a pull request that is not closed."""
        links = Link.objects.exclude(pull__state=PullRequest.State.CLOSED)
        return self.filter(
            Q(pk__in=Claim.objects.live().filter(person__in=people).values("task"))
            | Q(pk__in=links.filter(listed_person__in=people).values("task"))
            | Q(pk__in=links.filter(listed_person=None, pull__author__in=people).values("task"))
        )

    def searched(self, search: str) -> Self:
        """Returns the tasks with these ids, or else those with this text in a title or a person's login."""
        with suppress(UnreadableIds):
            numbered = self.with_ids(*read_ids(search))
            if numbered.exists():
                return numbered
        people = Person.objects.filter(login__icontains=search.removeprefix("@"))
        return self.filter(Q(title__icontains=search) | Q(pk__in=self.involving(people).values("pk")))

    def with_status(self) -> "models.QuerySet[WithAnnotations[Task, HasStatus]]":
        """Annotates each task with its status, from its links, its claims and the organizers' rulings."""
        links = Link.objects.with_status().filter(task=OuterRef("pk"))
        furthest = Coalesce(Subquery(links.order_by("-status").values("status")[:1]), Value(Status.OPEN))
        claimed = Exists(Claim.objects.live().filter(task=OuterRef("pk")))
        return self.annotate(
            status=Case(
                When(_IS_WITHDRAWN, then=Value(Status.WITHDRAWN)),
                When(pinned_status__isnull=False, then=F("pinned_status")),
                When(issue_state=IssueState.COMPLETED, then=Value(Status.DONE)),
                default=Greatest(furthest, Case(When(claimed, then=Status.CLAIMED), default=Status.OPEN)),
                output_field=models.IntegerField(),
            )
        )


class Task(models.Model):
    event = models.ForeignKey(Event, models.CASCADE, related_name="tasks")
    number = models.TextField()  # the id that people type: "8" or "A-1"
    sort_key = models.TextField()
    title = models.TextField()
    url = models.TextField(default="")
    track = models.TextField(default="")
    difficulty = models.TextField(default="")
    reviewer = models.TextField(default="")
    paths = models.JSONField(default=list)
    found_paths = models.JSONField(default=list)  # its files as they were found in the repository
    withdrawn = models.BooleanField(default=False)
    pinned_status = models.IntegerField(choices=Status, null=True)  # by the latest ruling in force
    issue_state = models.TextField(choices=IssueState, default=IssueState.NONE)
    issue_closed_at = models.DateTimeField(null=True)
    is_from_site = models.BooleanField(default=False)  # added by hand or by a scan
    is_listed = models.BooleanField(default=False)  # so that leaving the list withdraws it
    # For each field that was edited on the site, what the list had. The edit is kept until the list changes.
    as_listed = models.JSONField(default=dict)
    # What a scan found wrong with its page: "missing", or the names of rules.
    faults = models.TextField(default="")
    is_fixed = models.BooleanField(null=True)
    rescanned_at = models.DateTimeField(null=True)

    objects = TaskQuerySet.as_manager()

    if TYPE_CHECKING:
        status: int

    class Meta:
        ordering = ["sort_key"]
        constraints = [models.UniqueConstraint(fields=["event", "sort_key"], name="one_task_per_id")]

    @property
    def is_withdrawn(self) -> bool:
        return self.withdrawn or self.pinned_status == Status.WITHDRAWN

    @property
    def known_paths(self) -> list[str]:
        """Returns the files that were found in the repository, or else those that the list names."""
        return list(self.found_paths or self.paths)

    @cached_property
    def files(self) -> list[str]:
        """Returns the known files, or else the page for the object that the title names."""
        if self.known_paths:
            return self.known_paths
        pages = []
        for name, profile in PROFILES.items():
            if self.event.profile in ("", name):
                page = profile.page_of(self.title)
                if page:
                    pages.append(page)
        return pages
