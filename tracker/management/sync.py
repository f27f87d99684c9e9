"""One whole pass in the foreground. It takes no lease: beside a worker, reading twice is harmless."""

import sys
from argparse import Namespace
from collections.abc import Iterable

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.github.client import RateLimited
from tracker.management.events import event_named
from tracker.models import Event, Job, PullRequest
from tracker.sync.jobs import perform
from tracker.sync.problems import explain, problem_of, subject_of
from tracker.sync.pulls import cursor_of

# Of those that GitHub reports as unchanged, a pass looks again at the few that were read longest ago.
RECHECKED_PULLS = 4


def run(options: Namespace) -> int:
    events = [event_named(options.slug)] if options.slug else list(Event.objects.all())
    reads = {job.pk: job for event in events for job in Job.objects.reading(event)}
    in_order = sorted(reads.values(), key=lambda job: job.kind != Job.Kind.PULLS)
    problems = list(dict.fromkeys(filter(None, map(_read, in_order))))
    for job in Job.objects.filter(kind=Job.Kind.PEOPLE, subject__in=[event.pk for event in events]):
        perform(job)
    pulls = PullRequest.objects.filter(repository__events__in=events)
    details = Job.objects.filter(kind=Job.Kind.DETAILS, subject__in=pulls).order_by("not_before")
    owed = details.filter(Q(not_before__lte=timezone.now()) | Q(failures__gt=0) | Q(succeeded_at=None))
    problems = problems or _read_details([*owed, *details.exclude(pk__in=owed)[:RECHECKED_PULLS]])
    for job in Job.objects.filter(kind=Job.Kind.VALIDATE, subject__in=pulls):
        if error := perform(job):
            facts = {
                "pull": PullRequest.objects.get(pk=job.subject).ref,
                "reason": " ".join(str(error).split()),
            }
            print(_("%(pull)s was not checked: %(reason)s") % facts)
    # Its files may just have brought a pull request into a queue.
    problems = problems or _read_details(owed.all())
    for kind in (Job.Kind.RESCAN, Job.Kind.CLOCK):
        for job in Job.objects.filter(kind=kind, subject__in=[event.pk for event in events]):
            perform(job)
    for job in Job.objects.filter(kind=Job.Kind.EMAIL):
        perform(job)
    for problem in problems:
        print(problem, file=sys.stderr)
    return int(bool(problems))


def _read_details(jobs: Iterable[Job]) -> list[str]:
    problems = []
    for job in jobs:
        if error := perform(job):
            problems.append(_explained(error, job))
            if isinstance(error, RateLimited):
                break
    return problems


def _explained(error: Exception, job: Job) -> str:
    return explain(problem_of(error), subject_of(job), getattr(error, "until", None))


def _read(job: Job) -> str:
    """Read to the end, and say what went wrong."""
    # A walk that was cut short knows nothing of what changed since, so a fresh one follows it.
    walks = 2 if cursor_of(job).next_url else 1
    while walks:
        if error := perform(job):
            return _explained(error, job)
        if (cursor := cursor_of(job)).next_url:
            print(
                _("%(name)s: %(count)d pull requests so far")
                % {"name": subject_of(job), "count": cursor.count},
                flush=True,
            )
        else:
            walks -= 1
    print(_("Read %(name)s") % {"name": subject_of(job)}, flush=True)
    return ""
