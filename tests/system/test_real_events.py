"""Two real events, served by the fake GitHub and synced by the real worker, end as they were published."""

import json
from collections import Counter

import pytest
import requests

from tests.support.fake_github import close, merge
from tests.support.services import eventually


@pytest.mark.parametrize("name", ["7090", "6300"])
def test_the_published_board(corpus, any_site, github, name):
    event = json.loads((corpus / "events" / f"{name}.json").read_text())
    repos = {repo: github.repo(repo) for repo in {pull["repo"] for pull in event["pulls"]}}
    docs = repos[event["repo"]]
    rows = "".join(f"| {task['number']} | `{task['title']}` | |\n" for task in event["tasks"])
    opened = event.get("created_at") or min(pull["created_at"] for pull in event["pulls"])
    issue = docs.issue(
        event["issue"], f"| 序号 | API | 认领人/状态/PR |\n|-|-|-|\n{rows}", event["title"], opened
    )
    for comment in event["comments"]:
        docs.comment(event["issue"], comment["author"], comment["body"], comment["created_at"])
    for pull in event["pulls"]:
        served = repos[pull["repo"]].pull(
            pull["title"], pull["author"], number=pull["number"], at=pull["created_at"]
        )
        {"merged": merge, "closed": close}[pull["state"]](served, pull.get("closed_at", pull["created_at"]))

    any_site.serve()
    any_site.run("import", issue, "--event=real", *(f"--repo={repo}" for repo in repos))
    eventually(lambda: "Last synced with GitHub" in requests.get(f"{any_site.url}/events/real/").text)

    result, published = any_site.export("real"), event["published"]
    assert result["event"]["prefix"] == event["prefix"]
    assert Counter(task["status"] for task in result["tasks"]) == {"done": published["board"]["done"]}
    aliases = event.get("inferred_aliases", {})
    credit = {aliases.get(login, login): count for login, count in published["done_by_person"].items()}
    assert Counter(task["done_by"] for task in result["tasks"]) == credit
