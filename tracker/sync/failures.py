"""All that is going wrong between an event and GitHub."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.models import Event, Job
from tracker.models.budget import next_slot
from tracker.sync.problems import explain, subject_of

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
            found[_("A write failed.") + " " + explain(post.problem, post.ref)] = post.retry_at
        if (slot := next_slot(event.pk)) > timezone.now() + timedelta(seconds=5):
            found[explain(Job.Problem.WRITE_CAP, "")] = slot
    return [Failure(text, at) for text, at in found.items()]
