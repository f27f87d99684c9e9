from django.http import Http404, HttpRequest, HttpResponse
from django.utils import timezone

from tracker.models import PullRequest, Status
from tracker.models.cached import open_submissions
from tracker.models.credit import awards_of
from tracker.models.queue import past_submissions
from tracker.models.standings import standings
from tracker.views.board import action_on
from tracker.views.common import render_event, viewer, visible_event
from tracker.views.entries import entries
from tracker.views.next_steps import next_step

HISTORY_LENGTH = 100


def task(request: HttpRequest, slug: str, number: str) -> HttpResponse:
    event, person = visible_event(request, slug), viewer(request)
    if not (standing := next(iter(standings(event, event.tasks.numbered(number))), None)):
        raise Http404
    pulls = PullRequest.objects.filter(pk__in=standing.task.links.values("pull"))
    found = open_submissions(event)
    linked = [each for each in found if standing.task in (*each.tasks, *each.unnamed)]
    linked += past_submissions(event, pulls)
    linked.sort(key=lambda each: each.pull.created_at, reverse=True)
    own = next((each for each in linked if each.turn and each.tasks and each.pull.author == person), None)
    work = standing.work_of(person)
    history = standing.task.activity.latest_first()
    context = {
        "action": action_on(event, standing, person, timezone.now()),
        "standing": standing,
        "task": standing.task,
        "step": work and next_step(event, standing, work, own, found),
        "entries": entries(linked),
        "history": history[:HISTORY_LENGTH],
        "work": work,
        "awards": awards_of(event, [standing]),
        "statuses": [status for status in Status if status != Status.WITHDRAWN],
        "repositories": event.repositories.all(),
    }
    return render_event(request, "events/task.html", event, context)
