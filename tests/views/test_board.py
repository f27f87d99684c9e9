import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.support.factories import claim, import_text, make_event, make_local, make_person, people_on, title
from tracker.actions.github.pulls import store_pulls
from tracker.github.snapshots import Account, PullSnapshot
from tracker.models import Event

pytestmark = pytest.mark.django_db


def shown(response):
    return [state.task.number for state in response.context["page"]]


def open_pulls(event, ids, login="writer"):
    now = timezone.now()
    pulls = [
        PullSnapshot(n, title(n), Account(n, f"{login}-{n}"), "open", now.replace(year=3000 - n), now)
        for n in ids
    ]
    store_pulls(event.repositories.get(), pulls)


@pytest.mark.parametrize("path", ["/", "/events/{}/", "/events/{}/queue/", "/events/{}/tasks/1/"])
def test_a_page_costs_the_same_queries_at_any_size(client, path):
    counts, client.cookies["csrftoken"] = [], "c" * 32
    for size in (2, 40):
        event, me = (
            make_event(size, slug=f"of-{size}", repositories=[f"o/r{size}"], claim_limit=0),
            make_person(f"me{size}"),
        )
        claim(event, me, f"1-{size}")
        open_pulls(event, range(1, size + 1))
        client.force_login(me.user)
        with CaptureQueriesContext(connection) as queries:
            page = client.get(path.format(event.slug)).text
        assert "teapot.brew_1" in page
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_board_names_each_task_and_its_people_on_any_page(client):
    event = make_event(150, repositories=["o/r"])
    claim(event, make_person("ann"), "149")
    open_pulls(event, [150])
    first = client.get("/events/tea/")
    assert all(text in first.text for text in ("teapot.brew_150", "ann", "writer-150"))
    assert (len(shown(first)), shown(client.get("/events/tea/?page=2"))[-1]) == (100, "150")


@pytest.mark.parametrize(
    ("query", "ids"),
    [
        ("status=open", ["3"]),
        ("track=Black", ["2", "3"]),
        ("track=Black&status=claimed", ["2"]),
        ("q=KETTLE", ["3"]),
        ("q=@bo", ["2"]),
        ("q=1、3", ["1", "3"]),
        ("q=%25", []),
        ("q=%00&status=nonsense&page=x", ["1", "2", "3"]),
        ("mine=on", ["1"]),
    ],
)
def test_filters_and_search(client, query, ids):
    client.force_login(make_person("ann").user)
    import_text("## Green\n- [ ] pot @ann\n## Black\n- [ ] cup @bob\n- [ ] kettle")
    assert shown(client.get(f"/events/tea/?{query}")) == ids


def test_claiming_and_releasing_by_plain_forms(client):
    event = make_event(4)
    claim(event, make_person("bob"), "2")
    client.force_login(make_person("ann").user)
    page = client.post("/events/tea/claim/", {"tasks": "1-2"}, follow=True).text
    assert all(
        text in page
        for text in (title("1"), "Could not claim 2. Already taken by bob.", "Still available: 3, 4.")
    )
    assert title("1") in client.get("/events/tea/tasks/1/").text
    assert "Make the change and open a pull request." in client.get("/").text
    client.post("/events/tea/tasks/1/release/")
    assert people_on(event) == {"2": ["bob"]}


def test_a_form_returns_only_to_this_site(client):
    make_event()
    client.force_login(make_person("ann").user)
    for origin, target in [
        ("http://testserver/events/tea/?page=2",) * 2,
        ("https://example.org/", "/events/tea/"),
    ]:
        assert client.post("/events/tea/claim/", {"tasks": "1"}, headers={"Referer": origin}).url == target


def test_the_pulse_tells_a_page_when_it_is_out_of_date(client):
    event = make_event()
    version = client.get("/events/tea/").context["event"].version
    assert "HX-Trigger" not in client.get(f"/events/tea/pulse/?version={version}")
    claim(event, make_person("ann"), "1")
    assert "changed" in client.get(f"/events/tea/pulse/?version={version}")["HX-Trigger"]
    assert "teapot.brew_1 · Claimed · ann" in client.get("/events/tea/").text


