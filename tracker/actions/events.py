"""Changes an event's settings and repositories, and closes, reopens or deletes it."""

from collections.abc import Iterable, Mapping
from datetime import datetime

from django.db import transaction
from django.db.models.functions import Lower
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker import refusals
from tracker.actions import job_queue
from tracker.actions.base import lock, mark_changed, request_paths
from tracker.actions.blocks import set_blocked
from tracker.actions.github.holds import update_holds
from tracker.actions.github.links import relink_all
from tracker.actions.github.repositories import keep_private, repository_named
from tracker.actions.permissions import (
    require_administrator,
    require_not_closed,
    require_not_sample,
    require_organizer,
)
from tracker.forms.inputs import MAX_SETTING, repository_name, typed_logins
from tracker.forms.settings import apply_settings, typed_settings
from tracker.jobs.kinds import JobKind, Subject, kinds_about
from tracker.models import (
    Activity,
    Award,
    Claim,
    Event,
    Job,
    Link,
    Person,
    PullRequest,
    Reminder,
    Repository,
    TrackingIssue,
    TrackingLabel,
)
from tracker.parsing.text import without_controls
from tracker.parsing.titles import overlap
from tracker.queries.polling import POLL_INTERVAL
from tracker.queries.scores import awards_of


@transaction.atomic
def configure_event(
    *,
    actor: Person | None,
    event: Event,
    settings: Mapping[str, str],
    add_repositories: Iterable[str] = (),
    tasks_changed: bool = False,
    is_new: bool = False,
) -> Event:
    """Applies settings, given as people type them, and updates links and jobs. Returns the saved event."""
    require_organizer(actor, event)
    event = lock(event)
    old_link_settings = _link_settings(event)
    names_in_settings = [settings[key] for key in ("proposals", "source") if settings.get(key)]
    watch_repositories(actor, event, [*add_repositories, *names_in_settings])
    old_check_settings = (event.profile, event.source_repository_id)
    old_settings = typed_settings(event)

    apply_settings(event, settings)
    event.phase = event.phase_at(timezone.now())
    event.save()
    if "blocked" in settings:
        set_blocked(actor=actor, event=event, logins=typed_logins(without_controls(settings["blocked"])))
    if not is_new:
        _log_settings(actor, event, old_settings)

    if (event.profile, event.source_repository_id) != old_check_settings:
        open_pulls = PullRequest.objects.open().of(event).filter(repository__is_sample=False)
        job_queue.request(JobKind.VALIDATE, open_pulls.values_list("pk", flat=True))
    if tasks_changed or _link_settings(event) != old_link_settings:
        relink_all(event)
        request_paths(event)
    update_holds([event])
    _update_jobs(event)
    mark_changed(event)
    return event


def prefix_warnings(actor: Person | None, event: Event, repositories: Iterable[str]) -> list[str]:
    """Returns a warning for each event on these repositories whose prefix overlaps with this one's."""
    watched = Repository.objects.alias(lowered=Lower("name")).filter(
        lowered__in=[name.lower() for name in repositories]
    )
    neighbours = Event.objects.filter(repositories__in=watched).exclude(pk=event.pk).distinct()
    visible = Event.objects.visible_to(actor) if actor else Event.objects.all()
    message = _(
        "This prefix overlaps with the prefix of “%(title)s” in the same repository, so one pull request "
        "could count for both events. Choose a prefix so that neither one contains the other."
    )
    warnings = []
    for other in neighbours:
        if event.prefix and other.prefix and overlap(event.prefix, other.prefix):
            title = other.title if other in visible else _("a private event")
            warnings.append(message % {"title": title})
    return warnings


@transaction.atomic
def close_event(*, actor: Person, event: Event) -> None:
    """Freezes the results. The board still follows GitHub."""
    require_organizer(actor, event)
    event = lock(event)
    require_not_closed(event)
    Award.objects.bulk_create(awards_of(event), batch_size=1000)
    Reminder.objects.filter(task__event=event).delete()
    _note_closing(actor, event, timezone.now())


@transaction.atomic
def reopen_event(*, actor: Person, event: Event) -> None:
    require_organizer(actor, event)
    if lock(event).closed_at:
        Award.objects.filter(task__event=event).delete()
        Claim.objects.live().filter(task__event=event).update(active_at=timezone.now())
        _note_closing(actor, event, None)


@transaction.atomic
def retry_now(*, actor: Person, event: Event) -> None:
    """Makes the event's failed jobs and posts due now."""
    require_organizer(actor, event)
    for job in Job.objects.of(event).exclude(problem=""):
        job_queue.request(job.job_kind, [job.subject])
    event.posts.exclude(problem="").update(retry_at=timezone.now())
    mark_changed(event)


