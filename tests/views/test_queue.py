import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.factories import import_text, make_event, make_person
from tests.support.pulls import FINDING, open_pull, review
from tracker.actions.github.runs import RunResult, store_run
from tracker.actions.team import add_member
from tracker.models import Dismissal
from tracker.queries.cache import forget_all

pytestmark = pytest.mark.django_db

QUEUE, PULL = "/events/tea/queue/", "/events/tea/pulls/o/r/1/"


def sections(response):
    return {
        turn: [row.submission.pull.number for row in rows] for turn, _, rows in response.context["sections"]
    }


def reviewer(event, login):
    person = make_person(login)
    add_member(actor=None, event=event, name=login, role="reviewer")
    return person


@pytest.fixture
def event():
    text = "| No. | Task | Track | Reviewer |\n|-|-|-|-|\n| 1 | a | Green | @rae |\n| 2 | b | Black | |\n"
    return import_text(
        text + "".join(f"| {n} | c | Black | |\n" for n in range(3, 8)), repositories=["o/r"]
    ).event


def test_a_section_for_each_turn_with_the_longest_wait_first(event, client):
    open_pull(event, 1, "1", days=1)
    open_pull(event, 2, "2", days=4)
    open_pull(event, 3, "3", draft=True, days=9)
    review(open_pull(event, 4, "4"), "approved")
    open_pull(event, 5, "5")
    open_pull(event, 6, "5", author=1, state="merged")
    response = client.get(QUEUE)
    assert sections(response) == {"reviewer": [2, 1], "merge": [4], "author": [3], "superseded": [5]}
    assert [
        response.text.count(text) for text in ("Overdue", "First-time contributor", "1 round of review")
    ] == [1, 4, 1]
    assert client.get(PULL).context["previous"].number == 2
    assert client.get(PULL).context["next"].number == 4


@pytest.mark.parametrize(
    ("query", "numbers"),
    [
        ("track=Green", [1]),
        ("reviewer=RAE", [1]),
        ("reviewer=sam", [2]),
        ("reviewer=-", [3]),
        ("author=writer-3", [3]),
        ("mine=on", [1]),
        ("turn=merge", []),
    ],
)
def test_filters(event, client, query, numbers):
    open_pull(event, 1, "1", requested_reviewer="sam")
    open_pull(event, 2, "2", requested_reviewer="sam")
    open_pull(event, 3, "3")
    client.force_login(make_person("rae").user)
    assert sections(client.get(f"{QUEUE}?{query}")).get("reviewer", []) == numbers


def test_taking_handing_over_and_dropping_show_in_the_load(event, client):
    open_pull(event, 1, "1")
    sam, tim = reviewer(event, "sam"), reviewer(event, "tim")
    client.force_login(sam.user)

    def load_after(choice):
        client.post(f"{PULL}reviewer/", {"reviewer": choice})
        return {load.reviewer: load.waiting for load in client.get(QUEUE).context["loads"]}

    assert load_after(make_person("stranger").pk) == {"rae": 1, "sam": 0, "tim": 0}
    assert load_after(sam.pk) == {"sam": 1, "tim": 0}
    assert load_after(tim.pk) == {"sam": 0, "tim": 1}
    assert load_after("nobody") == {"": 1, "sam": 0, "tim": 0}


def test_only_another_reviewer_dismisses_and_gives_a_reason(event, client):
    author = make_person("writer-1", 1)
    store_run(open_pull(event, 1, "1"), RunResult(pages=1, findings=[FINDING]))
    form = {"finding": "f1", "reason": "<b>An alias</b>"}
    client.force_login(author.user)
    assert "Fix 1 error in #1" in client.get(PULL).text
    for action, data in {"dismiss": form, "reviewer": {"reviewer": "nobody"}}.items():
        assert client.post(f"{PULL}{action}/", data).status_code == 403
    assert client.post("/events/tea/rulings/", {"do": "link", "tasks": "2", "pull": "1"}).status_code == 403
    add_member(actor=None, event=event, name="writer-1", role="reviewer")
    client.post(f"{PULL}dismiss/", form)
    client.force_login(reviewer(event, "sam").user)
    client.post(f"{PULL}dismiss/", form | {"reason": " "})
    assert not Dismissal.objects.exists()
    client.post(f"{PULL}dismiss/", form)
    assert "&lt;b&gt;An alias" in client.get(PULL).text
    assert sections(client.get(QUEUE)) == {"reviewer": [1]}
    client.post(f"{PULL}dismiss/", {"finding": "f1", "restore": ""})
    assert sections(client.get(QUEUE)) == {"author": [1]}


def test_a_reviewer_whom_the_list_names_needs_no_other_role(event, client):
    open_pull(event, 1, "1")
    client.force_login(make_person("Rae").user)
    assert sections(client.get("/queue/?mine=on")) == {"reviewer": [1]}
    client.post(f"{PULL}reviewer/", {"reviewer": "nobody"})
    assert sections(client.get("/queue/?mine=on")) == {}


def test_a_dismissal_stays_within_its_event(event, client):
    make_event(slug="cups", repositories=["o/r"])
    store_run(open_pull(event, 1, "1"), RunResult(pages=1, findings=[FINDING]))
    client.force_login(reviewer(event, "sam").user)
    client.post(f"{PULL}dismiss/", {"finding": "f1", "reason": "Our secret"})
    assert "Our secret" in client.get(PULL).text
    assert "Our secret" not in client.get("/events/cups/pulls/o/r/1/").text
    assert sections(client.get("/events/cups/queue/")) == {"author": [1]}


def test_my_queue_spans_the_events_that_i_am_in(event, client):
    cups, other = (make_event(slug=slug, repositories=[f"o/{slug}"]) for slug in ("cups", "other"))
    me = make_person("writer-2", 2)
    add_member(actor=None, event=event, name="writer-2", role="reviewer")
    for number, each in enumerate((event, cups, other), 1):
        open_pull(each, number, "1")
    client.force_login(me.user)
    assert sections(client.get("/queue/")) == {"reviewer": [1, 2]}


@pytest.mark.slow
def test_the_queue_costs_the_same_queries_at_5_and_500_pull_requests(client):
    event, counts = make_event(400, repositories=["o/r"]), []
    client.force_login(reviewer(event, "sam").user)
    client.cookies["csrftoken"] = "c" * 32
    for numbers in (range(1, 6), range(6, 501)):
        for number in numbers:
            pull = open_pull(event, number, str(number // 2 + 1))
            store_run(pull, RunResult(paths=[f"{number}.rst"], pages=1, findings=[FINDING]))
            review(pull, ("commented", "approved")[number % 2])
        forget_all()
        with CaptureQueriesContext(connection) as queries:
            response = client.get(QUEUE)
        counts.append(len(queries))
        assert response.context["total"] == numbers[-1]
        assert all(text in response.text for text in ("is also open for", "Wrong.", "1 round of review"))
    assert counts[0] == counts[1]
