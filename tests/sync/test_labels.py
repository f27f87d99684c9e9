"""Events in which each task is an issue."""

import pytest

from docathon.cli import make_parser
from tests.support.factories import claim, exported, make_local, make_person, statuses
from tests.support.fake_github import close_issue, edit, label, merge, stamp
from tracker.actions.claims import release_task
from tracker.actions.events import remove_repository
from tracker.actions.tasks import edit_tasks
from tracker.commands import imports
from tracker.exports.documents import as_json
from tracker.models import Event, Job, Person
from tracker.queries.attention.collect import attention_items
from tracker.refusals import Refused
from tracker.sync import issue_comments

LONG_AGO = "2025-02-01"


@pytest.fixture
def guides(github):
    return github.repo("teapot/guides")


@pytest.fixture
def event(docs, start_label, sync):
    for number in (1, 2, 3):
        docs.task(number, f"Describe kettle {number}", "sprint", "easy", at=LONG_AGO)
    event = start_label()
    sync()
    return event


def holders(event):
    people = {id_: [work["login"] for work in task["claims"]] for id_, task in exported(event).items()}
    return {id_: logins for id_, logins in people.items() if logins}


def test_issues_become_tasks(docs, guides, start_label, sync, capsys):
    docs.task(1, "Announcing the Teapot Docathon", "sprint")
    docs.task(7, "Fix the guide", "Sprint", "advanced", "module: pots", body="See `docs/pots.md`.")
    docs.task(8, "Not for the event", "easy")
    guides.task(7, "Fix the guide", "sprint", assignees=["ann", "helper[bot]"])
    label(docs.pull("Unrelated", "bob"), "sprint")
    event = start_label("--repo=teapot/guides")
    assert "teapot/docs#1 (“Announcing the Teapot Docathon”) looks like an" in capsys.readouterr().out
    sync()
    tasks = exported(event)
    assert {id_: task["issue"] for id_, task in tasks.items()} == {
        "7": "teapot/docs#7",
        "B-7": "teapot/guides#7",
    }
    assert [tasks["7"][name] for name in ("difficulty", "track", "paths")] == [
        "hard",
        "pots",
        ["docs/pots.md"],
    ]
    assert holders(event) == {"B-7": ["ann"]}
    start_label()
    assert exported(event) == tasks


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--label=sprnit", "--repo=teapot/docs"], "No task has the label “sprnit”"),
        (["--label=sprint"], "Name the repositories"),
        (["--label=a,b", "--repo=teapot/docs"], "exactly one label"),
        (["--label=sprint", "--repo=teapot/gone"], "teapot/gone was not found"),
        (["--label=sprint", "teapot/docs#1"], "either a task list"),
        ([], "either a task list"),
        (["https://elsewhere.example/teapot/docs/labels/sprint"], "reads issues from"),
    ],
)
def test_refusals(docs, arguments, words):
    docs.task(1, "Describe kettles", "sprint")
    with pytest.raises(Refused, match=words):
        imports.run(make_parser().parse_args(["import", "--event=tea", *arguments]))
    assert not Event.objects.exists()


def test_an_event_starts_with_its_announcement_unless_work_ended_before(docs, start_label):
    old = docs.task(1, "Describe kettles", "sprint")
    docs.task(2, "Teapot Docathon 2025", "sprint")["created_at"] = stamp("2025-06-01")
    assert f"{start_label().since:%F}" == "2025-06-01"
    close_issue(old, at="2025-03-01")
    assert f"{start_label(slug='other').since:%F}" == "2025-01-01"


def test_issues_come_and_go_with_the_label(docs, event, sync):
    docs.task(4, "Describe cups", "sprint")
    label(docs.issues[1], "easy")
    del docs.issues[2]
    edit(docs.issues[3], title="Describe pots")
    sync()
    assert statuses(event) == {"1": "withdrawn", "2": "withdrawn"}
    assert [task["title"] for task in exported(event).values()][2:] == ["Describe pots", "Describe cups"]
    label(docs.issues[1], "sprint", "medium")
    sync()
    assert statuses(event) == {"2": "withdrawn"}
    assert exported(event)["1"]["difficulty"] == "medium"


def test_an_edit_on_the_site_stays_until_the_issue_changes(docs, event, sync):
    root = make_local("root", is_administrator=True)
    edit_tasks(actor=root, event=event, tasks=event.tasks.with_ids("1"), fields={"difficulty": "hard"})
    edit_tasks(actor=root, event=event, tasks=event.tasks.with_ids("2"), fields={"withdrawn": True})
    edit(docs.issues[1], body="More words.")
    sync()
    assert (exported(event)["1"]["difficulty"], statuses(event)) == ("hard", {"2": "withdrawn"})


def test_a_renamed_label_withdraws_nothing_until_the_organizer_says_so(docs, start_label, sync):
    issues = [docs.task(number, f"Page {number}", "sprint") for number in range(1, 13)]
    event = start_label()
    for issue in issues:
        label(issue, "spring")
    sync()
    assert statuses(event) == {}
    [item] = attention_items(event, None)
    assert "12 issues in teapot/docs lost the label" in item.text
    label(issues[0])
    event = start_label(label="spring")
    sync()
    assert (statuses(event), attention_items(event, None)) == ({"1": "withdrawn"}, [])


