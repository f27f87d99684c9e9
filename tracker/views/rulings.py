from contextlib import nullcontext

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from tracker import refusals
from tracker.actions.people import merge_people, person_named
from tracker.actions.typed_rulings import apply_ruling
from tracker.forms.inputs import typed_line
from tracker.forms.rulings import TypedRuling
from tracker.models import Person
from tracker.views.helpers.common import go_back, organized_event, reporting_refusal, signed_in
from tracker.views.helpers.confirmation import asking_first


@require_POST
@signed_in
def rule(request: HttpRequest, person: Person, slug: str) -> HttpResponse:
    event = organized_event(request, slug)
    with reporting_refusal(request):
        newest = Person.objects.latest("pk").pk
        # The button that releases a claim has said just that.
        with nullcontext() if request.POST.get("do") == "release" else asking_first(request, event):
            apply_ruling(actor=person, event=event, typed=TypedRuling(event, request.POST))
        messages.success(request, _("Saved."))
        strangers = Person.objects.unresolved().filter(pk__gt=newest).values_list("login", flat=True)
        for login in strangers:
            message = _("This site had no record of %(name)s. If that is a typo, undo this under History.")
            messages.warning(request, message % {"name": login})
        if "HX-Request" in request.headers:  # A refusal leaves the page, and what was typed, as it is.
            return HttpResponseClientRefresh()
    return go_back(request, event)


@signed_in
def merge(request: HttpRequest, person: Person, slug: str) -> HttpResponse:
    event, form = organized_event(request, slug), request.POST
    if request.method == "POST":
        with reporting_refusal(request):
            gone, kept = (person_named(typed_line(form, name), event) for name in ("person", "into"))
            for each in (gone, kept):
                if not ((each is kept and each.github_id) or each.activity.filter(event=event).exists()):
                    raise refusals.NOT_IN_EVENT(name=each.handle)
            if "confirmed" not in form:
                return render(request, "events/merge.html", {"event": event, "gone": gone, "kept": kept})
            merge_people(actor=person, event=event, person=gone, into=kept, reason=form.get("reason", ""))
            messages.success(request, _("Saved."))
            return redirect("activity", slug)
    return render(request, "events/merge.html", {"event": event})
