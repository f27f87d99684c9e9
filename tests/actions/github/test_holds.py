"""What an open pull request holds for an author who has no claim."""

import pytest

from tests.support.factories import claim, exported, exported_pulls, make_person, people_on, statuses, title
from tests.support.fake_github import close, edit, label, merge

WITH_FILES = "| No. | Task | File |\n|-|-|-|\n" + "".join(
    f"| {n} | Tea {n} | docs/{n}.md |\n" for n in range(1, 41)
)


def test_it_holds_only_the_tasks_whose_files_it_changes_but_finishes_all(docs, start, sync):
    event = start(body=WITH_FILES)
    pull = docs.pull(title("1-40"), "eve", {"README.md": "Mine.\n"}, draft=True)
    sync()
    assert statuses(event) == {}
    docs.push(pull, {"docs/7.md": "Tea.\n"})
    docs.pull(title("8"), "bob", {"docs/8.md": "Tea.\n"})
    sync()
    assert people_on(event) == {"7": ["eve"], "8": ["bob"]}
    assert exported_pulls(event)[102]["collisions"] == []
    assert claim(event, make_person("ann"), "6-7").claimed == ["6"]
    merge(pull)
    sync()
    assert {task["done_by"] for task in exported(event).values()} == {"eve"}


def test_without_files_one_author_holds_as_many_as_the_limit_lowest_first(docs, start, sync, client):
    event = start("--set=claim_limit=3")
    first = docs.pull(title("5-20"), "eve", {"README.md": "Mine.\n"})
    docs.pull(title("1-4"), "eve")
    sync()
    assert list(statuses(event)) == ["5", "6", "7"]
    assert "This pull request does not hold No.8-20" in client.get("/events/tea/queue/").text
    edit(first, title=title("9"))
    sync()
    assert list(statuses(event)) == ["1", "2", "9"]
    start("--set=claim_limit=0")
    assert list(statuses(event)) == ["1", "2", "3", "4", "9"]


def test_a_claim_is_in_review_whatever_the_files_but_makes_no_room_for_more(docs, github, start, sync):
    event, eve = start("--set=claim_limit=2", body=WITH_FILES), make_person("eve", github.user("eve")["id"])
    claim(event, eve, "1-2")
    pull = docs.pull(title("1-40"), "eve", {"README.md": "Mine.\n"})
    sync()
    assert (statuses(event), claim(event, eve, "3").claimed) == ({"1": "in_review", "2": "in_review"}, [])
    docs.push(pull, {"docs/1.md": "Tea.\n"})
    sync()
    assert claim(event, eve, "3-4").claimed == ["3"]


@pytest.mark.parametrize(("name", "holds"), [("spam", False), ("status: Invalid", False), ("not spam", True)])
def test_one_that_is_labelled_as_spam_holds_nothing(docs, start, sync, name, holds):
    event = start()
    label(pull := docs.pull(title("1"), "eve"), name)
    sync()
    assert (bool(statuses(event)), bool(exported_pulls(event))) == (holds, holds)
    label(pull)
    sync()
    assert statuses(event) == {"1": "in_review"}


@pytest.mark.parametrize("is_done", [False, True])
def test_a_mistyped_number_is_replaced_by_the_suggested_one(docs, start, sync, organize, client, is_done):
    event = start(body=WITH_FILES)
    if is_done:
        merge(docs.pull(title("23"), "bob", number=100), "2025-02-01")
    pull = docs.pull(title("23"), "ann", {"docs/32.md": "Tea.\n"})
    sync()
    assert exported_pulls(event)[101]["turn"] == "reviewer"
    rule = organize(event)
    assert "it changes the files of No.32" in client.get("/events/tea/attention/").text
    rule("link", tasks="32", pull="101")
    merge(pull)
    sync()
    assert exported_pulls(event)[101]["tasks"] == ["32"]
    rule("undo", ruling=event.rulings.get(kind="link").pk)
    assert exported_pulls(event)[101]["tasks"] == ["23"]


def test_retitling_gathers_no_claims_past_the_limit(docs, start, sync):
    event, pull = start("--set=claim_limit=2"), docs.pull("Draft", "eve")
    for ids in ("1-2", "3-4", "5-6", "7-8"):
        edit(pull, title=title(ids))
        docs.comment(1, "eve", f"/claim {ids}")
        sync()
    close(pull)
    sync()
    assert list(people_on(event)) == ["1", "2", "3", "4"]


def test_organizers_hear_of_one_who_holds_very_many_tasks(docs, start, sync, organize, client):
    event = start(body=WITH_FILES)
    docs.pull(title("1-40"), "eve", {f"docs/{number}.md": "\n" for number in range(1, 41)})
    sync()
    rule = organize(event)
    assert "The open pull requests of eve hold 40 tasks." in client.get("/events/tea/attention/").text
    rule("block", person="eve")
    assert statuses(event) == {}


def test_a_listed_pull_request_that_is_labelled_as_spam_holds_nothing(docs, start, sync):
    pull = docs.pull("Mine", "eve")
    event = start(body="| No. | Task | Status |\n|-|-|-|\n| 1 | pour | 🚧 #101 |")
    sync()
    assert statuses(event) == {"1": "in_review"}
    label(pull, "spam")
    sync()
    assert statuses(event) == {}
