"""The tracking issue, both ways: its rows are followed, and its status cells are kept current."""

import pytest
from django.utils import timezone

from tests.support.factories import claim, exported, make_person, people_on, statuses, title
from tests.support.fake_github import close, edit, merge
from tracker.actions import job_queue
from tracker.jobs.runner import perform
from tracker.models import Event, Job, Write
from tracker.parsing.task_lists.reader import OUR_BLOCK, read_task_list

pytestmark = [pytest.mark.publishes, pytest.mark.usefixtures("unpaced")]
BODY = r"""Hello  *all*

| No. | Task | Status |
|-|-|-|
| 1 | pour \| tip  | |
|2|steep|ask Rita first
| 3 | strain |

```
| No. | Task | Status |
|-|-|-|
| 1 | example | |
```
Bye"""


def body(docs):
    return docs.issues[1]["body"]


def change(docs, old, new):
    assert old in body(docs)
    return docs.edit_issue(1, body(docs).replace(old, new, 1))


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_status_cells_change_and_only_when_they_must(docs, github, start, sync, newline):
    start("--set=publish=true", body=BODY.replace("\n", newline))
    docs.comment(1, "ann", "/claim 2")
    merge(docs.pull(title("1"), "bob"))
    docs.pull(title("3"), "cat")
    sync()
    expected = BODY.replace("tip  | |", "tip  | ✅ @bob #101 |").replace(
        "|ask Rita first", "| 🙋 @ann<br>ask Rita first "
    )
    expected = expected.replace("| strain |", "| strain | 🚧 @cat #102 |").replace("\n", newline)
    assert OUR_BLOCK.sub("", body(docs)).rstrip() == expected
    assert "| All tasks | 3 | 3 (100%) | 2 (67%) | 1 (33%) |" in body(docs)
    assert "@bob (1)" in body(docs)
    github.seen.clear()
    sync()
    assert {(request.method, request.status) for request in github.seen} == {("GET", 304)}


def test_a_struck_row_shows_even_if_our_own_write_read_it_first(start, docs, sync, client):
    start("--set=publish=true", body="| No. | Task | Status |\n|-|-|-|\n| 1 | pour | |\n| 2 | steep | |\n")
    sync()
    claim(Event.objects.get(), make_person("ann"), "1")
    client.get("/api/v1/events/tea/tasks")
    docs.edit_issue(1, docs.issues[1]["body"].replace("steep", "~~steep~~"))
    job = job_queue.lease(Job.objects.get(kind="publish").pk)
    job.forced_since = timezone.now()
    perform(job)
    assert "@ann" in docs.issues[1]["body"]
    perform(Job.objects.get(kind="comments"))
    assert client.get("/api/v1/events/tea/tasks").json()["items"][1]["status"] == "withdrawn"


def test_our_own_table_never_comes_back_as_fact(docs, start, sync):
    event = start("--set=publish=true", body=BODY)
    sign_up, pull = docs.comment(1, "ann", "/claim 2"), docs.pull(title("3"), "cat")
    sync()
    change(docs, "tip  | |", "tip | |")
    docs.comments.remove(sign_up)
    close(pull)
    start(body=body(docs))
    sync()
    assert statuses(event) == {}
    assert "@" not in body(docs)


def test_rows_are_followed_with_publishing_off(docs, github, start, sync, organize, client):
    event = start(body=BODY)
    docs.pull(title("4"), "ann")
    change(docs, "| 3 | strain |", "| 3 | ~~strain~~ |\n| 4 | sip | |")
    change(docs, "steep", "brew")
    sync()
    assert (statuses(event), exported(event)["2"]["title"]) == ({"3": "withdrawn", "4": "in_review"}, "brew")
    change(docs, "| 4 | sip", "| 2 | sip")
    sync()
    organize(event)
    assert "Two tasks have the id 2" in client.get("/events/tea/attention/").text
    docs.edit_issue(1, None)
    sync()
    assert (len(exported(event)), statuses(event), github.writes) == (
        4,
        {"3": "withdrawn", "4": "in_review"},
        [],
    )
    docs.edit_issue(1, BODY)
    sync()
    assert statuses(event) == {"4": "in_review"}


