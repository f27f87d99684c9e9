"""Creates or updates an event from a task list, or from the issues under a label."""

import re
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from datetime import datetime

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker import refusals
from tracker.actions import job_queue
from tracker.actions.events import configure_event, prefix_warnings, watch_repositories
from tracker.actions.github.repositories import repository_named, store_repository
from tracker.actions.importing.issue_edits import follow_work
from tracker.actions.importing.issues import IssueChanges, place_of, plan_issues, save_issues
from tracker.actions.importing.preview import warnings_about
from tracker.actions.importing.reading_notes import reading_notes
from tracker.actions.importing.tasks import TaskChanges, plan_tasks, save_tasks, without_statuses
from tracker.actions.permissions import require_administrator, require_not_sample, require_organizer
from tracker.forms.inputs import MAX_SETTING, repository_name
from tracker.forms.settings import apply_settings
from tracker.github.snapshots import IssueSnapshot, RepositorySnapshot
from tracker.jobs.kinds import JobKind
from tracker.models import (
    Event,
    Membership,
    Person,
    Repository,
    Status,
    TaskIssue,
    TrackingIssue,
    TrackingLabel,
)
from tracker.parsing.task_lists.results import TaskList, digest_of

_RESERVED_SLUGS = {"new"}


@dataclass(frozen=True)
class LabelledIssues:
    """Every issue with one label in some repositories."""

    name: str
    repositories: list[RepositorySnapshot] = field(default_factory=list)
    issues: list[IssueSnapshot] = field(default_factory=list)
    read_at: datetime = field(default_factory=timezone.now)


@dataclass(frozen=True)
class ImportSource:
    """Holds a task list, and says where it came from."""

    task_list: TaskList
    title: str = ""
    prefix: str = ""  # a suggestion
    repository: RepositorySnapshot | None = None
    issue_number: int = 0
    settings: dict[str, str] = field(default_factory=dict)  # for a new event
    repositories: list[str] = field(default_factory=list)  # suggested for a new event
    issue_body: str = ""
    team_of: int | None = None  # the event that is copied
    scanned: str = ""  # the repository that was scanned; a scan adds tasks, but never withdraws any
    label: LabelledIssues | None = None  # in place of the task list

    def linked_repositories(self, *statuses: str) -> list[str]:
        """Returns the repositories of the list's pull requests, or only of those with these statuses."""
        names: list[str] = []
        for row in self.task_list.tasks:
            for progress in row.work:
                if not statuses or progress.status in statuses:
                    names.extend(pull.repository for pull in progress.pulls if pull.repository)
        return list(dict.fromkeys(names))

    def suggested_prefix(self, slug: str) -> str:
        """Returns the prefix that was found. Without one, a list with ids gets the event's name."""
        has_ids = any(row.id for row in self.task_list.tasks) and not self.team_of
        return self.prefix or (slug if has_ids else "")

    def proposal_repository(self) -> str:
        """Returns the one repository that has the list's proposals, if other work is elsewhere, or ""."""
        names = self.linked_repositories("proposal_open", "proposal_accepted")
        return names[0] if len(names) == 1 and names != self.linked_repositories() else ""


@dataclass
class ImportReport:
    event: Event
    created: bool
    changes: TaskChanges
    repositories: list[str]
    notes: list[str] = field(default_factory=list)
    issue_changes: IssueChanges | None = None  # if the source is a label


