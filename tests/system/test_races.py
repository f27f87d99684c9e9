import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from threading import Barrier

import requests

from tests.support.factories import PREFIX, table, title
from tests.support.fake_github import merge

RACERS = 16
# An import that stops, just before it commits, until a line arrives.
PAUSED_IMPORT = """
import sys, django
django.setup()
from docathon.cli import main
from tracker.actions import events
relink_all = events.relink_all
events.relink_all = lambda event: (relink_all(event), print("linked", flush=True), input())
sys.exit(main())
"""


def test_racing_claims_have_one_winner_and_never_pass_the_limit(any_site):
    (any_site.folder / "list.md").write_text(table(40))
    any_site.run("import", "list.md", "--event=tea", "--set=claim_limit=3")
    greedy, *rivals = any_site.run("token", "greedy", *(f"rival-{n}" for n in range(RACERS))).split()
    any_site.serve()
    start = Barrier(RACERS)

    def claim(token, task):
        start.wait()
        headers = {"Authorization": f"Bearer {token}"}
        return requests.post(
            f"{any_site.url}/api/v1/events/tea/claims", json={"tasks": str(task)}, headers=headers
        ).status_code

    with ThreadPoolExecutor(RACERS) as pool:
        for task in (1, 2, 3):
            assert sorted(pool.map(claim, rivals, [task] * RACERS)) == [200] + [409] * (RACERS - 1)
        assert sorted(pool.map(claim, [greedy] * RACERS, range(10, 10 + RACERS))) == [200] * 3 + [409] * (
            RACERS - 3
        )

    holders = [[claim["login"] for claim in task["claims"]] for task in any_site.export("tea")["tasks"]]
    assert list(map(len, holders[:3])) == [1, 1, 1]
    assert holders.count(["greedy"]) == 3


def test_a_new_event_gets_a_pull_request_that_is_read_during_its_import(any_site, github):
    docs = github.repo("teapot/docs")
    any_site.run("import", docs.issue(1, table(3)), "--event=old", "--prefix=Old")
    any_site.run("sync")
    merge(docs.pull(title("1"), "ann"))
    command = [sys.executable, "-c", PAUSED_IMPORT, "import", docs.issue(2, table(3)), "--event=tea"]
    environment = any_site.environment | {"DJANGO_SETTINGS_MODULE": "docathon.settings"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([*command, f"--prefix={PREFIX}"], env=environment, **pipes) as importing,
        ThreadPoolExecutor() as pool,
    ):
        assert importing.stdout.readline() == "linked\n"
        syncing = pool.submit(any_site.run, "sync")
        wait([syncing], timeout=3)  # It may well be waiting for the import.
        importing.communicate("\n")
        syncing.result()
    any_site.run("sync")
    assert any_site.export("tea")["tasks"][0]["status"] == "done"