def test_the_webhook_puts_back_an_edit_that_a_write_raced(docs, github, start, sync, deliver):
    github.has_graphql = False
    event = start("--set=publish=true", body=BODY)

    def race(path):
        github.before_write = lambda path: None
        change(docs, "| 3 | strain |", "| 3 | strain |\n| 4 | sip | |")

    merge(docs.pull(title("3"), "bob"))
    github.before_write = race
    sync()
    assert "sip" not in body(docs)
    change(docs, "Hello", "Welcome")
    for payload in [*reversed(github.edits), *github.edits]:
        deliver(payload, "issues")
    sync()
    assert ("Welcome" in body(docs), body(docs).count("| 4 | sip |"), "✅ @bob" in body(docs)) == (
        True,
        1,
        True,
    )
    assert len(exported(event)) == 4
    change(docs, "\n| 4 | sip | |", "")
    for payload in github.edits:
        deliver(payload, "issues")
    sync()
    assert "sip" not in body(docs)


def test_an_edit_between_the_poll_and_the_write_is_kept(docs, github, start, sync):
    start("--set=publish=true", body=BODY)
    github.before_answer = lambda path: path.endswith("/user") and change(docs, "Bye", "Thanks") and None
    sync()
    assert ("Thanks" in body(docs), "Progress" in body(docs)) == (True, True)


@pytest.mark.parametrize("has_history", [True, False])
@pytest.mark.parametrize("is_answer_lost", [False, True])
def test_without_a_webhook_no_edit_is_lost(docs, github, start, sync, settings, has_history, is_answer_lost):
    settings.WEBHOOK_SECRET, github.has_graphql = "", has_history
    event = start("--set=publish=true", body=BODY)

    def race(path):
        github.before_write = lambda path: None
        change(docs, "| 3 | strain |", "| 3 | strain |\n| 4 | sip | |")

    merge(docs.pull(title("3"), "bob"))
    github.before_write, github.after_write = race, lambda path: is_answer_lost and (502, {}, {})
    sync(int(is_answer_lost))
    github.after_write = lambda path: None
    sync()
    assert (body(docs).count("| 4 | sip |"), len(exported(event))) == (1, 4)
    sync()  # The summary now counts the new task.
    assert ("✅ @bob" in body(docs), ["✅ @bob" in each for each in docs.posted(1)]) == (
        (True, []) if has_history else (False, [True])
    )
    github.seen.clear()
    sync()
    assert github.writes == []


def test_near_the_size_limit_no_name_is_erased(docs, start, sync):
    rows = "".join(f"| {n} | {'long ' * 26}xx| @a-contributor-{n:03} |\n" for n in range(1, 401))
    start("--set=publish=true", body=(written := f"| No. | Task | Status |\n|-|-|-|\n{rows}"))
    docs.comment(1, "ann", "/claim 999")
    merge(docs.pull(title("1"), "bob"))
    sync()
    [board] = (each for each in docs.posted(1) if "Progress" in each)
    assert (body(docs), "✅ @bob #101" in board, len(docs.posted(1))) == (written, True, 2)

    docs.edit_issue(1, written.replace("long ", "s"))
    sync()
    assert (body(docs).count("@a-contributor-"), "✅ @bob #101" in body(docs)) == (400, True)
    assert sum("now in the issue" in each for each in docs.posted(1)) == 1


def test_a_name_that_is_typed_over_a_claim_is_kept_and_asked_about(docs, start, sync, organize, client):
    event = start("--set=publish=true", body=BODY)
    docs.comment(1, "ann", "/claim 1")
    sync()
    change(docs, "🙋 @ann", "@eve")
    sync()
    sync()
    assert ("| 🙋 @ann<br>@eve |" in body(docs), people_on(event)["1"]) == (True, ["ann"])
    rule = organize(event)
    assert "added eve to the row of task 1, but ann claimed it" in client.get("/events/tea/attention/").text
    rule("assign", tasks="1", person="eve")
    rule("release", tasks="1", person="eve")
    sync()
    assert "@eve" not in body(docs)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- [ ] pour\n", "- [ ] pour @ann #101\n"),
        ("| No. | Task |\n|-|-|\n| 1 | @all fixes #1 |", "- No.1 @\u200ball fixes #\u200b1 🚧 @ann #101"),
        (
            "| No. | Task | Assignee | PR | Status |\n|-|-|-|-|-|\n| 1 | pour | | | |",
            "| 1 | pour | 🚧 @ann | #101 | 🚧 |",
        ),
        (
            "<table><tr><th>No.</th><th>Task</th><th>Who</th></tr>\n<tr><td>1</td>"
            "<td>pour</td><td></td></tr></table>",
            "<td>🚧 @ann #101</td>",
        ),
    ],
)
def test_other_shapes_of_list(docs, start, sync, before, after):
    event = start("--set=publish=true", body=before)
    docs.pull(title("1"), "ann")
    sync()
    sync()
    assert (after in body(docs), list(exported(event))) == (True, ["1"])


