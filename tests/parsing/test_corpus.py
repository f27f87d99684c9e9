"""Real titles, comments and task lists. Their expected readings are model-labelled."""

import json

import pytest

from tests.support.factories import exported, import_text
from tracker.models import Task
from tracker.parsing.comments import read_comment
from tracker.parsing.names import is_bot
from tracker.parsing.task_lists.reader import read_task_list
from tracker.parsing.titles import is_partial, named_tasks
from tracker.refusals import Refused

TARGET = 0.98


def cases(file):
    return [json.loads(line) for line in file.read_text().splitlines()]


def test_titles(corpus):
    right = []
    for case in cases(corpus / "titles.jsonl"):
        ids, expected = list(named_tasks(case["title"], case["prefix"])), list(map(str, case["tasks"]))
        assert set(ids) <= set(expected), case
        if case["group"] != "near-miss-prefix":
            right.append(ids == expected and (not ids or is_partial(case["title"]) == case["partial"]))
    print(f"titles: {sum(right)} of {len(right)}")
    assert sum(right) / len(right) >= TARGET


def test_comments(corpus):
    right = []
    for case in cases(corpus / "comments.jsonl"):
        request = read_comment("" if is_bot(case.get("author", "")) else case["body"])
        expected = dict.fromkeys(map(str, case["tasks"]), case["action"])
        assert request.intents.items() <= expected.items(), case
        if case["group"] in ("numbered", "letter-ids", "by-path"):
            right.append(request.intents == expected and request.unclear == (case["action"] == "unclear"))
    print(f"comments: {sum(right)} of {len(right)}")
    assert sum(right) / len(right) >= TARGET


@pytest.mark.django_db
def test_every_list_imports_as_expected(corpus):
    files = sorted((corpus / "lists").glob("*.md"))
    assert files
    for file in files:
        event = import_text(file.read_text(), slug=file.stem, repositories=["example-org/docs"]).event
        found = [
            (task["id"], task["title"], task["track"], task["status"] == "withdrawn", task["claims"])
            for task in exported(event).values()
        ]
        assert found == [
            (
                str(task["number"] or position),
                task["title"],
                task["track"],
                task["withdrawn"],
                [{name: claim[name] for name in ("login", "status", "pulls")} for claim in task["claims"]],
            )
            for position, task in enumerate(
                json.loads(file.with_suffix(".expected.json").read_text())["tasks"], 1
            )
        ], file.name


@pytest.mark.django_db
def test_lists_as_maintainers_keep_them(corpus):
    for number, case in enumerate(cases(corpus / "habits" / "lists.jsonl")):
        if not case["tasks"]:
            with pytest.raises(Refused):
                import_text(case["list"])
            continue
        event = import_text(case["list"], slug=f"list-{number}", repositories=["example-org/docs"]).event
        found = list(exported(event).values())
        assert len(found) == len(case["tasks"]), case["source"]
        for task, expected in zip(found, case["tasks"], strict=True):
            people = [claim["login"] for claim in task["claims"] if claim["login"]]
            paths = Task.objects.get(event=event, number=task["id"]).paths
            assert task["title"].endswith(expected["title"]), case["source"]
            assert (task["status"], people) == (expected["status"], expected["people"]), case["source"]
            assert "path" not in expected or any(path.endswith(expected["path"]) for path in paths)


def test_the_lists_of_events_without_numbers(corpus):
    for case in cases(corpus / "habits" / "events.jsonl"):
        titles = [task.title for task in read_task_list(case["list"]).tasks]
        boxes = [line.partition("[ ] ")[2] for line in case["list"].splitlines() if "[ ] " in line]
        assert titles == boxes or (not boxes and len(titles) == case["list"].count("\n") - 2), case["name"]
