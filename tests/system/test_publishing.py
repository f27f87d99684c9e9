import threading

import pytest
import requests

from tests.support.factories import PREFIX, table
from tests.support.fake_github import SECRET, signed
from tests.support.services import eventually

pytestmark = pytest.mark.publishes


def test_a_server_killed_in_the_middle_of_a_write_does_not_repeat_it(site, github):
    docs, has_written, is_dead = github.repo("teapot/docs"), threading.Event(), threading.Event()
    site.environment["DOCATHON_WEBHOOK_SECRET"] = SECRET
    site.run("import", docs.issue(1, table(2)), "--event=tea", f"--prefix={PREFIX}", "--set=publish=true")
    site.run("sync")
    site.serve()
    github.after_write = lambda path: has_written.set() or (is_dead.wait(30) and None)
    docs.comment(1, "ann", "/claim 1, 9")
    body, headers = signed(docs.payload(issue=docs.issues[1]), "issue_comment")
    assert requests.post(f"{site.url}/webhooks/github/", body, headers=headers).status_code == 202
    assert has_written.wait(30)
    site.stop()
    is_dead.set()
    site.serve()
    site.run("sync")  # beside the worker
    eventually(lambda: "@ann" in docs.issues[1]["body"])
    assert (len(docs.posted(1)), len(docs.reactions)) == (1, 1)
    said = site.run("doctor")
    assert ("Both job queues respond" in said, "[OK] Webhook" in said) == (True, True)
