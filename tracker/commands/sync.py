"""``docathon sync``: one pass over the table of job kinds, in the foreground.

It can run beside a worker: reading twice is harmless, and writing takes a lease.
"""

import sys
import time
from argparse import Namespace
from collections import defaultdict, deque
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import F, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.actions import job_queue
from tracker.commands.common import event_named
from tracker.commands.report import print_report
from tracker.github.errors import GitHubError
from tracker.jobs.kinds import POLLS, InSync, JobKind, Subject, Uses
from tracker.jobs.runner import perform
from tracker.models import Event, Job, Post, PullRequest, TrackingIssue, TrackingLabel, Write
from tracker.queries.polling import cursor_of
from tracker.queries.problems import explain, problem_of, subject_of
from tracker.queries.write_budget import next_slot
from tracker.site_config import has_credentials

# Of the pull requests that GitHub reports as unchanged, a pass reads again those that were read longest ago.
RECHECKED_PULLS = 4
# A job can request another that is higher in the table: a check can bring a pull request into an event.
MOST_ROUNDS = 3
REPORTED_ROWS = 10  # of each section of the report that follows an event's first pass
_WORTH_WAITING = timedelta(seconds=5)


class SyncError(NamedTuple):
    problem: str
    subject: str
    until: datetime | None  # the end of a rate limit


def run(options: Namespace) -> int:
    events = [event_named(options.slug)] if options.slug else list(Event.objects.all())
    new = Job.objects.about(events, [JobKind.COMMENTS]).filter(succeeded_at=None)
    new_pks = list(new.values_list("subject", flat=True))
    this_pass = _Pass(events)
    this_pass.run_table()
    this_pass.run_last()
    if written := Write.objects.filter(post__event__in=events, at__gte=this_pass.started_at, error=""):
        print(_("Writes to GitHub: %(count)d") % {"count": len(written)})
        if not this_pass.failures:
            this_pass.read_again({write.post.number for write in written.select_related("post")})
    for issue in TrackingIssue.objects.filter(event__in=events).exclude(rows_problem=""):
        print(
            _("The tasks cannot be updated from the tracking issue: %(reason)s")
            % {"reason": issue.rows_problem}
        )
    if not this_pass.failures:
        for event in Event.objects.filter(pk__in=new_pks):
            print()
            print_report(event, REPORTED_ROWS)
    _print_failures(this_pass.failures)
    return 1 if this_pass.failures else 0


