"""Random histories, with deliveries dropped, repeated and reordered, and with requests failing."""

import random
from collections import Counter
from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.support.factories import exported, exported_pulls, title
from tests.support.fake_github import close, edit, merge
from tracker.actions import job_queue
from tracker.jobs.runner import perform
from tracker.models import Event, Job, Repository
from tracker.parsing.task_lists.reader import read_task_list
from tracker.parsing.writing import marker

BODY = "| No. | Task | Status |\n|-|-|-|\n" + "".join(f"| {n} | brew {n} | |\n" for n in range(1, 7))
MOVES = "claim claim unclear rewrite delete open open retitle close reopen merge add strike".split()
FATES = st.sampled_from(["dropped", "delivered", "repeated", "late"])
FAULTS = [(502, {}, {}), (502, {}, {}), (200, {}, b"<html>"), (429, {"Retry-After": "20"}, {})]
STEP = st.tuples(st.sampled_from(MOVES), st.sampled_from(["ann", "anna", "bob"]), st.integers(1, 5), FATES)


def play(docs, move, login, number):
    """Make one move on GitHub, and give the name and the payload of its webhook."""
    comments = [each for each in docs.comments if each["issue"] == 1 and each["body"].startswith("/")]
    pulls = [each for each in docs.pulls.values() if not each["merged_at"]]
    comment, pull = (each[number % len(each)] if each else None for each in (comments, pulls))
    body = docs.issues[1]["body"]
    match move:
        case "claim" | "unclear":
            docs.comment(1, login, f"/claim {number}, 99" if move == "claim" else "/claim")
        case "rewrite" if comment:
            edit(comment, body=f"/claim {number}")
        case "delete" if comment:
            docs.comments.remove(comment)
        case "open":
            pull = docs.pull(title(f"{number}, 7"), login)
        case "retitle" if pull:
            edit(pull, title=title(str(number)) if number > 1 else "Untitled")
        case "close" | "merge" if pull:
            (close if move == "close" else merge)(pull)
        case "reopen" if pull:
            edit(pull, state="open", closed_at=None)
        case "add" if "| 7 |" not in body:
            return "issues", docs.edit_issue(1, body.replace("|-|-|-|\n", "|-|-|-|\n| 7 | new | |\n"))
        case "strike":
            old, new = ("~~brew 6~~", "brew 6") if "~~" in body else ("brew 6", "~~brew 6~~")
            return "issues", docs.edit_issue(1, body.replace(old, new))
    if move in MOVES[:5] or not pull:
        return "issue_comment", docs.payload(issue=docs.issues[1])
    return "pull_request", docs.payload(pull_request=dict(pull))


def outcome(event):
    """Whether a sign-up came before its task's merge is a matter of order, so a done task shows credit."""
    tasks = {
        id_: (
            task["status"],
            task["done_by"] or sorted((c["login"], c["status"], sorted(c["pulls"])) for c in task["claims"]),
        )
        for id_, task in exported(event).items()
    }
    return tasks, {
        number: (pull["state"], pull["tasks"], pull["turn"]) for number, pull in exported_pulls(event).items()
    }


def apart_from_claims(outcome):
    """Where claims are exclusive, who gets a task is a matter of order too."""
    tasks, pulls = outcome
    return {id_: "open" if status == "claimed" else status for id_, (status, _) in tasks.items()}, pulls


@pytest.mark.publishes
@pytest.mark.parametrize("claims", ["open", "exclusive"])
@pytest.mark.slow
@settings(max_examples=25, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(steps=st.lists(STEP, min_size=6, max_size=14), seed=st.integers(0, 999))
def test_the_last_poll_gives_what_a_fresh_sync_gives(
    docs, github, start, sync, deliver, time_machine, steps, seed, unpaced, claims
):
    chance, late = random.Random(seed), []
    for facts in (docs.comments, docs.pulls, docs.reactions, docs.statuses, docs.versions):
        facts.clear()
    time_machine.move_to(timezone.now())
    with transaction.atomic():
        rules = [f"--set=claims={claims}", f"--set=claim_limit={2 * (claims == 'exclusive')}"]
        event = start("--set=publish=true", *rules, body=BODY)
        github.before_answer = github.after_write = lambda path: (
            chance.random() < 0.15 and chance.choice(FAULTS)
        )
        for move, login, number, fate in steps:
            time_machine.shift(timedelta(seconds=chance.choice([1, 1, 30, 200])))
            name, payload = play(docs, move, login, number)
            late += [(payload, name)] * (fate in ("late", "repeated"))
            if fate in ("delivered", "repeated"):
                deliver(payload, name)
            if late and chance.random() < 0.3:
                deliver(*late.pop(chance.randrange(len(late))))
            for _ in range(chance.randrange(8)):
                if jobs := list(Job.objects.due().order_by("pk")):
                    perform(job_queue.lease(chance.choice(jobs).pk))
        github.before_answer = github.after_write = lambda path: None
        time_machine.shift(timedelta(seconds=21))
        sync()
        lived = outcome(event)

        posts = Counter(
            (each["issue"], each["body"].partition("\n")[0])
            for each in docs.comments
            if each["body"][0] == "<"
        )
        assert set(posts.values()) <= {1}
        assert all(
            docs.posted(number) for number, (state, tasks, _) in lived[1].items() if state == "open" and tasks
        )
        sign_ups = {each["id"] for each in docs.comments if each["body"].startswith("/claim")}
        replied = {id_ for id_ in sign_ups if (1, marker(f"reply:{id_}")) in posts}
        assert sign_ups <= replied | {each["comment"] for each in docs.reactions}
        listed = {
            row.id: sorted(work.login for work in row.work)
            for row in read_task_list(docs.issues[1]["body"]).tasks
        }
        assert listed == {
            id_: sorted(c["login"] for c in task["claims"]) for id_, task in exported(event).items()
        }

        Event.objects.all().delete()
        Repository.objects.all().delete()
        Job.objects.all().delete()
        time_machine.shift(timedelta(seconds=2))
        blank = "".join(
            f"| {row.id} | {'~~' * row.is_struck}{row.title}{'~~' * row.is_struck} | |\n"
            for row in read_task_list(docs.issues[1]["body"]).tasks
        )
        fresh = start(*rules, body=f"| No. | Task | Status |\n|-|-|-|\n{blank}")
        sync()
        compared = apart_from_claims if claims == "exclusive" else tuple
        assert compared(outcome(fresh)) == compared(lived)
        transaction.set_rollback(True)
