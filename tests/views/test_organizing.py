import re
from datetime import UTC, datetime
from xml.etree import ElementTree

import pytest
from aiosmtpd.controller import Controller

from tests.support.factories import (
    exported,
    import_text,
    make_event,
    make_local,
    make_person,
    statuses,
    table,
)
from tests.support.services import free_port
from tracker.forms.settings import typed_settings
from tracker.jobs.runner import perform
from tracker.models import Event, Job, Membership
from tracker.parsing.difficulty import level_of
from tracker.refusals import Refused
from tracker.sample.loading import load_sample

pytestmark = pytest.mark.django_db


@pytest.fixture
def admin(client):
    client.force_login(make_local("root", is_administrator=True).user)
    return client


def test_edits_stand_until_the_list_changes_the_same_field(admin):
    event = make_event(3)
    admin.post("/events/tea/tasks/1/edit/", {"title": "Pour", "paths": "docs/a.rst"})
    admin.post("/events/tea/tasks/", {"task": ["1", "2"], "change": "track", "value": "Green"})
    admin.post("/events/tea/tasks/?q=3", {"all": "", "change": "withdraw"})
    admin.post("/events/tea/tasks/new/", {"title": "Rinse"})
    assert (
        "Task 4 already exists." in admin.post("/events/tea/tasks/new/", {"number": "04", "title": "x"}).text
    )
    import_text(table(3))
    shown = [(task["title"], task["track"], task["status"]) for task in exported(event).values()]
    assert shown == [
        ("Pour", "Green", "open"),
        ("teapot.brew_2", "Green", "open"),
        ("teapot.brew_3", None, "withdrawn"),
        ("Rinse", None, "open"),
    ]
    import_text(table(3).replace("brew_1", "boil"))
    assert (exported(event)["1"]["title"], exported(event)["1"]["track"]) == ("teapot.boil", "Green")


def test_settings_are_saved_in_the_events_zone_and_come_back_as_typed(admin):
    typed = typed_settings(make_event(1)) | {
        "time_zone": "Asia/Shanghai",
        "since": "2025-03-07T08:00:00",
        "remind_after": "36h",
        "points": "1, 3, 9",
        "instructions": "# Hello\n<script>x</script> [a](javascript:x) ![b](https://example.org/b.png)",
    }
    admin.post("/events/tea/settings/", typed)
    event = Event.objects.get()
    assert (typed_settings(event), event.since) == (typed, datetime(2025, 3, 7, tzinfo=UTC))
    shown = admin.get("/events/tea/").text.partition('<div class="preview">')[2].partition("</div>")[0]
    assert re.findall(r"<(\w+)", shown) == ["h3", "p", "a"]
    assert "javascript" not in "".join(re.findall(r'href="[^"]*', shown))


@pytest.mark.parametrize(
    "settings",
    [
        {"until": "2001-01-01"},
        {"release_after": "5d"},
        {"remind_after": "5"},
        {"points": "1,2"},
        {"time_zone": "../x"},
    ],
)
def test_a_setting_that_makes_no_sense_is_refused(settings):
    with pytest.raises(Refused):
        make_event(1, **settings)


@pytest.mark.parametrize(
    ("prefix", "repository", "warns"),
    [("Green Tea Docs", "o/r", True), ("tea docs", "o/other", False), ("Coffee", "o/r", False)],
)
def test_overlapping_prefixes_in_one_repository_draw_a_warning(admin, prefix, repository, warns):
    make_event(1, repositories=["o/r"])
    notes = import_text(table(1), "next", [repository], prefix=prefix).notes
    assert any("overlaps" in note for note in notes) == warns
    assert ("overlaps" in admin.get("/events/tea/settings/").text) == warns


def test_a_copy_has_the_rules_team_and_unfinished_tasks_but_no_claim(admin):
    old = import_text(
        "- [x] pour @ann\n- [ ] steep @bob", repositories=["o/r"], points="1,2,3", until="2025-01-01"
    ).event
    Membership.objects.create(event=old, person=make_person("rita"), role="reviewer")
    preview = admin.post("/events/new/?from=copy", {"original": "tea", "keep": "unfinished"}, follow=True)
    admin.post(preview.request["PATH_INFO"], preview.context["form"].data | {"slug": "next", "save": ""})
    new = Event.objects.get(slug="next")
    assert (list(exported(new)), statuses(new), new.hard_points, new.until) == (["2"], {}, 3, None)
    assert ({person.login for person in new.reviewers()}, new.repositories.get().name) == (
        {"rita", "root"},
        "o/r",
    )


def test_progress_agrees_with_the_board(client):
    load_sample()
    page = client.get("/events/sample-inplace/progress/")
    shown = list(statuses(Event.objects.get(slug="sample-inplace")).values())
    done, points = shown.count("done"), page.context["burn_up"].points
    assert (points[-1].claimed, points[-1].submitted, points[-1].done) == (
        len(shown),
        done + shown.count("in_review"),
        done,
    )
    assert points[0].done == 0 < points[len(points) // 2].claimed < len(shown)
    assert page.context["responses"].median_hours == 48
    badge = ElementTree.fromstring(client.get("/events/sample-inplace/badge.svg").content)
    assert badge.get("aria-label") == f"docathon: {done} / 47"


@pytest.mark.parametrize(
    ("text", "level"),
    [
        ("⭐️", "easy"),
        ("⭐️⭐️", "medium"),
        ("★★★★☆", "hard"),
        ("0.5×⭐", "easy"),
        ("中等难度", "medium"),
        ("Hard", "hard"),
        ("Easy (high priority)", "easy"),
        ("简单（中文）", "easy"),
        ("难易度：低", "easy"),
        ("?", ""),
    ],
)
def test_levels(text, level):
    assert level_of(text) == level


def test_email_goes_only_to_a_confirmed_address_over_smtp(client, admin, settings):
    received = []

    class Inbox:
        async def handle_DATA(self, server, session, envelope):
            received.append(envelope)
            return "250 OK"

    settings.SENDS_EMAIL, settings.EMAIL_BACKEND = True, "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    (server := Controller(Inbox(), "127.0.0.1", settings.EMAIL_PORT)).start()
    admin.post("/notices/email/", {"email": "root@example.org"})
    server.stop()
    admin.get(re.search(r"/notices/email/\S+", received.pop().content.decode())[0])
    make_event(2)
    admin.post("/events/tea/tasks/1/flag/", {"reason": "Wrong"})
    assert isinstance(perform(Job.objects.get(kind="email")), OSError)
    (server := Controller(Inbox(), "127.0.0.1", settings.EMAIL_PORT)).start()
    job = Job.objects.get(kind="email")
    assert (perform(job), perform(job)) == (None, None)
    server.stop()
    assert [(each.rcpt_tos, b"flagged as wrong" in each.content) for each in received] == [
        (["root@example.org"], True)
    ]
