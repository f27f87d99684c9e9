"""What it costs to find the tasks of a comment: ``.venv/bin/python -m benchmarks.comments [--postgresql]``.

The event has 3,500 tasks. The times include every query that matching makes, but not storing the claim.
"""

import os
import statistics
import time

import django

from benchmarks.run import running_site

TASKS, ROUNDS = 3500, 40
WORDS = "green black white oolong kettle teapot strainer water leaves steep pour blend aroma harvest".split()
COMMENTS = [
    "Hi @host, I am new here and would like to work on `{name}`. Thanks!",
    "Is anyone working on {name}? The example raises an error when I run it with the newest release.",
    'I will take these:\n```\n-i "{name} PR01" \\\n-i "{name} RT03" \\\n```',
    "Thanks, everyone. The review queue is long this week, so please be patient with us. " * 3,
    "我来做 {name} 吧",
    "/claim 7",
]


def name_of(number):
    first, second = WORDS[number % len(WORDS)], WORDS[number // len(WORDS) % len(WORDS)]
    return f"tea.{first}.{second}_{number}"


def milliseconds(action):
    started = time.process_time()
    action()
    return 1000 * (time.process_time() - started)


def measure():
    from tests.support.factories import import_text
    from tracker.matching.comments import TaskNames

    rows = [f"| {n} | {name_of(n)} | docs/{name_of(n).replace('.', '/')}.md |\n" for n in range(1, TASKS + 1)]
    event = import_text("| No. | Task | File |\n|-|-|-|\n" + "".join(rows)).event
    bodies = [comment.format(name=name_of(87 * n + 1)) for n in range(ROUNDS) for comment in COMMENTS]

    def match(names, body):
        names.joined(*names.read(body, "ann", is_by_maintainer=False, own_task=""))

    first = milliseconds(lambda: match(TaskNames(event), bodies[0]))
    names = TaskNames(event)
    batch = milliseconds(lambda: [match(names, body) for body in bodies]) / len(bodies)
    alone = [milliseconds(lambda body=body: match(TaskNames(event), body)) for body in bodies]
    print(f"| At {TASKS:,} tasks | CPU ms a comment |\n|---|--:|")
    print(f"| In a batch of {len(bodies)} | {batch:.2f} |")
    print(f"| Alone, with its queries (median) | {statistics.median(alone):.2f} |")
    print(f"| The first after the tasks change, which builds the index | {first:.0f} |")


def main():
    with running_site() as (site, _github):
        site.run("migrate")
        os.environ |= site.environment | {"DJANGO_SETTINGS_MODULE": "docathon.settings"}
        django.setup()  # Django can be imported only now that it has the site's settings.
        measure()


if __name__ == "__main__":
    main()
