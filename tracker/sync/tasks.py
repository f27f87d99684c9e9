"""The two Celery tasks. Neither carries any state: the outbox has it all."""

from celery import Celery, Task, shared_task

from tracker.actions import outbox
from tracker.models import Job
from tracker.sync.jobs import perform

SYNC_QUEUE = "sync"
VALIDATION_QUEUE = "validation"


@shared_task(bind=True, name="sweep")
def sweep(self: "Task[[], None]") -> None:
    """Wake a worker for each job that is due, whichever process noted it."""
    _wake_workers(self.app)


@shared_task(bind=True, name="work")
def work(self: "Task[[int], None]", pk: int) -> None:
    if job := outbox.lease(pk):
        perform(job)
        _wake_workers(self.app)  # for the work that this caused, ahead of the next sweep


def _wake_workers(app: Celery) -> None:
    for pk, kind in outbox.unsent():
        app.send_task("work", [pk], queue=VALIDATION_QUEUE if kind in Job.HEAVY else SYNC_QUEUE)
