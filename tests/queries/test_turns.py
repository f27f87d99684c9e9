import itertools
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.factories import (
    GOOD_PAGE,
    PAGE_PATH,
    WRONG_PAGE,
    exported_pulls,
    make_local,
    make_person,
    title,
)
from tests.support.fake_github import edit, merge
from tracker.actions.events import configure_event
from tracker.actions.reviews import dismiss
from tracker.actions.team import add_member
from tracker.jobs.runner import perform
from tracker.models import Finding, Job, PullRequest


@pytest.fixture
def tick():
    """GitHub's clock, which moves on an hour at every look."""
    hours = itertools.count()
    return lambda: (datetime(2025, 3, 1, tzinfo=UTC) + timedelta(hours=next(hours))).isoformat()


@pytest.fixture
def event(start):
    return start()


@pytest.fixture
def turn(event, sync):
    def after_a_sync(number=101):
        sync()
        return tuple(exported_pulls(event)[number][name] for name in ("turn", "reason"))

    return after_a_sync


def act(docs, pull, step, at):
    login, _, deed = step.partition(" ")
    match deed:
        case "pushes":
            docs.push(pull, {"notes.txt": at}, at)
        case "comments":
            docs.comment(pull["number"], login, "Hello", at)
        case "comments on a line":
            docs.comment_on_line(pull, login, at)
        case _:
            docs.review(pull, login, deed, at)


@pytest.mark.parametrize("sync_each_step", [True, False], ids=["followed", "found later"])
@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("member comments", ("author", "commented")),
        ("member comments on a line", ("author", "commented")),
        ("member CHANGES_REQUESTED, member comments", ("author", "changes_requested")),
        ("member CHANGES_REQUESTED, ann pushes", ("reviewer", "pushed")),
        ("member CHANGES_REQUESTED, ann comments", ("reviewer", "replied")),
        ("member COMMENTED, ann comments on a line", ("reviewer", "replied")),
        ("ann comments, ann pushes, member comments", ("author", "commented")),
        ("member APPROVED, member2 comments, ann comments", ("merge", "approved")),
        ("member APPROVED, ann pushes", ("reviewer", "pushed")),
        ("member CHANGES_REQUESTED, member APPROVED", ("merge", "approved")),
        ("member CHANGES_REQUESTED, ann pushes, member2 APPROVED", ("reviewer", "objection")),
        ("member DISMISSED, member2 APPROVED", ("merge", "approved")),
        ("member PENDING, bob APPROVED, bob comments, member[bot] comments", ("reviewer", "opened")),
    ],
)
def test_whose_turn(docs, tick, turn, sync, steps, expected, sync_each_step):
    pull = docs.pull(title("1"), "ann", at=tick())
    for step in steps.split(", "):
        if sync_each_step:
            sync()
        act(docs, pull, step, tick())
    assert turn() == expected


def test_a_push_answers_a_plain_comment_in_the_same_reading(docs, tick, turn):
    pull = docs.pull(title("1"), "ann", at=tick())
    assert turn() == ("reviewer", "opened")
    for step in ("member comments", "ann pushes"):
        act(docs, pull, step, tick())
    assert turn() == ("reviewer", "pushed")


def test_the_events_own_reviewers_count_and_an_author_never_does(docs, event, tick, turn):
    pull = docs.pull(title("1"), "member", at=tick())
    for step in ("member APPROVED", "bob CHANGES_REQUESTED"):
        act(docs, pull, step, tick())
    assert turn() == ("reviewer", "opened")
    add_member(actor=None, event=event, name="bob", role="reviewer")
    assert turn() == ("author", "changes_requested")


def test_a_reminder_does_not_reset_the_wait(docs, event, tick, turn):
    pull = docs.pull(title("1"), "ann", at=tick())
    act(docs, pull, "member comments", tick())
    act(docs, pull, "ann comments", answered := tick())
    act(docs, pull, "ann comments", tick())
    turn()
    assert exported_pulls(event)[101]["since"] == answered


def test_the_wait_starts_with_the_first_push_after_a_review_or_the_one_that_ends_errors(
    docs, event, tick, turn
):
    pull = docs.pull(title("1"), "ann", {PAGE_PATH: WRONG_PAGE}, at=tick())

    def since_after(*deeds):
        for deed in deeds:
            at = tick()
            docs.push(pull, deed, at) if isinstance(deed, dict) else act(docs, pull, deed, at)
            turn()
        return exported_pulls(event)[101]["since"][11:13]

    turn()
    assert since_after({PAGE_PATH: GOOD_PAGE}, "ann pushes") == "01"
    assert since_after("member CHANGES_REQUESTED", "ann pushes", "ann pushes") == "04"


