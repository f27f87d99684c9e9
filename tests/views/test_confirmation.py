"""Whatever takes away claims, credit or privacy says so first, is logged, and can be undone."""

import re
from datetime import UTC, datetime
from html import unescape

import pytest
from django.test import Client

from tests.support.factories import (
    claim,
    exported,
    import_text,
    make_local,
    make_person,
    people_on,
    statuses,
    title,
)
from tracker.actions.github.pulls import store_pulls
from tracker.actions.people import note_lookup
from tracker.actions.team import add_member
from tracker.forms.settings import typed_settings
from tracker.github.snapshots import Account, PullSnapshot
from tracker.models import Event, Repository

pytestmark = pytest.mark.django_db
LIST = "| No. | Task | Track |\n|-|-|-|\n| 1 | pour | Tea |\n| 2 | steep | Tea |\n| 3 | sip | Tea |"
E = "/events/tea/"
OPENED = datetime(2025, 3, 1, 2, tzinfo=UTC)


@pytest.fixture
def event(client):
    event = import_text(LIST, repositories=["o/r"], since="2025-03-01").event
    merged = PullSnapshot(7, title("1"), Account(1, "dan"), "merged", OPENED, OPENED, OPENED)
    store_pulls(event.repositories.get(), [merged])
    claim(event, make_person("ann"), "2")
    client.force_login(make_local("root", is_administrator=True).user)
    return event


def go_ahead(client, question):
    form = question.text.partition('class="card dialog"')[2]
    fields = re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)">', form)
    sent = {name: [unescape(value) for each, value in fields if each == name] for name, _ in fields}
    return client.post(re.search('action="([^"]+)"', form)[1], sent | {"confirmed": ""})


def settings_form(event, **changes):
    event.refresh_from_db()
    return typed_settings(event) | changes


@pytest.mark.parametrize(
    ("path", "form", "question", "logged"),
    [
        (
            "rulings/",
            {"do": "assign", "tasks": "2", "person": "bob"},
            "1 claim will be released: ann (No.2)",
            "Claim released",
        ),
        (
            "rulings/",
            {"do": "unlink", "tasks": "1", "pull": "7"},
            "Credit for 1 task will be removed (points: 2)",
            "unlinked",
        ),
        ("tasks/", {"change": "withdraw", "task": ["1", "2"]}, "dan (No.1)", "Task withdrawn"),
        ("tasks/", {"change": "track", "value": " ", "all": ""}, "cleared for 3 tasks", "track: Tea → -"),
        ("settings/", {"since": "2025-04-01T00:00"}, "dan (No.1)", "since: 2025-03-01T00:00:00 → 2025-04-01"),
        ("settings/", {"prefix": "Coffee"}, "dan (No.1)", "prefix: Tea Docs → Coffee"),
    ],
)
def test_a_loss_is_asked_about_first_and_then_logged(event, client, path, form, question, logged):
    before = exported(event)
    form = settings_form(event, **form) if path == "settings/" else form | {"reason": "Why"}
    asked = client.post(E + path, form)
    assert (question in asked.text, exported(event)) == (True, before)
    assert go_ahead(client, asked).status_code == 302
    assert exported(event) != before
    assert logged in client.get(f"{E}activity/").text


def test_a_change_that_loses_nothing_is_not_asked_about(event, client):
    assert client.post(f"{E}rulings/", {"do": "assign", "tasks": "3", "person": "bob", "reason": "Why"}).url
    assert people_on(event)["3"] == ["bob"]


@pytest.mark.parametrize("shown", ["2025-03-01T00:00:00", "2025-03-01T00:00"])
def test_a_new_time_zone_does_not_move_the_start(event, client, shown):
    client.post(f"{E}settings/", settings_form(event, time_zone="America/Los_Angeles", since=shown))
    event.refresh_from_db()
    assert (event.time_zone, event.since, statuses(event)["1"]) == (
        "America/Los_Angeles",
        OPENED.replace(hour=0),
        "done",
    )


def test_saving_settings_does_not_undo_another_organizers_change(event, client):
    form = settings_form(event)
    form |= {f"initial-{name}": value for name, value in form.items()} | {"title": "Mine"}
    Event.objects.update(claim_limit=3, is_private=True)
    client.post(f"{E}settings/", form)
    event.refresh_from_db()
    assert (event.title, event.claim_limit, event.is_private) == ("Mine", 3, True)


def test_removing_a_private_repository_leaks_nothing_and_loses_nothing(event, client):
    Repository.objects.update(private=True, github_id=1)
    client.post(f"{E}rulings/", {"do": "link", "tasks": "3", "pull": "7", "reason": "Agreed"})
    asked = client.post(f"{E}settings/repositories/", {"remove": Repository.objects.get().pk})
    assert all(words in asked.text for words in ("Credit for 2 tasks", "stays private"))
    go_ahead(client, asked)
    assert (Client().get(E).status_code, statuses(event)) == (404, {"2": "claimed"})

    asked = client.post(f"{E}settings/", settings_form(event, private="false"))
    assert ("Anyone will be able to see" in asked.text, Client().get(E).status_code) == (True, 404)
    go_ahead(client, asked)
    for path in (
        f"{E}activity/",
        f"{E}tasks/3/",
        "/api/v1/events/tea/rulings",
        "/api/v1/events/tea/activity",
    ):
        assert "o/r" not in (shown := Client().get(path)).text.replace("/docathon/r", "")
        assert shown.status_code == 200
    assert Client().get(f"{E}pulls/o/r/7/").status_code == 404

    client.post(f"{E}settings/repositories/", {"add": "o/r"})
    assert statuses(event) == {"1": "done", "2": "claimed", "3": "done"}
    assert "Agreed" in client.get(f"{E}activity/").text


def test_a_misspelt_team_member_is_told_of(event, client):
    member = add_member(actor=event.organizers().get(), event=event, name="rtia", role="reviewer")
    note_lookup(member.person, None)
    assert "The login rtia does not exist on GitHub" in client.get(f"{E}attention/").text


def test_finishing_a_task_for_another_names_the_claim_that_it_ends(client, event):
    form = {"do": "move", "tasks": "1-2", "pull": "7", "reason": "Agreed"}
    assert "1 claim will be released: ann (No.2)" in client.post(f"{E}rulings/", form).text


def test_going_ahead_asks_again_if_more_would_be_lost(client, event):
    form = {"change": "withdraw", "task": ["2", "3"]}

    def answer_to(question):
        return form | {"confirmed": re.search(r'name="confirmed" value="(\w+)"', question.text)[1]}

    first = client.post(f"{E}tasks/", form)
    claim(event, make_person("bob"), "3")
    second = client.post(f"{E}tasks/", answer_to(first))
    assert "2 claims will be released" in second.text
    client.post(f"{E}tasks/", answer_to(second))
    assert statuses(event)["3"] == "withdrawn"


def test_making_an_event_private_names_the_holders(client, event):
    Repository.objects.update(private=False)
    Event.objects.update(is_private=False)
    question = client.post(f"{E}settings/", settings_form(event, private="true"))
    assert "Invite the people who are working on its tasks: ann (No.2)" in question.text
