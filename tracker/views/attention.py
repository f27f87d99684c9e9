from itertools import groupby

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tracker.actions.events import retry_now
from tracker.models import Person
from tracker.queries.attention.collect import attention_items
from tracker.queries.attention.items import Kind
from tracker.views.helpers.common import go_back, organized_event, render_event, signed_in

ITEMS_PER_KIND = 50


@signed_in
def attention(request: HttpRequest, person: Person, slug: str) -> HttpResponse:
    event = organized_event(request, slug)
    if "count" in request.GET:
        return HttpResponse(str(len(attention_items(event, person)) or ""))
    found = sorted(attention_items(event, person), key=lambda each: (Kind.values.index(each.kind), each.at))
    groups = [(kind, list(its)) for kind, its in groupby(found, key=lambda each: each.kind)]
    context = {"groups": [(kind, len(its), its[:ITEMS_PER_KIND]) for kind, its in groups]}
    return render_event(request, "events/attention.html", event, context)


@require_POST
@signed_in
def retry(request: HttpRequest, person: Person, slug: str) -> HttpResponse:
    event = organized_event(request, slug)
    retry_now(actor=person, event=event)
    messages.success(request, _("Docathon will retry now, unless GitHub has asked it to wait."))
    return go_back(request, event)
