"""Pull requests against their tasks, and against each other."""

import pytest

from tests.support.factories import claim, exported_pulls, make_local, make_person, statuses, title
from tests.support.fake_github import close, edit, merge
from tracker.models import Run

API = "docs/api/paddle"
TASKS = "| No. | Task |\n|-|-|\n| 1 | paddle.pour_ |\n| 2 | paddle.lid.Hinge |\n| 3 | paddle.steep_ |\n"


@pytest.fixture
def event(start):
    return start("--set=claims=open", body=TASKS)


@pytest.fixture
def page(client, sync):
    def after_a_sync(number=101):
        sync()
        return client.get(f"/events/tea/pulls/teapot/docs/{number}/")

    return after_a_sync


def notes(response):
    return [note.text for note in response.context["notes"]]


def files(*names):
    return {f"{API}/{name}_cn.rst": "Tea.\n" for name in names}


def test_work_that_misses_its_task_or_strays_far_from_it(docs, event, page):
    docs.pull(title("1、2"), "ann", files("pour_", "Hinge", "Overview", "nn/Pot") | {"docs/images/a.png": ""})
    assert notes(page()) == [
        f"The title names No.2, but this pull request does not change {API}/lid/Hinge_cn.rst.",
        f"This pull request also changes files outside its tasks: {API}/nn/Pot_cn.rst.",
    ]


def test_a_wrong_number_is_corrected_and_a_page_that_a_rival_finished_is_told(docs, event, page):
    docs.pull(title("1"), "ann", files("steep_"))
    assert page().context["corrected_title"] == title("3")
    merge(docs.pull(title("3"), "bob"))
    assert "#102 by bob finished No.3." in notes(page())


def test_a_change_to_code_is_not_held_to_a_page_that_is_only_derived(docs, event, page):
    docs.pull(title("1"), "ann", {"python/paddle/pour.py": "pass\n"})
    assert notes(page()) == []


def test_rivals_on_a_task_or_a_page_are_both_told_but_an_overview_is_shared(docs, event, page):
    docs.pull(title("1"), "ann", files("pour_", "Overview"))
    rival = docs.pull(title("1"), "bob")
    docs.pull(title("3"), "cat", files("steep_", "pour_", "Overview"))
    docs.pull(title("2"), "dan", files("lid/Hinge", "Overview"))
    assert notes(page(101)) == [
        "#102 by bob is also open for No.1.",
        f"#103 by cat also changes {API}/pour__cn.rst.",
    ]
    assert notes(page(102)) == ["#101 by ann is also open for No.1."]
    assert notes(page(104)) == []
    close(rival)
    assert len(notes(page(101))) == 1


def test_a_page_whose_name_only_starts_like_an_index_is_not_shared(docs, event, page):
    for number, login in enumerate(("ann", "bob"), 1):
        docs.pull(title(str(number)), login, files("index_fill_"))
    assert f"#102 by bob also changes {API}/index_fill__cn.rst." in notes(page())


def test_one_authors_parts_do_not_collide_but_duplicates_do(docs, event, page):
    docs.pull(title("1", " -part"), "ann", files("pour_"))
    docs.pull(title("1"), "ann", files("pour_"))
    assert notes(page()) == []
    docs.pull(title("1"), "ann")
    assert notes(page(102)) == ["#103 by ann is also open for No.1."]


def test_a_claim_and_a_pull_request_are_told_of_each_other(docs, event, page, client):
    docs.pull(title("1"), "ann")
    page()
    client.force_login(make_person("bob").user)
    warning = "#101 by ann is also open for No.1."
    assert warning in client.post("/events/tea/claim/", {"tasks": "1"}, follow=True).text
    assert warning in client.get("/").text
    assert notes(page()) == ["bob has claimed No.1."]


def test_docs_paths_take_in_what_names_no_task(docs, start, sync):
    event = start("--set=paths=docs/guides/, README.md", body=TASKS)
    guide = docs.pull("Polish a guide", "ann", {"docs/guides/a.rst": "``open\n"})
    docs.pull("Change code", "bob", {"docs/guides2/a.py": ""})
    docs.review(guide, "member", "CHANGES_REQUESTED")
    sync()
    assert {number: (pull["tasks"], pull["reason"]) for number, pull in exported_pulls(event).items()} == {
        101: ([], "changes_requested")
    }
    head = guide["head"]
    edit(guide, head={"sha": "f" * 40})
    sync()
    assert list(exported_pulls(event)) == [101]
    guide["head"] = head
    docs.push(guide, {"docs/guides/a.rst": None})
    sync()
    assert exported_pulls(event) == {}


@pytest.mark.parametrize(
    ("pull_title", "changed"),
    [
        ("[Docathon][Tae Docs No.1]", "steep_"),
        ("[Docathon] Docs No.3 Tea", "Overview"),
        ("修改steep_的文档", "steep_"),
    ],
)
def test_a_link_is_suggested_and_an_organizers_ruling_survives(
    docs, event, page, client, pull_title, changed
):
    pull = docs.pull(pull_title, "ann", files(changed))
    assert page().context["corrected_title"] == title("3")
    assert statuses(event) == {}
    client.force_login(make_local("admin", is_administrator=True).user)
    client.post("/events/tea/rulings/", {"do": "link", "pull": "#101", "tasks": "3", "reason": "Its files"})
    edit(pull, title="Something else")
    assert (page().context["corrected_title"], statuses(event)) == ("", {"3": "in_review"})
    client.post("/events/tea/rulings/", {"do": "undo", "ruling": event.rulings.get().pk, "reason": "No"})
    assert statuses(event) == {}


def test_only_a_hint_makes_a_stranger_worth_fetching(docs, github, event, sync):
    claim(event, make_person("ann", github.user("ann")["id"]), "3")
    docs.pull("Update", "ann", files("steep_"))
    docs.pull("Update", "bob", files("pour_"))
    docs.pull("[Coffee Guide No.1]", "cat", files("pour_"))
    sync()
    assert (list(exported_pulls(event)), Run.objects.count()) == ([101], 1)
