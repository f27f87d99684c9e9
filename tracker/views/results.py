"""An event's results: showing them, exporting them, and freezing them by closing the event."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tracker.actions.events import close_event, reopen_event
from tracker.exports.files import FORMAT_BY_SUFFIX, FORMATS, exported
from tracker.models import Event, Person
from tracker.queries.scores import cached_scores
from tracker.views.helpers.common import (
    organized_event,
    render_event,
    reporting_refusal,
    signed_in,
    visible_event,
)
from tracker.views.helpers.confirmation import asking_first
from tracker.views.helpers.page_cache import cached_page

PEOPLE_PER_PAGE = 100


@cached_page
def results(request: HttpRequest, event: Event) -> HttpResponse:
    page = Paginator(cached_scores(event), PEOPLE_PER_PAGE).get_page(request.GET.get("page"))
    return render_event(request, "events/results.html", event, {"page": page})


@require_POST
@signed_in
def close(request: HttpRequest, person: Person, slug: str) -> HttpResponse:
    event = organized_event(request, slug)
    reopening = "reopen" in request.POST
    with reporting_refusal(request):
        with asking_first(request, event):
            if reopening:
                reopen_event(actor=person, event=event)
            else:
                close_event(actor=person, event=event)
        messages.success(
            request, _("The event is open again.") if reopening else _("The results are frozen.")
        )
    return redirect("results", slug)


def export(request: HttpRequest, slug: str, what: str, suffix: str) -> HttpResponse:
    event = visible_event(request, slug)
    format_ = FORMAT_BY_SUFFIX[suffix]
    headers = {"Content-Disposition": f'attachment; filename="{event.slug}-{what}.{suffix}"'}
    content = exported(event, format_, results=what == "results")
    media_type = FORMATS[format_][1]
    return HttpResponse(content, media_type, headers=headers)
