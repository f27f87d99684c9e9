"""Runs one job, and records how it went."""

import logging
from datetime import datetime, timedelta
from smtplib import SMTPException

from django.utils import timezone

from tracker.actions import job_queue
from tracker.git import GitError
from tracker.github.errors import GitHubError, RateLimited
from tracker.jobs import handlers
from tracker.jobs.kinds import POLLS, JobKind, Subject, Uses
from tracker.models import Job, PullRequest
from tracker.queries.polling import poll_interval
from tracker.queries.problems import problem_of

WAIT_FOR_REPOSITORY = timedelta(seconds=20)

logger = logging.getLogger(__name__)


def perform(job: Job) -> Exception | None:
    """Does the job, or a part of a long one. If it fails, the error is recorded on the job and returned."""
    try:
        _run_handler(job)
    except Exception as error:  # An error in one job must not stop the others.
        if not isinstance(error, GitHubError | GitError | SMTPException):
            logger.exception("The job for %s %s failed", job.kind, job.subject)
        job_queue.postpone(job, problem=problem_of(error), until=_retry_time(job, error))
        return error
    finally:
        if job.kind in POLLS:
            job_queue.note_sync_attempt(job)
    return None


def _run_handler(job: Job) -> None:
    if job.job_kind.subject == Subject.PULL and _repository_is_failing(job):
        job_queue.finish(job, again_at=timezone.now() + WAIT_FOR_REPOSITORY, complete=False)
        return
    try:
        again_at = getattr(handlers, job.job_kind.handler)(job)
    except handlers.Unfinished as unfinished:
        if unfinished.problem:
            job_queue.postpone(job, problem=unfinished.problem, until=unfinished.until)
        else:
            job_queue.finish(job, again_at=unfinished.until, complete=False)
    else:
        job_queue.finish(job, again_at=again_at)


def _repository_is_failing(job: Job) -> bool:
    """Returns whether the poll of this pull request's repository is failing.

    In that case only the poll retries. If each pull request did, their time-outs would delay other jobs.
    """
    repository = PullRequest.objects.filter(pk=job.subject).values("repository")
    problems = (Job.Problem.FAILED, Job.Problem.DENIED, Job.Problem.NOT_FOUND)
    return Job.objects.filter(kind=JobKind.PULLS, subject__in=repository, problem__in=problems).exists()


def _retry_time(job: Job, error: Exception) -> datetime:
    now = timezone.now()
    wait = job_queue.backoff(job.failures)
    if isinstance(error, RateLimited) and error.until:
        return max(error.until, now + timedelta(seconds=1))
    if job.job_kind.uses == Uses.API:
        wait = max(wait, poll_interval())
    return now + wait
