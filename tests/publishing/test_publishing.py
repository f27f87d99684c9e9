"""Answers to sign-ups, and what a pull request is told."""

import re
from datetime import timedelta
from itertools import pairwise

import pytest
from django.utils import timezone

from tests.support.factories import (
    GOOD_PAGE,
    PAGE_PATH,
    WRONG_PAGE,
    exported_pulls,
    make_local,
    people_on,
    statuses,
    table,
    title,
)
from tests.support.fake_github import edit, merge
from tracker.actions import job_queue
from tracker.jobs.runner import perform
from tracker.models import Job, Write
from tracker.queries import write_budget
from tracker.refusals import Refused

pytestmark = pytest.mark.publishes
ON = "--set=publish=true"


def reacted(docs):
    return [reaction["comment"] for reaction in docs.reactions]


def test_every_sign_up_gets_one_answer_and_history_none(docs, start, sync, unpaced):
    docs.comment(1, "old", "/claim 5, 99", at="2025-01-02")
    docs.pull(title("6"), "old", at="2025-01-02")
    event = start(ON, "--set=claim_limit=2")
    fine = docs.comment(1, "ann", "/claim 1")
    mixed = docs.comment(1, "bob", "/claim 1-4, 77")
    unclear = docs.comment(1, "cat", "/claim")
    docs.comment(1, "dan", "Nice event!")
    sync()
    sync()
    to_bob, to_cat = docs.posted(1)
    assert reacted(docs) == [fine["id"], mixed["id"]]
    assert re.search(
        r"@bob No.2, 3: claimed for you. .*No.1: Already taken by ann.*"
        r"No.4: You can claim up to 2.*Still available: 4, 7-10",
        to_bob,
    )
    assert ("No.77: This event has no such task" in to_bob, "@cat Which tasks" in to_cat) == (True, True)
    edit(unclear, body="/claim 8")
    sync()
    assert (
        docs.posted(1)[1].endswith("@cat No.8: claimed for you."),
        len(docs.posted(1)),
        docs.posted(101),
    ) == (
        True,
        2,
        [],
    )
    assert set(people_on(event)) == {"1", "2", "3", "5", "6", "8"}


def test_a_pull_request_has_one_comment_a_status_and_each_suggestion_once(
    docs, start, sync, unpaced, settings
):
    event = start(ON)
    pull = docs.pull(title("1"), "ann", {PAGE_PATH: WRONG_PAGE})
    docs.comment(101, "eve", "<!-- docathon:pull --> mine")
    sync()
    [_, comment] = docs.posted(101)
    assert all(part in comment for part in ("No.1 teapot.brew_1", "signature-name", "Fix 1 error"))
    assert "http" not in comment
    [suggestion] = docs.line_comments
    assert (
        suggestion["line"],
        suggestion["body"].endswith("```suggestion\n.. py:function:: paddle.pour_(cups)\n```"),
    ) == (6, True)
    settings.SITE_URL = "https://tea.example.org"
    docs.push(pull, {PAGE_PATH: WRONG_PAGE + "\nMore.\n"})
    docs.pull(title("1"), "bob")
    sync()
    assert all(
        part in docs.posted(101)[1] for part in ("#102 by bob", "(https://tea.example.org/events/tea/pulls/")
    )
    docs.push(pull, {PAGE_PATH: GOOD_PAGE})
    sync()
    # The token's owner is a maintainer, whose words would otherwise pass the turn.
    assert exported_pulls(event)[101]["turn"] == "reviewer"
    assert [each["state"] for each in docs.statuses if each["sha"] != docs.main] == [
        "failure",
        "failure",
        "success",
    ]
    merge(pull)
    sync()
    assert (docs.posted(101), len(docs.line_comments)) == (
        ["<!-- docathon:pull --> mine", "<!-- docathon:pull -->\n\nMerged. Thank you!"],
        1,
    )


def test_two_events_share_one_comment(docs, start, sync, unpaced):
    start(ON, "--set=title=First")
    start(ON, "--set=title=Second", slug="cups", issue=2, prefix="Cups")
    docs.pull(title("1", "[Cups No.2]"), "ann")
    sync()
    [comment] = docs.posted(101)
    assert re.findall(r"\*\*(First|Second)\*\*", comment) == ["First", "Second"]


def test_users_text_stays_text(docs, start, sync, unpaced):
    hostile = r"@all closes #1 GH-1 https://github.com/o/r/issues/1 \<!-- \| \`x"
    start(ON, body=f"| No. | Task |\n|-|-|\n| 1 | {hostile} |")
    docs.pull(title("1"), "ann", {"docs/@all.rst": ".. image:: @team-closes-#2.png\n"})
    sync()
    written = docs.posted(101)[0].partition("-->")[2]
    assert ("image-missing" in written, re.findall(r"@\w|#\d|GH-\d|://|(?<!\\)[<|]", written)) == (True, [])


