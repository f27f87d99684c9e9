from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from tracker.models import Event, Task
from tracker.queries.next_steps import next_steps
from tracker.queries.progress import status_counts_of
from tracker.views.helpers.common import viewer


def home(request: HttpRequest) -> HttpResponse:
    person = viewer(request)
    events = list(
        Event.objects.visible_to(person).order_by("is_sample", "-pk").prefetch_related("repositories")
    )
    steps = []
    if person:
        involved = set(Task.objects.involving([person]).values_list("event", flat=True))
        for event in events:
            if event.pk in involved:
                steps += next_steps(event, person, event.tasks.involving([person]))
    context = {
        "events": [(event, status_counts_of(event)) for event in events],
        "has_sample": any(event.is_sample for event in events),
        "steps": [step for step in steps if not step.is_over],
        "past_steps": [step for step in steps if step.is_over],
    }
    return render(request, "home.html", context)
