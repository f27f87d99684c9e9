from urllib.parse import quote

from django.conf import settings
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from tracker.actions.accounts import set_administrator
from tracker.actions.people import bind
from tracker.models import Person
from tracker.views.common import reporting_refusal, require, signed_in

PEOPLE_PER_PAGE = 100


@signed_in
def people(request: HttpRequest, person: Person) -> HttpResponse:
    require(person.is_administrator)
    accounts = Person.objects.exclude(user=None).select_related("user").order_by("-kind", "login")
    page = Paginator(accounts, PEOPLE_PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "people.html", {"page": page})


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