def badge(word, colour):
    return f'<img src="https://img.shields.io/badge/状态-{word}-{colour}" />'


def test_taking_over_from_hackathonbot_keeps_its_format(docs, github, start, sync):
    kept = f"| 1 | 倒茶 | @anna {badge('完成任务', '9B59B6')} [#7](https://github.com/o/r/pull/7)<br> | "
    bots = (
        f"| 序号 | 任务 | 认领人/状态/PR |\n|:-:|-|-|\n{kept}\n| 2 | 泡茶 |  | \n\n## 看板信息 \n"
        "| 任务方向 | 任务数量 | 提交作品 / 任务认领 | 提交率 | 完成 | 完成率 |\n|-|-|-|-|-|-|\n"
        "|  茶艺  |  2  | 1 / 1 | 50.0% |  1  | 50.0% |\n#####\n\n"
        "## 统计信息 \n> 排名不分先后 @anna (1) \n#####\n"
    )
    docs.comment(1, "ann", "【报名】: 1、99", at="2025-01-02")
    event = start("--set=publish=true", body=bots)
    merge(docs.pull(title("2"), "bob"))
    url = f"{github.url}/teapot/docs/pull/101"
    sync()
    assert f"| 2 | 泡茶 | @bob {badge('完成任务', '9B59B6')} [#101]({url}) | \n" in body(docs)
    assert "|  茶艺  |  2  | 2 / 2 | 100.0% |  2  | 100.0% |\n#####\n" in body(docs)
    assert body(docs).endswith("> 排名不分先后 @anna (1) @bob (1) \n#####\n")
    assert (exported(event)["1"]["done_by"], list(Write.objects.values_list("kind", flat=True))) == (
        "anna",
        ["board"],
    )


def test_the_corpus_lists_say_the_same_after_publishing(corpus, github, db, sync, start, docs):
    for number, file in enumerate(sorted(corpus.glob("lists/*.md")), 1):
        event = start("--set=publish=true", body=file.read_text(), slug=f"list-{number}", issue=number)
        before = people_on(event), statuses(event)
        sync()
        old, new = (read_task_list(text).tasks for text in (file.read_text(), docs.issues[number]["body"]))
        assert (people_on(event), statuses(event), new) == (*before, old), file.name


def test_an_organizers_words_in_a_status_cell_are_kept(docs, start, sync):
    rows = [
        "Not for beginners",
        "早起小队(报名)([core](https://github.com/eve/core))",
        "🙋 @gil on hold until 3.0",
    ]
    listed = "".join(f"| {number} | brew | {cell} | |\n" for number, cell in enumerate(rows, 1))
    start(
        "--set=publish=true",
        "--set=claims=open",
        body=f"| No. | Task | Status | Done by |\n|-|-|-|-|\n{listed}",
    )
    docs.comment(1, "ann", "/claim 1, 2")
    merge(pull := docs.pull(title("3"), "gil"))
    sync()
    assert "| 🙋 @ann<br>Not for beginners |" in body(docs)
    assert set(body(docs).split("\n")[3].split(" | ")[2].split("<br>")) == {rows[1], "🙋 @ann"}
    assert "| ✅ @gil #101<br>on hold until 3.0 | @gil |" in body(docs)
    edit(pull, title="Other")
    sync()
    assert "| 🙋 @gil<br>on hold until 3.0 |  |" in body(docs)
