"""Where an organizer sees what to decide or fix: Needs attention, and the report of the event so far."""

from itertools import groupby

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tracker.actions.events import retry_now
from tracker.models import Job, Person
from tracker.queries.attention.collect import attention_items
from tracker.queries.attention.items import AttentionKind
from tracker.queries.report import report_of
from tracker.views.helpers.common import go_back, organized_event, render_event, signed_in

ITEMS_PER_KIND = 50


@signed_in
def attention(request: HttpRequest, person: Person, slug: str) -> HttpResponse:
    event = organized_event(request, slug)
    if "count" in request.GET:
        count = len(attention_items(event, person))
        return HttpResponse(str(count) if count else "")
    items = sorted(
        attention_items(event, person), key=lambda item: (AttentionKind.values.index(item.kind), item.at)
    )
    groups = []
    for kind, group in groupby(items, key=lambda item: item.kind):
        items_of_kind = list(group)
        groups.append((kind, len(items_of_kind), items_of_kind[:ITEMS_PER_KIND]))
    return render_event(request, "events/attention.html", event, {"groups": groups})


@signed_in
def report(request: HttpRequest, person: Person, slug: str) -> HttpResponse:
    event = organized_event(request, slug)
    context = {
        "sections": report_of(event),
        "most_rows": ITEMS_PER_KIND,
        "is_reading": Job.objects.first_readings(event).exists(),
    }
    return render_event(request, "events/report.html", event, context)


@require_POST
@signed_in
def retry(request: HttpRequest, person: Person, slug: str) -> HttpResponse:
    event = organized_event(request, slug)
    retry_now(actor=person, event=event)
    messages.success(request, _("Docathon will retry now, unless GitHub has asked it to wait."))
    return go_back(request, event)
