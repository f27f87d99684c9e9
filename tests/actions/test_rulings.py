import io
import re
from html import unescape

import pytest

from tests.support.factories import (
    claim,
    exported,
    exported_pulls,
    import_text,
    make_event,
    make_local,
    make_person,
    people_on,
    statuses,
    table,
    title,
)
from tests.support.fake_github import edit, merge
from tracker.actions.importing.lists import import_list
from tracker.actions.importing.sources import from_file
from tracker.actions.rulings import correcting
from tracker.exports.documents import as_json
from tracker.exports.files import exported as export_file
from tracker.models import Event, Person, Status

LIST = """| No. | Task | Difficulty | Status |
|-|-|-|-|
| 1 | pour | ⭐ | |
| 2 | steep | medium | 🚧 @cat |
| 3 | strain | ⭐⭐⭐ | ✅ @dan #103 |
| 4 | sip | | |
| 5 | rinse | | |
"""


@pytest.fixture
def event(docs, start, sync):
    docs.comment(1, "ann", "/claim 1", at="2025-01-02")
    merge(docs.pull("Strain", "dan", number=103))
    docs.pull(title("4"), "eve", number=104)
    docs.pull("Rinse", "fay", number=105)
    event = start(body=LIST)
    sync()
    return event


def points(event):
    return {score["login"]: score["points"] for score in as_json(Event.objects.get(pk=event.pk))["results"]}


@pytest.mark.parametrize(
    ("ruling", "task", "status", "people"),
    [
        ({"do": "assign", "person": "bob"}, "1", "claimed", ["bob"]),
        ({"do": "release", "person": "@ann"}, "1", "open", []),
        ({"do": "release", "person": "cat"}, "2", "open", []),
        ({"do": "link", "pull": "teapot/docs#105"}, "5", "in_review", ["fay"]),
        ({"do": "unlink", "pull": "104"}, "4", "open", []),
        ({"do": "unlink", "pull": "#103"}, "3", "claimed", ["dan"]),
        ({"do": "status", "status": "done", "person": "gus"}, "5", "done", ["gus"]),
        ({"do": "status", "status": "open"}, "1", "open", []),
        ({"do": "status", "status": "open"}, "3", "open", []),
        ({"do": "status", "status": "open"}, "4", "open", []),
        ({"do": "credit", "shares": "dan, ann"}, "3", "done", ["dan", "ann"]),
    ],
)
def test_a_ruling_is_logged_survives_and_is_undone(
    event, organize, docs, start, sync, client, ruling, task, status, people
):
    before, rule = (exported(event), points(event)), organize(event)
    assert "Give a reason" in rule(tasks=task, **ruling, reason=" ")
    assert "Saved" in rule(tasks=task, **ruling, reason="<b>Asked</b> in chat")
    for pull in docs.pulls.values():
        edit(pull, title=pull["title"] + " again")
    start(body=LIST)
    sync()
    assert (exported(event)[task]["status"], people_on(event).get(task, [])) == (status, people)
    assert "&lt;b&gt;Asked&lt;/b&gt; in chat" in client.get("/events/tea/activity/").text
    assert "Saved" in rule("undo", ruling=event.rulings.get(parent=None).pk)
    assert (exported(event), points(event)) == before
    assert "already been undone" in rule("undo", ruling=event.rulings.get(parent=None).pk)


def test_an_assignment_outlives_the_deletion_of_a_sign_up(event, organize, docs, sync):
    organize(event)("assign", tasks="1", person="ann")
    docs.comments.clear()
    sync()
    assert people_on(event)["1"] == ["ann"]


def test_undoing_never_makes_two_holders(event, organize):
    rule = organize(event)
    rule("release", tasks="1", person="ann")
    claim(event, make_person("bob"), "1")
    assert "bob claimed task 1 after this correction" in rule("undo", ruling=event.rulings.get().pk)
    assert (people_on(event)["1"], event.rulings.in_force().count()) == (["bob"], 1)


