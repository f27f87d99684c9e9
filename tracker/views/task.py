from django.http import Http404, HttpRequest, HttpResponse

from tracker.models import PullRequest
from tracker.models.queue import submissions
from tracker.models.work import standings
from tracker.views.board import Row
from tracker.views.common import render_event, task_numbered, viewer, visible_event
from tracker.views.next_steps import next_step

HISTORY_LENGTH = 100


def task(request: HttpRequest, slug: str, number: str) -> HttpResponse:
    event, person = visible_event(request, slug), viewer(request)
    if not (standing := next(iter(standings(task_numbered(event, number))), None)):
        raise Http404
    pulls = PullRequest.objects.filter(pk__in=standing.task.links.values("pull")).order_by("-created_at")
    linked = submissions(event, pulls)
    own = next(
        (submission for submission in linked if submission.turn and submission.pull.author == person), None
    )
    work = standing.work_of(person)
    history = standing.task.activity.select_related("person", "pull__repository").order_by("-at", "-pk")
    context = {
        "row": Row.of(event, standing, person),
        "standing": standing,
        "task": standing.task,
        "step": work and next_step(event, standing, work, own),
        "submissions": linked,
        "history": history[:HISTORY_LENGTH],
        "repositories": event.repositories.all(),
    }
    return render_event(request, "events/task.html", event, context)
