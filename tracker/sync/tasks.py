"""The two Celery tasks. Neither carries any state: the outbox has it all."""

from celery import Task, shared_task

from tracker.actions import outbox
from tracker.models import Job
from tracker.sync.jobs import perform

SYNC_QUEUE = "sync"
VALIDATION_QUEUE = "validation"


@shared_task(bind=True, name="sweep")
def sweep(self: "Task[[], None]") -> None:
    """Wake a worker for each job that is due, whichever process noted it."""
    for pk, kind in outbox.unsent():
        self.app.send_task("work", [pk], queue=VALIDATION_QUEUE if kind in Job.HEAVY else SYNC_QUEUE)


@shared_task(name="work")
def work(pk: int) -> None:
    if job := outbox.lease(pk):
        perform(job)
