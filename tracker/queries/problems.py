"""Why GitHub could not be read, and what to do about it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.git import GitError
from tracker.github.errors import Denied, GitHubError, Locked, NotFound, RateLimited, Rejected
from tracker.jobs.kinds import JobKind, Subject
from tracker.models import Event, Job, PullRequest, Repository, TrackingIssue
from tracker.queries.write_budget import next_slot
from tracker.site_config import has_credentials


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
    if job.job_kind.subject == Subject.REPOSITORY:
        return Repository.objects.get(pk=job.subject).name
    if job.job_kind.subject == Subject.PULL:
        return PullRequest.objects.get(pk=job.subject).ref
    if job.kind == JobKind.COMMENTS:
        return TrackingIssue.objects.get(event=job.subject).ref
    return Event.objects.get(pk=job.subject).title


def explain(problem: str, subject: str, until: datetime | None = None) -> str:
    advice = {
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
    }[Job.Problem(problem)] % {"subject": subject}
    if until:
        advice += " " + _("Work can resume at %(time)s UTC.") % {"time": f"{until:%Y-%m-%d %H:%M}"}
    return advice


def explain_error(error: Exception, subject: str) -> str:
    return explain(problem_of(error), subject, getattr(error, "until", None))


_MOST = 50


@dataclass(frozen=True)
class Failure:
    text: str
    retry_at: datetime


def failures_of(event: Event) -> list[Failure]:
    jobs = Job.objects.of(event).exclude(problem__in=["", Job.Problem.SPARING])[:_MOST]
    found = {explain(job.problem, subject_of(job)): job.not_before for job in jobs}
    if event.publish_since:
        for post in event.posts.exclude(problem="").select_related("repository")[:_MOST]:
            found[_("A write to GitHub failed.") + " " + explain(post.problem, post.ref)] = post.retry_at
        if (slot := next_slot(event.pk)) > timezone.now() + timedelta(seconds=5):
            found[explain(Job.Problem.WRITE_CAP, "")] = slot
    return [Failure(text, at) for text, at in found.items()]
