"""One account cannot jam an event, or any other."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from tests.support.factories import people_on, table
from tests.support.fake_github import edit
from tracker.actions import job_queue
from tracker.jobs.runner import perform
from tracker.models import Job, Write
from tracker.parsing import markdown
from tracker.queries import write_budget

ON = "--set=publish=true"
WIDE = "/claim 1\n\n" + ("|a" * 250 + "|\n" + "|-" * 250 + "|\n" + "x\n" * 250 + "\n") * 43


@pytest.fixture(autouse=True)
def early_in_the_hour(time_machine):
    time_machine.move_to(timezone.now().replace(minute=1))


@pytest.fixture
def parsed(monkeypatch):
    """The length of each text that was parsed."""
    lengths, parse = [], markdown.parse
    monkeypatch.setattr(
        markdown, "parse", lambda text, **how: lengths.append(len(text)) or parse(text, **how)
    )
    return lengths


def test_huge_comments_are_parsed_in_part_and_only_once(docs, start, sync, parsed):
    event = start()
    sync()
    parsed.clear()
    for _ in range(50):
        docs.comment(1, "eve", WIDE)
    sync()
    assert (max(parsed) <= 4000, sum(parsed) < len(WIDE)) == (True, True)
    parsed.clear()
    docs.comment(1, "ann", "/claim 2")
    sync()
    assert (parsed, people_on(event)) == ([len("/claim 2")], {"1": ["eve"], "2": ["ann"]})


def test_a_flood_costs_less_than_as_many_honest_sign_ups(docs, start, sync, organize, client):
    event = start(body=table(350))
    sync()

    def queries_for(comments):
        for login, body in comments:
            docs.comment(1, login, body)
        with CaptureQueriesContext(connection) as queries:
            sync()
        return len(queries)

    honest = queries_for((f"writer-{number}", f"/claim {number}") for number in range(1, 51))
    assert queries_for([("eve", "/claim 1-350")] * 300 + [("ann", "/claim 99")]) < honest
    assert (event.activity.count() < 500, people_on(event)["99"]) == (True, ["ann"])
    organize(event)
    assert "eve wrote too many claim comments" in client.get("/events/tea/attention/").text


@pytest.mark.publishes
@pytest.mark.parametrize(("comments", "is_next_read"), [(100, True), (450, False)])
def test_one_person_gets_a_few_replies_an_hour_and_waits_for_the_others(
    docs, start, sync, unpaced, time_machine, comments, is_next_read
):
    start(ON)
    for _ in range(comments):
        docs.comment(1, "eve", "7")
    docs.comment(1, "ann", "/claim 99")
    sync()
    assert ["@eve" in reply for reply in docs.posted(1)] == [True, False, True, True, True, True]
    docs.comments[:] = [each for each in docs.comments if each["body"] != "7"]
    time_machine.shift(timedelta(minutes=5))
    docs.comment(1, "eve", "8")
    sync()
    assert len(docs.posted(1)) == 6
    time_machine.shift(timedelta(hours=1))
    sync()
    assert len(docs.posted(1)) == 6 + is_next_read


@pytest.mark.publishes
@pytest.mark.parametrize("by", ["command", "workers"])
def test_events_take_turns_at_writing(docs, start, sync, request, time_machine, by):
    for issue, slug in enumerate(["tea", "coffee"], 1):
        start(ON, slug=slug, issue=issue, prefix=slug)
        for number in range(1, 5):
            docs.comment(issue, f"{slug}-{number}", f"/claim {number}")
    if by == "command":
        request.getfixturevalue("unpaced")
        sync()
    for _ in range(60 if by == "workers" else 0):
        time_machine.shift(timedelta(seconds=0.5))
        for job in Job.objects.due().order_by("subject"):
            perform(job_queue.lease(job.pk))
    slugs = list(Write.objects.order_by("pk").values_list("post__event__slug", flat=True))
    assert slugs[:6].count("coffee") == 3


@pytest.mark.publishes
def test_a_busy_event_leaves_writes_for_a_quiet_one(docs, start, sync, unpaced, monkeypatch):
    monkeypatch.setattr(write_budget, "WRITES_PER_HOUR", 12)
    start(ON)
    start(ON, slug="quiet", issue=2, prefix="Quiet")
    for number in range(1, 21):
        docs.comment(1, f"writer-{number}", f"/claim {number}")
    sync(1)
    late = docs.comment(2, "ann", "/claim 1")
    sync(1)
    assert late["id"] in [reaction["comment"] for reaction in docs.reactions]


def test_a_minimized_sign_up_holds_nothing(docs, start, sync):
    event = start()
    comment = docs.comment(1, "eve", "/claim 1-5")
    sync()
    comment["minimized"] = {"reason": "spam"}
    sync()
    assert people_on(event) == {}
    edit(comment, minimized=None)
    sync()
    assert len(people_on(event)) == 5


def test_editing_comments_uses_up_the_same_hour(docs, start, sync):
    event = start(body=table(350))
    comments = [docs.comment(1, "eve", "Hello") for _ in range(3)]
    for verb in ("claim", "unclaim", "claim"):
        for comment in comments:
            edit(comment, body=f"/{verb} 1-350")
        sync()
    assert (people_on(event), event.activity.filter(verb="flooded").count()) == ({}, 1)