def test_points_follow_difficulty_deadline_and_shares_and_freeze(event, organize, docs, start, sync, client):
    rule = organize(event)
    start("--set=until=2025-03-01", "--set=time_zone=Asia/Shanghai", body=LIST)
    merge(docs.pull(title("1"), "ann", at="2025-03-01T15:59"))
    merge(docs.pull(title("2"), "cat", at="2025-03-01T16:00"))
    sync()
    assert points(event) == {"ann": 2, "cat": 0, "dan": 0}
    assert claim(event, make_person("bob"), "5").refused["5"].code == "event_over"
    rule("credit", tasks="2", shares="cat 50%")
    rule("credit", tasks="3", shares="dan 70, ann")
    assert "not be more than 100%" in rule("credit", tasks="3", shares="dan 70, ann 40")
    frozen = {"dan": 7, "ann": 5, "cat": 2.5}
    assert points(event) == frozen
    client.post("/events/tea/close/")
    merge(docs.pull(title("5"), "fay", at="2025-02-01"))
    start("--set=points=1,1,1", body=LIST)
    sync()
    assert (points(event), statuses(event)["5"]) == (frozen, "done")
    assert "Reopen it first" in rule("credit", tasks="3", shares="dan")
    assert "Medium: 5 × 50%" in client.get("/contributors/cat/").text
    assert "will be removed" in client.post("/events/tea/close/", {"reopen": ""}).text
    client.post("/events/tea/close/", {"reopen": "", "confirmed": ""})
    assert points(event)["fay"] == 1


def test_an_unranked_leaderboard_goes_by_name(event, docs, start, sync):
    merge(docs.pull(title("1"), "ann"))
    sync()
    start("--set=ranked=false", body=LIST)
    results = as_json(Event.objects.get())["results"]
    assert [(score["login"], score["rank"]) for score in results] == [("ann", None), ("dan", None)]


def test_merging_asks_first_and_no_import_brings_the_name_back(event, organize, start, sync, client):
    organize(event)
    names = {"person": "cat", "into": "ann", "reason": "Renamed"}
    assert "cannot be undone" in client.post("/events/tea/merge/", names).text
    assert people_on(event)["2"] == ["cat"]
    client.post("/events/tea/merge/", names | {"confirmed": ""})
    start(body=LIST)
    sync()
    assert people_on(event)["2"] == ["ann"]


def test_only_an_administrator_merges_two_github_accounts(event, organize, docs, sync, client):
    organize(event)
    names = {"person": "eve", "into": "ann", "reason": "Two accounts", "confirmed": ""}
    assert "Ask a site administrator" in client.post("/events/tea/merge/", names).text
    client.force_login(make_local("root", is_administrator=True).user)
    client.post("/events/tea/merge/", names)
    docs.comment(1, "eve", "/claim 5")
    merge(docs.pulls[104])
    sync()
    assert (exported(event)["4"]["done_by"], people_on(event)["5"]) == ("ann", ["ann"])
    assert not Person.objects.named("eve").exists()


def test_each_matter_is_listed_and_its_remedy_settles_it(docs, github, start, sync, organize, client):
    event = start(body=table(9))
    docs.comment(1, "ann", "/claim 1")
    docs.comment(1, "bob", "/claim")
    docs.comment(1, "cat", "/claim 77")
    sync()
    docs.pull(title("1"), "dan")
    docs.pull(title("99"), "eve")
    merge(docs.pull("[Docathon][Tea Dosc No.3]", "fay"))
    docs.pull(title("4"), "gus", at="2025-02-01")
    client.force_login(make_person("hal").user)
    client.post("/events/tea/tasks/5/flag/", {"reason": "It has a page"})
    sync()
    organize(event)

    def first_remedies():
        page = client.get("/events/tea/attention/")
        kinds = [kind.value for kind, count, _ in page.context["groups"] for _ in range(count)]
        forms = (
            item.partition("</form>")[0]
            for item in page.text.partition('class="attention"')[2].split("<li>")[1:]
        )
        fields = (re.findall(r'name="(\w+)" value="([^"]*)"', form) for form in forms)
        return kinds, [{name: unescape(value) for name, value in pairs} for pairs in fields]

    kinds, remedies = first_remedies()
    assert kinds == ["collision", "unmatched", "unknown", "unknown", "unclear", "flagged", "overdue"]
    for number, remedy in enumerate(remedies, 4):
        client.post("/events/tea/rulings/", {"tasks": str(number)} | remedy)
    assert first_remedies()[0] == ["overdue"]
    assert exported_pulls(event)[104]["reviewer"] == "olga"
    assert (statuses(event)["3"], statuses(event)["5"], people_on(event)["1"]) == (
        "done",
        "withdrawn",
        ["dan"],
    )
    github.before_answer = lambda path: (502, {}, {})
    sync(1)
    assert first_remedies()[0] == ["sync", "sync", "overdue"]


def import_export(event):
    """Export now, and get a function that imports that file."""
    source = from_file("tasks.csv", io.BytesIO(export_file(event, "csv")))
    return lambda: import_list(actor=None, slug=event.slug, source=source)


