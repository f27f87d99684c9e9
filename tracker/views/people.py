"""The pages about people: accounts, invitations, blocks and each contributor's profile."""

from collections import defaultdict
from urllib.parse import quote

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from tracker.actions.accounts import set_administrator
from tracker.actions.blocks import block, person_to_block, unblock
from tracker.actions.invitations import invite, open_invitations, revoke_invitation
from tracker.actions.people import bind
from tracker.forms.people import InvitationForm
from tracker.models import Award, Block, Event, Person, Share, Task
from tracker.parsing.text import one_line
from tracker.queries.scores import awards_of
from tracker.queries.task_states import task_states
from tracker.views.helpers.common import (
    absolute_url,
    organized_event,
    reporting_refusal,
    require,
    signed_in,
    viewer,
)
from tracker.views.helpers.confirmation import asking_first

PEOPLE_PER_PAGE = 100


@never_cache
@signed_in
def people(request: HttpRequest, person: Person) -> HttpResponse:
    require(person.is_administrator)
    accounts = Person.objects.exclude(user=None).select_related("user").order_by("-kind", "login")
    page = Paginator(accounts, PEOPLE_PER_PAGE).get_page(request.GET.get("page"))
    link = ""
    form = InvitationForm(request.POST or None)
    if form.is_valid() and not settings.GITHUB_CLIENT_ID:
        token = invite(actor=person, places=form.cleaned_data["places"])
        link = absolute_url(request, reverse("account_signup", query={"invitation": token}))
    context = {
        "page": page,
        "form": form,
        "link": link,
        "invitations": open_invitations().order_by("pk"),
        "blocks": Block.objects.filter(event=None).select_related("person").order_by("pk"),
    }
    return render(request, "people.html", context)


@require_POST
@signed_in
def revoke(request: HttpRequest, person: Person, pk: int) -> HttpResponse:
    with reporting_refusal(request):
        revoke_invitation(actor=person, pk=pk)
    return redirect("people")


@require_POST
@signed_in
def change_blocks(request: HttpRequest, person: Person, slug: str = "") -> HttpResponse:
    """Blocks or unblocks a person in one event. Without a slug, it applies to the whole site."""
    event = organized_event(request, slug) if slug else None
    require(bool(event) or person.is_administrator)
    with reporting_refusal(request):
        for existing_block in Block.objects.filter(event=event).select_related("person"):
            if request.POST.get("unblock") == str(existing_block.pk):
                unblock(actor=person, person=existing_block.person, event=event)
                messages.success(
                    request, _("%(name)s is no longer blocked.") % {"name": existing_block.person.handle}
                )
        if "block" in request.POST:
            other = person_to_block(one_line(request.POST.get("block", "")), event)
            events = [event] if event else Event.objects.all()
            with asking_first(request, *events, warnings=_block_warnings(other)):
                block(actor=person, person=other, event=event)
            messages.success(request, _("%(name)s is blocked.") % {"name": other.handle})
    return redirect("settings", slug) if event else redirect("people")


@require_POST
@signed_in
def change_person(request: HttpRequest, person: Person, pk: int) -> HttpResponse:
    require(person.is_administrator)
    other = get_object_or_404(Person, pk=pk)
    login = request.POST.get("login", "").strip().removeprefix("@")
    if login and "confirmed" not in request.POST:
        profile = f"{settings.GITHUB_URL}/{quote(login, safe='')}"
        return render(request, "bind.html", {"local": other, "login": login, "profile": profile})
    with reporting_refusal(request):
        if "login" in request.POST:
            bound = bind(actor=person, local=other, login=login)
            message = _("The local account %(name)s is now %(login)s on GitHub.")
            messages.success(request, message % {"name": other.login, "login": bound.login})
        else:
            set_administrator(actor=person, person=other, is_administrator="administrator" in request.POST)
    return redirect("people")


def contributor(request: HttpRequest, handle: str) -> HttpResponse:
    """Shows a person's work in each event. If the viewer may see none, only the person gets a page."""
    person = Person.objects.with_handle(handle).last()
    if not person:
        raise Http404
    task_pks = _task_pks_by_event(person)
    parts = []
    for event in Event.objects.visible_to(viewer(request)).filter(pk__in=list(task_pks)).order_by("-pk"):
        states = task_states(event, event.tasks.filter(pk__in=task_pks[event.pk]))
        awards = [award for award in awards_of(event, states) if award.person == person]
        under_way = []
        for state in states:
            participant = state.participant_for(person)
            if participant and not state.status.is_settled:
                under_way.append((state.task, participant))
        if awards or under_way:
            parts.append((event, awards, sum(award.points for award in awards), under_way))
    if not parts and person != viewer(request):
        raise Http404
    context = {"person": person, "parts": parts, "address": absolute_url(request, request.path)}
    return render(request, "contributor.html", context)


def _task_pks_by_event(person: Person) -> dict[int, set[int]]:
    """Returns the tasks that the person works on or has credit for, by the primary key of their event."""
    credited = Q(pk__in=Share.objects.filter(person=person).values("ruling__task"))
    credited |= Q(pk__in=Award.objects.filter(person=person).values("task"))
    tasks = Task.objects.involving([person]) | Task.objects.filter(credited)
    task_pks = defaultdict(set)
    for event_pk, task_pk in tasks.values_list("event", "pk"):
        task_pks[event_pk].add(task_pk)
    return task_pks


def _block_warnings(person: Person) -> list[str]:
    warnings = [_("%(name)s will not be able to claim or flag, and their open pull requests will not count.")]
    if not (person.github_id or person.is_local):
        warnings.append(_("This site has no record of %(name)s. Check the spelling."))
    return [warning % {"name": person.handle} for warning in warnings]
