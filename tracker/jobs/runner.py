"""Doing one job of the outbox, and deciding when it is due again."""

import logging
from datetime import datetime, timedelta
from smtplib import SMTPException

from django.db.models import Count, Q
from django.utils import timezone

from tracker.actions import job_queue
from tracker.actions.idle_claims import run_clock
from tracker.actions.pruning import prune
from tracker.github.errors import GitHubError, NotFound, RateLimited
from tracker.jobs.emails import send_notices
from tracker.lint.git import GitError
from tracker.models import Draft, Event, Job, Person, PullRequest, Repository, TrackingIssue
from tracker.queries.problems import problem_of
from tracker.site_config import has_credentials
from tracker.sync.client import github
from tracker.sync.comments import read_comments
from tracker.sync.details import read_details
from tracker.sync.endings import read_ending
from tracker.sync.history import read_history
from tracker.sync.mirrors import prune_mirrors
from tracker.sync.people import look_up_people
from tracker.sync.publish import publish_next
from tracker.sync.pulls import read_pulls
from tracker.sync.scans import rescan, run_scan
from tracker.sync.validation import validate

POLL_INTERVAL = timedelta(seconds=60)
# Of GitHub's 60, the rest is for imports and for walks of several pages.
ANONYMOUS_REQUESTS_PER_HOUR = 54
DETAILS_INTERVAL, RARE_DETAILS_INTERVAL = timedelta(minutes=15), timedelta(days=1)
# Without a token, reviews give way to claims and merges when this few requests are left.
ANONYMOUS_RESERVE = 30
SOON = timedelta(seconds=5)
GIVE_WAY = timedelta(seconds=20)
PRUNE_INTERVAL = timedelta(hours=6)
CLOCK_INTERVAL = timedelta(minutes=5)
logger = logging.getLogger(__name__)


def perform(job: Job, forced_since: datetime | None = None) -> Exception | None:
    """Do the job, or a part of a long one. A failure is recorded on the job, and returned."""
    try:
        if job.kind == Job.Kind.PUBLISH:
            _publish(job, forced_since)
        elif job.kind in Job.OF_PULLS and _repository_is_failing(job):
            job_queue.finish(job, again_at=timezone.now() + GIVE_WAY, complete=False)
        else:
            (_READING | _OTHER_WORK)[Job.Kind(job.kind)](job)
    except Exception as error:  # One bad job fails alone.
        if not isinstance(error, GitHubError | GitError | SMTPException):
            logger.exception("The job for %s %s failed", job.kind, job.subject)
        job_queue.postpone(job, problem=problem_of(error), until=_retry_time(job, error))
        return error
    finally:
        if job.kind in (Job.Kind.PULLS, Job.Kind.COMMENTS):
            job_queue.note_reading(job)
    return None


def poll_interval() -> timedelta:
    """Without a token every request counts, a 304 too, so the more there is to read, the rarer."""
    if has_credentials():
        return POLL_INTERVAL
    issues = (
        TrackingIssue.objects.filter(repository__is_sample=False)
        .annotate(watched=Count("event__repositories"))
        .values_list("comment_pages", "watched")
    )
    requests = 2 * Job.objects.filter(kind=Job.Kind.PULLS).count()
    requests += sum((len(pages) or 1) + 1 + 2 * repositories for pages, repositories in issues)
    return max(POLL_INTERVAL, timedelta(hours=requests / ANONYMOUS_REQUESTS_PER_HOUR))


def _repository_is_failing(job: Job) -> bool:
    """Then its own poll keeps trying. Each pull request waiting out a time-out would hold up other events."""
    repository = PullRequest.objects.filter(pk=job.subject).values("repository")
    problems = (Job.Problem.FAILED, Job.Problem.DENIED, Job.Problem.NOT_FOUND)
    return Job.objects.filter(kind=Job.Kind.PULLS, subject__in=repository, problem__in=problems).exists()


def _publish(job: Job, forced_since: datetime | None = None) -> None:
    event = Event.objects.filter(pk=job.subject).exclude(publish_since=None).first()
    job_queue.finish(job, again_at=publish_next(job, event, forced_since) if event else None)


def _poll_pulls(job: Job) -> None:
    next_poll = timezone.now() + poll_interval()
    if repository := Repository.objects.filter(pk=job.subject, events__isnull=False).first():
        complete = read_pulls(github(), repository)
        job_queue.finish(job, again_at=next_poll if complete else timezone.now(), complete=complete)
    else:
        job_queue.finish(job, again_at=None)


def _poll_comments(job: Job) -> None:
    next_poll = timezone.now() + poll_interval()
    read_comments(
        github(), TrackingIssue.objects.select_related("event", "repository").get(event=job.subject)
    )
    job_queue.finish(job, again_at=next_poll)


def _look_up_people(job: Job) -> None:
    look_up_people(github(), job.subject)
    job_queue.finish(job, again_at=None)