@pytest.mark.parametrize(
    ("state", "commit", "is_late", "expected"),
    [("APPROVED", None, False, "reviewer"), ("CHANGES_REQUESTED", "old", True, "author")],
)
def test_a_review_that_names_no_commit_or_an_old_one(docs, tick, turn, state, commit, is_late, expected):
    pull = docs.pull(title("1"), "ann", at=tick())
    turn()
    review = docs.review(pull, "member", state, tick())
    act(docs, pull, "ann pushes", tick())
    if is_late:
        docs.reviews.remove(review)
        turn()
        review = docs.review(pull, "member", state, tick())
    review["commit_id"] = commit
    assert turn()[0] == expected


@pytest.mark.parametrize("kinds", [("details", "validate"), ("validate", "details")])
def test_a_comment_beside_a_push_answers_no_error_whichever_job_runs_first(docs, event, tick, turn, kinds):
    pull = docs.pull(title("1"), "ann", at=tick())
    turn()
    docs.push(pull, {PAGE_PATH: WRONG_PAGE}, tick())
    act(docs, pull, "ann comments", tick())
    for kind in ("pulls", *kinds):
        perform(Job.objects.get(kind=kind))
    assert exported_pulls(event)[101]["turn"] == "author"
    act(docs, pull, "ann comments", tick())
    turn()
    configure_event(actor=None, event=event, settings={"profile": "paddle"})
    assert turn() == ("reviewer", "replied")


def test_a_draft_and_a_conflict_stay_with_the_author(docs, tick, turn):
    pull = docs.pull(title("1"), "ann", at=tick(), draft=True)
    assert turn() == ("author", "draft")
    edit(pull, tick(), draft=False, mergeable=None)
    assert turn() == ("reviewer", "opened")
    pull["mergeable"] = False  # The base moved, which GitHub reports as no change.
    assert turn() == ("author", "conflict")
    pull["mergeable"] = None
    assert turn() == ("author", "conflict")
    act(docs, pull, "ann pushes", tick())
    assert turn() == ("reviewer", "pushed")


def test_an_approved_pull_request_that_cannot_merge_says_so(docs, tick, turn, client, github):
    act(docs, docs.pull(title("1"), "ann", at=tick(), mergeable=False), "member APPROVED", tick())
    assert turn() == ("merge", "approved")
    client.force_login(make_person("ann", github.user("ann")["id"]).user)
    page = client.get("/events/tea/pulls/teapot/docs/101/").text
    assert "It has a merge conflict" in page
    assert "resolve the conflict and push" in page


def test_errors_hold_it_until_the_author_replies(docs, tick, turn):
    pull = docs.pull(title("1"), "ann", {PAGE_PATH: WRONG_PAGE}, at=tick())
    act(docs, pull, "ann comments", tick())
    assert turn() == ("author", "errors")
    act(docs, pull, "ann comments", tick())
    assert turn() == ("reviewer", "replied")
    act(docs, pull, "ann pushes", tick())
    assert turn() == ("reviewer", "replied")
    docs.push(pull, {"new.rst": "``open\n"}, tick())
    assert turn() == ("author", "errors")
    act(docs, pull, "ann pushes", tick())
    assert turn() == ("author", "errors")


def test_a_dismissal_outlives_a_push_and_covers_no_other_error(docs, event, tick, turn):
    pull = docs.pull(title("1"), "ann", {PAGE_PATH: WRONG_PAGE}, at=tick())
    turn()
    finding, admin = Finding.objects.get(), make_local("admin", is_administrator=True)
    dismiss(
        actor=admin,
        event=event,
        pull=PullRequest.objects.get(),
        fingerprint=finding.fingerprint,
        reason="Alias",
    )
    docs.push(pull, {PAGE_PATH: "\n\n" + WRONG_PAGE}, tick())
    assert turn() == ("reviewer", "opened")
    docs.push(pull, {PAGE_PATH: WRONG_PAGE + "\n``open\n"}, tick())
    assert turn() == ("author", "errors")


def test_a_check_that_could_not_run_holds_nothing_up(docs, turn):
    docs.pull(title("1"), "ann", head={"sha": "f" * 40})
    assert turn() == ("reviewer", "opened")


def test_a_rivals_merge_says_which_tasks_still_stand(docs, event, tick, turn, client):
    mine = docs.pull(title(" 8、18-20"), "ann", {PAGE_PATH: GOOD_PAGE}, at=tick())
    merge(docs.pull(title("8"), "bob", at=tick()), tick())
    assert turn() == ("reviewer", "opened")
    page = client.get("/events/tea/pulls/teapot/docs/101/").text
    assert "#102 by bob finished No.8." in page
    assert "Remove 8 from this pull request and keep 18-20." in page
    assert f"<code>{title('18-20')}</code>" in page
    act(docs, mine, "member APPROVED", tick())
    merge(docs.pull(title("18-20"), "cat", at=tick()), tick())
    assert turn() == ("superseded", "finished")
    assert exported_pulls(event)[101]["finished_by"] == ["teapot/docs#102", "teapot/docs#103"]


