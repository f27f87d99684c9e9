"""Many events on one repository, and many writes: ``.venv/bin/python -m benchmarks.events [--postgresql]``.

Each event has 50 tasks, a claim and an open pull request. Pages are timed with nothing cached.
"""

import contextlib
import io
import os
import time
from datetime import timedelta
from unittest.mock import patch

import django

from benchmarks.run import running_site

SIZES = (20, 200)
WRITES = 100


def report(name, action):
    from django.db import connection

    queries, started = [], time.perf_counter()
    with connection.execute_wrapper(lambda execute, *arguments: queries.append(1) or execute(*arguments)):
        action()
    print(f"{name}: {len(queries)} queries, {1000 * (time.perf_counter() - started):.0f} ms")


def many_events():
    from django.test import Client

    from tests.support.factories import claim, make_event, make_local
    from tests.support.pulls import store_open_pull
    from tracker import rate_limits
    from tracker.models import Event
    from tracker.queries.cache import forget_all

    rate_limits.CHANGES_PER_MINUTE = 10**6
    root, client = make_local("root", is_administrator=True), Client(HTTP_HOST="localhost")
    client.force_login(root.user)
    for size in SIZES:
        for number in range(Event.objects.count() + 1, size + 1):
            event = make_event(50, slug=f"e{number}", prefix=f"Sprint {number}", repositories=["o/r"])
            claim(event, root, "2")
            store_open_pull(number, f"[Sprint {number} No.1]")
        for name, path in {"My queue": "/queue/", "Home": "/"}.items():
            assert client.get(path).status_code == 200
            report(f"{size} events, {name}, unchanged", lambda path=path: client.get(path))
            forget_all()
            report(f"{size} events, {name}", lambda path=path: client.get(path))
        for offset, title in enumerate(["[Sprint 7 No.3]", "Mend a typo"], 1000 + size):
            report(
                f"{size} events, storing “{title}”", lambda n=offset, title=title: store_open_pull(n, title)
            )
    Event.objects.all().delete()


def many_writes(github):
    """Without the second that GitHub asks for between writes."""
    from docathon.cli import main
    from tests.support.factories import table
    from tracker.publishing import plan
    from tracker.queries import write_budget

    def quietly(*arguments):
        with contextlib.redirect_stdout(io.StringIO()):
            assert main(list(arguments)) == 0

    docs = github.repo("teapot/docs")
    quietly("import", docs.issue(1, table(350)), "--event=tea", "--prefix=Tea", "--set=publish=true")
    for number in range(1, WRITES + 1):
        docs.comment(1, f"writer-{number}", f"/claim {number}")
    with (
        patch.object(write_budget, "GAP", timedelta()),
        patch.object(plan, "open_submissions", wraps=plan.open_submissions) as planning,
    ):
        report(f"`sync` of {WRITES} claim comments", lambda: quietly("sync"))
    print(f"Writes: {len(github.writes)}. Plans: {planning.call_count}")


def main():
    with running_site() as (site, github):
        site.run("migrate")
        os.environ |= site.environment | {"DJANGO_SETTINGS_MODULE": "docathon.settings"}
        django.setup()  # Django can be imported only now that it has the site's settings.
        many_events()
        many_writes(github)


if __name__ == "__main__":
    main()
