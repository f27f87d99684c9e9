"""One whole pass in the foreground. Beside a worker, reading twice is harmless, and writing takes a lease."""

import sys
import time
from argparse import Namespace
from collections import defaultdict, deque
from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.actions import job_queue
from tracker.commands.common import event_named
from tracker.github.errors import GitHubError
from tracker.jobs.runner import perform
from tracker.models import Event, Job, Post, PullRequest, Repository, TrackingIssue, Write
from tracker.queries.polling import cursor_of
from tracker.queries.problems import explain, problem_of, subject_of
from tracker.queries.write_budget import next_slot
from tracker.site_config import has_credentials

# Of those that GitHub reports as unchanged, a pass looks again at the few that were read longest ago.
RECHECKED_PULLS = 4
_WORTH_WAITING = timedelta(seconds=5)

Failure = tuple[str, str, datetime | None]  # a problem, its subject, and the end of a rate limit


def run(options: Namespace) -> int:
    events = [event_named(options.slug)] if options.slug else list(Event.objects.all())
    started_at = timezone.now()
    failures = _read_all(events, RECHECKED_PULLS)
    repositories = Repository.objects.filter(events__in=events)
    histories = Job.objects.due().filter(kind=Job.Kind.HISTORY, subject__in=repositories)
    for job in [*histories, *_jobs(events, Job.Kind.RESCAN), *_jobs(events, Job.Kind.CLOCK)]:
        perform(job)
    for job in Job.objects.filter(kind=Job.Kind.EMAIL):
        perform(job)
    failures += _publish_all(list(_jobs(events, Job.Kind.PUBLISH)), started_at)
    if written := Write.objects.filter(post__event__in=events, at__gte=started_at, error=""):
        print(_("Writes to GitHub: %(count)d") % {"count": len(written)})
        # Our writes have changed what the ETags stand for. Reading them now leaves the next pass idle.
        pulls = PullRequest.objects.open().filter(
            repository__events__in=events, number__in=written.values("post__number")
        )
        job_queue.request(Job.Kind.DETAILS, set(pulls.values_list("pk", flat=True)))
        failures = failures or _read_all(events, 0, say=False)
    for issue in TrackingIssue.objects.filter(event__in=events).exclude(rows_problem=""):
        print(_("The tasks no longer follow the tracking issue: %(reason)s") % {"reason": issue.rows_problem})
    subjects = defaultdict(list)
    for problem, subject, until in dict.fromkeys(failures):
        subjects[problem, until].append(subject)
    if failures:
        lines = (explain(problem, ", ".join(its[:5]), until) for (problem, until), its in subjects.items())
        print(*lines, file=sys.stderr)
    return int(bool(failures))


def _jobs(events: list[Event], kind: Job.Kind) -> Iterable[Job]:
    return Job.objects.filter(kind=kind, subject__in=[event.pk for event in events])


def _read_all(events: list[Event], rechecked: int, *, say: bool = True) -> list[Failure]:
    reads = {job.pk: job for event in events for job in Job.objects.reading(event)}
    failures = []
    for job in sorted(reads.values(), key=lambda job: job.kind != Job.Kind.PULLS):
        if error := _read(job):
            failures.append(_failure(error, job))
        elif say:
            print(_("Read %(name)s") % {"name": subject_of(job)}, flush=True)
    for job in _jobs(events, Job.Kind.PEOPLE):
        perform(job)
    pulls = PullRequest.objects.filter(repository__events__in=events)
    details = Job.objects.filter(kind=Job.Kind.DETAILS, subject__in=pulls).order_by("not_before")
    owed = details.filter(Q(requested_at__gt=F("succeeded_at")) | Q(failures__gt=0) | Q(succeeded_at=None))
    # Without a token even a 304 counts, so nothing is read again before its time.
    others = details if has_credentials() else details.due()
    failures += _read_details([*owed, *others.exclude(pk__in=owed)[:rechecked]])
    for job in Job.objects.filter(kind=Job.Kind.ENDING, subject__in=pulls):
        if isinstance(error := perform(job), GitHubError):
            failures.append(_failure(error, job))
        elif error:
            _print_unchecked(job, error)
    validations = Job.objects.filter(kind=Job.Kind.VALIDATE, subject__in=pulls)
    # A check can bring a pull request into an event, whose settings then ask for another.
    for jobs in (validations, validations.filter(failures=0)):
        for job in jobs:
            if error := perform(job):
                _print_unchecked(job, error)
    # Its files may just have brought a pull request into a queue.
    return failures + _read_details(owed.filter(failures=0))


def _print_unchecked(job: Job, error: Exception) -> None:
    facts = {"pull": subject_of(job), "reason": " ".join(str(error).split())}
    print(_("%(pull)s was not checked: %(reason)s") % facts)


def _publish_all(jobs: list[Job], started_at: datetime) -> list[Failure]:
    """The events take turns, one write each."""
    failures, waiting = [], deque(jobs)
    while waiting:
        job = waiting.popleft()
        if (slot := next_slot(job.subject)) <= timezone.now() + _WORTH_WAITING:
            time.sleep(max(0, (slot - timezone.now()).total_seconds()))
        leased = job_queue.lease(job.pk, even_if_early=True)
        if leased and (error := perform(leased, started_at)):
            failures.append(_failure(error, job))
        elif not (current := Job.objects.filter(pk=job.pk).first()):
            continue
        elif not leased:
            time.sleep(0.2)  # A worker is writing, or has died and its lease is running out.
            waiting.append(job)
        elif current.not_before <= timezone.now() + _WORTH_WAITING:
            waiting.append(job)
        else:
            failures += _failed_writes(job, started_at)
    return failures


def _failed_writes(job: Job, started_at: datetime) -> list[Failure]:
    failed = Post.objects.filter(event=job.subject, failed_at__gte=started_at).exclude(problem="")
    if not failed and (slot := next_slot(job.subject)) > timezone.now() + _WORTH_WAITING:
        return [(Job.Problem.WRITE_CAP, "", slot)]
    return [(post.problem, post.ref, None) for post in failed]


def _read_details(jobs: Iterable[Job]) -> list[Failure]:
    return [_failure(error, job) for job in jobs if (error := perform(job))]


def _failure(error: Exception, job: Job) -> Failure:
    return problem_of(error), subject_of(job), getattr(error, "until", None)


def _read(job: Job) -> Exception | None:
    """Read to the end."""
    # A walk that was cut short knows nothing of what changed since, so a fresh one follows it.
    walks = 2 if cursor_of(job).next_url else 1
    while walks:
        if error := perform(job):
            return error
        if (cursor := cursor_of(job)).next_url:
            print(
                _("%(name)s: %(count)d pull requests so far")
                % {"name": subject_of(job), "count": cursor.count},
                flush=True,
            )
        else:
            walks -= 1
    return None