def import_list(
    *,
    actor: Person | None,
    slug: str,
    source: ImportSource,
    repositories: Sequence[str] = (),
    settings: Mapping[str, str] = {},
    dry_run: bool = False,
) -> ImportReport:
    """Imports the list and returns a report. With ``dry_run``, it saves nothing and takes no lock."""
    names = [source.repository.name] if source.repository else []
    if source.label:
        names += [snapshot.name for snapshot in source.label.repositories]
    else:
        names += [repository_name(typed) for typed in repositories]
    if dry_run:
        return _plan(actor, Event.objects.filter(slug=slug).first(), slug, source, names, settings)
    # This may lock every event, so it must come before we lock this one.
    issue_repository = _stored_repository(source.repository) if source.repository else None
    for snapshot in source.label.repositories if source.label else ():
        _stored_repository(snapshot)
    with transaction.atomic():
        locked = Event.objects.filter(slug=slug).lock()
        known = locked[0] if locked else None
        report = _plan(actor, known, slug, source, names, settings)
        event = known or _create_event(actor, slug, source)
        if report.created:
            settings = _suggested_settings(source, names) | dict(settings)
            for task in report.changes.added:
                task.event = event
        earlier_issue = TrackingIssue.objects.filter(event=event).first() if issue_repository else None
        if issue_repository:
            _attach_issue(event, issue_repository, source, report.changes)
        if source.label and report.issue_changes:
            watch_repositories(actor, event, names)
            _attach_label(event, source.label)
            save_issues(event, report.issue_changes, source.label.read_at)
        else:
            save_tasks(event, report.changes)
        if earlier_issue:
            earlier_issue.rows_problem = ""
            follow_work(event, earlier_issue, source.issue_body, set(report.changes.added))
        report.event = configure_event(
            actor=actor,
            event=event,
            settings=settings,
            add_repositories=names,
            tasks_changed=True,
            is_new=report.created,
        )
        if scanned := event.repositories.filter(name__iexact=source.scanned).first():
            Event.objects.filter(pk=event.pk).update(scanned_repository=scanned)
        if any(progress.login for _task, row in report.changes.listed for progress in row.work):
            job_queue.request(JobKind.PEOPLE, [event.pk])
    return report


def _plan(
    actor: Person | None,
    known: Event | None,
    slug: str,
    source: ImportSource,
    names: list[str],
    settings: Mapping[str, str],
) -> ImportReport:
    """Returns a report of what the import would do. Its event has the new settings, but is not saved."""
    if known:
        require_organizer(actor, known)
        require_not_sample(known)
        event = copy(known)
    else:
        require_administrator(actor)
        event = _new_event(slug, source)
        event.pk = 0  # No row refers to this key, so queries about the new event find nothing.
        settings = _suggested_settings(source, names) | dict(settings)
    apply_settings(event, settings)
    issue = getattr(event, "issue", None)
    rows = source.task_list.tasks
    label = getattr(event, "label", None)
    if label and source.repository:
        raise refusals.OTHER_LABEL(label=label.name)
    if issue and source.label:
        raise refusals.OTHER_ISSUE(issue=issue.ref)
    if source.repository and not issue:
        require_administrator(actor)
    elif source.repository and issue:
        if (issue.repository.github_id, issue.number) != (source.repository.id, source.issue_number):
            raise refusals.OTHER_ISSUE(issue=issue.ref)
        rows = without_statuses(event, rows)
    watched = list(event.repositories.order_by("pk").values_list("name", flat=True))
    if issue:
        home = issue.repository.name
        is_whole = bool(source.repository)  # Only the tracking issue itself has the whole list.
    else:
        all_names = [*names, *watched]
        home = all_names[0] if all_names else ""
        is_whole = not source.scanned
    issue_changes = _plan_label(event, source.label) if source.label else None
    if issue_changes:
        changes = issue_changes.tasks
    else:
        changes = plan_tasks(event, rows, home, is_whole=is_whole, is_scan=bool(source.scanned))

    in_settings = [
        repository.name for repository in (event.proposal_repository, event.source_repository) if repository
    ]
    spellings = {name.lower(): name for name in (*names, *in_settings, *watched)}
    repositories = sorted(spellings.values())
    report = ImportReport(event, not known, changes, repositories, issue_changes=issue_changes)
    report.notes = [
        *warnings_about(known or event, changes),
        *_notes(report, source),
        *prefix_warnings(actor, event, repositories),
    ]
    return report


def _plan_label(event: Event, label: LabelledIssues) -> IssueChanges:
    """A task is withdrawn if its issue is in one of the repositories that were read, but was not found."""
    names = {snapshot.name.lower() for snapshot in label.repositories}
    known = TaskIssue.objects.filter(task__event=event).select_related("repository").defer("body")
    places = {place_of(issue) for issue in known if issue.repository.name.lower() in names}
    return plan_issues(event, label.name, label.issues, places - set(map(place_of, label.issues)))


def _attach_label(event: Event, label: LabelledIssues) -> None:
    # Without ETags the next poll lists the issues again, and so corrects a preview that was open for long.
    old_cursors = TrackingLabel.objects.filter(event=event).values_list("cursors", flat=True).first() or {}
    cursors = {pk: cursor | {"etags": []} for pk, cursor in old_cursors.items()}
    read = {"name": label.name, "cursors": cursors, "held_back": {}}
    new = {"imported_at": timezone.now()}
    TrackingLabel.objects.update_or_create(event=event, defaults=read, create_defaults=read | new)


