"""The Celery task and scheduler. A message only wakes a worker: the jobs themselves are in the Job table."""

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
# For each queue: how many threads of this process work on each repository's pull requests, and a lock.
_busy = {queue: (Counter[int](), threading.Lock()) for queue in (SYNC_QUEUE, VALIDATION_QUEUE)}


class Sweeper(Scheduler):
    """The scheduler for Celery beat. On every tick, it wakes workers for the jobs that are due."""

    def setup_schedule(self) -> None:
        job_queue.request(JobKind.PRUNE, [0])

    def tick(self, *args: Any, **kwargs: Any) -> float:
        with _surviving_outages():
            _wake_workers(self.app)
        return SWEEP_SECONDS


@shared_task(bind=True, name="work")
def work(self: "Task[[str], None]", queue: str) -> None:
    """Runs jobs until none is due. A job is not tied to a message, so any free worker can take it."""
    with _surviving_outages():
        while _do_next_job(queue):
            _wake_workers(self.app)  # The job may have requested others, which need not wait for a tick.


def _do_next_job(queue: str) -> bool:
    """Runs one job, and returns False if there is none to run.

    Each repository gets a limited number of threads, so one that hangs cannot block the others.
    """
    busy, lock = _busy[queue]
    with lock:
        full_repositories = [pk for pk, threads in busy.items() if threads >= settings.THREADS_PER_REPOSITORY]
        kinds = [kind for kind in JobKind if kind.queue == queue]
        if not (job := job_queue.lease_next(kinds, busy_repositories=full_repositories)):
            return False
        repository_pks = _repository_of_pull(job)
        busy.update(repository_pks)
    try:
        with _renewing_lease(job):
            perform(job)
    finally:
        with lock:
            busy.subtract(repository_pks)
    return True


def _repository_of_pull(job: Job) -> list[int]:
    """Returns a list with the repository's primary key, or [] if the job is not for a pull request."""
    if job.job_kind.subject != Subject.PULL:
        return []
    return list(PullRequest.objects.filter(pk=job.subject).values_list("repository", flat=True))


def _wake_workers(app: Celery) -> None:
    due = Counter(job.job_kind.queue for job in job_queue.take_unannounced())
    for queue, count in due.items():
        for _ in range(min(count, WAKES_AT_ONCE)):
            app.send_task("work", [queue], queue=queue)


@contextmanager
def _surviving_outages() -> Iterator[None]:
    """Logs an outage of the database or Redis. An interrupted job stays in the table and runs later."""
    close_old_connections()
    try:
        yield
    except (Error, KombuError) as error:
        logger.warning("The database or Redis is away: %s", " ".join(str(error).split()))


@contextmanager
def _renewing_lease(job: Job) -> Iterator[None]:
    """Renews the job's lease from another thread while the block runs."""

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
