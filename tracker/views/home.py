"""The home page: the events that the viewer may see, and the viewer's next steps."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tracker.models import Event
from tracker.queries.next_steps import next_steps
from tracker.queries.progress import status_counts_by_event
from tracker.views.helpers.common import viewer


def home(request: HttpRequest) -> HttpResponse:
    person = viewer(request)
    visible = Event.objects.visible_to(person).order_by("is_sample", "-pk")
    events = list(visible.prefetch_related("repositories"))
    counts = status_counts_by_event(events)
    steps = next_steps(events, person) if person else []
    context = {
        "events": [(event, counts[event.pk]) for event in events],
        "has_sample": any(event.is_sample for event in events),
        "steps": [step for step in steps if not step.is_over],
        "past_steps": [step for step in steps if step.is_over],
    }
    return render(request, "home.html", context)