def test_reviews_past_the_first_page_are_read(docs, tick, turn):
    pull = docs.pull(title("1"), "ann", at=tick())
    for _ in range(100):
        act(docs, pull, "member COMMENTED", tick())
    assert turn() == ("author", "commented")
    act(docs, pull, "member APPROVED", tick())
    assert turn() == ("merge", "approved")


def test_only_our_open_pull_requests_cost_requests_and_an_idle_pass_few(github, docs, event, sync):
    for number in range(1, 11):
        docs.pull(title(str(number)), "ann")
    docs.pull("Not ours", "bob", number=500)
    merge(docs.pull(title("11"), "ann", number=501))
    sync()
    assert not [seen for seen in github.seen if "/50" in seen.path]
    github.seen.clear()
    sync()
    assert ({seen.status for seen in github.seen}, len(github.seen)) == ({304}, 4 + 4 * 4)


def test_without_a_token_reviews_leave_requests_for_polling(github, docs, start, sync, settings):
    settings.GITHUB_TOKEN = ""
    start()
    for number in range(1, 21):
        docs.pull(title(str(number)), "ann")
    github.budget = 60
    sync()
    assert 20 < github.budget < 30
    assert Job.objects.filter(kind="details").exists()


@pytest.mark.parametrize(
    ("login", "body", "expected"),
    [
        ("member", "cc @carol", ("reviewer", "opened")),
        ("member", "/lgtm", ("merge", "approved")),
        ("member-ci-robot", "The build is queued.", ("reviewer", "opened")),
        ("member-helper", "The build is queued.", ("reviewer", "opened")),
        ("stranger", "/lgtm", ("reviewer", "opened")),
        ("ann", "/lgtm", ("reviewer", "opened")),
    ],
)
def test_only_a_word_to_the_author_passes_the_turn(docs, event, turn, tick, login, body, expected):
    configure_event(actor=None, event=event, settings={"bots": "@Member-Helper"})
    docs.pull(title("1"), "ann", at=tick())
    docs.comment(101, login, body, tick())
    assert turn() == expected


def test_github_is_asked_who_may_review(docs, turn, tick, event):
    docs.permissions["hidden"] = "write"
    pull = docs.pull(title("1"), "ann", at=tick())
    docs.review(pull, "stranger", "APPROVED", tick())
    docs.review(pull, "hidden", "CHANGES_REQUESTED", tick())
    assert turn() == ("author", "changes_requested")
    assert exported_pulls(event)[101]["unconfirmed_reviews"] == []


def test_where_github_does_not_say_an_organizer_confirms_the_reviewer(
    docs, turn, tick, event, organize, client
):
    docs.permissions = None
    docs.review(docs.pull(title("1"), "ann", at=tick()), "hidden", "CHANGES_REQUESTED", tick())
    assert turn() == ("reviewer", "opened")
    assert "Asked for changes" in client.get("/events/tea/queue/").text
    rule = organize(event)
    assert "Confirm as a reviewer" in client.get("/events/tea/attention/").text
    rule("reviewer", person="hidden")
    assert turn() == ("author", "changes_requested")


def test_neither_a_second_approval_nor_a_ping_resets_the_wait(docs, turn, tick, event):
    pull = docs.pull(title("1"), "ann", at=tick())
    for step in ("member CHANGES_REQUESTED", "ann comments"):
        act(docs, pull, step, tick())
    turn()
    since = exported_pulls(event)[101]["since"]
    for step in ("member-2 APPROVED", "ann comments"):
        act(docs, pull, step, tick())
        assert (turn()[0], exported_pulls(event)[101]["since"]) == ("reviewer", since)


def test_github_is_asked_again_soon_while_it_works_out_a_conflict(docs, turn):
    pull = docs.pull(title("1"), "ann", mergeable=None)
    turn()
    assert Job.objects.get(kind="details").not_before - datetime.now(UTC) < timedelta(seconds=10)
    pull["mergeable"] = True
    turn()
    assert Job.objects.get(kind="details").not_before - datetime.now(UTC) > timedelta(minutes=14)


@pytest.mark.parametrize(
    ("body", "is_told"),
    [
        ("Fixes #1", True),
        ("resolves: https://github.com/teapot/docs/issues/1", True),
        ("Towards #1. Fixes #12", False),
        ("<!-- Write: Fixes #1 -->", False),
    ],
)
def test_a_keyword_that_would_close_the_tracking_issue_draws_a_warning(docs, turn, client, body, is_told):
    docs.pull(title("1"), "ann", body=body)
    turn()
    assert ("will close the event" in client.get("/events/tea/queue/").text) == is_told


def test_any_reviewer_can_take_back_an_approval_command(docs, turn, tick):
    docs.pull(title("1"), "ann", at=tick())
    docs.comment(101, "member-a", "/lgtm", tick())
    assert turn()[0] == "merge"
    docs.comment(101, "member-b", "/lgtm cancel", tick())
    assert turn()[0] == "reviewer"
