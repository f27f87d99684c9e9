"""Every address, as everyone. A route that is not in the table fails the first test."""

import gzip
import io
import zipfile

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from tests.support.factories import PNG, claim, import_text, make_event, make_local, make_person
from tests.support.pulls import FINDING, open_pull
from tracker.actions.accounts import issue_token
from tracker.actions.github.repositories import hide_repository
from tracker.actions.github.runs import RunResult, store_run
from tracker.api import api
from tracker.models import Draft, Membership

pytestmark = pytest.mark.django_db
ROLES = ["visitor", "contributor", "other organizer", "invited", "reviewer", "organizer", "administrator"]
E, P, A = "/events/tea/", "/events/tea/pulls/o/r/1/", "/api/v1/events/tea"
# The least role that each request needs. In a private event, all within it also need an invitation.
TABLE = {
    "visitor": f"""
        GET / /healthz /language/en/ /accounts/login/ /accounts/signup/ /accounts/inactive/ /accounts/logout/
        GET {E} {E}pulse/ {E}tasks/1/ {E}queue/ {E}progress/ {E}badge.svg {E}results/
        GET {E}activity/ {E}?q=secret
        GET {E}tasks.csv {E}tasks.xlsx {E}results.md {E}tasks.json {P} {P}pictures/abc
        GET /contributors/secret-ann/
        GET /api/v1/docs /api/v1/openapi.json /api/v1/events {A} {A}/tasks {A}/tasks/1 {A}/claims {A}/pulls
        GET {A}/pulls/o/r/1 {A}/queue {A}/progress {A}/results {A}/activity {A}/rulings""",
    "contributor": f"""
        GET /queue/ /notices/ /notices/email/x/ /account/ /account/delete/
        POST /notices/email/ /account/ /account/delete/ /account/tokens/1/revoke/
        POST {E}claim/ {E}tasks/1/release/ {E}tasks/1/working/ {E}tasks/1/flag/
        POST {A}/claims {A}/claims/1/still-working {A}/tasks/1/flags
        DELETE {A}/claims/1""",
    "reviewer": f"""
        POST {P}reviewer/ {P}dismiss/
        PUT {A}/pulls/o/r/1/reviewer {A}/pulls/o/r/1/dismissals/f1
        DELETE {A}/pulls/o/r/1/dismissals/f1""",
    "organizer": f"""
        GET {E}settings/ {E}import/ {E}attention/ {E}report/ {E}merge/ {E}publishing/
        GET {E}tasks/ {E}tasks/new/ {E}tasks/1/edit/
        POST {E}settings/ {E}import/ {E}merge/ {E}publishing/ {E}tasks/ {E}tasks/new/ {E}tasks/1/edit/
        POST {E}settings/blocked/
        POST {E}settings/team/ {E}close/ {E}retry/ {E}rulings/ {A}/tasks {A}/rulings
        PATCH {A} {A}/tasks/1""",
    "administrator": f"""
        GET /events/new/ /people/ /doctor/ /sample/delete/ /metrics {E}delete/ /drafts/1/
        POST /people/ /people/blocked/ /people/invitations/1/revoke/
        POST /events/new/ /people/1/ /sample/delete/ {E}delete/ {E}settings/repositories/ /drafts/1/""",
    "nobody": "POST /webhooks/github/\nGET /accounts/link/1/guess/ /api/v1/",
}
REQUESTS = [
    (least, method, path)
    for least, lines in TABLE.items()
    for method, *paths in map(str.split, lines.strip().splitlines())
    for path in paths
]
FORM = {"tasks": "2", "reason": "Why", "reviewer": "nobody", "finding": "f1", "do": "assign", "person": "ann"}
BODIES = {
    f"{A}/tasks": {"title": "Mine"},
    f"{A}/tasks/1": {"title": "Mine"},
    f"{A}/rulings": {"do": "withdraw", "tasks": "2", "reason": "Why"},
}


def routes(patterns, above=""):
    for each in patterns:
        route = above + str(each.pattern).removeprefix("^" if above else "")
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


def test_the_table_has_every_route_and_every_operation():
    listed = {(method, resolve(path.partition("?")[0]).route) for _, method, path in REQUESTS}
    assert set(routes(get_resolver().url_patterns)) == {route for _, route in listed}
    operations = {
        (method.upper(), path[1:].replace("{", "<").replace("}", ">"))
        for path, methods in api.get_openapi_schema()["paths"].items()
        for method in methods
    }
    assert len(operations) == 23
    assert operations <= listed


def text_of(response):
    content = gzip.decompress(response.content) if response.get("Content-Encoding") else response.content
    if content.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(content))
        content = b"".join(map(archive.read, archive.namelist()))
    return content.decode(errors="replace")


@pytest.fixture
def event(settings):
    settings.SENDS_EMAIL = True
    event = import_text(
        "- [ ] Secret pour\n- [ ] Secret steep", repositories=["o/r"], title="Secret tea"
    ).event
    claim(event, make_person("secret-ann"), "1")
    store_run(
        open_pull(event, 1, "1"), RunResult(pages=1, findings=[FINDING], pictures={"abc": ("image/png", PNG)})
    )
    return event


@pytest.mark.parametrize("role", ROLES)
@pytest.mark.slow
def test_who_may_do_what_before_and_after_the_repository_turns_private(event, role):
    person = make_local("pat", is_administrator=role == "administrator")
    Draft.objects.create(pk=1, person=person)
    if membership := {"invited": "contributor", "other organizer": "organizer"}.get(
        role, role * (role in ROLES[4:6])
    ):
        home = make_event(slug="other") if role == "other organizer" else event
        Membership.objects.create(event=home, person=person, role=membership)
    headers = {} if role == "visitor" else {"Authorization": f"Bearer {issue_token(person=person)}"}

    for is_private in (False, True):
        if is_private:  # with every page of the public event in the cache
            hide_repository(event.repositories.get())
        may_see = not is_private or ROLES.index(role) >= ROLES.index("invited")
        for least, method, path in REQUESTS:
            with transaction.atomic():
                client = Client(headers=headers)
                client.cookies["csrftoken"] = "c" * 32
                if role != "visitor":
                    client.force_login(person.user)
                sent = BODIES.get(path, FORM | {"login": "pat"})
                body = (
                    {"data": sent, "content_type": "application/json"} if "/api/" in path else {"data": FORM}
                )
                response = getattr(client, method.lower())(
                    path.replace("/people/1/", f"/people/{person.pk}/"), **(body if method != "GET" else {})
                )
                transaction.set_rollback(True)
            is_refused = response.status_code in (401, 403, 404) or "/login/" in response.get("Location", "")
            is_within = "/tea" in path or "secret-ann" in path
            is_allowed = least in ROLES[: ROLES.index(role) + 1] and (may_see or not is_within)
            assert (response.status_code < 500, is_refused) == (True, not is_allowed), (
                method,
                path,
                is_private,
            )
            assert may_see or "Secret" not in text_of(response), path


def test_the_team_is_told_that_an_event_is_private(event, client):
    client.force_login(make_local("root", is_administrator=True).user)
    assert "Private" not in client.get(E).text
    hide_repository(event.repositories.get())
    assert "Private: only the team" in client.get(E).text


def test_every_change_on_a_page_needs_the_csrf_token(event):
    client = Client(enforce_csrf_checks=True)
    client.force_login(make_local("root", is_administrator=True).user)
    for _, method, path in REQUESTS:
        if method != "GET":  # The API and the webhook ignore a session.
            assert client.generic(method, path).status_code == (401 if "/api/" in path else 403), path
