"""Pull requests of events that use no numbers, through import and sync. Their tasks are model-labelled."""

import json

from docathon.cli import make_parser
from tests.support.factories import exported, exported_pulls
from tests.support.fake_github import merge
from tracker.commands import imports
from tracker.models import Event

TARGET = 0.9


def test_pull_requests_are_linked_by_their_evidence(corpus, github, db, sync):
    docs = github.repo("example-org/docs")
    right = []
    for line in (corpus / "habits" / "events.jsonl").read_text().splitlines():
        case = json.loads(line)
        docs.pulls.clear()
        imports.run(make_parser().parse_args(["import", docs.issue(1, case["list"]), "--event=habits"]))
        numbers = range(100 + len(right), 100 + len(right) + len(case["pulls"]))
        for number, pull in zip(numbers, case["pulls"], strict=True):
            files = dict.fromkeys(pull["paths"], "Text.\n")
            opened = docs.pull(pull["title"], f"writer-{number}", files, number, body=pull["body"])
            if pull["state"] == "merged":
                merge(opened)
        sync()
        event = Event.objects.get()
        tasks, pulls = exported(event), exported_pulls(event)
        for number, pull in zip(numbers, case["pulls"], strict=True):
            linked = {tasks[id_]["title"] for id_ in pulls.get(number, {"tasks": []})["tasks"]}
            assert linked <= set(pull["tasks"]), pull
            right.append(linked == set(pull["tasks"]))
            if not right[-1]:
                print("missed:", pull)
        event.repositories.get().pulls.all().delete()
        event.delete()
    print(f"pull requests: {sum(right)} of {len(right)}")
    assert sum(right) / len(right) >= TARGET
