"""A list that maintainers keep by hand, both ways: their edits are followed, and ours are in their style."""

from dataclasses import replace
from importlib import import_module

import pytest
from django.apps import apps

from tests.publishing.test_issue_body import body, change
from tests.support.factories import exported, people_on, statuses, title
from tests.support.fake_github import close, merge
from tracker.actions.importing.lists import import_list
from tracker.models import TrackingIssue
from tracker.parsing.task_lists.reader import OUR_BLOCK
from tracker.parsing.task_lists.results import ListedProgress, ListedTask, TaskList
from tracker.sync.issue_source import from_issue

pytestmark = [pytest.mark.publishes, pytest.mark.usefixtures("unpaced")]
ON = "--set=publish=true"
LIST = """Add your name. Example:

- [ ] Warm the Pot (@rita) #1

## Pages

- [ ] Making Tea
  - [ ] Warm the Pot
  - [ ] Pour Slowly
- [ ] Serving

```
- [ ] Serving
```"""
TABLE = "| Page | Status |\n|-|-|\n| Making Tea | |\n| Warm the Pot | |\n"
both_ways = pytest.mark.parametrize("publish", ["--set=publish=true", "--set=publish=false"])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_rows_are_written_in_the_lists_style_and_nothing_else_changes(docs, github, start, sync, newline):
    event = start(ON, body=LIST.replace("\n", newline))
    docs.comment(1, "ann", "/claim 2")
    merge(docs.pull(title("1"), "bob"))
    pull = docs.pull(title("3"), "cat")
    sync()
    expected = LIST.replace("[ ] Making Tea", "[x] Making Tea (@bob) #101").replace("Pot\n", "Pot (@ann)\n")
    rows = OUR_BLOCK.sub("", body(docs)).rstrip()
    assert rows == expected.replace("Slowly", "Slowly (@cat) #102").replace("\n", newline)
    assert "No." not in body(docs)
    github.seen.clear()
    sync()
    assert github.writes == []
    close(pull)
    sync()
    assert OUR_BLOCK.sub("", body(docs)).rstrip() == expected.replace("\n", newline)
    assert statuses(event) == {"1": "done", "2": "claimed"}


@both_ways
def test_a_name_a_pull_request_and_a_tick_are_followed_and_taken_back(docs, start, sync, publish):
    event = start(publish, body=LIST)
    docs.pull("Some words", "ann")
    sync()
    steps = [
        ("[ ] Making Tea\n", {}),
        ("[ ] Making Tea (@ann)\n", {"1": "claimed"}),
        ("[ ] Making Tea (@ann) #101\n", {"1": "in_review"}),
        ("[x] Making Tea (@ann) #101\n", {"1": "done"}),
    ]
    row = steps[0][0]
    for new_row, expected in [*steps[1:], *reversed(steps[:-1]), steps[1]]:
        change(docs, row, row := new_row)
        sync()
        assert (statuses(event), row in body(docs)) == (expected, True)
        assert exported(event)["1"]["done_by"] == ("ann" if "[x]" in row else None)


@both_ways
def test_the_cells_of_a_table_are_followed(docs, start, sync, publish):
    event = start(publish, body=TABLE)
    sync()
    change(docs, "Tea | |", "Tea | @ann |")
    change(docs, "Pot | |", "Pot | ✅ @bob |")
    sync()
    assert (statuses(event), exported(event)["2"]["done_by"]) == ({"1": "claimed", "2": "done"}, "bob")
    change(docs, "@ann", "")
    change(docs, "✅ @bob", "@bob")
    sync()
    assert (statuses(event), people_on(event)) == ({"2": "claimed"}, {"2": ["bob"]})


def test_a_tick_without_a_name_credits_the_work_that_landed(docs, start, sync):
    event = start(body=LIST)
    merge(docs.pull(title("1"), "ann"))
    merge(docs.pull(title("3", " part 1"), "bob"))
    sync()
    assert statuses(event)["3"] == "partly_done"
    change(docs, "[ ] Making", "[x] Making")
    change(docs, "[ ] Pour", "[x] Pour")
    sync()
    assert [exported(event)[id_]["done_by"] for id_ in "13"] == ["ann", "bob"]


def test_an_imported_tick_stays_beside_a_closed_pull_request(docs, start, sync):
    close(docs.pull("Some words", "ann"))
    start(ON, body="- [x] tea (@ann) #101\n")
    sync()
    assert body(docs).startswith("- [x] tea (@ann) #101\n")