def test_a_task_shows_the_page_that_its_object_belongs_on(client):
    import_text("- [ ] paddle.nn.pour_")
    assert "docs/api/paddle/nn/pour__cn.rst" in client.get("/events/tea/tasks/1/").text


def test_users_text_stays_text(client):
    attack = '"><script>alert(1)</script>'
    event = import_text(f"- [ ] `{attack}`", repositories=["o/r"], title=attack).event
    now = timezone.now()
    store_pulls(event.repositories.get(), [PullSnapshot(1, title(1, attack), None, "open", now, now)])
    for path in ("/", "/events/tea/", "/events/tea/queue/", "/events/tea/tasks/1/"):
        page = client.get(path, {"q": attack}).text
        assert "&lt;script&gt;alert" in page
        assert "<script>alert" not in page


def test_an_unchanged_page_or_live_update_is_one_query_and_can_be_a_304(
    client, django_assert_num_queries, time_machine
):
    time_machine.move_to(timezone.now(), tick=False)
    event = make_event()
    event.refresh_from_db()
    for path in ("", "queue/", "progress/", f"pulse/?version={event.version}"):
        first = client.get(f"/events/tea/{path}")
        with django_assert_num_queries(1):
            assert (
                client.get(f"/events/tea/{path}", headers={"If-None-Match": first["ETag"]}).status_code == 304
            )
    assert "ann" not in client.get("/events/tea/").text
    claim(event, make_person("ann"), "1")
    assert (
        "changed" in client.get(f"/events/tea/{path}", headers={"If-None-Match": first["ETag"]})["HX-Trigger"]
    )
    assert "ann" in client.get("/events/tea/").text


def test_every_poll_is_answered_and_the_one_after_a_change_waits_longer(client):
    version = Event.objects.get(pk=make_event().pk).version
    assert 'hx-trigger="every 3s"' in client.get(f"/events/tea/pulse/?version={version}").text
    answers = [client.get(f"/events/tea/pulse/?version={version - 1}") for _ in range(40)]
    assert all("changed" in answer["HX-Trigger"] and "every 8s" in answer.text for answer in answers)


def test_a_boards_poll_brings_its_own_filter_page_and_buttons(client):
    event, ann = make_event(250), make_person("ann")
    claim(event, ann, "150")
    claim(event, make_person("bob"), "151")
    as_ann = {"X-Poll-For": str(ann.pk)}
    answer = client.get("/events/tea/?q=brew&page=2&version=0", headers=as_ann).text
    assert [f'aria-label="{label}"' in answer for label in ("Release 150", "Claim 152")] == [True, True]
    assert not any(
        text in answer for text in ('id="act-151"', 'id="act-1"', "version=0", "<html", 'id="messages"')
    )
    assert "?q=brew&amp;page=3" in answer
    version = Event.objects.get().version
    assert "<tr" not in client.get(f"/events/tea/?version={version}", headers=as_ann).text


def test_a_private_board_does_not_answer_a_strangers_poll(client):
    make_event(private="true")
    root = make_local("root", is_administrator=True)
    assert client.get("/events/tea/?version=0", headers={"X-Poll-For": str(root.pk)}).status_code == 404


def test_what_people_write_stays_text_in_rows_and_the_map(client):
    event, hostile = make_event(1), '"><script>alert(1)</script>'
    event.tasks.update(title=hostile, track=hostile, difficulty=hostile)
    claim(event, make_local(hostile), "1")
    page = client.get("/events/tea/").text
    assert ("<script>alert" in page, page.count("&lt;script&gt;alert") >= 6) == (False, True)


def test_after_a_form_the_board_gets_only_what_changes(client):
    make_event(4)
    claim(Event.objects.get(), make_person("bob"), "1")
    client.force_login(make_person("ann").user)
    answer = client.post("/events/tea/claim/", {"tasks": "1-2"}, headers={"HX-Trigger": "forms"}, follow=True)
    assert all(text in answer.text for text in ("Task 2 is yours", "Still available: 3, 4.", "Release 2"))
    assert ("<html" in answer.text, "no-store" in answer["Cache-Control"]) == (False, True)