def test_a_moved_issue_keeps_its_task_and_its_claim(docs, guides, event, start_label, sync):
    start_label("--repo=teapot/guides")
    claim(event, make_person("ann"), "2")
    docs.transfer(2, guides, 9)
    sync()
    assert (exported(event)["2"]["issue"], holders(event)) == ("teapot/guides#9", {"2": ["ann"]})
    root = make_local("root", is_administrator=True)
    remove_repository(actor=root, event=event, repository=event.repositories.get(name=guides.name))
    sync()
    assert (statuses(event), len(exported(event))) == ({"2": "withdrawn"}, 3)


def test_one_failing_repository_does_not_stop_the_others(docs, guides, github, event, start_label, sync):
    start_label("--repo=teapot/guides")
    github.repos.remove(docs)
    guides.task(9, "Describe cups", "sprint")
    sync(expect=1)
    assert (list(exported(event)), statuses(event)) == (["1", "2", "3", "9"], {})


def test_an_assignee_is_a_claim(docs, event, sync):
    docs.assign(1, "ann")
    docs.assign(2, "ann")
    sync()
    assert holders(event) == {"1": ["ann"], "2": ["ann"]}
    assert claim(event, make_person("bob"), "1").refused["1"].code == "task_taken"
    docs.assign(1, "cat")
    release_task(task=event.tasks.get(number="2"), person=Person.objects.get(login="ann"))
    edit(docs.issues[2], body="She is still its assignee.")
    sync()
    assert holders(event) == {"1": ["cat"]}


@pytest.mark.parametrize(
    "words", ["/assigntome", "/assign", "/take", "/claim", "I would like to work on this."]
)
def test_a_comment_on_the_issue_claims_it(docs, event, sync, words):
    docs.comment(2, "ann", words)
    docs.comment(2, "bob", words)
    docs.comment(docs.pull("Unrelated", "cat")["number"], "cat", words)
    sync()
    assert holders(event) == {"2": ["ann"]}


def test_edited_and_deleted_comments_are_followed(docs, event, sync):
    first, second = docs.comment(1, "ann", "/assigntome"), docs.comment(2, "bob", "/assigntome")
    sync()
    docs.comments.remove(first)
    edit(second, body="Sorry, wrong issue.")
    sync()
    assert holders(event) == {}


def test_history_is_read_even_if_the_list_of_comments_is_too_long(docs, start_label, sync, monkeypatch):
    monkeypatch.setattr(issue_comments, "FEED_PAGES", 1)
    docs.task(1, "Free", "sprint")
    docs.task(2, "Given to someone else", "sprint", assignees=["cat"])
    docs.comment(1, "ann", "/assigntome", at=LONG_AGO)
    docs.comment(2, "bob", "/assigntome", at=LONG_AGO)
    chatty = docs.pull("Unrelated", "dan")
    for _ in range(120):
        docs.comment(chatty["number"], "dan", "Hello", at="2025-03-01")
    event = start_label()
    sync()
    assert holders(event) == {"1": ["ann"], "2": ["cat"]}


def test_old_comments_do_not_undo_what_maintainers_decided(docs, start_label, sync):
    docs.task(1, "Assigned", "sprint", assignees=["cat"], at=LONG_AGO)
    docs.task(2, "Unassigned long ago", "sprint", assignees=["dan"], at=LONG_AGO)
    docs.task(3, "Labelled later", "bug", at=LONG_AGO)
    for number, login in ((2, "dan"), (3, "bob"), (1, "cat")):
        docs.comment(number, login, "/assigntome", at=LONG_AGO)
    docs.assign(2, at="2025-03-01")
    event = start_label()
    sync()
    assert holders(event) == {"1": ["cat"]}
    docs.assign(1)
    label(docs.issues[3], "sprint")
    docs.comment(2, "eve", "A nice event!")
    sync()
    start_label()
    sync()
    assert holders(event) == {}


@pytest.mark.publishes
def test_nobody_is_assigned_for_old_comments_that_overlap(docs, start_label, sync, unpaced):
    for number, logins in ((1, ["ann"]), (2, ["bob", "cat"])):
        docs.task(number, f"Page {number}", "sprint", at=LONG_AGO)
        for login in logins:
            docs.comment(number, login, "/assigntome", at=LONG_AGO)
    start_label("--set=publish=true")
    sync()
    assert (docs.assignees(1), docs.assignees(2)) == (["ann"], [])


def test_a_reopened_issue_belongs_to_its_assignee(docs, start_label, sync):
    close_issue(docs.task(1, "A page", "sprint", assignees=["cat"]))
    event = start_label()
    edit(docs.issues[1], state="open")
    sync()
    assert holders(event) == {"1": ["cat"]}


