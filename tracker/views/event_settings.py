"""An event's settings, its repositories and its team, and deleting the event."""

from copy import copy

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tracker.actions.events import configure_event, delete_event, prefix_warnings, remove_repository
from tracker.actions.team import add_member, remove_member
from tracker.forms.people import MemberForm
from tracker.forms.settings import SettingsForm, changed_on_page
from tracker.models import Event, Membership, Person, PullRequest, Repository
from tracker.queries.losses import Holdings, described_losses
from tracker.views.helpers.common import (
    organized_event,
    render_event,
    reporting_refusal,
    require,
    signed_in,
    visible_event,
)
from tracker.views.helpers.confirmation import asking_first


@signed_in
def edit(request: HttpRequest, person: Person, slug: str) -> HttpResponse:
    event = organized_event(request, slug)
    changes = changed_on_page(request.POST)
    form = SettingsForm(copy(event), changes if request.method == "POST" else None)
    if form.is_bound:
        form.check_time_zone(request.POST.get("time_zone"))
    if form.errors:
        messages.error(request, _("Nothing was saved. Correct the marked settings."))
        form.fields[next(iter(form.errors))].widget.attrs["autofocus"] = True
    elif form.is_bound:
        with reporting_refusal(request):
            with asking_first(request, event):
                configure_event(actor=person, event=event, settings=changes)
            messages.success(request, _("The settings are saved."))
            return redirect("settings", slug)
    context = {
        "form": form,
        "warnings": prefix_warnings(person, event, event.repositories.values_list("name", flat=True)),
        "member_form": MemberForm(),
        "members": event.memberships.select_related("person").order_by("pk"),
        "blocks": event.blocks.select_related("person").order_by("pk"),
        "repositories": event.repositories.all(),
    }
    return render_event(request, "events/settings.html", event, context)


@require_POST
@signed_in
def change_repositories(request: HttpRequest, person: Person, slug: str) -> HttpResponse:
    event = visible_event(request, slug)
    require(person.is_administrator)
    with reporting_refusal(request):
        if "add" in request.POST:
            configure_event(
                actor=person, event=event, settings={}, add_repositories=[request.POST.get("add", "")]
            )
        for repository in event.repositories.all():
            if request.POST.get("remove") == str(repository.pk):
                with asking_first(request, event, warnings=_removal_warnings(event, repository)):
                    remove_repository(actor=person, event=event, repository=repository)
    return redirect("settings", slug)


@require_POST
@signed_in
def change_team(request: HttpRequest, person: Person, slug: str) -> HttpResponse:
    event = organized_event(request, slug)
    with reporting_refusal(request):
        form = MemberForm(request.POST)
        if form.is_valid():
            role = Membership.Role(form.cleaned_data["role"])
            add_member(actor=person, event=event, name=form.cleaned_data["name"], role=role)
        for membership in event.memberships.all():
            if request.POST.get("remove") == str(membership.pk):
                remove_member(actor=person, membership=membership)
    return redirect("settings", slug)


@signed_in
def delete(request: HttpRequest, person: Person, slug: str) -> HttpResponse:
    event = visible_event(request, slug)
    require(person.is_administrator)
    if request.method != "POST":
        holdings = Holdings.of(event)
        losses = described_losses(event, holdings.claims, holdings.points)
        return render(request, "events/delete.html", {"event": event, "losses": losses})
    delete_event(actor=person, event=event)
    messages.success(request, _("The event is deleted."))
    return redirect("home")


def _removal_warnings(event: Event, repository: Repository) -> list[str]:
    message = _(
        "Pull requests in %(name)s will no longer count for this event. It has %(count)d of them now. "
        "Adding the repository again brings them back."
    )
    count = PullRequest.objects.of(event).filter(repository=repository).count()
    warnings = [message % {"name": repository.name, "count": count}]
    if repository.private:
        warnings.append(_("The event stays private until you make it public in Settings."))
    return warnings
