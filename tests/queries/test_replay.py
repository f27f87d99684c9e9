"""PaddlePaddle/docs#7090, one day at a time.

The corpus has days, not times, and few closing dates. Assumed: within a day come sign-ups, then new pull
requests, then merges and closings. A pull request with no closing date merges three days after its first
response, or after it opened. One that closed unmerged does so when its author opens another for the task,
and otherwise at the very end.
"""

import json
from datetime import date, timedelta

import pytest

from tests.support.factories import exported_pulls
from tests.support.fake_github import close, merge
from tracker.parsing.ids import read_ids


def last_day(pull, pulls):
    if pull["state"] == "merged":
        return str(date.fromisoformat(pull.get("first_response_at", pull["created_at"])) + timedelta(days=3))
    again = (
        other["created_at"]
        for other in pulls
        if other["author"] == pull["author"]
        and other["number"] > pull["number"]
        and tasks(other) & tasks(pull)
    )
    return pull.get("closed_at") or min(again, default="2025-06-01")


def tasks(pull):
    return {str(number) for number in pull["really_for_tasks"]}


@pytest.mark.slow
def test_every_overlap_is_flagged_on_its_day_and_every_loser_when_its_rival_merges(corpus, docs, start, sync):
    real = json.loads((corpus / "events/7090.json").read_text())
    rows = "".join(f"| {task['number']} | `{task['title']}` |\n" for task in real["tasks"])
    event = start("--set=claims=open", body=f"| No. | API |\n|-|-|\n{rows}", prefix=real["prefix"])
    paths = {str(task["number"]): task["path"] for task in real["tasks"]}
    pulls = [pull for pull in real["pulls"] if pull["repo"] == real["repo"]]
    ends = {pull["number"]: last_day(pull, pulls) for pull in pulls}
    claims, waiting, done, flagged, superseded = [], {}, {}, set(), set()

    for day in sorted({*ends.values(), *(each["created_at"] for each in (*pulls, *real["comments"]))}):
        for comment in (comment for comment in real["comments"] if comment["created_at"] == day):
            docs.comment(1, comment["author"], comment["body"], f"{day}T08:00")
            claims.append(
                (comment["author"], set(read_ids(comment["body"].replace("：", ":").partition(":")[2])))
            )
        opened = [pull for pull in pulls if pull["created_at"] == day]
        for pull in opened:
            files = {paths[task]: "Tea.\n" for task in tasks(pull)}
            docs.pull(pull["title"], pull["author"], files, pull["number"], f"{day}T12:00")
            waiting[pull["number"]] = pull
        sync()
        shown = exported_pulls(event)
        for pull in opened:
            others = [*claims, *((other["author"], tasks(other)) for other in waiting.values())]
            expected = {who for who, held in others if held & tasks(pull) - done.keys()} - {pull["author"]}
            told = {collision["login"] for collision in shown[pull["number"]]["collisions"]} - {
                pull["author"]
            }
            assert told == expected, pull
            flagged |= {pull["number"]} if told else set()

        for pull in [pull for pull in waiting.values() if ends[pull["number"]] == day]:
            del waiting[pull["number"]]
            (merge if pull["state"] == "merged" else close)(docs.pulls[pull["number"]], f"{day}T18:00")
            done |= dict.fromkeys(tasks(pull), pull["number"]) if pull["state"] == "merged" else {}
        sync()
        shown = exported_pulls(event)
        for number, pull in waiting.items():
            is_lost = bool(shown[number]["tasks"]) and tasks(pull) <= done.keys()
            assert (shown[number]["turn"] == "superseded") == is_lost, pull
            if is_lost:
                assert set(shown[number]["finished_by"]) == {
                    f"teapot/docs#{done[task]}" for task in tasks(pull)
                }
                superseded.add(number)

    print(f"{len(pulls)} pull requests: {len(flagged)} flagged, {len(superseded)} superseded")
    assert {7231, 7233, 7263} <= flagged
    assert {7103, 7137, 7232} <= superseded