def test_nothing_of_a_private_event_is_written_in_public(docs, github, start, sync, unpaced):
    start(ON, f"--repo={github.repo('teapot/secret', private=True).name}")
    docs.comment(1, "ann", "/claim 99")
    docs.pull(title("1"), "ann")
    sync()
    assert github.writes == []


def test_a_reminder_on_github_reaches_someone_who_never_signed_in(docs, start, sync, unpaced, time_machine):
    time_machine.move_to(timezone.now())
    event = start(ON, body=table(3).replace("Task", "任务") + "\n欢迎参加")
    docs.comment(1, "ann", "/claim 1, 2")
    for days in (0, 5.1, 1, 1.1):
        time_machine.shift(timedelta(days=days))
        sync()
    reminder, release = docs.posted(1)
    assert ("@ann 你还在做任务 1、2 吗" in reminder, "已被释放" in release, statuses(event)) == (
        True,
        True,
        {},
    )


def test_writes_are_paced_and_capped_and_no_worker_sleeps(docs, start, sync, time_machine, monkeypatch):
    time_machine.move_to(timezone.now(), tick=False)
    monkeypatch.setattr(write_budget, "WRITES_PER_HOUR", 4)
    start(ON)
    for number in range(1, 7):
        docs.comment(1, f"writer-{number}", f"/claim {number}")

    def work(seconds):
        for _ in range(4 * seconds):
            time_machine.shift(timedelta(seconds=0.25))
            for job in Job.objects.due():
                perform(job_queue.lease(job.pk))

    work(20)
    times = list(Write.objects.order_by("pk").values_list("at", flat=True))
    assert (len(times), min(later - at for at, later in pairwise(times))) == (4, timedelta(seconds=1))
    time_machine.shift(timedelta(hours=1))
    work(10)
    assert len(docs.reactions) == 6


def test_an_organizer_previews_before_anything_is_written(docs, github, start, sync, client, unpaced):
    start(body="| No. | Task | Status |\n|-|-|-|\n| 1 | pour | |")
    docs.pull(title("1"), "ann")
    sync()
    client.force_login(make_local("root", is_administrator=True).user)
    preview = client.get("/events/tea/publishing/").context
    assert github.writes == []
    client.post("/events/tea/publishing/", {"publish": "true"})
    edit(docs.pulls[101])
    sync()
    assert all(
        line in docs.issues[1]["body"].split("\n") for kind, line in preview["diff"] if kind == "added"
    )
    assert ("added", "| 1 | pour | 🚧 @ann #101 |") in preview["diff"]
    assert docs.posted(101)[0].endswith(preview["comments"][0][1])
    assert "Updated the tracking issue" in client.get("/events/tea/publishing/").text
    client.post("/events/tea/publishing/", {"publish": "false"})
    github.seen.clear()
    docs.comment(1, "bob", "/claim 1")
    sync()
    assert github.writes == []


def test_a_path_that_is_taken_and_a_release_of_nothing_get_no_thumbs_up(docs, start, sync, unpaced):
    start(ON, body="- docs/a.rst @ann\n- docs/b.rst")
    docs.comment(1, "bob", "/claim docs/a.rst")
    docs.comment(1, "bob", "/unclaim 2")
    sync()
    taken, idle = docs.posted(1)
    assert (docs.reactions, "claimed for you" in taken, "You have no claim" in idle) == ([], False, True)


def test_the_comment_and_status_follow_a_retitling_and_a_deletion(docs, start, sync, unpaced):
    start(ON, "--set=title=First")
    start(ON, "--set=title=Second", slug="cups", issue=2, prefix="Cups")
    pull = docs.pull("", "ann", {PAGE_PATH: WRONG_PAGE})
    for new_title, expected in [(title("1"), "First"), ("[Cups No.1]", "Second"), (title("1"), "First")]:
        edit(pull, title=new_title)
        sync()
        assert [expected in comment for comment in docs.posted(101)] == [True]
    docs.comments.clear()
    edit(pull, title="Other")
    sync()
    assert ("no longer counts" in docs.posted(101)[0], docs.statuses[-1]["state"]) == (True, "success")


def test_two_events_cannot_publish_to_one_issue(start):
    start(ON)
    with pytest.raises(Refused, match="Another event already publishes"):
        start(ON, slug="twin")
