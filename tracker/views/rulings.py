"""An organizer's corrections: making a ruling, and merging two people."""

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
        newest_pk = Person.objects.latest("pk").pk
        # A release needs no confirmation, because its button already says what is lost.
        is_release = request.POST.get("do") == "release"
        with nullcontext() if is_release else asking_first(request, event):
            apply_ruling(actor=person, event=event, typed=TypedRuling(event, request.POST))
        messages.success(request, _("Saved."))
        new_logins = Person.objects.unresolved().filter(pk__gt=newest_pk).values_list("login", flat=True)
        for login in new_logins:
            message = _("This site had no record of %(name)s. If that is a typo, undo this under History.")
            messages.warning(request, message % {"name": login})
        if "HX-Request" in request.headers:  # Reload only on success, so that a refusal keeps what was typed.
            return HttpResponseClientRefresh()
    return go_back(request, event)


@signed_in
def merge(request: HttpRequest, person: Person, slug: str) -> HttpResponse:
    event = organized_event(request, slug)
    form = request.POST
    if request.method == "POST":
        with reporting_refusal(request):
            gone = person_named(typed_line(form, "person"), event)
            kept = person_named(typed_line(form, "into"), event)
            if not gone.activity.filter(event=event).exists():
                raise refusals.NOT_IN_EVENT(name=gone.handle)
            if not (kept.github_id or kept.activity.filter(event=event).exists()):
                raise refusals.NOT_IN_EVENT(name=kept.handle)
            if "confirmed" not in form:
                return render(request, "events/merge.html", {"event": event, "gone": gone, "kept": kept})
            merge_people(actor=person, event=event, person=gone, into=kept, reason=form.get("reason", ""))
            messages.success(request, _("Saved."))
            return redirect("activity", slug)
    return render(request, "events/merge.html", {"event": event})