class _Pass:
    def __init__(self, events: list[Event]) -> None:
        self.events = events
        self.started_at = timezone.now()
        self.failures: list[SyncError] = []
        self._done: set[tuple[int, datetime]] = set()  # a job's primary key, and when it was requested
        self._is_first_round = True
        self._has_label = TrackingLabel.objects.filter(event__in=events).exists()

    def run_table(self) -> None:
        """Runs the jobs in the order of the table, and repeats while that requests more jobs."""
        for _round in range(MOST_ROUNDS):
            done_before = len(self._done)
            for kind in JobKind:
                for job in self._jobs_to_run(kind):
                    self._done.add((job.pk, job.requested_at))
                    self._run(job)
            self._is_first_round = False
            if len(self._done) == done_before:
                return

    def run_last(self) -> None:
        """Runs the jobs that write to GitHub. They alternate between the events, with one write each."""
        kinds = [kind for kind in JobKind if kind.in_sync == InSync.LAST]
        jobs = deque(Job.objects.about(self.events, kinds))
        while jobs:
            job = jobs.popleft()
            if self._write_once(job):
                jobs.append(job)

    def read_again(self, written_numbers: set[int]) -> None:
        """Reads what we wrote to. Our writes changed its ETags, so the next pass would have to read it."""
        pulls = PullRequest.objects.open().filter(
            repository__events__in=self.events, number__in=written_numbers
        )
        job_queue.request(JobKind.DETAILS, set(pulls.values_list("pk", flat=True)))
        self._done -= set(Job.objects.about(self.events, POLLS).values_list("pk", "requested_at"))
        self.run_table()

    def _jobs_to_run(self, kind: JobKind) -> list[Job]:
        if kind.in_sync in (InSync.LAST, InSync.NONE) or not Job.objects.filter(kind=kind).exists():
            return []
        jobs = Job.objects.about(self.events, [kind]).order_by("not_before")
        if not self._is_first_round:
            jobs = jobs.filter(failures=0)
        match kind.in_sync:
            case InSync.ALL | InSync.POLL:
                chosen = list(jobs)
            case InSync.DUE:
                chosen = list(jobs.due())
            case InSync.CHANGED:
                is_changed = Q(requested_at__gt=F("succeeded_at")) | Q(succeeded_at=None) | Q(failures__gt=0)
                chosen = list(jobs.filter(is_changed))
                if self._is_first_round:
                    # Without a token even a 304 counts, so nothing is read again before its time.
                    # The same goes for a label's repositories, whose polls take more requests.
                    is_sparing = not has_credentials() or self._has_label
                    others = jobs.due() if is_sparing else jobs
                    chosen += others.exclude(is_changed)[:RECHECKED_PULLS]
        return [job for job in chosen if (job.pk, job.requested_at) not in self._done]

    def _run(self, job: Job) -> None:
        error = _poll_to_the_end(job) if job.kind in POLLS else perform(job)
        is_about_pull = job.job_kind.subject == Subject.PULL
        if not error:
            if job.kind in POLLS and self._is_first_round:
                print(_("Read %(name)s") % {"name": subject_of(job)}, flush=True)
        elif job.job_kind.uses == Uses.API or (is_about_pull and isinstance(error, GitHubError)):
            self._note_failure(job, error)
        elif is_about_pull:
            reason = " ".join(str(error).split())
            print(_("%(pull)s was not checked: %(reason)s") % {"pull": subject_of(job), "reason": reason})

    def _write_once(self, job: Job) -> bool:
        """Makes at most one write. Returns whether the job has more to write soon."""
        slot = next_slot(job.subject)
        if slot <= timezone.now() + _WORTH_WAITING:
            time.sleep(max(0, (slot - timezone.now()).total_seconds()))
        if leased := job_queue.lease(job.pk, even_if_early=True):
            leased.forced_since = self.started_at
            if error := perform(leased):
                self._note_failure(job, error)
                return False
        if not (current := Job.objects.filter(pk=job.pk).first()):
            return False
        if not leased:
            time.sleep(0.2)  # A worker is writing, or has died and its lease is running out.
            return True
        if current.not_before <= timezone.now() + _WORTH_WAITING:
            return True
        self._note_failed_writes(job)
        return False

    def _note_failure(self, job: Job, error: Exception) -> None:
        self.failures.append(SyncError(problem_of(error), subject_of(job), getattr(error, "until", None)))

    def _note_failed_writes(self, job: Job) -> None:
        failed = Post.objects.filter(event=job.subject, failed_at__gte=self.started_at).exclude(problem="")
        self.failures += [SyncError(post.problem, post.ref, None) for post in failed]
        if failed:
            return
        slot = next_slot(job.subject)
        if slot > timezone.now() + _WORTH_WAITING:
            self.failures.append(SyncError(Job.Problem.WRITE_CAP, "", slot))


def _poll_to_the_end(job: Job) -> Exception | None:
    """Polls until all pages are read. Returns the error, if there is one."""
    # A walk that was interrupted knows nothing of what has changed since, so a new walk follows it.
    walks_left = 2 if cursor_of(job).next_url else 1
    while walks_left:
        if error := perform(job):
            return error
        cursor = cursor_of(job)
        if cursor.next_url:
            message = _("%(name)s: %(count)d pull requests so far")
            print(message % {"name": subject_of(job), "count": cursor.count}, flush=True)
        else:
            walks_left -= 1
    return None


def _print_failures(failures: list[SyncError]) -> None:
    subjects_of = defaultdict(list)
    for failure in dict.fromkeys(failures):
        subjects_of[failure.problem, failure.until].append(failure.subject)
    for (problem, until), subjects in subjects_of.items():
        print(explain(problem, ", ".join(subjects[:5]), until), file=sys.stderr)
