import pytest

from tracker.actions import job_queue
from tracker.jobs import handlers
from tracker.jobs.kinds import InSync, JobKind, Subject
from tracker.models import Job


@pytest.mark.parametrize("kind", JobKind)
def test_every_kind_has_its_handler(kind):
    assert callable(getattr(handlers, kind.handler))


def test_sync_runs_the_table_from_top_to_bottom(docs, start, sync, monkeypatch):
    event, ran = start(), []
    docs.pull("Unrelated", "ann")
    sync()
    repository = event.repositories.get()
    subjects = {Subject.EVENT: event, Subject.REPOSITORY: repository, Subject.PULL: repository.pulls.get()}
    Job.objects.all().delete()
    for kind in reversed(JobKind):
        job_queue.request(kind, [subjects[kind.subject].pk if kind.subject in subjects else 0])
        monkeypatch.setattr(handlers, kind.handler, lambda job: ran.append(job.kind))
    sync()
    assert ran == [kind for kind in JobKind if kind.in_sync != InSync.NONE]
