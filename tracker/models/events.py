"""Events, with their repositories, tracking issues and teams."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Self
from zoneinfo import ZoneInfo

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from tracker.models.people import Person, PersonQuerySet
from tracker.site_config import github_url

BEFORE_GITHUB = datetime(2007, 1, 1, tzinfo=UTC)


class Repository(models.Model):
    """A repository on GitHub. It is polled once, however many events watch it."""

    name = models.TextField()
    github_id = models.BigIntegerField(null=True)
    private = models.BooleanField(default=True)  # True until GitHub says that it is public
    is_internal = models.BooleanField(default=False)  # private, but open to all who sign in to its GitHub
    checked_at = models.DateTimeField(null=True)  # when GitHub last said who may see it
    clone_url = models.TextField(default="")
    is_sample = models.BooleanField(default=False)
    etag = models.TextField(default="")
    cursor = models.JSONField(default=dict)

    class Meta:
        ordering = ["name"]

    @property
    def is_known_private(self) -> bool:
        """Returns whether GitHub has confirmed ``private``, which is also True before the first reading."""
        return self.private and bool(self.github_id or self.checked_at)

    def lock_against_new_events(self) -> None:
        """Locks this row, so that no other transaction can make an event watch the repository.

        The caller must lock its events first.
        """
        list(Repository.objects.select_for_update(no_key=True).filter(pk=self.pk).values_list("pk"))

    def url(self, path: str = "") -> str:
        """Returns the URL on GitHub, or an empty string for the sample, which is not on GitHub."""
        return "" if self.is_sample else github_url(self.name + path)


class EventQuerySet(models.QuerySet["Event"]):
    def visible_to(self, person: Person | None) -> Self:
        if person and person.is_administrator:
            return self
        has_private = Exists(Repository.objects.filter(events=OuterRef("pk"), private=True))
        visible = Q(~has_private, is_private=False)
        if person:
            visible |= Q(Exists(Membership.objects.filter(event=OuterRef("pk"), person=person)))
        return self.filter(visible)

    def lock(self) -> list["Event"]:
        """Locks the events and returns them. The order is always the same, which prevents deadlocks."""
        return list(self.select_for_update(no_key=True, of=["self"]).order_by("pk"))


class Event(models.Model):
    """One series of tasks."""

    slug = models.SlugField(max_length=60, unique=True)
    title = models.TextField()
    prefix = models.TextField()
    instructions = models.TextField(default="")  # Markdown
    since = models.DateTimeField(default=BEFORE_GITHUB)
    until = models.DateTimeField(null=True)  # a pull request opened later earns no points
    time_zone = models.TextField(default="UTC")
    phase = models.TextField(default="running")  # the last stored result of phase_at
    closed_at = models.DateTimeField(null=True)
    is_private = models.BooleanField(default=False)  # even while all its repositories are public
    repositories = models.ManyToManyField(Repository, related_name="events")
    proposal_repository = models.ForeignKey(Repository, models.SET_NULL, null=True, related_name="+")
    source_repository = models.ForeignKey(Repository, models.SET_NULL, null=True, related_name="+")
    scanned_repository = models.ForeignKey(Repository, models.SET_NULL, null=True, related_name="+")
    exclusive = models.BooleanField(default=True)
    claim_limit = models.PositiveIntegerField(default=10)
    paths = models.JSONField(default=list)  # a pull request that changes these joins the intake
    bots = models.JSONField(default=list)  # logins in lower case, besides those that are known by name
    response_hours = models.PositiveIntegerField(default=72)
    remind_hours = models.PositiveIntegerField(default=5 * 24)
    release_hours = models.PositiveIntegerField(default=7 * 24)
    easy_points = models.PositiveIntegerField(default=2)
    medium_points = models.PositiveIntegerField(default=5)
    hard_points = models.PositiveIntegerField(default=10)
    publish_since = models.DateTimeField(null=True)  # None while publishing is off
    language = models.TextField(default="")  # of posts; empty to follow the tracking issue
    is_ranked = models.BooleanField(default=True)
    profile = models.TextField(default="")
    is_sample = models.BooleanField(default=False)
    # Set for an event from a release that read only numbers. An older comment or pull request changes
    # nothing by its names or its files: what it would give is offered to an organizer.
    reads_names_since = models.DateTimeField(default=BEFORE_GITHUB)
    version = models.PositiveBigIntegerField(default=0)
    readings = models.PositiveBigIntegerField(default=0)  # rises each time that GitHub is read
    created_at = models.DateTimeField(auto_now_add=True)

    objects = EventQuerySet.as_manager()

    def __str__(self) -> str:
        return self.display_title

    def get_absolute_url(self) -> str:
        return reverse("board", args=[self.slug])

    @property
    def display_title(self) -> str:
        """Returns the title as the organizer wrote it. Only the sample's titles are translated."""
        return gettext(self.title) if self.is_sample else self.title

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def has_start(self) -> bool:
        return self.since > BEFORE_GITHUB

    @property
    def published_language(self) -> str:
        """Returns the language of posts: the setting, or else a guess from the title and the issue."""
        text = self.title
        if hasattr(self, "issue"):
            text += self.issue.body
        if self.language:
            return self.language
        chinese_characters = re.findall(r"[\u4e00-\u9fff]", text)
        return "zh-hans" if len(chinese_characters) > 3 else "en"

    @property
    def is_public(self) -> bool:
        return self.is_visible_to(None)

    def is_visible_to(self, person: Person | None) -> bool:
        return Event.objects.visible_to(person).filter(pk=self.pk).exists()

    def may_write_to(self, repository: Repository) -> bool:
        """Returns whether everyone who can read the repository may also see the event."""
        if self.is_sample:
            return False
        if repository.private and not repository.is_internal:
            return True
        more_private = self.repositories.filter(private=True)
        if repository.is_internal:
            more_private = more_private.filter(is_internal=False)
        return not (self.is_private or more_private.exists())

    def has_blocked(self, person: Person) -> bool:
        return person.blocks.filter(Q(event=self) | Q(event=None)).exists()

    def is_over(self, at: datetime) -> bool:
        return bool(self.closed_at or (self.until and at > self.until))

    def phase_at(self, at: datetime) -> str:
        if self.is_over(at):
            return "over"
        if at < self.since:
            return "coming"
        return "running"

    def organizers(self) -> PersonQuerySet:
        team = self.memberships.filter(role=Membership.Role.ORGANIZER)
        if team:
            return Person.objects.filter(pk__in=team.values("person"))
        # An event that was made on the command line has no team.
        return Person.objects.filter(user__is_superuser=True)

    def is_organized_by(self, person: Person | None) -> bool:
        if person is None:
            return False
        organizers = self.memberships.filter(role=Membership.Role.ORGANIZER)
        return person.is_administrator or organizers.filter(person=person).exists()

    def reviewers(self) -> PersonQuerySet:
        return Person.objects.filter(pk__in=reviewers_by_event([self])[self.pk])

    def is_reviewed_by(self, person: Person | None) -> bool:
        if person is None:
            return False
        return person.is_administrator or person.pk in reviewers_by_event([self])[self.pk]


