"""One function for each kind of job. It returns the time of the next run, or None if the job is done."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone

from tracker.actions import idle_claims, pruning
from tracker.actions.github import claim_links
from tracker.actions.github.intake import update_intake_of
from tracker.github.errors import NotFound
from tracker.jobs.emails import send_notices
from tracker.jobs.kinds import HISTORY_INTERVAL
from tracker.models import Draft, Event, Job, Person, PullRequest, Repository, TrackingIssue, TrackingLabel
from tracker.queries.polling import POLL_INTERVAL, poll_interval
from tracker.site_config import has_credentials
from tracker.sync import (
    changed_files,
    comments,
    details,
    endings,
    history,
    labels,
    people,
    pulls,
    scans,
    task_paths,
    validation,
)
from tracker.sync.client import github
from tracker.sync.mirrors import prune_mirrors
from tracker.sync.publish import publish_next

CLOCK_INTERVAL = timedelta(minutes=5)
PRUNE_INTERVAL = timedelta(hours=6)
DETAILS_INTERVAL = timedelta(minutes=15)
RARE_DETAILS_INTERVAL = timedelta(days=1)
SHORTEST_DETAILS_INTERVAL = timedelta(seconds=5)
# Without a token, reviews wait when this few requests are left. Claims and merges need them more.
ANONYMOUS_RESERVE = 30


@dataclass
class Unfinished(Exception):
    """The job has not failed, but it is not done yet. It continues at ``until``."""

    until: datetime
    problem: Job.Problem | None = None


def poll_pulls(job: Job) -> datetime | None:
    next_poll = timezone.now() + poll_interval()
    if not (repository := Repository.objects.filter(pk=job.subject, events__isnull=False).first()):
        return None
    if not pulls.read_pulls(github(), repository):
        raise Unfinished(timezone.now())
    return next_poll


def poll_comments(job: Job) -> datetime:
    next_poll = timezone.now() + poll_interval()
    if label := TrackingLabel.objects.select_related("event").filter(event=job.subject).first():
        labels.read_label(github(), label)
    else:
        issue = TrackingIssue.objects.select_related("event", "repository").get(event=job.subject)
        comments.read_comments(github(), issue)
    return next_poll


def look_up_people(job: Job) -> None:
    people.look_up_people(github(), job.subject)


def update_intake(job: Job) -> None:
    if repository := Repository.objects.filter(pk=job.subject).first():
        update_intake_of(repository)


def follow_claims(job: Job) -> datetime | None:
    if not (event := Event.objects.filter(pk=job.subject).first()):
        return None
    claim_links.follow_claims(event)
    return timezone.now() + POLL_INTERVAL


def read_changed_files(job: Job) -> None:
    if repository := Repository.objects.filter(pk=job.subject, events__isnull=False).first():
        changed_files.read_changed_files(repository)


def read_details(job: Job) -> datetime | None:
    """Reads a pull request's reviews and comments.

    The job repeats, because GitHub reports no change when the base moves or a pull request is hidden.
    """
    paused_job = Job.objects.filter(problem=Job.Problem.SPARING, not_before__gt=timezone.now()).first()
    if paused_job and not has_credentials():
        raise Unfinished(paused_job.not_before, Job.Problem.SPARING)
    client = github()
    in_a_queue = Q(links__isnull=False) | Q(intake__isnull=False)
    wanted = Q(in_a_queue, state=PullRequest.State.OPEN) | Q(is_hidden=True, repository__events__isnull=False)
    pull = PullRequest.objects.filter(wanted, pk=job.subject, repository__is_sample=False).first()
    if not pull:
        return None
    try:
        details.read_details(client, pull)
    except NotFound:
        pull = None  # The repository's own poll reports the error.
    requests_left = client.connection.requests_left
    if not has_credentials() and requests_left is not None and requests_left < ANONYMOUS_RESERVE:
        raise Unfinished(timezone.now() + DETAILS_INTERVAL, Job.Problem.SPARING)
    return timezone.now() + _details_interval(pull) if pull else None


def read_ending(job: Job) -> None:
    unsure = Q(is_title_unsure=True) | Q(may_have_landed=True)
    watched = PullRequest.objects.filter(unsure, pk=job.subject, repository__events__isnull=False)
    if pull := watched.select_related("repository").first():
        endings.read_ending(github(), pull)


def validate(job: Job) -> None:
    watched = PullRequest.objects.open().filter(repository__events__isnull=False, repository__is_sample=False)
    if pull := watched.filter(pk=job.subject).select_related("repository").first():
        validation.validate(pull)


def read_history(job: Job) -> datetime | None:
    watched = Repository.objects.filter(events__isnull=False, events__closed_at=None)
    if not (repository := watched.filter(pk=job.subject).first()):
        return None
    history.read_history(github(), repository)
    return timezone.now() + HISTORY_INTERVAL


def rescan(job: Job) -> None:
    if event := Event.objects.filter(pk=job.subject).first():
        scans.rescan(event)


def find_paths(job: Job) -> None:
    if event := Event.objects.filter(pk=job.subject).first():
        task_paths.find_paths(github(), event)


def run_clock(job: Job) -> datetime | None:
    if not (event := Event.objects.filter(pk=job.subject).first()):
        return None
    now = timezone.now()
    idle_claims.run_clock(event)
    # Also run when the event starts and ends, so that open pages reload then.
    moments = [at for at in (event.since, event.until) if at and at >= now]
    return min([now + CLOCK_INTERVAL, *moments])


def send_email(job: Job) -> None:
    if person := Person.objects.filter(pk=job.subject).first():
        send_notices(person)


def publish(job: Job) -> datetime | None:
    if event := Event.objects.filter(pk=job.subject).exclude(publish_since=None).first():
        return publish_next(job, event, job.forced_since)
    return None


def scan(job: Job) -> None:
    if draft := Draft.objects.filter(pk=job.subject).first():
        scans.run_scan(draft)


def prune(job: Job) -> datetime:
    pruning.prune()
    prune_mirrors()
    return timezone.now() + PRUNE_INTERVAL


def ping(job: Job) -> None:
    """Does nothing. The finished job is deleted, which shows ``docathon doctor`` that a worker is running."""


def _details_interval(pull: PullRequest) -> timedelta:
    pull.refresh_from_db(fields=["conflict_unknown_since", "is_hidden"])
    if pull.is_hidden or not has_credentials():
        return RARE_DETAILS_INTERVAL
    if pull.conflict_unknown_since:  # GitHub will soon know, so the wait starts short and doubles.
        waited = timezone.now() - pull.conflict_unknown_since
        return min(max(waited, SHORTEST_DETAILS_INTERVAL), DETAILS_INTERVAL)
    return DETAILS_INTERVAL
