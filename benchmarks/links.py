"""What links by evidence cost: ``.venv/bin/python -m benchmarks.links [--postgresql]``.

It times a first sync among unrelated pull requests, and then the matching of pull requests that are related.
"""

import os
import random
import re
import time
from datetime import UTC, datetime, timedelta

import django

from benchmarks.run import running_site
from tests.support.fake_github import close, merge

TASKS = 3500
UNRELATED = 40_000
RELATED = 1000
TEMPLATE = """\
## What does this pull request do?

It makes step {number} of the build faster, because the old code read each file twice. Fixes #{number}.

## Before you submit
- [x] I have read the guide for contributors, and my change follows it.
- [ ] I have added tests for every new behaviour, and they pass on my machine.
- [ ] I have updated the documentation and the changelog.
"""


def name_of(task):
    """A name of two made-up words."""
    letters = "".join(chr(ord("a") + int(digit)) for digit in str(task))
    return f"brew_{letters}tea"


def first_sync(site, github):
    docs = github.repo("teapot/docs")
    issue = docs.issue(1, "".join(f"- [ ] teapot.{name_of(task)}\n" for task in range(TASKS)))
    chance = random.Random(1)
    for number in range(2, UNRELATED + 2):
        at = (datetime(2025, 2, 1, tzinfo=UTC) + timedelta(minutes=number)).isoformat()
        body = TEMPLATE.format(number=number + UNRELATED)
        pull = docs.pull(f"Make step {number} faster", f"writer-{number % 900}", None, number, at, body=body)
        chance.choice([merge, merge, close])(pull, at)
    site.run("import", issue, "--event=tea")
    git_requests = []
    github.before_git = git_requests.append
    github.seen.clear()
    started = time.perf_counter()
    site.run("sync")
    singly = [seen for seen in github.seen if re.search(r"/(?:pulls|issues)/(?!1\b)\d+|/commits/", seen.path)]
    fetches = [path for path in git_requests if "info/refs" in path]
    print(f"First sync among {UNRELATED} unrelated pull requests: {time.perf_counter() - started:.0f} s")
    print(f"Requests: {len(github.seen)}. About one pull request: {len(singly)}. Git fetches: {len(fetches)}")


def matching():
    from tracker.matching.pulls import match_pulls
    from tracker.models import Event, PullRequest

    events = list(Event.objects.all())
    unrelated = list(PullRequest.objects.select_related("repository")[:RELATED])
    related = list(PullRequest.objects.select_related("repository")[:RELATED])
    for task, pull in enumerate(related):
        pull.title = pull.counted_title = f"Document teapot.{name_of(task)}"
        pull.body = f"Part of #1\n\n{pull.body}"
        pull.changed_paths = [f"docs/api/{name_of(task)}.md", "docs/api/index.md", "teapot/brewing.py"]
    started = time.perf_counter()
    match_pulls(events, related[:1])
    print(f"Indexing {TASKS} tasks, once after they change: {1000 * (time.perf_counter() - started):.0f} ms")
    for name, pulls in {"an unrelated": unrelated, "a related": related}.items():
        started = time.perf_counter()
        links = len(match_pulls(events, pulls).certain)
        milliseconds = 1000 * (time.perf_counter() - started) / len(pulls)
        print(f"Matching {name} pull request: {milliseconds:.2f} ms ({links} links for {len(pulls)})")


def main():
    with running_site() as (site, github):
        site.run("migrate")
        first_sync(site, github)
        os.environ |= site.environment | {"DJANGO_SETTINGS_MODULE": "docathon.settings"}
        django.setup()  # Django can be imported only now that it has the site's settings.
        matching()


if __name__ == "__main__":
    main()
