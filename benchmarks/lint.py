"""Times ``docathon lint`` beside its peers: ``.venv/bin/python -m benchmarks.lint CLONE [--source DIR]``.

CLONE is a checkout of PaddlePaddle/docs. Each figure is the median wall time of a whole process. The commands
run in turns, so that a busy moment slows them all. The other tools get their own virtual environment, because
they need another version of docutils. Linux only.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import venv
from pathlib import Path
from typing import NamedTuple

DOCATHON = Path(sys.executable).with_name("docathon")
API = "docs/api"


class Call(NamedTuple):
    name: str
    command: list
    cores: int = 2


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def cost_of(call, clone):
    started = time.perf_counter()
    process = subprocess.Popen(
        call.command,
        cwd=clone,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: call.cores]),
    )
    _, status, usage = os.wait4(process.pid, 0)
    # 1 means findings.
    assert os.waitstatus_to_exitcode(status) in (0, 1), call
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)


def median_cost(costs):
    return Cost(
        statistics.median(cost.seconds for cost in costs), statistics.median(cost.megabytes for cost in costs)
    )


def compare(title, calls, clone, rounds):
    """Print a table row for each call, with its time relative to the first call."""
    samples = [[] for _ in calls]
    for _ in range(rounds):
        for call, sample in zip(calls, samples, strict=True):
            sample.append(cost_of(call, clone))
    costs = [median_cost(sample) for sample in samples]
    print(f"| **{title}** | | | |")
    for call, cost in zip(calls, costs, strict=True):
        ratio = cost.seconds / costs[0].seconds
        print(f"| {call.name} | {cost.seconds:.2f} | {ratio:.1f} | {cost.megabytes:.0f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--source", type=Path, help="the .py files of the paddlepaddle wheel")
    parser.add_argument("--seed", type=int, default=1, help="chooses the five pages")
    options = parser.parse_args()
    clone = options.clone.resolve()
    pages = sorted(str(page.relative_to(clone)) for page in (clone / API).rglob("*.rst"))
    five = random.Random(options.seed).sample(pages, 5)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        venv.create(scratch / "peers", with_pip=True)
        peers = scratch / "peers" / "bin"
        subprocess.run(
            [peers / "pip", "install", "-q", "-r", Path(__file__).with_name("peers.txt")], check=True
        )
        # Both resolve references against all of docs/.
        sphinx = [peers / "sphinx-build", "-b", "dummy", "-n", "-q", "-C", "-D", "root_doc=index_cn"]
        sphinx += ["docs", scratch / "build"]
        subprocess.run(sphinx, cwd=clone, stderr=subprocess.DEVNULL, check=True)
        cold, warm = [DOCATHON, "lint", "--no-cache"], [DOCATHON, "lint", f"--cache-dir={scratch}"]
        source = [f"--source={options.source.resolve()}"] if options.source else []
        cost_of(Call("fill the cache", [*warm, API, *source]), clone)

        print("| Command | Seconds | Times the first | MB, largest process |\n|---|--:|--:|--:|")
        calls = [
            Call("`docathon lint`", [*cold, *five]),
            Call("`docathon lint --head HEAD`", [*cold, "--head=HEAD", *five]),
            Call("`sphinx-build -b dummy -n`, warm", [*sphinx, *five]),
            Call("rstcheck", [peers / "rstcheck", *five]),
            Call("doc8, which resolves no references", [peers / "doc8", *five]),
            Call("sphinx-lint, which does not parse", [peers / "sphinx-lint", *five]),
            Call("Floor: importing docutils' parser", [sys.executable, "-c", "import docutils.parsers.rst"]),
        ]
        compare("Five pages, no cache", calls, clone, rounds=9)
        calls = [
            Call("`docathon lint`, two cores", [*cold, API]),
            Call("`docathon lint`, one core", [*cold, API], cores=1),
            Call("doc8", [peers / "doc8", API]),
        ]
        if source:
            calls.append(Call("`docathon lint --source`, two cores", [*cold, API, *source]))
        compare(f"{len(pages):,} pages, no cache", calls, clone, rounds=3)
        calls = [
            Call("`docathon lint`, cached", [*warm, API]),
            Call("sphinx-lint", [peers / "sphinx-lint", API]),
        ]
        if source:
            calls.append(Call("`docathon lint --source`, cached", [*warm, API, *source]))
        compare(f"{len(pages):,} pages, unchanged", calls, clone, rounds=9)


if __name__ == "__main__":
    main()