class TrackingIssue(models.Model):
    event = models.OneToOneField(Event, models.CASCADE, related_name="issue")
    repository = models.ForeignKey(Repository, models.CASCADE, related_name="+")
    number = models.PositiveIntegerField()
    imported_at = models.DateTimeField()
    comment_pages = models.JSONField(default=list)
    body = models.TextField(default="")  # as it was last read or written
    etag = models.TextField(default="")
    rows_digest = models.TextField(default="")  # of its task list, without the statuses
    rows_problem = models.TextField(default="")  # why its latest edit could not be followed
    last_heard = models.JSONField(default=dict)  # by GitHub id: when that person last commented
    weight_spent = models.JSONField(default=dict)  # the cost of each person's comments in the latest hour
    followed_body = models.TextField(default="")  # while there is such a problem: the text before that edit
    # What was typed into rows and waits for an organizer. By task id and login or tick: when it was typed.
    offers = models.JSONField(default=dict)
    follows_work = models.BooleanField(default=True)  # False until the first reading after an upgrade

    @property
    def ref(self) -> str:
        return f"{self.repository.name}#{self.number}"

    @property
    def url(self) -> str:
        return self.repository.url(f"/issues/{self.number}")


class Membership(models.Model):
    class Role(models.TextChoices):
        ORGANIZER = "organizer", _("Organizer")
        REVIEWER = "reviewer", _("Reviewer")
        CONTRIBUTOR = "contributor", _("Invited contributor")

    event = models.ForeignKey(Event, models.CASCADE, related_name="memberships")
    person = models.ForeignKey(Person, models.CASCADE, related_name="memberships")
    role = models.TextField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "person"], name="one_role_per_event")]


class SampleLoad(models.Model):
    """Records that the sample was loaded, so that it is not loaded again after it is deleted."""

    loaded_at = models.DateTimeField(auto_now_add=True)


def reviewers_by_event(events: Sequence[Event]) -> dict[int, set[int]]:
    """Returns the primary keys of each event's reviewers.

    They are its organizers, its team's reviewers, and the GitHub accounts that its tasks name as reviewers.
    """
    reviewers: dict[int, set[int]] = defaultdict(set)
    team = Membership.objects.filter(event__in=events).exclude(role=Membership.Role.CONTRIBUTOR)
    for event_pk, person_pk in team.values_list("event", "person"):
        reviewers[event_pk].add(person_pk)
    events_by_login: dict[str, set[int]] = defaultdict(set)
    listed = Event.objects.filter(pk__in=[event.pk for event in events], tasks__reviewer__gt="")
    for event_pk, login in listed.values_list("pk", "tasks__reviewer").distinct():
        events_by_login[login.lower()].add(event_pk)
    for person in Person.objects.named(*events_by_login).exclude(github_id=None):
        for event_pk in events_by_login[person.login.lower()]:
            reviewers[event_pk].add(person.pk)
    return reviewers