def _read_details(job: Job) -> None:
    """GitHub reports no change when the base moves or a pull request is hidden, so they are read again."""
    sparing = Job.objects.filter(problem=Job.Problem.SPARING, not_before__gt=timezone.now()).first()
    if sparing and not has_credentials():
        job_queue.postpone(job, problem=Job.Problem.SPARING, until=sparing.not_before)
        return
    client = github()
    in_a_queue = Q(links__isnull=False) | Q(intake__isnull=False)
    wanted = Q(in_a_queue, state=PullRequest.State.OPEN) | Q(is_hidden=True, repository__events__isnull=False)
    pull = PullRequest.objects.filter(wanted, pk=job.subject, repository__is_sample=False).first()
    try:
        if pull:
            read_details(client, pull)
    except NotFound:
        pull = None  # The repository's own poll says why.
    later, left = timezone.now() + DETAILS_INTERVAL, client.connection.requests_left
    if not has_credentials() and left is not None and left < ANONYMOUS_RESERVE:
        job_queue.postpone(job, problem=Job.Problem.SPARING, until=later)
    else:
        job_queue.finish(job, again_at=timezone.now() + _details_interval(pull) if pull else None)


def _details_interval(pull: PullRequest) -> timedelta:
    pull.refresh_from_db(fields=["conflict_unknown_since", "is_hidden"])
    if pull.is_hidden or not has_credentials():
        return RARE_DETAILS_INTERVAL
    if pull.conflict_unknown_since:  # GitHub will soon know, so the wait starts short and doubles.
        return min(max(timezone.now() - pull.conflict_unknown_since, SOON), DETAILS_INTERVAL)
    return DETAILS_INTERVAL


def _read_ending(job: Job) -> None:
    unsure = Q(is_title_unsure=True) | Q(may_have_landed=True)
    pulls = PullRequest.objects.filter(unsure, pk=job.subject, repository__events__isnull=False)
    if pull := pulls.select_related("repository").first():
        read_ending(github(), pull)
    job_queue.finish(job, again_at=None)


def _read_history(job: Job) -> None:
    repository = Repository.objects.filter(
        pk=job.subject, events__isnull=False, events__closed_at=None
    ).first()
    if repository:
        read_history(github(), repository)
    job_queue.finish(job, again_at=timezone.now() + Job.HISTORY_INTERVAL if repository else None)


def _validate(job: Job) -> None:
    pulls = PullRequest.objects.open().filter(
        pk=job.subject, repository__events__isnull=False, repository__is_sample=False
    )
    if pull := pulls.select_related("repository").first():
        validate(pull)
    job_queue.finish(job, again_at=None)


def _run_clock(job: Job) -> None:
    if not (event := Event.objects.filter(pk=job.subject).first()):
        job_queue.finish(job, again_at=None)
        return
    now = timezone.now()
    run_clock(event)
    moments = [at for at in (event.since, event.until) if at and at >= now]  # Open pages must learn of these.
    job_queue.finish(job, again_at=min([now + CLOCK_INTERVAL, *moments]))


def _send_email(job: Job) -> None:
    for person in Person.objects.filter(pk=job.subject):
        send_notices(person)
    job_queue.finish(job, again_at=None)


def _scan(job: Job) -> None:
    for draft in Draft.objects.filter(pk=job.subject):
        run_scan(draft)
    job_queue.finish(job, again_at=None)


def _rescan(job: Job) -> None:
    for event in Event.objects.filter(pk=job.subject):
        rescan(event)
    job_queue.finish(job, again_at=None)


def _prune(job: Job) -> None:
    prune()
    prune_mirrors()
    job_queue.finish(job, again_at=timezone.now() + PRUNE_INTERVAL)


def _ping(job: Job) -> None:
    job_queue.finish(job, again_at=None)


_READING = {
    Job.Kind.PULLS: _poll_pulls,
    Job.Kind.COMMENTS: _poll_comments,
    Job.Kind.PEOPLE: _look_up_people,
    Job.Kind.DETAILS: _read_details,
}
_OTHER_WORK = {
    Job.Kind.PRUNE: _prune,
    Job.Kind.PING: _ping,
    Job.Kind.HEAVY_PING: _ping,
    Job.Kind.VALIDATE: _validate,
    Job.Kind.ENDING: _read_ending,
    Job.Kind.HISTORY: _read_history,
    Job.Kind.CLOCK: _run_clock,
    Job.Kind.EMAIL: _send_email,
    Job.Kind.SCAN: _scan,
    Job.Kind.RESCAN: _rescan,
}


def _retry_time(job: Job, error: Exception) -> datetime:
    now = timezone.now()
    if isinstance(error, RateLimited) and error.until:
        return max(error.until, now + timedelta(seconds=1))
    return now + max(
        job_queue.backoff(job.failures), timedelta() if job.kind in _OTHER_WORK else poll_interval()
    )
