"""Where people use no numbers, pages and comments name tasks by their titles or their issues."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import translation

from tests.support.factories import claim, exported, make_local, make_person, people_on
from tests.support.fake_github import close, close_issue, label, merge
from tracker.actions.blocks import block
from tracker.models import Event, Notice, Person, TrackingIssue
from tracker.publishing.replies import notice_for
from tracker.queries.attention.collect import attention_items
from tracker.queries.cache import forget_all
from tracker.refusals import Refused

ON = "--set=publish=true"
LONG_AGO = "2025-02-01"
TEAS = "- [ ] Green Tea\n- [ ] Tea Kettles\n- [ ] Cups, Pots and Lids\n- [ ] oolong\n- [ ] E0412\n"
PAGE = {"docs/oolong.md": "# Oolong\n"}


@pytest.fixture
def guides(github):
    return github.repo("teapot/guides")


@pytest.fixture
def issues(docs, guides, start_label, sync):
    def run(*options):
        docs.task(1, "Describe kettles", "sprint", "easy", "module: pots", body="- [ ] lid\n- [x] spout")
        docs.task(2, "Describe cups", "sprint")
        guides.task(2, "Describe the new blend", "sprint", body="See `blend/secret.md`.")
        event = start_label("--repo=teapot/guides", *options)
        sync()
        return event

    return run


@pytest.fixture
def teas(start):
    return lambda *options, **more: start(*options, body=TEAS, prefix="", **more)


def items(kind):
    return [item for item in attention_items(Event.objects.get(), None) if item.kind == kind]


@pytest.mark.publishes
@pytest.mark.parametrize("is_private", [True, False])
def test_comments_name_no_issue_of_another_private_repository(
    docs, guides, issues, sync, unpaced, is_private
):
    docs.private = True
    guides.private = is_private
    issues(ON)
    docs.comment(1, "ann", "/assigntome")
    docs.comment(1, "bob", "/assigntome")
    docs.comment(1, "cyd", "Maybe I'll take Describe the new blend")
    docs.comment(1, "dan", "/claim B-2")
    docs.comment(1, "eve", "/claim B-2")
    sync()
    pull = docs.pull("Two pages", "fay", PAGE, body="Fixes #2, fixes teapot/guides#2")
    sync()
    assert "teapot/docs#1: Already taken by ann." in docs.posted(1)[0]
    [comment] = docs.posted(pull["number"])
    assert "- teapot/docs#2 Describe cups" in comment and "No." not in comment
    assert ("dan has claimed teapot/guides#2." in comment) != is_private
    written = " ".join([*docs.posted(1), comment])
    assert [word in written for word in ("new blend", "guides", "by dan", "secret")] == [not is_private] * 4


@pytest.mark.publishes
@pytest.mark.parametrize(
    ("is_private", "more"), [(True, ""), (False, ", “Describe the new blend” (teapot/guides#2)")]
)
def test_free_tasks_are_linked_if_the_readers_may_see_them(
    docs, guides, issues, sync, unpaced, is_private, more
):
    docs.private = True
    guides.private = is_private
    issues(ON)
    docs.comment(1, "ann", "/assigntome")
    docs.comment(1, "bob", "/assigntome")
    docs.comment(1, "cyd", "Maybe I'll take Describe cups")
    sync()
    refusal, question = docs.posted(1)
    assert f"Still available: “Describe cups” (teapot/docs#2){more}." in refusal
    assert "If so, write `/claim` on teapot/docs#2." in question


def test_a_reminder_names_the_issue_on_github_and_the_title_on_the_site(issues, client):
    ann = make_person("ann")
    notice = Notice.objects.create(person=ann, task=issues().tasks.get(number="B-2"), kind="reminder")
    assert "working on task teapot/guides#2?" in notice_for([notice])
    client.force_login(ann.user)
    assert "working on task “Describe the new blend”?" in client.get("/notices/").text


@pytest.mark.publishes
def test_the_command_in_a_reply_works(docs, teas, sync, unpaced):
    event = teas(ON)
    for login, title in (("ann", "Cups, Pots and Lids"), ("bob", "E0412")):
        docs.comment(1, login, f"I'll take `{title}`")
        sync()
        assert f"write `/unclaim {title}`" in docs.posted(1)[-1]
        docs.comment(1, login, f"/unclaim {title}")
        sync()
        assert people_on(event) == {}


@pytest.mark.publishes
def test_pages_and_comments_of_a_checklist_have_no_numbers(docs, teas, sync, unpaced, client, organize):
    event = teas(ON)
    docs.comment(1, "ann", "/claim oolong")
    pull = docs.pull("Write oolong", "bob", PAGE, body="Part of #1")
    sync()
    organize(event)
    [comment] = docs.posted(pull["number"])
    assert "ann has claimed “oolong”." in comment and "No." not in comment
    assert "is for “oolong”, which ann has claimed" in items("collision")[0].text
    for path in ("attention", "activity", "queue", "tasks/4"):
        assert "No.4" not in client.get(f"/events/tea/{path}/").text
    assert ">oolong</a>" in client.get("/events/tea/activity/").text


def test_names_cost_no_query_for_each_event(docs, teas, sync, client):
    root = make_local("root", is_administrator=True)
    client.force_login(root.user)
    counts = []
    for number in (101, 102, 103):
        claim(teas(slug=f"e{number}", issue=number), root, "oolong")
        docs.pull("Write oolong", "bob", PAGE, number=number + 100, body=f"Part of #{number}")
        sync()
        forget_all()
        with CaptureQueriesContext(connection) as queries:
            assert "open for “oolong”" in client.get("/").text
            client.get("/queue/")
        counts.append(len(queries))
    assert counts[1] == counts[2]


def test_a_completed_issue_with_no_merge_asks_about_the_credit(docs, issues, sync, organize, client):
    event = issues()
    docs.comment(1, "ann", "/assigntome")
    sync()
    closed = docs.pull("Kettles", "bob", body="Fixes #1")
    docs.pull("Kettles too", "cyd", body="Fixes #1")
    docs.pull("Spam", "eve", body="Fixes #1")
    close(docs.pull("Given up", "dan", body="Fixes #1", at=LONG_AGO), at=LONG_AGO)
    sync()
    block(actor=make_local("root", True), event=event, person=Person.objects.get(login="eve"))
    close(closed)
    close_issue(docs.issues[1])
    close_issue(docs.issues[2])  # Nobody worked on it.
    sync()
    [item] = items("ending")
    assert sorted(button.label for button in item.buttons) == ["Credit ann", "Credit bob", "Credit cyd"]
    rule = organize(event)
    assert 'name="shares" value="@bob"' in client.get("/events/tea/attention/").text
    rule("credit", tasks="1", shares="@bob")
    assert (exported(event)["1"]["done_by"], items("ending")) == ("bob", [])
    assert "bob" in client.get("/events/tea/results/").text


@pytest.mark.parametrize(
    ("words", "candidates"),
    [
        ("I can take Green Tea or oolong, whichever you prefer", ["1", "4"]),
        ("/claim Green Tea or oolong", ["1", "4"]),
        ("I'll take the kettles one", ["2"]),
        ("I'll take the tea one", ["1", "2"]),
        ("I'll take Error Boundaries", []),
        ("May I have Portals?", []),
        ("I'm working on brew_matcha", []),
    ],
)
def test_an_unsure_comment_offers_all_that_fits(docs, teas, sync, words, candidates):
    event = teas()
    docs.comment(1, "ann", words)
    sync()
    assert (list(event.commands.get().candidates), people_on(event)) == (candidates, {})
    assert len(items("unclear")) == 1


def test_a_word_at_the_end_of_one_title_also_fits_the_others(docs, start, sync):
    event = start(body="- [ ] Cold Brewing\n- [ ] Brewing Times\n", prefix="")
    docs.comment(1, "ann", "I'll take the brewing one")
    sync()
    command = event.commands.get()
    assert (list(command.candidates), command.is_one_of) == (["1", "2"], True)


def test_talk_is_no_claim_of_an_unknown_task(docs, teas, sync):
    event = teas()
    for words in ("I'll take a look", "I'm working on Windows", "I'll take Ann's advice", "I have Python 3"):
        docs.comment(1, "ann", words)
    sync()
    assert not event.commands.exists()


def test_a_bare_unclaim_releases_the_only_task(docs, teas, sync):
    event = teas()
    docs.comment(1, "ann", "/claim oolong")
    docs.comment(1, "bob", "/claim 1, 2")
    for login in ("ann", "bob", "cyd"):
        docs.comment(1, login, "/unclaim")
    sync()
    assert people_on(event) == {"1": ["bob"], "2": ["bob"]}
    assert [[button.do for button in item.buttons] for item in items("unclear")] == [["release"], []]


def test_a_bare_unclaim_offers_release_where_people_use_numbers(docs, start, sync):
    event = start()
    docs.comment(1, "ann", "/claim 3")
    docs.comment(1, "ann", "/unclaim")
    sync()
    [item] = items("unclear")
    assert ([button.label for button in item.buttons], people_on(event)) == (["Release No.3"], {"3": ["ann"]})


def test_the_claim_box_takes_names(teas, client):
    event, ann = teas(), make_person("ann")
    for typed, ids in {"Cups, Pots and Lids": ["3"], "green-tea, oolong": ["1", "4"], "E0412": ["5"]}.items():
        assert claim(event, ann, typed).claimed == ids
    for typed in ("oolongg", "not oolong", "", ",", "\0", "oolong," * 99):
        with pytest.raises(Refused):
            claim(event, ann, typed)
    client.force_login(ann.user)
    page = client.post("/events/tea/claim/", {"tasks": "2"}, follow=True).text
    assert "Task “Tea Kettles” is yours." in page and "28-30" not in page


def test_the_claim_box_takes_issues(issues):
    event, ann = issues(), make_person("ann")
    for typed, id_ in {"#1": "1", "teapot/guides#2": "B-2", "docs#2": "2", "B-2": "B-2"}.items():
        assert claim(event, ann, typed).claimed == [id_]
    for typed, words in {"#2": "Several tasks fit", "#9": "No task is called", "ides#2": "No task"}.items():
        with pytest.raises(Refused) as refusal:
            claim(event, ann, typed)
        assert words in refusal.value.message


def test_the_pages_of_a_label_event(docs, issues, sync, client, organize):
    event = issues()
    docs.comment(1, "ann", "I would like to work on this.")
    close_issue(docs.issues[2])
    docs.pull("Cups", "bob", body="Fixes #2")
    sync()
    organize(event)
    board = client.get("/events/tea/").text
    assert "docs#1 · pots · easy" in board and "guides#2" in board
    assert "Already done: “Describe cups”." in client.get("/events/tea/queue/").text
    assert "tracking issue" not in client.get("/events/tea/settings/").text
    with translation.override("en"):  # The request would leave Chinese active.
        page = client.get("/events/tea/tasks/1/", headers={"Accept-Language": "zh-hans"}).text
    assert "☐ lid" in page and "☑ spout" in page and "简单" in page
    assert "Read from the words" not in page and 'class="reason"' in page


def test_a_suggestion_says_that_it_is_no_link(docs, start, sync):
    start(body="- [ ] docs/oolong.md\n- [ ] docs/sencha.md\n", prefix="")
    merge(docs.pull("Fix a typo in oolong", "tim", PAGE))
    sync()
    [item] = items("unmatched")
    assert item.buttons[0].label == "Link to “docs/oolong.md”"
    assert "not linked, because it looks like a small fix" in item.hint
    assert "finishes the task and credits its author" in item.hint


def test_rows_that_wait_for_an_import_link_to_it(docs, start_label, teas, sync, client):
    labelled = [docs.task(number, f"Page {number}", "sprint") for number in range(11, 23)]
    start_label(slug="labels")
    teas()
    for issue in labelled:
        label(issue, "spring")
    sync()
    TrackingIssue.objects.update(rows_problem="Too many rows are gone.")
    client.force_login(make_local("root", is_administrator=True).user)
    for slug in ("labels", "tea"):
        assert f'href="/events/{slug}/import/"' in client.get(f"/events/{slug}/attention/").text
