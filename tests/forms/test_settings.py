"""The page, the API and ``--set`` read settings with one form."""

from html import unescape

import pytest

from tests.support.factories import make_event, make_local
from tracker.actions.accounts import issue_token
from tracker.forms.settings import PAGE_SETTINGS, SETTINGS, apply_settings, typed_settings
from tracker.models import Event
from tracker.refusals import Refused

pytestmark = pytest.mark.django_db


@pytest.fixture
def organizer(client):
    root = make_local("root", is_administrator=True)
    client.force_login(root.user)
    return {"Authorization": f"Bearer {issue_token(person=root)}"}


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("claim_limit", "many"),
        ("claims", "shared"),
        ("until", "soon"),
        ("release_after", "1d"),
        ("title", ""),
    ],
)
def test_a_wrong_value_gets_the_same_sentence_everywhere(client, organizer, name, value):
    before = typed_settings(make_event(1))
    with pytest.raises(Refused) as by_command:
        make_event(1, **{name: value})
    by_api = client.patch("/api/v1/events/tea", {name: value}, "application/json", headers=organizer).json()
    page = client.post("/events/tea/settings/", before | {name: value})
    [error] = page.context["form"].errors[name]
    assert by_api == {"code": "bad_setting", "message": by_command.value.message}
    assert (by_api["message"], error in unescape(page.text)) == (f"{name}: {error}", True)
    assert typed_settings(Event.objects.get()) == before


def test_a_change_is_kept_while_another_is_corrected(client, organizer):
    make_event(1)
    form = client.post("/events/tea/settings/", {"title": "Mine", "points": "2"}).context["form"]
    client.post("/events/tea/settings/", form.data | {"points": "1, 2, 3"})
    assert (Event.objects.get().title, Event.objects.get().hard_points) == ("Mine", 3)


def test_every_setting_reads_back_its_own_text():
    event = make_event(1, repositories=["o/r"], source="o/r", until="2030-01-02", paths="docs", bots="Robo")
    copy = Event.objects.get()
    for name, text in typed_settings(event, SETTINGS).items():
        SETTINGS[name].apply(copy, text)
    assert typed_settings(copy, SETTINGS) == typed_settings(event, SETTINGS)


def test_the_page_has_a_field_for_each_of_its_settings(client, organizer):
    make_event(1)
    page = client.get("/events/tea/settings/").text
    assert [name for name in SETTINGS if f'id="id_{name}"' in page] == list(PAGE_SETTINGS)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(Refused, match="claim_limit"):
        apply_settings(make_event(1), {"limit": "3"})


def test_a_date_that_was_not_touched_does_not_undo_another_organizers_change(client, organizer):
    make_event(1, since="2025-03-01T09:00")
    form = {"title": "Mine", "initial-since": "2025-03-01T09:00:00", "since": "2025-03-01T09:00"}
    make_event(1, since="2025-04-01")
    client.post("/events/tea/settings/", form)
    assert (Event.objects.get().title, Event.objects.get().since.month) == ("Mine", 4)


def test_a_time_that_was_typed_for_another_zone_is_asked_about(client, organizer):
    make_event(1, time_zone="Asia/Shanghai")
    form = {"time_zone": "UTC", "initial-time_zone": "UTC", "until": "2030-01-01T12:00"}
    page = client.post("/events/tea/settings/", form)
    assert all(text in page.text for text in ("Nothing was saved", "changed the time zone", "autofocus"))
    assert Event.objects.get().until is None


def test_a_setting_without_an_equals_sign_erases_nothing(start):
    start("--set=until=2030-01-01")
    with pytest.raises(Refused, match="until=VALUE"):
        start("--set=until")
    assert Event.objects.get().until
