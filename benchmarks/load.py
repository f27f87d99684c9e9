"""500 people race for 350 tasks: ``.venv/bin/python -m benchmarks.load [--postgresql] [--faults]``.

With ``--postgresql`` the processes are those of docker-compose.yml. During the race ``--faults`` kills a
worker and restarts Redis and then PostgreSQL, or else kills the one process. Just before, sign-ups and pull
requests arrive on GitHub, which is work that the site owes. Everything stays on loopback.
"""

import statistics
import sys
import threading
import time
from contextlib import ExitStack

import requests

from benchmarks.run import PAGE, running_site
from tests.support.cluster import cluster
from tests.support.crowd import Crowd, holders
from tests.support.fake_github import SECRET, signed
from tests.support.services import free_port

PEOPLE, TASKS, SECONDS = 500, 350, 60
OWED = 12  # further tasks, half for sign-ups and half for pull requests


def owe_work(site, docs):
    for number in range(TASKS + 1, TASKS + OWED, 2):
        docs.comment(1, f"signer-{number}", f"/claim {number}")
        docs.pull(f"[Tea No.{number + 1}]", "ann", {f"docs/api/paddle/brew{number}__cn.rst": PAGE})
    for name, about in {"pull_request": {}, "issue_comment": {"issue": docs.issues[1]}}.items():
        body, headers = signed(docs.payload(**about), name)
        requests.post(f"{site.url}/webhooks/github/", body, headers=headers).raise_for_status()


def owed_work_done(site):
    """Sign-ups that are on the board, and pull requests whose errors were found."""
    held, queue = holders(site, "tea"), requests.get(f"{site.url}/api/v1/events/tea/queue?turn=author")
    return (
        sum(bool(held[str(number)]) for number in range(TASKS + 1, TASKS + OWED, 2)) + queue.json()["count"]
    )


def main():
    with running_site(DOCATHON_WEBHOOK_SECRET=SECRET) as (site, github), ExitStack() as stack:
        if "--postgresql" in sys.argv:
            running = stack.enter_context(cluster(site, "worker", "worker-2", "validation"))
            faults = [lambda: running.kill("worker"), site.redis.restart, site.postgresql.restart]
        else:
            site.serve(port := f"--port={free_port()}")
            faults = [lambda: (site.stop(), site.serve(port))]
        docs = github.repo("teapot/docs")
        rows = "".join(f"| {number} | paddle.brew_{number} |\n" for number in range(1, TASKS + OWED + 1))
        site.run("import", docs.issue(1, "| No. | Task |\n|-|-|\n" + rows), "--event=tea", "--prefix=Tea")
        crowd = Crowd(site, PEOPLE)
        if "--faults" in sys.argv:
            for number, fault in enumerate(faults, 1):
                threading.Timer(number * SECONDS / 4, fault).start()
            threading.Timer(SECONDS / 4 - 2, owe_work, [site, docs]).start()
        crowd.race("tea", TASKS, SECONDS, then_watch=10)
        if "--faults" in sys.argv:
            deadline = time.monotonic() + 150
            while (done := owed_work_done(site)) < OWED and time.monotonic() < deadline:
                time.sleep(1)
            print(f"Owed work done: {done} of {OWED}")
        held = holders(site, "tea")
        print("Answers:", dict(crowd.statuses))
        print("Most holders of a task:", max(map(len, held.values())))
        lost = sum(held[task] != [login] for task, login in crowd.won)
        print(f"Acknowledged claims: {len(crowd.won)}, lost: {lost}")
        usual, longest = statistics.median(delays := crowd.delays()), max(delays)
        print(f"Until an open board shows a claim: median {usual:.1f} s, longest {longest:.1f} s")
        for kind, times in crowd.seconds.items():
            cuts = [1000 * cut for cut in statistics.quantiles(times, n=100)]
            print(f"{kind}: {len(times)} requests, median {cuts[49]:.0f} ms, p95 {cuts[94]:.0f} ms")


if __name__ == "__main__":
    main()
