"""Celery's part. A message carries no state: the outbox has it all."""

import logging
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from celery import Celery, Task, shared_task
from celery.beat import Scheduler
from django.conf import settings
from django.db import Error, close_old_connections, connection
from kombu.exceptions import KombuError

from tracker.actions import job_queue
from tracker.jobs.kinds import SYNC_QUEUE, VALIDATION_QUEUE, JobKind, Subject
from tracker.jobs.runner import perform
from tracker.models import Job, PullRequest

SWEEP_SECONDS = 1
WAKES_AT_ONCE = 4

logger = logging.getLogger(__name__)
# For each queue, how many of this process's threads are on the pull requests of each repository.
_busy = {queue: (Counter[int](), threading.Lock()) for queue in (SYNC_QUEUE, VALIDATION_QUEUE)}


class Sweeper(Scheduler):
    """Beat's whole schedule is the outbox: it wakes workers for the jobs that are due, whoever noted them."""

    def setup_schedule(self) -> None:
        job_queue.request(JobKind.PRUNE, [0])

    def tick(self, *args: Any, **kwargs: Any) -> float:
        with _outlasting_outages():
            _wake_workers(self.app)
        return SWEEP_SECONDS


@shared_task(bind=True, name="work")
def work(self: "Task[[str], None]", queue: str) -> None:
    """Work until nothing is due. Jobs are not tied to messages, so a busy worker holds none back."""
    with _outlasting_outages():
        while _do_next_job(queue):
            _wake_workers(self.app)  # for the work that this caused, ahead of the next sweep


def _do_next_job(queue: str) -> bool:
    """The pull requests of a repository that hangs can hold only their share of the threads."""
    busy, lock = _busy[queue]
    with lock:
        full = [pk for pk, threads in busy.items() if threads >= settings.THREADS_PER_REPOSITORY]
        kinds = [kind for kind in JobKind if kind.queue == queue]
        if not (job := job_queue.lease_next(kinds, busy_repositories=full)):
            return False
        pulls = PullRequest.objects.filter(
            pk__in=[job.subject] if job.job_kind.subject == Subject.PULL else []
        )
        busy.update(repository := list(pulls.values_list("repository", flat=True)))
    try:
        with _keeping_the_lease(job):
            perform(job)
    finally:
        with lock:
            busy.subtract(repository)
    return True


def _wake_workers(app: Celery) -> None:
    due = Counter(job.job_kind.queue for job in job_queue.take_unannounced())
    for queue, count in due.items():
        for _ in range(min(count, WAKES_AT_ONCE)):
            app.send_task("work", [queue], queue=queue)


@contextmanager
def _outlasting_outages() -> Iterator[None]:
    """Whatever was cut short is still in the outbox."""
    close_old_connections()
    try:
        yield
    except (Error, KombuError) as error:
        logger.warning("The database or Redis is away: %s", " ".join(str(error).split()))


@contextmanager
def _keeping_the_lease(job: Job) -> Iterator[None]:
    def renew() -> None:
        while not is_done.wait(job_queue.LEASE.total_seconds() / 4):
            with suppress(Error):
                job_queue.renew(job)
            connection.close()

    is_done = threading.Event()
    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        is_done.set()
