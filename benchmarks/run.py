"""Times every feature through the interface that users call: ``.venv/bin/python -m benchmarks.run``.

Commands are whole processes against the fake GitHub, and ``benchmarks.pages`` times the pages and the API.
Add ``--postgresql`` for PostgreSQL and Redis.
"""

import gzip
import itertools
import json
import mmap
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urljoin

import requests

from tests.support import services
from tests.support.fake_github import FakeGitHub, close, merge

SIZES = [(50, 200), (350, 4000), (3500, 40000)]  # tasks, and pull requests in the repository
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


def command(site, *arguments):
    """Milliseconds, queries and peak megabytes of a whole process."""
    started = time.perf_counter()
    result = subprocess.run(
        [sys.executable, "-m", "benchmarks.command", *arguments],
        env=site.environment,
        cwd=site.folder,
        capture_output=True,
        check=True,
    )
    queries, kilobytes = map(int, result.stderr.splitlines()[-1].split())
    return 1000 * (time.perf_counter() - started), queries, kilobytes / 1000


def measure(site, github, tasks, pulls):
    docs = github.repo("teapot/docs")
    issue, settings = fill(docs, tasks, pulls), ["--prefix=Tea", "--set=claim_limit=0", "--set=claims=open"]
    site.run("migrate")
    yield "`--help`", command(site, "--help")
    yield "Floor: `migrate`, with nothing to do", command(site, "migrate")
    yield "`import` of an issue", command(site, "import", issue, "--event=tea", *settings)
    yield "`sync`, the first", command(site, "sync")
    docs.pull(f"[Tea No.{tasks}]", "ann", {f"docs/api/paddle/brew{n}__cn.rst": PAGE for n in range(5)})
    docs.pulls[pulls + 1]["mergeable"] = True  # Otherwise it is asked about again and again.
    yield "`sync`, validating five pages", command(site, "sync")
    for number in range(1, tasks // 10):
        pull = docs.pull(f"[Tea No.{tasks - number // 2}]", f"writer-{number}", mergeable=True)
        docs.review(pull, f"member-{number % 7}", ("APPROVED", "COMMENTED", "DISMISSED")[number % 3])
    yield "`sync`, a new empty pull request for each ten tasks", command(site, "sync")
    github.seen.clear()
    yield "`sync`, idle", command(site, "sync")
    assert {request.status for request in github.seen} == {304}
    yield "Requests in that pass, all 304", (len(github.seen),)
    for format_ in ("json", "csv", "xlsx"):
        yield (
            f"`export` as {format_}",
            command(site, "export", "tea", f"--format={format_}", f"--output=t.{format_}"),
        )
    yield "`import` of that CSV again", command(site, "import", "t.csv", "--event=tea")
    docs.git.commit({f"docs/api/paddle/brew{n}__cn.rst": PAGE for n in range(tasks)}, docs.main)
    yield (
        "`scan` of a page for each task",
        command(site, "scan", "findings", f"--repo={docs.git.folder}", "--head=main", "--no-cache"),
    )
    yield "`backup`", command(site, "backup", "all.gz")
    yield "`restore`", command(site, "restore", "all.gz", "--force")
    environment = site.environment | {"DJANGO_SETTINGS_MODULE": "benchmarks.settings"}
    pages = subprocess.check_output(
        [sys.executable, "-m", "benchmarks.pages", str(pulls + 1)], env=environment
    )
    yield from json.loads(pages).items()
    site.serve()
    yield "The board and its files on the wire, KB", (wire_kilobytes(site),)
    percent, megabytes = idle_cost(site.server.pid)
    yield "Idle server, % of a core", (percent,)
    yield "Idle server, MB", (megabytes,)


def wire_kilobytes(site):
    def fetch(path):
        response = requests.get(urljoin(f"{site.url}/static/docathon/", path), stream=True)
        packed = response.raw.read()
        return len(packed), (
            gzip.decompress(packed) if "Content-Encoding" in response.headers else packed
        ).decode()

    size, page = fetch("/events/tea/")
    files = [fetch(path) for path in set(re.findall(r'"(/static/[^"]+)"', page))]
    icons = {icon for _, text in files for icon in re.findall(r"url\((icons/[^)]+)\)", text)}
    return (size + sum(size for size, _ in [*files, *map(fetch, icons)])) / 1000


def idle_cost(pid):
    """Over one round of polling. It reads /proc, and so needs Linux."""

    def usage():
        fields = Path(f"/proc/{pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK"), int(
            fields[23]
        ) * mmap.PAGESIZE / 1e6

    time.sleep(5)
    before, _ = usage()
    time.sleep(60)
    after, megabytes = usage()
    return 100 * (after - before) / 60, megabytes


def written(figures):
    return " / ".join(
        f"{n:,.0f}" if n >= 10 or isinstance(n, int) else f"{n:.{1 + (n < 1)}f}" for n in figures
    )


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
                results[name].append(written(value))
    print(
        "| ms / queries / MB |",
        " | ".join(f"{tasks:,} tasks, {pulls:,} pull requests" for tasks, pulls in SIZES),
        "|",
    )
    print("|---|" + "--:|" * len(SIZES))
    for name, values in results.items():
        print(f"| {name} |", " | ".join(values), "|")


if __name__ == "__main__":
    main()
