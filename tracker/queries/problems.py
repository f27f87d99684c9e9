"""Why GitHub could not be read or written to, and what to do about it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.git import GitError
from tracker.github.errors import Denied, GitHubError, Locked, NotFound, RateLimited, Rejected
from tracker.jobs.kinds import JobKind, Subject
from tracker.models import Event, Job, PullRequest, Repository, TrackingIssue, TrackingLabel
from tracker.queries.write_budget import next_slot
from tracker.site_config import has_credentials

_MOST_FAILURES = 50  # of jobs, and again of posts


@dataclass(frozen=True)
class Failure:
    text: str
    retry_at: datetime


def problem_of(error: Exception) -> Job.Problem:
    match error:
        case RateLimited():
            return Job.Problem.RATE_LIMIT if has_credentials() else Job.Problem.ANONYMOUS_LIMIT
        case NotFound():
            return Job.Problem.NOT_FOUND
        case Denied():
            return Job.Problem.DENIED
        case Locked():
            return Job.Problem.LOCKED
        case Rejected():
            return Job.Problem.REJECTED
        case GitHubError() | GitError():
            return Job.Problem.FAILED
    return Job.Problem.INTERNAL


def subject_of(job: Job) -> str:
    """Returns the name of the repository, pull request, issue or event that the job is for."""
    if job.job_kind.subject == Subject.REPOSITORY:
        return Repository.objects.get(pk=job.subject).name
    if job.job_kind.subject == Subject.PULL:
        return PullRequest.objects.get(pk=job.subject).ref
    if job.kind == JobKind.COMMENTS:
        if label := TrackingLabel.objects.filter(event=job.subject).first():
            names = ", ".join(label.event.repositories.values_list("name", flat=True))
            return f"{label.name} ({names})"
        return TrackingIssue.objects.get(event=job.subject).ref
    return Event.objects.get(pk=job.subject).title


def explain(problem: str, subject: str, until: datetime | None = None) -> str:
    """Returns what went wrong and what to do about it, for a ``Job.Problem``."""
    advice_by_problem = {
        Job.Problem.ANONYMOUS_LIMIT: _(
            "GitHub's rate limit of 60 requests an hour without a token is used up. To raise it to 5,000, "
            "create a token on GitHub and restart Docathon with it in DOCATHON_GITHUB_TOKEN."
        ),
        Job.Problem.RATE_LIMIT: _("GitHub's rate limit for the site's token or App is used up."),
        Job.Problem.NOT_FOUND: _(
            "%(subject)s was not found on GitHub. Check its name. "
            "If it is private, the site's token or App needs read access to it."
        ),
        Job.Problem.DENIED: _(
            "GitHub refused access to %(subject)s. The site's token may have expired or lack a permission. "
            "Run docathon doctor."
        ),
        Job.Problem.WRITE_CAP: _("This event has reached its hourly limit of writes to GitHub."),
        Job.Problem.LOCKED: _("The conversation of %(subject)s is locked, so nothing can be posted there."),
        Job.Problem.REJECTED: _(
            "GitHub rejected a request for %(subject)s as invalid or as spam. See the publishing log."
        ),
        Job.Problem.INTERNAL: _(
            "Docathon had an internal error while processing %(subject)s. The cause is in the server's log."
        ),
        Job.Problem.FAILED: _(
            "GitHub did not respond correctly for %(subject)s. Check the server's connection to GitHub."
        ),
    }
    advice = advice_by_problem[Job.Problem(problem)] % {"subject": subject}
    if until:
        advice += " " + _("Work can resume at %(time)s UTC.") % {"time": f"{until:%Y-%m-%d %H:%M}"}
    return advice


def explain_error(error: Exception, subject: str) -> str:
    return explain(problem_of(error), subject, getattr(error, "until", None))


def failures_of(event: Event) -> list[Failure]:
    """Returns the event's failing jobs and posts. Those with the same text are given once."""
    retry_times = {}  # by text
    for job in Job.objects.of(event).exclude(problem__in=["", Job.Problem.SPARING])[:_MOST_FAILURES]:
        retry_times[explain(job.problem, subject_of(job))] = job.not_before
    if event.publish_since:
        for post in event.posts.exclude(problem="").select_related("repository")[:_MOST_FAILURES]:
            text = _("A write to GitHub failed.") + " " + explain(post.problem, post.ref)
            retry_times[text] = post.retry_at
        next_write_at = next_slot(event.pk)
        if next_write_at > timezone.now() + timedelta(seconds=5):
            retry_times[explain(Job.Problem.WRITE_CAP, "")] = next_write_at
    return [Failure(text, retry_at) for text, retry_at in retry_times.items()]
