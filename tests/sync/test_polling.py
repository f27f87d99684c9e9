import re
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from tests.support.factories import make_event, statuses, title
from tests.support.fake_github import TOKEN, edit, merge
from tracker.actions import job_queue
from tracker.jobs.kinds import JobKind
from tracker.jobs.runner import perform
from tracker.models import Job, PullRequest
from tracker.queries.polling import poll_interval


def fill(repo, count):
    for day in range(count):
        at = datetime(2025, 2, 1, tzinfo=UTC) + timedelta(hours=day)
        merge(repo.pull("Unrelated", "bob", at=at.isoformat()), at=at.isoformat())


def test_an_idle_pass_is_all_conditional(github, docs, start, sync):
    fill(docs, 250)
    docs.comment(1, "ann", "/claim 1")
    start()
    sync()
    github.seen.clear()
    sync()
    assert [request.status for request in github.seen] == [304] * 4


def test_a_change_costs_one_page_however_long_the_history(github, docs, start, sync):
    fill(docs, 250)
    event = start()
    sync()
    docs.pull(title("1"), "ann")
    github.seen.clear()
    sync()
    assert sum("/pulls?" in request.path for request in github.seen) == 1
    assert statuses(event) == {"1": "in_review"}


def test_a_repository_is_polled_once_for_all_its_events(docs, start, sync):
    tea, cups = start(), start(slug="cups", issue=2, prefix="Cups")
    docs.pull("[Cups No.2]", "ann")
    sync()
    assert Job.objects.filter(kind="pulls").count() == 1
    assert (statuses(tea), statuses(cups)) == ({}, {"2": "in_review"})


def test_the_first_sync_says_when_it_resumes_and_goes_on_where_it_stopped(
    github, docs, start, sync, settings, client
):
    settings.GITHUB_TOKEN = ""
    merge(docs.pull(title("1"), "ann", at="2025-01-05"), at="2025-01-06")
    fill(docs, 350)
    event = start()
    github.budget = 3
    sync(expect=1)
    page = client.get("/events/tea/").text
    assert "Pull requests read so far: 200" in page
    assert "DOCATHON_GITHUB_TOKEN" in page
    assert datetime.fromtimestamp(github.reset_at, UTC).isoformat() in page

    github.budget = None
    github.seen.clear()
    sync(expect=1)
    assert (github.seen, job_queue.take_unannounced()) == ([], [])

    settings.GITHUB_TOKEN = TOKEN
    assert len(job_queue.take_unannounced()) == 2
    docs.pull(title("2"), "ann")
    sync()
    assert "&page=3&" in github.seen[0].path
    assert statuses(event) == {"1": "done", "2": "in_review"}
    assert PullRequest.objects.count() == 352
    assert "Last synced with GitHub" in client.get("/events/tea/").text


def test_polling_is_every_minute_with_a_token(start, sync):
    event = start()
    sync()
    for job in Job.objects.reading(event):
        assert timedelta(seconds=50) < job.not_before - timezone.now() <= timedelta(seconds=60)


@pytest.mark.parametrize("repositories", [1, 4, 12])
def test_polling_without_a_token_stays_within_the_anonymous_limit(
    github, docs, start, sync, settings, repositories
):
    settings.GITHUB_TOKEN = ""
    start(*(f"--repo={github.repo(f'teapot/more-{n}').name}" for n in range(1, repositories)))
    sync()
    docs.comment(1, "ann", "/claim 1")
    github.seen.clear()
    sync()
    assert len(github.seen) * (timedelta(hours=1) / poll_interval()) <= 60


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        ((429, {"Retry-After": "90"}, {}), "rate_limit"),
        ((403, {}, {"message": "You have exceeded a secondary rate limit"}), "rate_limit"),
        ((403, {}, {"message": "Resource not accessible"}), "denied"),
        ((502, {}, b"<html>"), "failed"),
        ((200, {}, b"<html>"), "failed"),
    ],
)
def test_a_failure_is_tried_once_and_then_later(github, start, answer, problem):
    start()
    github.seen.clear()
    github.before_answer = lambda path: answer
    job = Job.objects.get(kind="pulls")
    assert perform(job)
    job.refresh_from_db()
    # After a refusal, one request without credentials asks whether the repository is still public.
    assert (job.problem, len(github.seen)) == (problem, 2 if problem == "denied" else 1)
    assert job.not_before > timezone.now() + timedelta(seconds=50)


