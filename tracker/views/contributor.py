from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from tracker.models import Award, Event, Person, Share, Task
from tracker.models.credit import awards_of
from tracker.models.standings import standings
from tracker.views.common import (
    absolute_url,
    viewer,
)


def contributor(request: HttpRequest, handle: str) -> HttpResponse:
    """Someone with no work that the viewer may see has no page."""
    if not (person := Person.objects.with_handle(handle).last()):
        raise Http404
    parts = []
    credited = Q(pk__in=Share.objects.filter(person=person).values("ruling__task"))
    credited |= Q(pk__in=Award.objects.filter(person=person).values("task"))
    tasks = set((Task.objects.involving([person]) | Task.objects.filter(credited)).values_list("event", "pk"))
    for event in (
        Event.objects.visible_to(viewer(request)).filter(pk__in={pk for pk, _task in tasks}).order_by("-pk")
    ):
        found = standings(event, event.tasks.filter(pk__in=[task for pk, task in tasks if pk == event.pk]))
        awards = [award for award in awards_of(event, found) if award.person == person]
        under_way = [(s.task, work) for s in found if not s.status.is_settled and (work := s.work_of(person))]
        if awards or under_way:
            parts.append((event, awards, sum(award.points for award in awards), under_way))
    if not parts and person != viewer(request):
        raise Http404
    context = {"person": person, "parts": parts, "address": absolute_url(request, request.path)}
    return render(request, "contributor.html", context)