def test_an_export_brings_back_neither_a_share_nor_an_unlinked_pull_request(event, organize):
    rule = organize(event)
    rule("credit", tasks="3", shares="dan 30, ann")
    import_again = import_export(event)
    rule("undo", ruling=event.rulings.get().pk)
    rule("unlink", tasks="4", pull="104")
    import_again()
    assert (points(event), "4" in statuses(event)) == ({"dan": 10}, False)


def test_rulings_undone_out_of_order_leave_one_holder(event, organize):
    rule = organize(event)
    rule("assign", tasks="1", person="bob")
    rule("release", tasks="1", person="bob")
    for ruling in event.rulings.order_by("pk"):
        rule("undo", ruling=ruling.pk)
    assert people_on(event)["1"] == ["ann"]


def test_a_status_that_was_corrected_takes_its_credit_along(event, organize):
    rule = organize(event)
    rule("status", tasks="3", status="done", person="gus")
    rule("status", tasks="3", status="done")
    assert points(event) == {"dan": 10}


def test_an_organizer_cannot_merge_a_name_that_has_credit_elsewhere(event, organize, client):
    organize(event)
    other = make_event(1, slug="other")
    with correcting(other, actor=make_local("root", is_administrator=True), reason="By mail") as bench:
        bench.set_status(other.tasks.get(), Status.DONE, Person.objects.get(login="cat"))
    client.post("/events/tea/merge/", {"person": "cat", "into": "olga", "reason": "Mine", "confirmed": ""})
    assert points(other) == {"cat": 2}


def test_done_credits_the_only_worker_and_a_later_merge_is_not_hidden(event, organize, docs, sync, client):
    rule = organize(event)
    rule("status", tasks="1", status="done")
    rule("status", tasks="4", status="open")
    assert "undo this" in rule("credit", tasks="3", shares="dan, ann, bbo")
    assert points(event) == {"ann": 5.3, "dan": 3.4, "bbo": 3.3}
    merge(docs.pulls[104])
    sync()
    assert "merged after an organizer set the task" in client.get("/events/tea/attention/").text


def test_a_task_that_is_set_to_open_can_be_claimed_and_finished(event, organize, docs, sync):
    organize(event)("status", tasks="1, 3", status="open")
    assert claim(event, make_person("bob"), "1, 3").claimed == ["1", "3"]
    merge(docs.pull(title("3"), "gus"))
    sync()
    assert (statuses(event)["1"], points(event)) == ("claimed", {"gus": 10})


def test_a_ruling_on_credit_lapses_with_the_work_that_it_divides(event, organize, docs, sync):
    rule = organize(event)
    rule("credit", tasks="3", shares="dan 50, ann")
    rule("unlink", tasks="3", pull="103")
    merge(docs.pull(title("3"), "gus"))
    sync()
    assert points(event) == {"gus": 10}
    rule("undo", ruling=event.rulings.get(kind="unlink").pk)
    assert points(event) == {"dan": 5, "ann": 5}


@pytest.mark.parametrize(
    "ruling",
    [
        {"do": "assign", "tasks": "1", "person": "bob"},
        {"do": "link", "tasks": "5", "pull": "105"},
        {"do": "status", "tasks": "1", "status": "done"},
        {"do": "status", "tasks": "1", "status": "open"},
        {"do": "credit", "tasks": "3", "shares": "dan, ann"},
        {"do": "ignore", "item": "flagged:1"},
    ],
)
def test_a_ruling_that_is_sent_twice_is_made_once(event, organize, ruling):
    rule = organize(event)
    assert ["Saved" in rule(**ruling) for _ in range(2)] == [True, True]
    assert event.rulings.count() == 1


def test_releasing_a_claim_says_when_a_pull_request_still_holds_the_task(event, github, client):
    eve = make_person("eve", github.user("eve")["id"])
    claim(event, eve, "4")
    client.force_login(eve.user)
    said = client.post("/events/tea/tasks/4/release/", follow=True).text
    assert ("teapot/docs#104 still holds task 4" in said, "You released" in said) == (True, False)


def test_a_pull_request_can_be_moved_back(docs, start, sync, organize):
    event = start()
    merge(docs.pull(title("1"), "ann"))
    sync()
    rule = organize(event)
    for task in "232":
        rule("move", tasks=task, pull="101")
        assert statuses(event) == {task: "done"}


def test_a_task_that_was_set_to_open_follows_the_list_again(start, organize):
    event = start()
    organize(event)("status", tasks="1", status="open")
    import_text("| No. | Task | Claimed by | Status |\n|-|-|-|-|\n| 1 | pour | @bob | done |")
    assert statuses(event)["1"] == "done"