def test_one_missing_repository_stalls_no_other(docs, start, sync, capsys):
    event = start("--repo=teapot/a-typo")
    docs.pull(title("1"), "ann")
    sync(expect=1)
    assert statuses(event) == {"1": "in_review"}
    assert "teapot/a-typo was not found on GitHub" in capsys.readouterr().err


@pytest.mark.parametrize("token", [TOKEN, ""])
def test_an_event_hides_when_its_repository_turns_private(docs, start, sync, settings, client, token):
    settings.GITHUB_TOKEN = token
    start()
    docs.private = True
    sync(expect=0 if token else 1)
    assert client.get("/events/tea/").status_code == 404
    docs.private = False
    sync()
    assert client.get("/events/tea/").status_code == 404
    start("--set=private=false")
    assert client.get("/events/tea/").status_code == 200


def test_a_job_goes_to_one_worker_and_a_lost_message_is_sent_again(start):
    def announced():
        return sorted(job.kind for job in job_queue.take_unannounced())

    start()
    assert (announced(), announced()) == (["clock", "comments", "paths", "pulls"], [])
    taken = Job.objects.get(kind="pulls").pk
    assert [bool(job_queue.lease(taken)), bool(job_queue.lease(taken))] == [True, False]
    Job.objects.exclude(kind="clock").update(sent_at=timezone.now() - job_queue.RESEND_AFTER)
    assert announced() == ["comments", "paths"]


def test_reviews_are_read_after_whatever_else_is_due(db):
    for kind in (JobKind.DETAILS, JobKind.COMMENTS, JobKind.PUBLISH):
        job_queue.request(kind, [1])
    assert [job_queue.lease_next(JobKind).kind for _ in range(3)] == ["comments", "publish", "details"]


def test_work_asked_for_while_it_runs_stays_owed(db):
    job_queue.request(JobKind.VALIDATE, [1])
    running = job_queue.lease(Job.objects.get().pk)
    job_queue.request(JobKind.VALIDATE, [1])
    job_queue.finish(running, again_at=None)
    assert Job.objects.due().count() == 1


@pytest.mark.parametrize("answer", ["public", "private", (401, {}, {}), (502, {}, {}), (429, {}, {})])
def test_an_event_from_a_file_shows_only_once_github_calls_its_repository_public(
    docs, github, client, answer
):
    make_event(repositories=[docs.name], are_public=False)
    assert ("/events/tea/" in client.get("/").text, github.seen) == (False, [])
    docs.private, github.before_answer = (
        answer == "private",
        lambda path: isinstance(answer, tuple) and answer,
    )
    expected = 200 if answer == "public" else 404
    assert [client.get(path).status_code for path in ("/events/tea/", "/api/v1/events/tea")] == [404, 404]
    assert github.seen == [], "no visitor's request calls GitHub"
    perform(Job.objects.get(kind="pulls"))
    github.seen.clear()
    assert (client.get("/events/tea/").status_code, github.seen) == (expected, [])


@pytest.mark.publishes
def test_a_large_event_is_cheap_at_first_and_when_idle(github, docs, start, sync, unpaced):
    others = [github.repo(f"teapot/{name}") for name in ("code", "site")]
    for repo, count in zip([docs, *others], [1988, 1000, 1000], strict=True):
        fill(repo, count)
    for number in range(1, 201):
        docs.comment(1, f"writer-{number}", f"/claim {number}", at="2025-01-02")
    ours = {docs.pull(title(str(number)), f"writer-{number}")["number"] for number in range(1, 11)}
    merge(docs.pull(title("11"), "ann"))
    docs.pull("Unrelated", "bob")
    body = "| No. | Task | Status |\n|-|-|-|\n" + "".join(f"| {n} | brew {n} | |\n" for n in range(1, 347))
    start("--set=publish=true", *(f"--repo={repo.name}" for repo in others), body=body)
    for number in ours:
        edit(docs.pulls[number], at=(timezone.now() + timedelta(seconds=1)).isoformat())
    github.seen.clear()
    sync()
    asked = (re.search(r"/(?:pulls|issues)/(\d+)", request.path) for request in github.seen)
    assert (PullRequest.objects.count(), {int(match[1]) for match in asked if match}) == (4000, {1, *ours})
    assert ("@writer-200" in docs.issues[1]["body"], len(docs.statuses)) == (True, 10)
    github.seen.clear()
    sync()
    assert len(github.seen) <= 30
    assert {(request.is_conditional, request.status) for request in github.seen} == {(True, 304)}
