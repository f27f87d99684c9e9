"""People, with their aliases, blocks, invitations and API tokens."""

from hashlib import sha256
from typing import TYPE_CHECKING, Self

from django.conf import settings
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext as _

if TYPE_CHECKING:
    from tracker.models.events import Event


class PersonQuerySet(models.QuerySet["Person"]):
    def blocked_from(self, event: "Event") -> Self:
        """Returns the people who are blocked from this event or from the whole site."""
        blocks = Block.objects.filter(models.Q(event=event) | models.Q(event=None))
        return self.filter(pk__in=blocks.values("person"))

    def on_github(self) -> Self:
        return self.filter(kind=Person.Kind.GITHUB)

    def unresolved(self) -> Self:
        """Returns the people whose GitHub id is not known yet."""
        return self.on_github().filter(github_id=None)

    def with_handle(self, handle: str) -> Self:
        named = self.named(handle.replace("\0", "").removeprefix("local:"))
        is_local = models.Q(kind=Person.Kind.LOCAL)
        return named.filter(is_local if handle.startswith("local:") else ~is_local)

    def named(self, *logins: str) -> Self:
        """Returns the people with these logins, in any case, oldest first.

        If several have the same login, the last one is the account that took it most recently.
        """
        lowered = [login.lower() for login in logins]
        # SQLite changes the case of ASCII letters only.
        lowered += [login.encode().lower().decode() for login in logins if not login.isascii()]
        return self.alias(lowered=Lower("login")).filter(lowered__in=lowered).order_by("pk")


class Person(models.Model):
    """Anyone who works on a task. People appear on GitHub before they sign in, so rows point here.

    GitHub's id identifies a person, because a login can change. A name from a list has no id at first.
    """

    class Kind(models.TextChoices):
        GITHUB = "github"
        LOCAL = "local"
        SAMPLE = "sample"

    kind = models.TextField(choices=Kind, default=Kind.GITHUB)
    github_id = models.BigIntegerField(null=True, unique=True)
    login = models.TextField()
    looked_up = models.BooleanField(default=False)
    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="person")

    email = models.TextField(default="")  # a confirmed address for notices
    language = models.TextField(default="")  # of those emails

    objects = PersonQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(Lower("login"), name="person_login")]

    @property
    def is_local(self) -> bool:
        return self.kind == self.Kind.LOCAL

    @property
    def handle(self) -> str:
        """Returns the login. A local account gets ``local:`` before it, so it cannot pass for GitHub's."""
        return f"local:{self.login}" if self.is_local else self.login

    @property
    def is_administrator(self) -> bool:
        return bool(self.user and self.user.is_superuser)


class Alias(models.Model):
    """The login and id of a record that was merged into a person. No sync or import creates it again."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="aliases")
    login = models.TextField()
    github_id = models.BigIntegerField(null=True, unique=True)
    event = models.ForeignKey("Event", models.CASCADE, null=True, related_name="+")  # None: all events


class Block(models.Model):
    """Someone who may not claim, flag or hold anything."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="blocks")
    event = models.ForeignKey("Event", models.CASCADE, null=True, related_name="blocks")  # None: all events


class Invitation(models.Model):
    """A link with which people can make local accounts on a site that has a public address."""

    digest = models.TextField(unique=True)
    places = models.PositiveIntegerField()  # how many accounts can still be made
    expires_at = models.DateTimeField()


class ApiToken(models.Model):
    person = models.ForeignKey(Person, models.CASCADE, related_name="tokens")
    name = models.TextField(default="")
    digest = models.TextField(unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    @staticmethod
    def digest_of(token: str) -> str:
        return sha256(token.encode()).hexdigest()


def name_of(person: Person | None) -> str:
    return person.handle if person else _("Someone")
