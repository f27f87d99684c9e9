"""500 people race for 350 tasks: ``.venv/bin/python -m benchmarks.load [--postgresql [--faults]]``.

With ``--postgresql`` the processes are those of docker-compose.yml. ``--faults`` kills a worker, and restarts
Redis and then PostgreSQL, during the race. Everything stays on loopback.
"""

import statistics
import sys
import threading
from contextlib import ExitStack

from benchmarks.run import running_site
from tests.support.cluster import cluster
from tests.support.crowd import Crowd, holders

PEOPLE, TASKS, SECONDS = 500, 350, 60


def main():
    with running_site() as (site, github), ExitStack() as stack:
        if "--postgresql" in sys.argv:
            running = stack.enter_context(cluster(site, "worker", "worker-2", "validation"))
        else:
            site.serve()
        rows = "".join(f"| {number} | paddle.brew_{number} |\n" for number in range(1, TASKS + 1))
        site.run(
            "import", github.repo("teapot/docs").issue(1, "| No. | Task |\n|-|-|\n" + rows), "--event=tea"
        )
        crowd = Crowd(site, PEOPLE)
        if "--faults" in sys.argv:
            faults = [lambda: running.kill("worker"), site.redis.restart, site.postgresql.restart]
            for number, fault in enumerate(faults, 1):
                threading.Timer(number * SECONDS / 4, fault).start()
        crowd.race("tea", TASKS, SECONDS)
        held = holders(site, "tea")
        print("Answers:", dict(crowd.statuses))
        print("Most holders of a task:", max(map(len, held.values())))
        lost = sum(held[task] != [login] for task, login in crowd.won)
        print(f"Acknowledged claims: {len(crowd.won)}, lost: {lost}")
        for kind, times in crowd.seconds.items():
            cuts = [1000 * cut for cut in statistics.quantiles(times, n=100)]
            print(f"{kind}: {len(times)} requests, median {cuts[49]:.0f} ms, p95 {cuts[94]:.0f} ms")


if __name__ == "__main__":
    main()
