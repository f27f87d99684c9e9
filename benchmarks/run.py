"""Times every feature through the interface that users call: ``.venv/bin/python -m benchmarks.run``.

Commands are whole processes against the fake GitHub, and pages are requests to ``docathon serve``.
Add ``--postgresql`` for PostgreSQL and Redis.
"""

import itertools
import random
import re
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import requests

from tests.support import services
from tests.support.fake_github import FakeGitHub, close, merge

SIZES = [(50, 200), (350, 4000), (3500, 40000)]  # tasks, and pull requests in the repository
REQUESTS = 30
PAGE = "pour\\_\n------\n\n.. py:function:: paddle.pour(cups)\n\n" + "Pours ``cups`` of tea.\n\n" * 20


def fill(docs, tasks, pulls):
    """Half the tasks have a sign-up and a finished pull request. The other pull requests are not ours."""
    chance = random.Random(tasks)
    rows = "".join(f"| {n} | [paddle.brew_{n}](https://example.org/{n}) | |\n" for n in range(1, tasks + 1))
    issue = docs.issue(1, f"| No. | API | Claimed by |\n|-|-|-|\n{rows}")
    ours = dict(zip(chance.sample(range(1, pulls + 1), tasks // 2), itertools.count(1)))
    for number in range(1, pulls + 1):
        at = (datetime(2025, 2, 1, tzinfo=UTC) + timedelta(minutes=number)).isoformat()
        login, task = f"writer-{chance.randrange(tasks)}", ours.get(number)
        if task:
            docs.comment(1, login, f"【报名】: {task}", at)
        pull = docs.pull(
            f"[Docathon][Tea No.{task}]" if task else f"Change {number}", login, None, number, at
        )
        chance.choice([merge, merge, close])(pull, at)
    return issue


def milliseconds(action, repeat=1, prepare=lambda: None):
    times = []
    for _ in range(repeat):
        prepare()
        started = time.perf_counter()
        action()
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times)


def measure(site, github, tasks, pulls):
    docs = github.repo("teapot/docs")
    issue = fill(docs, tasks, pulls)
    [token] = site.run("token", "racer").split()
    yield "`docathon --help`", milliseconds(lambda: site.run("--help"), 3)
    yield "Floor for commands: `docathon token`", milliseconds(lambda: site.run("token", "ann"), 3)
    yield (
        "`docathon import`",
        milliseconds(
            lambda: site.run(
                "import", issue, "--event=tea", "--prefix=Tea", "--set=claim_limit=0", "--set=claims=open"
            )
        ),
    )
    yield "`docathon sync`, the first", milliseconds(lambda: site.run("sync"))
    github.seen.clear()
    yield "`docathon sync`, idle", milliseconds(lambda: site.run("sync"))
    yield "Requests in an idle pass, all 304", sum(request.status == 304 for request in github.seen)
    assert all(request.status == 304 for request in github.seen)
    docs.pull(f"[Tea No.{tasks}]", "ann", {f"docs/api/paddle/brew{n}__cn.rst": PAGE for n in range(5)})
    yield "`docathon sync`, validating five pages", milliseconds(lambda: site.run("sync"))
    for number in range(1, tasks // 10):
        pull = docs.pull(f"[Tea No.{tasks - number // 2}]", f"writer-{number}")
        docs.review(pull, f"member-{number % 7}", ("APPROVED", "COMMENTED", "DISMISSED")[number % 3])
    yield (
        "`docathon sync`, a new open pull request for each ten tasks",
        milliseconds(lambda: site.run("sync")),
    )
    github.seen.clear()
    yield "`docathon sync`, idle with those open", milliseconds(lambda: site.run("sync"))
    yield "Requests in that pass, all 304", sum(request.status == 304 for request in github.seen)
    assert all(request.status == 304 for request in github.seen)
    yield "`docathon export`", milliseconds(lambda: site.run("export", "tea"), 3)

    visitor, member = requests.Session(), requests.Session()
    member.get(re.search(r"http\S+/link/\S+", site.serve())[0])
    free = itertools.count(tasks // 2 + 1)

    def claim():
        headers = {"Authorization": f"Bearer {token}"}
        visitor.post(
            f"{site.url}/api/v1/events/tea/claims", json={"tasks": str(next(free))}, headers=headers
        ).raise_for_status()

    def get(session, path):
        return lambda: session.get(site.url + path).raise_for_status()

    yield "Floor for pages: `/healthz`", milliseconds(get(visitor, "/healthz"), REQUESTS)
    for name, path in [
        ("Home", "/"),
        ("Board", "/events/tea/"),
        ("Task", "/events/tea/tasks/1/"),
        ("Queue", "/events/tea/queue/"),
        ("Pull request of five pages", f"/events/tea/pulls/teapot/docs/{pulls + 1}/"),
    ]:
        yield name, milliseconds(get(visitor, path), REQUESTS)
    yield "Board, signed in", milliseconds(get(member, "/events/tea/"), REQUESTS)
    yield "Board, searched", milliseconds(get(visitor, "/events/tea/?q=writer-1&status=done"), REQUESTS)
    yield "Board, just after a change", milliseconds(get(visitor, "/events/tea/"), 10, claim)
    yield "Live update, nothing changed", milliseconds(get(visitor, "/events/tea/pulse/"), REQUESTS)
    yield "Claim through the API", milliseconds(claim, 10)


@contextmanager
def running_site(**environment):
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        github = FakeGitHub(folder / "github")
        stack.callback(github.stop)
        site = services.Site(folder, github, **environment)
        if "--postgresql" in sys.argv:
            site.postgresql = stack.enter_context(services.postgresql(durable=True))
            site.redis = stack.enter_context(services.redis())
            site.environment |= {"DATABASE_URL": f"{site.postgresql}/postgres", "REDIS_URL": site.redis}
        stack.callback(site.stop)
        yield site, github


def main():
    results = defaultdict(list)
    for tasks, pulls in SIZES:
        with running_site() as (site, github):
            for name, value in measure(site, github, tasks, pulls):
                results[name].append(
                    f"{value:.1f}" if isinstance(value, float) and value < 100 else f"{value:,.0f}"
                )
    print(
        "| Milliseconds |",
        " | ".join(f"{tasks:,} tasks, {pulls:,} pull requests" for tasks, pulls in SIZES),
        "|",
    )
    print("|---|" + "--:|" * len(SIZES))
    for name, values in results.items():
        print(f"| {name} |", " | ".join(values), "|")


if __name__ == "__main__":
    main()
