import re
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from docathon.cli import make_parser
from tests.support.factories import (
    GOOD_PAGE,
    PAGE_PATH,
    WRONG_PAGE,
    exported,
    exported_pulls,
    people_on,
    statuses,
    table,
    title,
)
from tests.support.fake_github import TOKEN, edit, merge
from tracker.actions import job_queue
from tracker.actions.events import configure_event
from tracker.actions.team import add_member
from tracker.commands import doctor, imports
from tracker.github import connection
from tracker.jobs.runner import perform
from tracker.models import Event, Finding, Job, Write

pytestmark = [pytest.mark.publishes, pytest.mark.usefixtures("unpaced")]


@pytest.fixture
def event(start, docs):
    """It owes every kind of write."""
    event = start("--set=publish=true")
    docs.comment(1, "ann", "/claim 2, 99")
    docs.pull(title("1"), "bob", {PAGE_PATH: WRONG_PAGE})
    return event


def written(docs):
    counted = (
        docs.posted(1),
        docs.reactions,
        docs.posted(101),
        docs.statuses,
        docs.reviews,
        docs.github.edits,
    )
    return [len(each) for each in counted]


@pytest.mark.parametrize("when", ["before_write", "after_write"])
@pytest.mark.parametrize("fault", ["502", "time-out"])
def test_a_failed_or_unanswered_write_is_made_exactly_once(
    event, docs, github, sync, when, fault, monkeypatch, capsys
):
    monkeypatch.setattr(connection, "TIMEOUT_SECONDS", 1)
    setattr(
        github,
        when,
        lambda path: time.sleep(1.2 * (fault == "time-out" and "comments" in path)) or (502, {}, {}),
    )
    sync(1)
    assert capsys.readouterr().err.count("\n") == 1
    setattr(github, when, lambda path: None)
    sync()
    assert written(docs) == [1] * 6


@pytest.mark.parametrize("status", [403, 429])
def test_when_github_asks_us_to_wait_nothing_is_sent_until_then(
    event, docs, github, sync, time_machine, status, organize, client
):
    github.before_write = lambda path: (status, {"Retry-After": "120"}, {})
    sync(1)
    github.before_write = lambda path: None
    github.seen.clear()
    sync(1)
    organize(event)
    assert (github.seen, "rate limit" in client.get("/events/tea/attention/").text) == ([], True)
    time_machine.move_to(timezone.now() + timedelta(seconds=121))
    sync()
    assert written(docs) == [1] * 6


@pytest.mark.parametrize(
    "answer", [(429, {"Retry-After": "900"}, {}), (502, {}, {}), (403, {}, {"message": "Suspended"})]
)
def test_trouble_with_one_installation_stalls_no_other(app, event, docs, github, sync, answer):
    cups = github.repo("saucer/cups")
    arguments = ["import", cups.issue(1, table(3)), "--event=cups", "--prefix=Cups", "--set=publish=true"]
    imports.run(make_parser().parse_args(arguments))
    sync()
    edit(docs.pulls[101], body="Changed")
    cups.comment(1, "ann", "/claim 2")
    cups.review(cups.pull("[Cups No.1]", "bob", {PAGE_PATH: GOOD_PAGE}), "member-eve", "APPROVED")
    github.before_answer = lambda path: "/repos/teapot/" in path and answer
    github.seen.clear()
    sync(1)
    assert (len(cups.reactions), len(cups.posted(101))) == (1, 1)
    assert exported_pulls(Event.objects.get(slug="cups"))[101]["turn"] == "merge"
    assert not any("teapot/docs/pulls/101" in request.path for request in github.seen)


def test_a_borrowed_installation_pauses_with_its_owner(app, event, github, sync):
    sync()
    github.before_answer = lambda path: "/repos/" in path and (429, {"Retry-After": "900"}, {})
    sync(1)
    github.seen.clear()
    add_member(actor=None, event=event, name="eve", role="reviewer")
    assert perform(Job.objects.get(kind="people"))
    assert [request.path for request in github.seen if not request.path.startswith("/app/")] == []


def test_one_unreadable_pull_request_holds_up_no_other(docs, github, start, sync):
    docs.pull("Old", "ann", at="2024-01-01")
    for _ in range(100):
        docs.pull("Unrelated", "bob", at="2024-06-01")
    event = start(body="| No. | Task | Status |\n|-|-|-|\n| 1 | a | 🚧 @ann #101 |\n| 2 | b | |\n")
    github.before_answer = lambda path: path.endswith("/pulls/101") and (502, {}, {})
    number = docs.pull(title("2"), "bob", {PAGE_PATH: WRONG_PAGE})["number"]
    sync()
    assert (exported_pulls(event)[number]["reason"], statuses(event)["1"]) == ("errors", "in_review")