def test_credit_stays_when_the_label_goes_with_the_closing(docs, event, sync):
    merge(docs.pull("The lid", "ann", body="Fixes #1"))
    close_issue(docs.issues[1])
    label(docs.issues[1], "easy")
    sync()
    assert exported(event)["1"]["done_by"] == "ann"


def test_credit_stays_when_issues_change_later(docs, start_label, sync):
    docs.task(1, "Better heating text", "sprint", body="See `docs/heat.md`", assignees=["ann"], at=LONG_AGO)
    event = start_label()
    merge(docs.pull("Rewrite a section", "ann", {"docs/heat.md": "# Heat\n"}))
    close_issue(docs.issues[1])
    sync()
    docs.task(2, "Pictures for heating", "sprint", body="See `docs/heat.md`")
    edit(docs.issues[1], body="Now see `docs/other.md`")
    sync()
    assert (exported(event)["1"]["done_by"], statuses(event)) == ("ann", {"1": "done"})


def test_work_that_begins_after_the_closing_earns_nothing(docs, event, sync):
    close_issue(docs.issues[1], at="2025-03-02")
    merge(docs.pull("Fix a typo", "bob", body="Fixes #1"))
    sync()
    assert (statuses(event), as_json(event)["results"]) == ({"1": "done"}, [])


def test_a_merge_is_partial_until_the_issue_closes(docs, event, sync):
    merge(docs.pull("Describe the lid", "ann", body="Fixes #1"))
    merge(docs.pull("Describe the spout", "bob", body="fixes: teapot/docs#1"))
    merge(docs.pull("Describe it all", "cat", body="Closes #2"))
    sync()
    assert statuses(event) == {"1": "partly_done", "2": "partly_done"}
    assert [pull["partial"] for pull in as_json(event)["pulls"]] == [True] * 3
    close_issue(docs.issues[1])
    close_issue(docs.issues[2], "not_planned")
    close_issue(docs.issues[3])
    sync()
    assert statuses(event) == {"1": "done", "2": "withdrawn", "3": "done"}
    assert {score["login"]: score["points"] for score in as_json(event)["results"]} == {"ann": 1, "bob": 1}
    assert exported(event)["3"]["done_by"] is None
    label(docs.issues[1])
    edit(docs.issues[2], state="open")
    edit(docs.issues[3], state="open")
    sync()
    assert statuses(event) == {"1": "done", "2": "partly_done"}


def test_a_merge_long_after_the_closing_shares_no_credit(docs, event, sync):
    merge(docs.pull("First", "ann", body="Fixes #1", at="2025-03-01"), at="2025-03-02")
    close_issue(docs.issues[1], at="2025-03-02")
    merge(docs.pull("Again", "bob", body="Fixes #1", at="2025-03-01"), at="2025-03-05")
    sync()
    assert [(score["login"], score["points"]) for score in as_json(event)["results"]] == [("ann", 2)]


@pytest.mark.publishes
def test_assignees_follow_claims_and_answers_go_to_the_issue(docs, github, event, start_label, sync, unpaced):
    start_label("--set=publish=true")
    docs.comment(1, "ann", "/assigntome")
    docs.comment(1, "bob", "/assigntome")
    claim(event, make_person("cat"), "2")  # GitHub cannot assign her, because she has not commented.
    sync()
    assert (docs.assignees(1), docs.assignees(2)) == (["ann"], [])
    [reply] = docs.posted(1)
    assert "@bob" in reply
    assert "Already taken by ann" in reply
    writes = len(github.writes)
    sync()
    assert (len(github.writes), holders(event)) == (writes, {"1": ["ann"], "2": ["cat"]})
    ann = Person.objects.get(login="ann")
    release_task(task=event.tasks.get(number="1"), person=ann)
    sync()
    assert docs.assignees(1) == []
    claim(event, ann, "1")
    sync()
    assert (docs.assignees(1), holders(event)["1"]) == (["ann"], ["ann"])


def test_a_webhook_makes_the_poll_due(docs, event, deliver):
    deliver(docs.payload(issue=docs.task(9, "Other work", "bug")), "issues")
    assert not Job.objects.due().filter(kind="comments").exists()
    label(docs.issues[1])
    deliver(docs.payload(issue=docs.issues[1]), "issues")
    assert Job.objects.due().filter(kind="comments").exists()


@pytest.mark.slow
def test_an_idle_pass_over_500_issues(docs, guides, github, start_label, sync):
    for repository, count in ((docs, 201), (guides, 201), (github.repo("teapot/blog"), 98)):
        for number in range(1, count + 1):
            repository.task(number, f"Page {number}", "sprint", at=LONG_AGO)
        repository.comment(1, "ann", "/assigntome")
        repository.pull(
            "Write page 1", "ann", {"one.md": "# One\n"}, number=900, body="Fixes #1", mergeable=True
        )
    event = start_label("--repo=teapot/guides", "--repo=teapot/blog")
    sync()
    github.seen.clear()
    sync()
    assert len(exported(event)) == 500
    assert [request.status for request in github.seen] == [304] * 14
    del docs.issues[50]  # from the middle page
    sync()
    assert statuses(event)["50"] == "withdrawn"