def test_a_typed_name_is_struck_if_someone_else_finishes(docs, start, sync):
    start(ON, body="- [ ] tea (@ann)\n")
    merge(docs.pull(title("1"), "bob"))
    sync()
    assert body(docs).startswith("- [x] tea (~~@ann~~) (@bob) #101\n")


def test_a_stale_text_that_is_saved_over_ours_takes_nothing_back(docs, start, sync):
    event = start(ON, body=LIST)
    leaving = docs.comment(1, "cat", "/claim 4")
    sync()
    opened = body(docs)
    docs.comment(1, "ann", "/claim 1")
    docs.comments.remove(leaving)
    sync()
    docs.edit_issue(1, opened.replace("Slowly", "Slowly (@bob)"))
    sync()
    assert people_on(event) == {"1": ["ann"], "3": ["bob"]}
    assert ("Tea (@ann)" in body(docs), "@cat" in body(docs)) == (True, False)
    change(docs, " (@ann)", "")  # This time it is meant.
    sync()
    assert people_on(event) == {"3": ["bob"]}


def test_our_own_write_is_no_edit_even_if_its_answer_is_lost(docs, github, start, sync):
    event = start(ON, body=LIST)
    pull = docs.pull(title("1"), "ann")
    github.after_write = lambda path: path.endswith("/issues/1") and (502, {}, {})
    sync(1)
    assert "@ann" in body(docs)
    github.after_write = lambda path: None
    close(pull)
    sync()
    assert (statuses(event), "@ann" in body(docs)) == ({}, False)


def test_a_tick_that_our_write_overwrote_is_followed(docs, github, start, sync):
    event = start(ON, body=LIST)

    def race(path):
        if path.endswith("/issues/1"):
            github.before_write = lambda path: None
            change(docs, "[ ] Pour Slowly", "[x] Pour Slowly (@eve)")

    docs.comment(1, "ann", "/claim 2")
    github.before_write = race
    sync()
    sync()
    assert (people_on(event), exported(event)["3"]["done_by"]) == ({"2": ["ann"], "3": ["eve"]}, "eve")
    assert "Pot (@ann)\n  - [x] Pour Slowly (@eve)\n" in body(docs)


def test_an_organizers_corrections_survive(docs, start, sync, organize):
    event = start(ON, body=LIST.replace("Slowly", "Slowly (@cat)"))
    rule = organize(event)
    rule("assign", tasks="1", person="ann")
    rule("done", tasks="2", person="bob")
    rule("release", tasks="3", person="cat")
    sync()
    change(docs, " (@ann)", "")
    change(docs, "[x] Warm", "[ ] Warm")
    change(docs, "Slowly", "Slowly (@cat)")
    sync()
    assert people_on(event) == {"1": ["ann"], "2": ["bob"]}
    assert "Tea (@ann)\n  - [x] Warm the Pot (@bob)\n  - [ ] Pour Slowly (@cat)" in body(docs)


def test_a_name_on_a_heading_is_followed_and_a_row_can_differ_from_it(docs, start, sync):
    event = start(ON, body="Set 1\n\n- [ ] tea\n- [ ] cup\n")
    sync()
    change(docs, "Set 1", "Set 1: @ann")
    sync()
    docs.comment(1, "ann", "/unclaim 2", at="2099-01-01")
    sync()
    assert people_on(event) == {"1": ["ann"]}
    assert body(docs).startswith("Set 1: @ann\n\n- [ ] tea\n- [ ] cup ~~@ann~~\n")


def test_removed_rows_with_work_count_towards_many(docs, start, sync):
    rows = [f"- [ ] page-{letter}\n" for letter in "abcdefghijklmnop"]
    event = start(body="".join(rows))
    docs.comment(1, "bob", "/claim 9-13")
    sync()
    docs.edit_issue(1, "".join(rows[:8]))
    sync()
    assert set(statuses(event).values()) == {"claimed"}


