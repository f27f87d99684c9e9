import logging

import pytest

from docathon.logs import WithoutSecrets
from tests.support.factories import claim, make_event, make_local, make_person, people_on
from tracker.actions.accounts import first_administrator, issue_token, owner_of, sign_in_path
from tracker.actions.notices import set_email
from tracker.models import Membership

pytestmark = pytest.mark.django_db


def test_an_organizer_invites_someone_who_has_not_signed_in_yet(client):
    event, olga = make_event(repositories=["o/r"]), make_person("olga")
    event.repositories.update(private=True)
    Membership.objects.create(event=event, person=olga, role="organizer")
    client.force_login(olga.user)
    client.post("/events/tea/settings/team/", {"name": "@Ann", "role": "contributor"})
    for person, status in [(make_local("ann"), 404), (make_person("ann"), 200)]:
        client.force_login(person.user)
        assert client.get("/events/tea/").status_code == status


def test_the_administrators_link_works_once(client):
    link = sign_in_path(first_administrator())
    assert client.get(link[:-2] + "x/").status_code == 403
    assert "New event" in client.get(link, follow=True).text
    client.logout()
    assert client.get(link).status_code == 403
    assert client.get(sign_in_path(first_administrator())).status_code == 302


def test_a_local_account_signs_up_and_in(client):
    event = make_event()
    password = "steep for four minutes"
    client.post("/accounts/signup/", {"username": "ann", "password1": password, "password2": password})
    client.post("/accounts/logout/")
    assert "not correct" in client.post("/accounts/login/", {"login": "ann", "password": "wrong"}).text
    client.post("/accounts/login/", {"login": "ann", "password": password})
    client.post("/events/tea/claim/", {"tasks": "1"})
    assert people_on(event) == {"1": ["local:ann"]}


def test_a_classroom_behind_one_address_signs_in_but_guessing_stops(client):
    for number in range(80):
        make_local(f"pupil-{number}")
        assert (
            client.post("/accounts/login/", {"login": f"pupil-{number}", "password": "typo"}).status_code
            == 200
        )
        assert (
            client.post("/accounts/login/", {"login": f"pupil-{number}", "password": "a long password"}).url
            == "/"
        )
        client.logout()
    for _ in range(6):
        client.post("/accounts/login/", {"login": "pupil-1", "password": "guess"})
    assert (
        "Too many"
        in client.post("/accounts/login/", {"login": "pupil-1", "password": "a long password"}).text
    )


@pytest.mark.parametrize("make", [make_local, make_person])
def test_deleting_an_account(client, make):
    event, ann = make_event(), make("ann")
    claim(event, ann, "1")
    token = issue_token(person=ann)
    set_email(person=ann, email="ann@example.org")
    Membership.objects.create(event=event, person=ann, role="organizer")
    client.force_login(ann.user)
    client.post("/account/delete/")
    ann.refresh_from_db()
    assert (ann.user, ann.email, people_on(event), owner_of(token), ann.memberships.count()) == (
        None,
        "",
        {},
        None,
        0,
    )
    assert (">ann<" in client.get("/events/tea/activity/").text) != ann.is_local


def test_logs_hold_no_secret(monkeypatch):
    monkeypatch.setenv("DOCATHON_WEBHOOK_SECRET", "hook-secret")
    monkeypatch.setenv("DATABASE_URL", "postgresql://tea:db-secret@localhost/tea")
    message = f"/accounts/link/1/link-secret/ hook-secret db-secret ghs_{'secret' * 5} kept"
    record = logging.makeLogRecord({"msg": message})
    assert WithoutSecrets().format(record).endswith("/accounts/link/[secret] [secret] [secret] [secret] kept")


@pytest.mark.django_db
def test_a_name_with_an_accent_has_its_page(client):
    claim(make_event(), make_local("Élodie"), "1")
    assert "teapot.brew_1" in client.get("/contributors/local:Élodie/").text
