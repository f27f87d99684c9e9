import re
import threading
import time

import psycopg
import pytest
import requests

from tests.support import services
from tests.support.cluster import cluster
from tests.support.crowd import Crowd, holders
from tests.support.factories import PAGE_PATH, PREFIX, WRONG_PAGE, table, title
from tests.support.fake_github import SECRET, signed
from tests.support.services import eventually


def with_errors(site):
    return requests.get(f"{site.url}/api/v1/events/tea/queue?turn=author").json().get("count")


@pytest.fixture
def servers(site, postgresql_url, redis_url):
    """A PostgreSQL of its own, since the test may restart it."""
    with services.postgresql() as postgresql:
        site.environment |= {"DATABASE_URL": f"{postgresql}/postgres", "REDIS_URL": redis_url}
        yield postgresql, redis_url


@pytest.mark.publishes
@pytest.mark.slow
def test_killing_a_worker_then_redis_then_postgresql_under_load_loses_nothing(site, github, servers):
    docs, (postgresql, redis), is_fetching = github.repo("teapot/docs"), servers, threading.Event()
    site.environment["DOCATHON_WEBHOOK_SECRET"] = SECRET
    github.before_git = lambda path: is_fetching.is_set() or is_fetching.set() or time.sleep(3)

    def tell(payload, name):
        body, headers = signed(payload, name)
        eventually(lambda: requests.post(f"{site.url}/webhooks/github/", body, headers=headers).ok)

    with cluster(site, "worker", "validation") as running:
        site.run(
            "import", docs.issue(1, table(60)), "--event=tea", f"--prefix={PREFIX}", "--set=publish=true"
        )
        crowd = Crowd(site, 40)
        (race := threading.Thread(target=crowd.race, args=["tea", 50, 20])).start()
        tell(
            docs.payload(pull_request=docs.pull(title("51"), "ann", {PAGE_PATH: WRONG_PAGE})), "pull_request"
        )
        assert is_fetching.wait(30)
        running.kill("validation")
        running.kill("worker")
        for name in ("validation-2", "worker-2"):
            running.start(name)
        for number, server in enumerate([redis, postgresql], 52):
            time.sleep(3)
            tell(
                docs.payload(issue=docs.issues[1], comment=docs.comment(1, "bob", f"/claim {number}")),
                "issue_comment",
            )
            server.restart()
        race.join()
        eventually(lambda: (with_errors(site), len(docs.reactions), len(docs.posted(101))) == (1, 2, 1), 150)
        assert running.is_healthy()
        assert [process.poll() for process in running.processes.values()] == [None] * 4
    held = holders(site, "tea")
    assert len(crowd.won) > 20
    assert [
        (task, login) for task, login in [*crowd.won, ("52", "bob"), ("53", "bob")] if held[task] != [login]
    ] == []


def test_two_workers_validate_at_once_and_nothing_twice(site, github, servers):
    docs, both_are_fetching, fetches = github.repo("teapot/docs"), threading.Barrier(2), []
    for number in range(1, 7):
        docs.pull(title(str(number)), "ann", {PAGE_PATH.replace("pour", f"p{number}"): WRONG_PAGE})

    def meet(path):
        fetches.append(None)
        if len(fetches) <= 2:
            both_are_fetching.wait(30)

    github.before_git = meet
    with cluster(site, "worker") as running:
        for name in ("validation-1", "validation-2"):
            running.start(name, "--threads=1")
        running.wait_for("validation-1", "validation-2")
        site.run("import", docs.issue(1, table(6)), "--event=tea", f"--prefix={PREFIX}")
        eventually(lambda: with_errors(site) == 6)
    with psycopg.connect(site.environment["DATABASE_URL"]) as database:
        assert database.execute("SELECT last_value FROM tracker_run_id_seq").fetchone() == (6,)
    fetched = [
        [ref.parent.name for ref in site.folder.glob(f"validation-{n}/mirrors/*/refs/pulls/*/head")]
        for n in (1, 2)
    ]
    assert (all(fetched), both_are_fetching.broken) == (True, False)
    assert sorted(fetched[0] + fetched[1]) == [str(number) for number in range(101, 107)]


def test_a_repository_that_hangs_holds_up_no_other_event(site, github):
    slow, docs, is_over = github.repo("saucer/slow"), github.repo("teapot/docs"), threading.Event()
    for number in range(1, 16):
        slow.pull(title(str(number)), "ann", {PAGE_PATH: WRONG_PAGE})
    hanging = []

    def hang(path):
        if kind := re.search(rf"/slow/(pulls)/|/(git)/{slow.id}", path):
            hanging.append(kind[1] or kind[2])
            is_over.wait(60)

    github.before_answer = github.before_git = hang
    site.run("import", slow.issue(1, table(15)), "--event=slow", f"--prefix={PREFIX}")
    site.serve("--threads=1")
    eventually(lambda: len(set(hanging)) == 2)
    docs.review(docs.pull(title("1"), "bob"), "member-eve", "CHANGES_REQUESTED")
    docs.pull(title("2"), "cat", {PAGE_PATH: WRONG_PAGE})
    site.run("import", docs.issue(1, table(2)), "--event=tea", f"--prefix={PREFIX}")
    eventually(lambda: with_errors(site) == 2)
    assert [request for request in github.seen if "/slow/pulls/" in request.path] == []
    assert sorted(hanging) == ["git", "pulls"]
    is_over.set()


def test_the_one_process_server_survives_sigkill(site, github):
    docs, is_fetching = github.repo("teapot/docs"), threading.Event()
    site.run("import", docs.issue(1, table(60)), "--event=tea", f"--prefix={PREFIX}")
    docs.pull(title("51"), "ann", {PAGE_PATH: WRONG_PAGE})
    github.before_git = lambda path: is_fetching.is_set() or is_fetching.set() or time.sleep(8)
    crowd, port = Crowd(site, 30), services.free_port()
    site.serve(f"--port={port}")
    (race := threading.Thread(target=crowd.race, args=["tea", 50, 8])).start()
    eventually(lambda: is_fetching.is_set() and len(crowd.won) > 5)
    site.stop()
    site.serve(f"--port={port}")
    race.join()
    eventually(lambda: with_errors(site) == 1)
    held = holders(site, "tea")
    assert [(task, login) for task, login in crowd.won if held[task] != [login]] == []
