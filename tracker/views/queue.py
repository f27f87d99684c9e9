from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse

from tracker.models import PullRequest
from tracker.models.queue import submissions
from tracker.views.common import render_event, visible_event

PULLS_PER_PAGE = 50


def queue(request: HttpRequest, slug: str) -> HttpResponse:
    event = visible_event(request, slug)
    waiting = PullRequest.objects.open().linked_to(event).order_by("created_at", "pk")
    page = Paginator(waiting, PULLS_PER_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "submissions": submissions(event, page.object_list)}  # type: ignore[arg-type]
    return render_event(request, "events/queue.html", event, context)
