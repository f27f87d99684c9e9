"""What a second validation worker gains: ``.venv/bin/python -m benchmarks.workers --postgresql``."""

import time

import requests

from benchmarks.run import PAGE, running_site
from tests.support.cluster import cluster
from tests.support.services import eventually

PULLS = 40


def seconds(workers):
    with running_site() as (site, github), cluster(site, "worker") as running:
        docs = github.repo("teapot/docs")
        for number in range(1, PULLS + 1):
            docs.pull(
                f"[Tea No.{number}]",
                "ann",
                {f"docs/api/paddle/a{number}_{n}__cn.rst": PAGE for n in range(5)},
            )
        site.run(
            "import",
            docs.issue(1, "".join(f"- [ ] task {n}\n" for n in range(PULLS))),
            "--event=tea",
            "--prefix=Tea",
        )
        names = [f"validation-{number}" for number in range(workers)]
        for name in names:
            running.start(name, "--threads=1")
        running.wait_for(*names)
        started = time.perf_counter()
        done = f"{site.url}/api/v1/events/tea/queue?turn=author&limit=1"
        eventually(lambda: time.sleep(0.4) or requests.get(done).json()["count"] == PULLS, 300)
        return time.perf_counter() - started


if __name__ == "__main__":
    one, two = seconds(1), seconds(2)
    print(f"{PULLS} pull requests: {one:.1f} s with one worker, {two:.1f} s with two ({one / two:.2f}×)")
