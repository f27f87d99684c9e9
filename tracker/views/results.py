"""Credit: an event's leaderboard, a person's own page, and the exports."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tracker.actions.events import close_event, reopen_event
from tracker.exports.files import FORMATS, exported
from tracker.models import Award, Event, Person, Share, Task
from tracker.models.cached import scores_in
from tracker.models.credit import awards_of
from tracker.models.standings import standings
from tracker.views.common import (
    absolute_url,
    organized_event,
    render_event,
    reporting_refusal,
    signed_in,
    viewer,
    visible_event,
)
from tracker.views.page_cache import cached_page

PEOPLE_PER_PAGE = 100


@cached_page
def results(request: HttpRequest, slug: str) -> HttpResponse:
    event = visible_event(request, slug)
    page = Paginator(scores_in(event), PEOPLE_PER_PAGE).get_page(request.GET.get("page"))
    return render_event(request, "events/results.html", event, {"page": page})


@require_POST
@signed_in
def close(request: HttpRequest, person: Person, slug: str) -> HttpResponse:
    event, reopening = organized_event(request, slug), "reopen" in request.POST
    with reporting_refusal(request):
        (reopen_event if reopening else close_event)(actor=person, event=event)
        messages.success(
            request, _("The event is open again.") if reopening else _("The results are frozen.")
        )
    return redirect("results", slug)


def export(request: HttpRequest, slug: str, what: str, suffix: str) -> HttpResponse:
    event = visible_event(request, slug)
    format_ = next(name for name, (its_suffix, _type) in FORMATS.items() if its_suffix == suffix)
    headers = {"Content-Disposition": f'attachment; filename="{event.slug}-{what}.{suffix}"'}
    return HttpResponse(
        exported(event, format_, results=what == "results"), FORMATS[format_][1], headers=headers
    )


def contributor(request: HttpRequest, handle: str) -> HttpResponse:
    """Someone with no work that the viewer may see has no page."""
    namesakes = Person.objects.named(handle.replace("\0", "").removeprefix("local:"))
    people = [person for person in namesakes if person.handle.lower() == handle.lower()]
    if not people:
        raise Http404
    person, parts = people[-1], []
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
