"""What one hostile person can cost: ``.venv/bin/python -m benchmarks.floods [--postgresql]``.

Each flood arrives on the tracking issue of a new event of 350 tasks, and one ``sync`` reads it. Meanwhile
someone claims task after task of another event.
"""

import itertools
import statistics
import time
from concurrent.futures import ThreadPoolExecutor

import requests

from benchmarks.run import command, running_site

TASKS, ROUNDS = 350, 5
WIDE_TABLE = "|a" * 250 + "|\n" + "|-" * 250 + "|\n" + "x\n" * 250 + "\n"
FLOODS = {
    "Ordinary: one claim comment": ["/claim 1"],
    "65,000 characters of tables with 250 columns": ["/claim 1\n\n" + WIDE_TABLE * 43],
    "300 comments of `/claim 1-350`": ["/claim 1-350"] * 300,
    "450 comments of `7`": ["7"] * 450,
}


def longest_claim(site, token, running):
    """In milliseconds, until ``running`` is done."""
    waits, tasks = [], itertools.count(1)
    while not running.done():
        started = time.perf_counter()
        requests.post(
            f"{site.url}/api/v1/events/coffee/claims",
            json={"tasks": str(next(tasks))},
            headers={"Authorization": f"Bearer {token}"},
        ).raise_for_status()
        waits.append(1000 * (time.perf_counter() - started))
        time.sleep(0.1)
    return max(waits[1:])  # The first warms the server.


def measure(comments):
    """Milliseconds, queries and peak megabytes of the pass, and the longest wait for a claim."""
    with running_site() as (site, github), ThreadPoolExecutor() as pool:
        docs = github.repo("teapot/docs")
        rows = "".join(f"| {number} | paddle.brew_{number} |\n" for number in range(1, TASKS + 1))
        table = "| No. | Task |\n|-|-|\n" + rows
        site.run("import", docs.issue(1, table), "--event=tea", "--prefix=Tea")
        site.run("import", docs.issue(2, table), "--event=coffee", "--prefix=Coffee", "--set=claim_limit=0")
        site.run("sync")
        token = site.run("token", github.user("ann")["login"]).split()[-1]
        site.serve()
        time.sleep(2)  # for the server's own first pass
        for body in comments:
            docs.comment(1, "eve", body)
        running = pool.submit(command, site, "sync")
        wait = longest_claim(site, token, running)
        return (*running.result(), wait)


def main():
    rounds = [{name: measure(comments) for name, comments in FLOODS.items()} for _ in range(ROUNDS)]
    medians = {
        name: [statistics.median(figures) for figures in zip(*(each[name] for each in rounds), strict=True)]
        for name in FLOODS
    }
    ordinary = next(iter(medians.values()))[0]
    print("| Comments | ms | Times the first | Queries | MB | Longest claim, ms |\n|---|" + "--:|" * 5)
    for name, (ms, queries, megabytes, wait) in medians.items():
        print(f"| {name} | {ms:,.0f} | {ms / ordinary:.1f} | {queries} | {megabytes:.0f} | {wait:.0f} |")


if __name__ == "__main__":
    main()
