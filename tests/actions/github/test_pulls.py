import pytest

from tests.support.factories import claim, exported, make_person, people_on, statuses, title
from tests.support.fake_github import close, edit, merge
from tracker.actions.events import configure_event
from tracker.actions.github.pulls import store_pulls
from tracker.github.snapshots import PullSnapshot
from tracker.models import Activity

LIST = "| No. | Task | Claimed by |\n|-|-|-|\n| 1 | tea | {} |\n"


def test_one_pull_request_links_several_tasks_and_status_follows_it(docs, start, sync):
    event = start()
    pull = docs.pull(title(" 8、10-11、99"), "ann")
    sync()
    assert statuses(event) == dict.fromkeys(["8", "10", "11"], "in_review")
    edit(pull, title=title("8"))
    sync()
    assert statuses(event) == {"8": "in_review"}
    close(pull)
    sync()
    assert statuses(event) == people_on(event) == {}
    edit(pull, state="open", closed_at=None)
    sync()
    merge(pull)
    sync()
    assert exported(event)["8"]["claims"] == [
        {"login": "ann", "status": "done", "pulls": ["teapot/docs#101"]}
    ]
    history = Activity.objects.filter(task__number="8").order_by("pk").values_list("verb", flat=True)
    assert list(history) == ["opened", "closed", "reopened", "merged"]


def test_the_earliest_merge_earns_the_credit(docs, start, sync):
    event = start()
    merge(docs.pull(title("1"), "ann", at="2025-02-01"), at="2025-02-09")
    merge(docs.pull(title("1"), "anna", at="2025-02-02"), at="2025-02-05")
    sync()
    assert exported(event)["1"]["done_by"] == "anna"


def test_partial_work_and_proposals(github, docs, start, sync):
    ideas = github.repo("teapot/ideas")
    event = start("--set=proposals=teapot/ideas")
    ideas.pull(title("1"), "ann")
    merge(ideas.pull(title("2-3"), "ann"))
    docs.pull(title("3"), "ann")
    merge(docs.pull(title("4-5", " -part"), "bob"))
    merge(docs.pull(title("5"), "bob"))
    sync()
    expected = ["proposal_open", "proposal_accepted", "in_review", "partly_done", "done"]
    assert list(statuses(event).values()) == expected


def test_an_open_pull_request_holds_its_task_in_an_exclusive_event(github, docs, start, sync):
    event = start()
    pull = docs.pull(title("1"), "ann")
    sync()
    bob = make_person("bob")
    assert "ann" in claim(event, bob, "1").refused["1"].message
    close(pull)
    sync()
    assert claim(event, bob, "1").claimed == ["1"]


def test_one_bad_item_affects_only_itself(docs, start, sync):
    event = start()
    for bad in ("1-99999999", "", "9-2"):
        docs.pull(title(bad), "ann")
    docs.pull(title("2", " \0 \ud800"), None)
    docs.pull(title("3"), "ghost")
    docs.pull(title("4"), "bob", created_at="yesterday")
    docs.pull(title("5"), "bob")
    sync()
    assert statuses(event) == dict.fromkeys("235", "in_review")
    assert people_on(event) == {"5": ["bob"]}


def test_pull_requests_from_before_the_event_link_only_if_it_reaches_back(docs, start, sync):
    merge(docs.pull(title("1"), "ann", at="2024-05-01"), at="2024-05-02")
    for _ in range(150):
        docs.pull("Unrelated", "bob", at="2024-06-01")
    event = start()
    sync()
    assert statuses(event) == {}
    start("--since=2024-01-01")
    sync()
    assert statuses(event) == {"1": "done"}


def test_a_corrected_prefix_relinks_what_was_read(docs, start, sync):
    event = start(prefix="Tee Docs")
    docs.pull(title("1"), "ann")
    sync()
    assert statuses(event) == {}
    configure_event(actor=None, event=event, settings={"prefix": "Tea Docs"})
    assert statuses(event) == {"1": "in_review"}


def test_an_older_snapshot_never_replaces_a_newer(docs, start, sync):
    event = start()
    pull = docs.pull(title("1"), "ann", at="2025-02-01")
    stale = PullSnapshot.from_json(pull)
    merge(pull)
    sync()
    store_pulls(event.repositories.get(), [stale])
    assert statuses(event) == {"1": "done"}


@pytest.mark.parametrize(
    ("cell", "pull_title", "outcome", "status"),
    [
        ("🚧@ann #101", "No prefix at all", merge, "done"),
        ("🚧@ann #101", title("1"), close, "claimed"),
        ("🚧@ann #101", title("1", "-part"), merge, "partly_done"),
        ("✅@ann #101", title("1", "-part"), merge, "done"),
        ("✅@ann #101", title("1"), edit, "in_review"),
        ("✅@ann other/repo#101", "Another repository's 101", close, "done"),
    ],
)
def test_what_the_list_says_stands_until_github_says_otherwise(
    docs, start, sync, cell, pull_title, outcome, status
):
    event = start(body=LIST.format(cell))
    outcome(docs.pull(pull_title, "ann"))
    sync()
    assert statuses(event) == {"1": status}
    assert people_on(event) == {"1": ["ann"]}


@pytest.mark.parametrize(
    ("body", "pulls"),
    [
        (LIST.format("") + "\n```\n[Docathon][Tea Docs No.xx]\n```", []),
        (LIST.format("@ann #103"), ["[Other No.1]", "[Other No.1]", title("1")]),
        (LIST.format(""), ["[Other No.77]", "[Other No.78]", title("1")]),
    ],
)
def test_the_prefix_is_suggested_from_the_issue_and_its_pull_requests(docs, start, body, pulls):
    for pull_title in pulls:
        docs.pull(pull_title, "ann")
    assert start(body=body, prefix=None).prefix == "Tea Docs"


def test_listed_work_does_not_stay_in_review_for_ever(github, docs, start, sync):
    close(docs.pull("Older than the walk reaches", "ann", at="2024-01-01"), at="2024-01-02")
    for _ in range(100):
        docs.pull("Unrelated", "bob", at="2024-06-01")
    close(docs.pull(title("2"), "bob"))
    event = start(
        body=LIST.format("🚧 @ann #101")
        + "| 2 | cup | 🚧 @bob |\n| 3 | pot | #9999 |\n| 4 | lid | @cyd #9999 |"
    )
    sync()
    assert statuses(event) == {"1": "claimed", "2": "claimed", "4": "in_review"}
    github.seen.clear()
    sync()
    assert {request.status for request in github.seen} == {304}


def test_a_repository_that_took_a_watched_name_is_not_believed(github, docs, start, sync):
    other = github.repo("teapot/core")
    event = start("--repo=teapot/core")
    sync()
    other.name = "teapot/renamed"
    merge(github.repo("teapot/core").pull(title("1-20"), "mal"))
    docs.comment(1, "ann", "Hello")
    sync()
    assert (statuses(event), event.repositories.filter(name="teapot/renamed").count()) == ({}, 1)
