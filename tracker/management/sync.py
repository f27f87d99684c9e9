"""One whole pass in the foreground. It takes no lease: beside a worker, reading twice is harmless."""

import sys
from argparse import Namespace

from django.utils.translation import gettext as _

from tracker.management.events import event_named
from tracker.models import Event, Job, PullRequest
from tracker.sync.jobs import perform
from tracker.sync.problems import explain, problem_of, subject_of
from tracker.sync.pulls import cursor_of


def run(options: Namespace) -> int:
    events = [event_named(options.slug)] if options.slug else list(Event.objects.all())
    reads = {job.pk: job for event in events for job in Job.objects.reading(event)}
    in_order = sorted(reads.values(), key=lambda job: job.kind != Job.Kind.PULLS)
    problems = list(dict.fromkeys(filter(None, map(_read, in_order))))
    for event in events:
        for job in Job.objects.filter(kind=Job.Kind.PEOPLE, subject=event.pk):
            perform(job)
        for job in Job.objects.filter(
            kind=Job.Kind.VALIDATE, subject__in=PullRequest.objects.linked_to(event)
        ):
            if error := perform(job):
                ref = PullRequest.objects.get(pk=job.subject).ref
                print(
                    _("%(pull)s was not checked: %(reason)s")
                    % {"pull": ref, "reason": " ".join(str(error).split())}
                )
    for problem in problems:
        print(problem, file=sys.stderr)
    return int(bool(problems))


def _read(job: Job) -> str:
    """Read to the end, and say what went wrong."""
    # A walk that was cut short knows nothing of what changed since, so a fresh one follows it.
    walks = 2 if cursor_of(job).next_url else 1
    while walks:
        if error := perform(job):
            return explain(problem_of(error), subject_of(job), getattr(error, "until", None))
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