def _new_event(slug: str, source: ImportSource) -> Event:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,60}", slug) or slug in _RESERVED_SLUGS:
        raise refusals.BAD_SLUG(slug=slug)
    return Event(slug=slug, title=source.title[:MAX_SETTING] or slug, prefix=source.suggested_prefix(slug))


def _create_event(actor: Person | None, slug: str, source: ImportSource) -> Event:
    event = _new_event(slug, source)
    event.save()
    if actor:
        Membership.objects.create(event=event, person=actor, role=Membership.Role.ORGANIZER)
    team = Membership.objects.filter(event=source.team_of).exclude(person=actor)
    Membership.objects.bulk_create(Membership(event=event, person=old.person, role=old.role) for old in team)
    return event


def _suggested_settings(source: ImportSource, watched: list[str]) -> dict[str, str]:
    proposals = source.proposal_repository()
    settings = dict(source.settings)
    if proposals.lower() in {name.lower() for name in watched}:
        settings["proposals"] = proposals
    return settings


def _stored_repository(snapshot: RepositorySnapshot) -> Repository:
    """Stores and returns the repository. It never makes a private one public: the snapshot may be old."""
    same = Repository.objects.filter(github_id=snapshot.id, is_sample=False).order_by("pk")
    repository = same.filter(name=snapshot.name).last() or same.last() or repository_named(snapshot.name)
    if snapshot.private or not repository.is_known_private:
        store_repository(repository, snapshot)
    return repository


def _attach_issue(event: Event, repository: Repository, source: ImportSource, changes: TaskChanges) -> None:
    digest = digest_of([row for _task, row in changes.listed])
    read = {
        "body": source.issue_body,
        "etag": "",
        "rows_digest": digest,
        "rows_problem": "",
        "followed_body": "",
    }
    new = {"repository": repository, "number": source.issue_number, "imported_at": timezone.now()}
    TrackingIssue.objects.update_or_create(event=event, defaults=read, create_defaults=read | new)
    job_queue.request(JobKind.COMMENTS, [event.pk])


def _notes(report: ImportReport, source: ImportSource) -> list[str]:
    """Returns notes for the organizer about how the list was read, and what the event still needs."""
    known = _unchanged_statuses(report) if source.task_list.doubts else {}
    notes = reading_notes(source.task_list, known)
    if report.created and report.event.prefix == report.event.slug and not source.prefix:
        notes.append(
            _(
                "No title prefix was found, so the event's name is used instead. "
                "Set the prefix that your pull requests use."
            )
        )
    for issue in report.issue_changes.announcements if report.issue_changes else ():
        message = _(
            "%(issue)s (“%(title)s”) looks like an announcement, so it is not a task. "
            "To make it a task, give it a label such as “easy”."
        )
        notes.append(message % {"issue": f"{issue.repository}#{issue.number}", "title": issue.title})
    if kept := report.changes.kept:
        message = _(
            "These tasks are no longer listed, but are kept because people have worked on them: %(ids)s. "
            "To withdraw one, strike through its row in the list."
        )
        notes.append(message % {"ids": ", ".join(task.number for task in kept)})
    watched = {name.lower() for name in report.repositories}
    unwatched = [name for name in source.linked_repositories() if name.lower() not in watched]
    if unwatched:
        message = _(
            "The list links to pull requests in %(names)s. "
            "Add these repositories to the event to sync those pull requests."
        )
        notes.append(message % {"names": ", ".join(unwatched)})
    elif not watched:
        notes.append(_("This event has no repository yet, so no pull request will be found."))
    read = Repository.objects.exclude(github_id=None, private=True).values_list("name", flat=True)
    seen = {name.lower() for name in read}
    if source.repository:
        seen.add(source.repository.name.lower())
    if source.label:
        seen.update(snapshot.name.lower() for snapshot in source.label.repositories)
    unseen = [name for name in report.repositories if name.lower() not in seen]
    if unseen:
        message = _(
            "Only the team can see the event until GitHub confirms that these repositories are public: "
            "%(names)s"
        )
        notes.append(message % {"names": ", ".join(unseen)})
    return notes


def _unchanged_statuses(report: ImportReport) -> dict[str, str]:
    """Returns the status of each task whose people and statuses the import does not change, by id."""
    with_changed_work = report.changes.work.tasks
    kept = (
        task for task, _row in report.changes.listed if task.pk and task.sort_key not in with_changed_work
    )
    return {task.number: Status(task.status).slug for task in kept}