def test_an_edit_that_withdraws_many_tasks_waits(docs, start, sync, organize, client):
    rows = [f"- [ ] page-{letter}\n" for letter in "abcdefgh"]
    event = start(body="".join(rows))
    docs.edit_issue(1, "".join(rows[:6]))
    sync()
    assert list(statuses(event)) == ["7", "8"]
    docs.edit_issue(1, "- [ ] page-a @ann\n- [ ] page-b\n")
    docs.comment(1, "bob", "/claim 3")
    sync()
    assert (list(statuses(event)), people_on(event)) == (["1", "3", "7", "8"], {"1": ["ann"], "3": ["bob"]})
    organize(event)
    assert "would withdraw 4 tasks, No.3-6 (page-c;" in client.get("/events/tea/attention/").text
    change(docs, "page-b", "page-b @cat")
    start(body=body(docs))
    sync()
    assert [id_ for id_, status in statuses(event).items() if status == "withdrawn"] == list("45678")
    assert people_on(event)["2"] == ["cat"]
    assert "would withdraw" not in client.get("/events/tea/attention/").text


def imported_earlier(docs, text, rows, publish):
    """An event as a release left it that read ``text`` as these rows."""
    source = replace(from_issue(docs.issue(1, text)), task_list=TaskList(rows), prefix="Tea Docs")
    event = import_list(actor=None, slug="tea", source=source, settings={"publish": publish}).event
    TrackingIssue.objects.update(follows_work=False)
    return event


@pytest.mark.parametrize("publish", ["true", "false"])
def test_a_better_reading_changes_no_earlier_event(docs, sync, organize, client, publish):
    text = LIST.replace("## Pages", "## Pages\n\nSet 1: @eve").replace("[ ] Pour", "[x] Pour")
    titles = ["Warm the Pot", "Warm the Pot", "Pour Slowly", "Serving"]
    event = imported_earlier(docs, text, [ListedTask(None, title) for title in titles], publish)
    docs.comment(1, "ann", "/claim 4")
    sync()
    change(docs, "## Pages", "## Pages\n- [ ] Storing (@bob)")
    sync()
    assert [task["title"] for task in exported(event).values()] == [*titles, "Storing"]
    assert (statuses(event), people_on(event)) == (
        {"4": "claimed", "5": "claimed"},
        {"4": ["ann"], "5": ["bob"]},
    )
    assert "[x] Pour Slowly\n" in body(docs)
    rule = organize(event)
    page = client.get("/events/tea/attention/").text
    assert "added eve to the row of task 2" in page
    assert "says that task 3 is done" in page
    rule("done", tasks="3", person="eve")
    assert "says that task 3 is done" not in client.get("/events/tea/attention/").text


def test_what_was_typed_before_the_upgrade_is_offered_without_a_new_edit(docs, sync):
    imported_earlier(docs, "- [x] tea @eve", [ListedTask(None, "tea")], "false")
    sync()
    TrackingIssue.objects.update(follows_work=False, offers={})
    sync()
    assert set(TrackingIssue.objects.get().offers["1"]) == {"eve", "[x]"}


def test_an_earlier_done_row_keeps_a_name_that_was_not_read(docs, sync):
    done = ListedTask(None, "tea", work=(ListedProgress("", "done"),))
    event = imported_earlier(docs, text := "Set 1: @eve\n\n- [x] tea\n", [done], "true")
    sync()
    assert (body(docs).startswith(text), exported(event)["1"]["done_by"]) == (True, None)


def test_the_upgrade_keeps_typed_names_as_offers(start, organize, client):
    event = start(body=TABLE)
    TrackingIssue.objects.update(offers={"1": ["eve"]})  # as the column was when it had its old name
    import_module("tracker.migrations.0010_follow_rows").offer_typed_names(apps, None)
    organize(event)
    assert "added eve to the row of task 1" in client.get("/events/tea/attention/").text
    assert (people_on(event), TrackingIssue.objects.get().follows_work) == ({}, False)


def test_an_earlier_event_keeps_its_own_numbers(docs, sync):
    text = "3. Green/Tea #50\n```\nen/a.md\n```\n1. Black/Tea #51\n```\nen/b.md\n```"
    event = imported_earlier(
        docs, text, [ListedTask(None, "Green/Tea"), ListedTask(None, "Black/Tea")], "true"
    )
    sync()
    change(docs, "Black/Tea", "Black/Tea @ann")
    change(docs, "en/a.md", "en/c.md")
    sync()
    assert [task["title"] for task in exported(event).values()] == ["Green/Tea", "Black/Tea"]
    assert people_on(event) == {"2": ["ann"]}