def test_a_check_waits_for_a_source_that_is_not_read_yet(docs, github, start, sync):
    library = github.repo("teapot/library")
    library.main = library.git.commit({"python/paddle/__init__.py": "def pour_(mugs): ...\n"}, library.main)
    event, _ = start(), start(slug="second", issue=2, prefix="Other")
    docs.pull(title("1"), "ann", {PAGE_PATH: GOOD_PAGE})
    sync()
    configure_event(actor=None, event=event, settings={"source": library.name})
    perform(Job.objects.get(kind="validate"))
    sync()
    assert Finding.objects.filter(rule="api-drift").exists()


def test_a_limit_that_names_no_end_is_given_longer_each_time(start, github, sync, time_machine):
    start()
    github.before_answer = lambda path: (403, {}, {"message": "You have exceeded a secondary rate limit"})
    github.seen.clear()
    time_machine.move_to(timezone.now(), tick=False)
    asked_in = []
    for minute in range(16):
        sync(1)
        asked_in += [minute] * len(github.seen)
        github.seen.clear()
        time_machine.shift(timedelta(minutes=1))
    assert asked_in == [0, 1, 3, 7, 15]


def test_one_refused_write_stalls_no_other_and_the_organizer_sees_it(
    event, docs, github, sync, organize, client
):
    github.before_write = lambda path: "statuses" in path and (403, {}, {"message": "Not accessible"})
    sync(1)
    organize(event)
    assert written(docs) == [1, 1, 1, 0, 1, 1]
    assert "refused access to teapot/docs#101" in client.get("/events/tea/attention/").text


def test_a_worker_that_lost_its_lease_writes_nothing(event, docs, github, sync, time_machine):
    for job in Job.objects.reading(event):
        perform(job)
    slow = job_queue.lease(Job.objects.get(kind="publish").pk)
    time_machine.move_to(timezone.now() + job_queue.LEASE)
    assert job_queue.lease(slow.pk)
    perform(slow)
    assert (github.writes, job_queue.lease(slow.pk, even_if_early=True)) == ([], None)


def test_an_expired_token_loses_nothing(event, docs, github, sync):
    sync()
    owner = github.tokens.pop(TOKEN)
    docs.comment(1, "cat", "/claim 3")
    sync(1)
    github.tokens[TOKEN] = owner
    sync()
    assert people_on(event) == {"1": ["bob"], "2": ["ann"], "3": ["cat"]}


@pytest.mark.parametrize("is_name_reused", [False, True])
def test_a_renamed_repository_and_login_are_followed(event, docs, github, sync, is_name_reused):
    sync()
    docs.rename("teapot/manual")
    github.rename_user("bob", "robert")
    if is_name_reused:
        github.repo("teapot/docs").issue(1, "Another issue")
    merge(docs.pulls[101])
    sync()
    assert exported(event)["1"]["claims"] == [
        {"login": "robert", "status": "done", "pulls": ["teapot/manual#101"]}
    ]
    assert ("Merged" in docs.posted(101)[0], "@robert (1)" in docs.issues[1]["body"]) == (True, True)


def test_a_deleted_account_loses_neither_claim_nor_credit(event, docs, sync):
    sync()
    edit(docs.comments[0], user=None)
    merge(docs.pulls[101])
    edit(docs.pulls[101], user={"id": 10137, "login": "ghost"})
    sync()
    assert (people_on(event), exported(event)["1"]["done_by"]) == ({"1": ["bob"], "2": ["ann"]}, "bob")


def test_a_force_push_of_3000_files(event, docs, sync):
    sync()
    files = {f"src/{number}.c": "" for number in range(3000)} | {PAGE_PATH: GOOD_PAGE}
    edit(docs.pulls[101], head={"sha": docs.git.commit(files, docs.main, "refs/pull/101/head"), "repo": None})
    sync()
    assert (exported_pulls(event)[101]["turn"], docs.statuses[-1]["state"], len(docs.posted(101))) == (
        "reviewer",
        "success",
        1,
    )