@transaction.atomic
def remove_repository(*, actor: Person, event: Event, repository: Repository) -> None:
    """Stops watching the repository. Its rulings stay, so adding it again brings its work back."""
    require_administrator(actor)
    event = lock(event)
    if event.is_sample or (hasattr(event, "issue") and event.issue.repository == repository):
        raise refusals.ISSUE_REPOSITORY_STAYS()
    links = Link.objects.filter(task__event=event, pull__repository=repository)
    links.named().delete()
    event.intake.filter(pull__repository=repository).delete()
    event.suggestions.filter(pull__repository=repository).delete()
    links.update(pull=None)
    event.repositories.remove(repository)
    job_queue.request(JobKind.INTAKE, [repository.pk])  # Other events may now take in what was linked.
    name = "" if repository.private else repository.name
    event.activity.create(
        verb=Activity.Verb.REPOSITORY_REMOVED, organizer=actor, reason=name, at=timezone.now()
    )
    if repository.private:
        keep_private(Event.objects.filter(pk=event.pk))
    for role in ("proposal_repository", "source_repository", "scanned_repository"):
        Event.objects.filter(pk=event.pk, **{role: repository}).update(**{role: None})
    mark_changed(event)


@transaction.atomic
def delete_event(*, actor: Person, event: Event) -> None:
    require_administrator(actor)
    lock(event)
    Job.objects.filter(kind__in=kinds_about(Subject.EVENT), subject=event.pk).delete()
    job_queue.request(JobKind.INTAKE, event.repositories.filter(is_sample=False).values_list("pk", flat=True))
    event.delete()


@transaction.atomic
def remove_sample(*, actor: Person) -> None:
    require_administrator(actor)
    Event.objects.filter(is_sample=True).delete()
    Repository.objects.filter(is_sample=True).delete()
    Person.objects.filter(kind=Person.Kind.SAMPLE).delete()


def watch_repositories(actor: Person | None, event: Event, typed_names: Iterable[str]) -> None:
    """Adds the repositories that the event does not watch yet. Only an administrator may add one."""
    watched = {repository.name.lower() for repository in event.repositories.all()}
    for typed in typed_names:
        name = repository_name(typed)
        if name.lower() not in watched:
            require_administrator(actor)
            require_not_sample(event)
            repository = repository_named(name)
            repository.lock_against_new_events()
            event.repositories.add(repository)


def _update_jobs(event: Event) -> None:
    """Requests the jobs that the event needs, and stops publishing if that is turned off."""
    if not event.is_sample:
        job_queue.request(JobKind.CLOCK, [event.pk])
        links = Job(kind=JobKind.LINKS, subject=event.pk, not_before=timezone.now() + POLL_INTERVAL)
        Job.objects.bulk_create([links], ignore_conflicts=True)
    if event.publish_since:
        require_not_sample(event)
        _require_own_issue(event)
        job_queue.request(JobKind.PUBLISH, [event.pk])
    else:
        Job.objects.filter(kind=JobKind.PUBLISH, subject=event.pk).delete()
    if hasattr(event, "label") and not event.is_sample:
        job_queue.request(JobKind.COMMENTS, [event.pk])  # A repository may have been added.
    job_queue.request(JobKind.PULLS, event.repositories.filter(is_sample=False).values_list("pk", flat=True))


def _log_settings(actor: Person | None, event: Event, before: Mapping[str, str]) -> None:
    """Logs each changed setting with its old value, so that an organizer can change it back."""
    for name, value in typed_settings(event).items():
        may_name_a_private_repository = name in ("source", "proposals")
        if value != before[name] and not may_name_a_private_repository:
            reason = f"{name}: {before[name][:MAX_SETTING] or '-'} → {value[:MAX_SETTING] or '-'}"
            event.activity.create(
                verb=Activity.Verb.SETTING, organizer=actor, reason=reason, at=timezone.now()
            )


def _require_own_issue(event: Event) -> None:
    """Refuses if another event already publishes to the same tracking issue or label."""
    for issue in TrackingIssue.objects.filter(event=event):
        same_issue = TrackingIssue.objects.filter(repository=issue.repository, number=issue.number)
        if same_issue.exclude(pk=issue.pk).exclude(event__publish_since=None).exists():
            raise refusals.ISSUE_TAKEN(issue=issue.ref)
    for label in TrackingLabel.objects.filter(event=event):
        same_label = TrackingLabel.objects.filter(
            name__iexact=label.name, event__repositories__in=event.repositories.all()
        )
        if same_label.exclude(pk=label.pk).exclude(event__publish_since=None).exists():
            raise refusals.ISSUE_TAKEN(issue=label.name)


def _link_settings(event: Event) -> tuple[object, ...]:
    """Returns the settings that decide which pull requests are linked to which tasks."""
    return event.prefix, event.since, event.paths, event.profile, event.repositories.count()


def _note_closing(actor: Person, event: Event, closed_at: datetime | None) -> None:
    Event.objects.filter(pk=event.pk).update(closed_at=closed_at)
    verb = Activity.Verb.EVENT_CLOSED if closed_at else Activity.Verb.EVENT_REOPENED
    event.activity.create(verb=verb, organizer=actor, at=timezone.now())
    mark_changed(event)
