"""Creating or updating an event from a task list."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.actions import Refused, outbox, require_administrator, require_organizer, require_real
from tracker.actions.events import configure_event, prefix_warnings
from tracker.actions.repositories import repository_name, repository_named, store_repository
from tracker.actions.list_notes import reading_notes
from tracker.actions.settings import MAX_SETTING
from tracker.actions.tasks import TaskChanges, store_tasks, without_statuses
from tracker.github.snapshots import RepositorySnapshot
from tracker.models import Event, Job, Membership, Person, Status, TrackingIssue
from tracker.parsing.listed import TaskList, digest_of

_RESERVED_SLUGS = {"new"}


@dataclass(frozen=True)
class Source:
    """A task list, and where it came from."""

    task_list: TaskList
    title: str = ""
    prefix: str = ""  # a suggestion
    repository: RepositorySnapshot | None = None
    issue_number: int = 0
    settings: dict[str, str] = field(default_factory=dict)  # for a new event
    repositories: list[str] = field(default_factory=list)  # suggested likewise
    issue_body: str = ""
    team_of: int | None = None  # the event that is copied
    scanned: str = ""  # the repository; what a scan finds adds to an event's tasks, and withdraws none

    def linked_repositories(self, *statuses: str) -> list[str]:
        """Where the list's pull requests are; with statuses, only those of people who have one."""
        names = (
            pull.repository
            for task in self.task_list.tasks
            for work in task.work
            if not statuses or work.status in statuses
            for pull in work.pulls
        )
        return list(dict.fromkeys(filter(None, names)))

    def proposal_repository(self) -> str:
        names = self.linked_repositories("proposal_open", "proposal_accepted")
        return names[0] if len(names) == 1 and names != self.linked_repositories() else ""


@dataclass
class Report:
    event: Event
    created: bool
    changes: TaskChanges
    repositories: list[str]
    notes: list[str] = field(default_factory=list)


@transaction.atomic
def import_list(
    *,
    actor: Person | None,
    slug: str,
    source: Source,
    repositories: Sequence[str] = (),
    settings: Mapping[str, str] = {},
    dry_run: bool = False,
) -> Report:
    """With ``dry_run``, do it all and take it back, so that a preview cannot differ from the import."""
    rows = source.task_list.tasks
    names = [source.repository.name] if source.repository else []
    names += map(repository_name, repositories)
    # An import can change a repository that other events watch, and locks are taken in one order.
    event = next((event for event in Event.objects.lock() if event.slug == slug), None)
    created = event is None
    if event:
        require_organizer(actor, event)
        require_real(event)
    else:
        event = _create_event(actor, slug, source)
        settings = _suggested_settings(source, names) | dict(settings)
    if source.repository:
        rows = without_statuses(event, rows) if hasattr(event, "issue") else rows
        _attach_issue(actor, event, source.repository, source.issue_number)
        read = {"body": source.issue_body, "etag": "", "rows_digest": digest_of(rows), "rows_problem": ""}
        TrackingIssue.objects.filter(event=event).update(**read)

    home = event.issue.repository.name if hasattr(event, "issue") else ""
    home = home or next(iter([*names, *event.repositories.order_by("pk").values_list("name", flat=True)]), "")
    is_whole = bool(source.repository) if hasattr(event, "issue") else not source.scanned
    changes = store_tasks(event, rows, home, is_whole=is_whole, is_scan=bool(source.scanned))
    event = configure_event(
        actor=actor,
        event=event,
        settings=settings,
        add_repositories=names,
        tasks_changed=True,
        is_new=created,
    )
    if scanned := event.repositories.filter(name__iexact=source.scanned).first():
        Event.objects.filter(pk=event.pk).update(scanned_repository=scanned)
    if any(work.login for row in rows for work in row.work):
        outbox.request(Job.Kind.PEOPLE, [event.pk])
    report = Report(event, created, changes, [repository.name for repository in event.repositories.all()])
    report.notes = _notes(report, source) + prefix_warnings(actor, event)
    transaction.set_rollback(dry_run)
    return report


def _create_event(actor: Person | None, slug: str, source: Source) -> Event:
    require_administrator(actor)
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,60}", slug) or slug in _RESERVED_SLUGS:
        message = _("“%(slug)s” cannot name an event. Use up to 60 letters, digits and hyphens.")
        raise Refused("bad_slug", message % {"slug": slug})
    event = Event.objects.create(
        slug=slug, title=source.title[:MAX_SETTING] or slug, prefix=source.prefix or slug
    )
    if actor:
        Membership.objects.create(event=event, person=actor, role=Membership.Role.ORGANIZER)
    team = Membership.objects.filter(event=source.team_of).exclude(person=actor)
    Membership.objects.bulk_create(Membership(event=event, person=old.person, role=old.role) for old in team)
    return event


def _suggested_settings(source: Source, watched: list[str]) -> dict[str, str]:
    proposals = source.proposal_repository()
    is_watched = proposals.lower() in map(str.lower, watched)
    return source.settings | ({"proposals": proposals} if is_watched else {})


def _attach_issue(actor: Person | None, event: Event, snapshot: RepositorySnapshot, number: int) -> None:
    if hasattr(event, "issue"):
        if (event.issue.repository.github_id, event.issue.number) != (snapshot.id, number):
            message = _("This event follows %(issue)s. Import another issue as a new event.")
            raise Refused("other_issue", message % {"issue": event.issue.ref})
    else:
        require_administrator(actor)
        repository = repository_named(snapshot.name)
        TrackingIssue.objects.create(
            event=event, repository=repository, number=number, imported_at=timezone.now()
        )
    store_repository(event.issue.repository, snapshot)
    outbox.request(Job.Kind.COMMENTS, [event.pk])


def _notes(report: Report, source: Source) -> list[str]:
    known = _unchanged_statuses(report) if source.task_list.doubts else {}
    notes = reading_notes(source.task_list, known)
    if report.created and report.event.prefix == report.event.slug and not source.prefix:
        notes.append(
            _(
                "No title prefix was found, so the event's name stands in. "
                "Set the one that your pull requests use."
            )
        )
    if kept := report.changes.kept:
        message = _(
            "No longer listed, but kept because people work on them: %(ids)s. Strike a row to withdraw it."
        )
        notes.append(message % {"ids": ", ".join(task.number for task in kept)})
    watched = {name.lower() for name in report.repositories}
    if unwatched := [name for name in source.linked_repositories() if name.lower() not in watched]:
        message = _("The list links pull requests in %(names)s. Add these repositories to follow them.")
        notes.append(message % {"names": ", ".join(unwatched)})
    elif not watched:
        notes.append(_("No repository is watched yet, so no pull request will be found."))
    if unseen := report.event.repositories.filter(github_id=None, private=True):
        message = _("Only its team sees the event until GitHub says that these are public: %(names)s")
        notes.append(message % {"names": ", ".join(repository.name for repository in unseen)})
    return notes


def _unchanged_statuses(report: Report) -> dict[str, str]:
    """By id, the status of each task that has the same one before and after the import."""
    before = {task.number: getattr(task, "status", None) for task, _row in report.changes.listed}
    after = report.event.tasks.with_status().values_list("number", "status")
    return {number: Status(status).slug for number, status in after if status == before.get(number)}