def test_an_app_reads_fetches_and_writes_and_renews_its_token(app, event, docs, github, sync):
    docs.private = True
    sync()
    assert (written(docs), docs.comments[-1]["user"]["login"]) == ([1] * 6, "tea-bot[bot]")
    assert sum("access_tokens" in request.path for request in github.seen) == 1
    github.tokens.clear()
    docs.comment(1, "cat", "/claim 3")
    sync()
    assert statuses(event)["3"] == "claimed"


def examine(capsys):
    capsys.readouterr()
    return doctor.run(make_parser().parse_args(["doctor"])), capsys.readouterr().out


def test_the_doctor_names_each_fault_and_its_cure(app, event, github, settings, capsys, monkeypatch):
    monkeypatch.setattr("tracker.sync.doctor.WORKER_SECONDS", 0)
    code, said = examine(capsys)
    assert (code, "[OK] Credentials: The site connects to GitHub as tea-bot[bot]" in said) == (0, True)
    assert all(
        part in said for part in ("5000 of 5000", "add a webhook", "start docathon serve", "git version")
    )
    github.app_permissions["statuses"] = "read"
    code, said = examine(capsys)
    assert (code, "grant write access to: Commit statuses." in said) == (1, True)
    settings.GITHUB_APP_KEY = "-----no key"
    assert "GitHub rejected the App" in examine(capsys)[1]
    settings.GITHUB_APP_ID, settings.GITHUB_TOKEN = "", "expired"
    code, said = examine(capsys)
    assert (code, "Create a new token" in said, github.writes) == (1, True, [])


def test_a_lost_answer_is_found_after_the_credentials_change(event, docs, github, sync):
    github.after_write = lambda path: (502, {}, {})
    sync(1)
    github.after_write, github.tokens[TOKEN] = lambda path: None, "member-successor"
    sync()
    assert [len(each) for each in (docs.posted(1), docs.posted(101), docs.reviews)] == [1, 1, 1]


@pytest.mark.parametrize(("status", "most"), [(403, 4), (502, 10)])
def test_writes_that_all_fail_are_not_all_tried(start, docs, github, sync, status, most):
    start("--set=publish=true")
    for number in range(30):
        docs.comment(1, f"writer-{number}", "/claim 99")
    github.before_write = lambda path: (status, {}, {})
    sync(1)
    assert len(github.writes) == most
    github.before_write = lambda path: None
    sync()
    assert len(docs.posted(1)) == 30


@pytest.mark.parametrize(
    ("scopes", "is_enough"),
    [("repo:status", False), ("", False), ("gist, public_repo", True), ("repo", True)],
)
def test_the_doctor_reads_each_scope_of_a_classic_token(
    event, github, capsys, monkeypatch, scopes, is_enough
):
    monkeypatch.setattr("tracker.sync.doctor.WORKER_SECONDS", 0)
    github.scopes = scopes
    code, said = examine(capsys)
    assert (code == 0, "grant write access to: Issues, Pull requests" not in said) == (is_enough, is_enough)


@pytest.mark.parametrize("is_listed_as_locked", [True, False])
def test_locked_pull_requests_silence_no_other(docs, github, start, sync, is_listed_as_locked):
    start("--set=publish=true")
    for number in range(1, 6):
        docs.pull(title(str(number)), f"writer-{number}", locked=number < 5 and is_listed_as_locked)
    github.before_write = lambda path: (
        re.search("issues/10[1-4]/", path) and (403, {}, {"message": "The issue is locked."})
    )
    sync(0 if is_listed_as_locked else 1)
    assert (len(docs.posted(105)), len(docs.statuses)) == (1, 5)


def test_suggestions_that_github_rejects_are_logged_as_failed(event, github, sync):
    github.before_write = lambda path: (
        path.endswith("/reviews") and (422, {}, {"message": "Line not in diff"})
    )
    sync()
    assert Write.objects.get(kind="suggestions").error == "HTTP 422: Line not in diff"


def test_a_rejection_and_a_fault_of_our_own_are_not_blamed_on_the_connection(
    event, github, sync, capsys, monkeypatch
):
    github.before_write = lambda path: path.endswith("/1/comments") and (422, {}, {"message": "spammed"})
    monkeypatch.setattr("tracker.github.writer.Writer.react", lambda *arguments: 1 / 0)
    sync(1)
    said = capsys.readouterr().err
    assert [words in said for words in ("as spam", "Docathon had an internal error", "connection")] == [
        True,
        True,
        False,
    ]
