"""An event's settings, repositories and team."""

import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.actions import (
    Refused,
    lock,
    outbox,
    require_administrator,
    require_organizer,
    require_real,
    touch,
)
from tracker.actions.links import relink_all
from tracker.actions.people import person_named
from tracker.lint.profiles import PROFILES
from tracker.models import Activity, Event, Job, Link, Membership, Person, PullRequest, Repository, Run
from tracker.parsing.cells import REPOSITORY
from tracker.parsing.ids import plain
from tracker.parsing.titles import bare_prefix

MAX_TEXT = 200
SETTINGS = (
    "title",
    "prefix",
    "since",
    "claims",
    "claim_limit",
    "profile",
    "proposals",
    "source",
    "paths",
    "response_hours",
)


@transaction.atomic
def configure_event(
    *, actor: Person | None, event: Event, settings: Mapping[str, str], add_repositories: Iterable[str] = ()
) -> Event:
    """Change settings, given as people type them, and bring links and polling in line."""
    require_organizer(actor, event)
    event = lock(event)
    watched = {repository.name.lower() for repository in event.repositories.all()}
    named = filter(None, [settings.get("proposals"), settings.get("source")])
    for name in map(repository_name, [*add_repositories, *named]):
        if name.lower() not in watched:
            require_administrator(actor)
            require_real(event)
            event.repositories.add(repository_named(name))
    checks = event.profile, event.source_repository_id
    for name, value in settings.items():
        _set(event, name, value.strip())
    event.save()
    if (event.profile, event.source_repository_id) != checks:
        waiting = PullRequest.objects.open().of(event).filter(repository__is_sample=False)
        Run.objects.filter(pull__in=waiting).update(is_outdated=True)
        outbox.request(Job.Kind.VALIDATE, waiting.values_list("pk", flat=True))
    relink_all(event)
    outbox.request(Job.Kind.PULLS, event.repositories.filter(is_sample=False).values_list("pk", flat=True))
    touch(event)
    return event


@transaction.atomic
def remove_repository(*, actor: Person, event: Event, repository: Repository) -> None:
    require_administrator(actor)
    event = lock(event)
    if event.is_sample or (hasattr(event, "issue") and event.issue.repository == repository):
        raise Refused("issue_repository", _("The tracking issue's repository has to stay."))
    links = Link.objects.filter(task__event=event, pull__repository=repository)
    links.named().delete()
    event.intake.filter(pull__repository=repository).delete()
    links.update(pull=None)
    Activity.objects.filter(task__event=event, pull__repository=repository).delete()
    event.repositories.remove(repository)
    Event.objects.filter(pk=event.pk, proposal_repository=repository).update(proposal_repository=None)
    Event.objects.filter(pk=event.pk, source_repository=repository).update(source_repository=None)
    touch(event)


@transaction.atomic
def delete_event(*, actor: Person, event: Event) -> None:
    require_administrator(actor)
    lock(event)
    Job.objects.filter(kind__in=[Job.Kind.COMMENTS, Job.Kind.PEOPLE], subject=event.pk).delete()
    event.delete()


@transaction.atomic
def add_member(*, actor: Person, event: Event, name: str, role: Membership.Role) -> Membership:
    require_organizer(actor, event)
    lock(event)
    person = person_named(name)
    _keep_own_role(actor, person)
    if not (person.is_local or person.github_id or event.is_sample):
        outbox.request(Job.Kind.PEOPLE, [event.pk])
    touch(event)
    return Membership.objects.update_or_create(event=event, person=person, defaults={"role": role})[0]


@transaction.atomic
def remove_member(*, actor: Person, membership: Membership) -> None:
    require_organizer(actor, membership.event)
    _keep_own_role(actor, membership.person)
    membership.delete()
    touch(membership.event)


def repository_name(typed: str) -> str:
    """``OWNER/NAME``, also from the repository's address."""
    if match := re.fullmatch(rf"(?:https?://[^/]+/)?({REPOSITORY})/?", typed.strip()):
        return match[1].removesuffix(".git")
    raise Refused(
        "bad_repository", _("“%(name)s” is not a repository. Write it as OWNER/NAME.") % {"name": typed}
    )


def repository_named(name: str) -> Repository:
    known = Repository.objects.filter(name__iexact=name, is_sample=False).order_by("pk").last()
    return known or Repository.objects.create(name=name)


def _keep_own_role(actor: Person, person: Person) -> None:
    if person == actor and not actor.is_administrator:
        raise Refused("own_role", _("Ask another organizer to change your own role."))


def _set(event: Event, name: str, value: str) -> None:
    def refuse(expected: str) -> Refused:
        message = _("%(name)s must be %(expected)s, not “%(value)s”.")
        return Refused(
            "bad_setting", message % {"name": name, "expected": expected, "value": value[:MAX_TEXT]}
        )

    match name:
        case "title" | "prefix":
            value = bare_prefix(value) if name == "prefix" else value
            if not re.search(r"\w", value) or len(value) > MAX_TEXT:
                raise refuse(_("a text of 1 to %(most)d characters") % {"most": MAX_TEXT})
            setattr(event, name, value)
        case "since":
            try:
                since = datetime.fromisoformat(value)
            except ValueError:
                raise refuse(_("a date like 2025-03-07")) from None
            event.since = timezone.make_aware(since, UTC) if timezone.is_naive(since) else since
        case "claims":
            if value not in ("exclusive", "open"):
                raise refuse("exclusive | open")
            event.exclusive = value == "exclusive"
        case "claim_limit" | "response_hours":
            if not re.fullmatch(r"[0-9]{1,6}", plain(value)):
                raise refuse(_("a whole number, 0 for no limit"))
            setattr(event, name, int(value))
        case "profile":
            if value and value not in (choices := ["auto", *PROFILES, "none"]):
                raise refuse(" | ".join(choices))
            event.profile = "" if value == "auto" else value
        case "proposals":
            event.proposal_repository = repository_named(repository_name(value)) if value else None
        case "paths":
            event.paths = [
                path.removeprefix("./").strip("/") for path in re.findall(r"[^\s,，、;；\0]+", value)
            ]
            if len(value) > 10 * MAX_TEXT or re.search(r"[*?]|\.\.", value):
                raise refuse(_("folders or files of the repository, without wildcards"))
            event.paths = ["" if path == "." else path for path in event.paths]
        case "source":
            event.source_repository = repository_named(repository_name(value)) if value else None
        case _:
            message = _("There is no setting “%(name)s”. The settings are: %(names)s.")
            raise Refused("bad_setting", message % {"name": name, "names": ", ".join(SETTINGS)})
