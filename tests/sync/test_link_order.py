"""A claimer's pull request gets the same link, in whatever order things happen and are read."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.factories import exported_pulls, statuses
from tests.support.fake_github import merge

PAGE = {"guide/pots.md": "Text.\n"}
# A title, and the changed files. No task has a known file.
PULLS = {
    "3": ("Document teapot.brew_3", PAGE),
    "4": ("Document teapot.brew_4", {"teapot/pots.py": "pass\n"}),
    "5": ("Document teapot.brew_5", None),
    "11": ("[Docathon] No.11", PAGE),
    "12": ("[Docathon] No.12", None),
    "24": ("[Tea Docs 24]", PAGE),
    "25": ("[Tea Docs 25]", None),
}
TASKS = "| No. | Task |\n|-|-|\n" + "".join(f"| {id_} | teapot.brew_{id_} |\n" for id_ in PULLS)


@pytest.mark.parametrize(
    "order",
    [
        "claim sync open sync",
        "claim open sync",
        "open sync claim sync",
        "claim sync open sync merge sync",
        "claim sync open merge sync",
        "claim open merge sync",
        "open sync claim merge sync",
        "open merge sync claim sync",
    ],
)
def test_order_does_not_matter(docs, start, sync, order):
    event = start(body=TASKS)
    pulls = {}
    for minute, step in enumerate(order.split()):
        at = (timezone.now() + timedelta(seconds=minute)).isoformat()
        if step == "sync":
            sync()
        for id_, (title, files) in PULLS.items():
            if step == "claim":
                docs.comment(1, f"writer-{id_}", f"/claim {id_}", at=at)
            elif step == "open":
                pulls[id_] = docs.pull(title, f"writer-{id_}", files, 100 + int(id_), at)
            elif step == "merge":
                merge(pulls[id_], at)
    links = {number: pull["tasks"] for number, pull in exported_pulls(event).items() if pull["tasks"]}
    assert links == {100 + int(id_): [id_] for id_ in PULLS}
    assert statuses(event) == dict.fromkeys(PULLS, "done" if "merge" in order else "in_review")
