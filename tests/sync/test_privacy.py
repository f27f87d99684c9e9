"""What is private on GitHub is not shown here, and stays so until an organizer says otherwise."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from tests.support.factories import (
    GOOD_PAGE,
    PAGE_PATH,
    claim,
    exported_pulls,
    make_person,
    people_on,
    statuses,
    table,
    title,
)
from tests.support.fake_github import TOKEN
from tracker.actions import job_queue
from tracker.jobs.runner import perform
from tracker.models import Job

BOARD = "/events/tea/"


def is_shown(path=BOARD):
    return Client().get(path).status_code == 200


def test_any_event_can_be_made_private(start, sync):
    start("--set=private=true")
    sync()
    assert (is_shown(), is_shown("/api/v1/events/tea"), BOARD in Client().get("/").text) == (False,) * 3
    start("--set=private=false")
    assert is_shown()


def test_organizers_are_told_why_an_event_stays_private(docs, start, sync, organize, client):
    docs.private = True
    organize(start())
    docs.private = False
    sync()
    assert not is_shown()
    assert "because a part of it was private" in client.get(f"{BOARD}attention/").text


@pytest.mark.publishes
def test_a_public_repository_of_a_server_in_private_mode_is_private(docs, github, start, sync, unpaced):
    github.is_in_private_mode = True
    start("--set=publish=true")
    docs.comment(1, "ann", "/claim 1")
    sync()
    assert (is_shown(), len(docs.reactions)) == (False, 1)

    start(f"--repo={github.repo('teapot/secret', private=True).name}")
    docs.comment(1, "ann", "/claim 2")
    sync()
    assert len(docs.reactions) == 1


def test_a_server_that_enters_private_mode_is_noticed(github, start, sync, time_machine):
    start()
    sync()
    assert is_shown()
    github.is_in_private_mode = True
    time_machine.move_to(timezone.now() + timedelta(minutes=61))
    sync()
    assert not is_shown()


def test_a_refused_token_does_not_keep_a_private_repository_on_show(docs, github, start, sync):
    start()
    del github.tokens[TOKEN]
    sync(expect=1)
    assert is_shown()
    docs.private = True
    sync(expect=1)
    assert not is_shown()


@pytest.mark.parametrize("token", [TOKEN, ""])
def test_an_issue_that_moves_to_a_private_repository_is_not_followed(
    docs, github, start, sync, settings, token
):
    settings.GITHUB_TOKEN = token
    event = start()
    docs.transfer(1, secret := github.repo("teapot/secret", private=True), 7)
    secret.comment(7, "ann", "/claim 1")
    sync(expect=1)
    assert (is_shown(), people_on(event)) == (False, {})


def test_an_issue_is_followed_to_a_public_repository_or_one_that_was_added(docs, github, start, sync):
    event = start()
    docs.comment(1, "ann", "/claim 1")
    sync()
    docs.transfer(1, other := github.repo("teapot/other"), 7)
    other.comment(7, "bob", "/claim 2")
    sync()
    assert (is_shown(), people_on(event)) == (True, {"1": ["ann"], "2": ["bob"]})
    assert "teapot/other#7" in Client().get(BOARD).text


def test_importing_a_transferred_issue_by_its_old_address_keeps_it_private(docs, github, start):
    docs.issue(1, table(2))
    docs.transfer(1, github.repo("teapot/secret", private=True), 7)
    assert (start().issue.ref, is_shown()) == ("teapot/secret#7", False)


@pytest.mark.parametrize("token", [TOKEN, ""])
def test_a_pull_request_that_github_hides_holds_nothing_and_cannot_be_read(
    docs, start, sync, settings, token
):
    settings.GITHUB_TOKEN = token
    event, page = start(), f"{BOARD}pulls/teapot/docs/101/"
    pull = docs.pull(title("1", " rude words"), "ann", {PAGE_PATH: GOOD_PAGE})
    sync()
    assert (statuses(event), is_shown(page)) == ({"1": "in_review"}, True)
    del docs.pulls[101]
    sync()
    assert (statuses(event), exported_pulls(event), is_shown(page)) == ({}, {}, False)
    assert not any("rude" in Client().get(BOARD + path).text for path in ("tasks/1/", "activity/", "queue/"))
    docs.pulls[101] = pull
    sync()
    assert (statuses(event), is_shown(page)) == ({"1": "in_review"}, True)


@pytest.mark.publishes
def test_publishing_does_not_follow_an_issue_into_a_private_repository(docs, github, start, sync, unpaced):
    event = start("--set=publish=true")
    sync()
    docs.transfer(1, secret := github.repo("teapot/secret", private=True), 7)
    secret.edit_issue(7, table(21))
    claim(event, make_person("ann"), "1")
    github.seen.clear()
    job = job_queue.lease(Job.objects.get(kind="publish").pk, even_if_early=True)
    job.forced_since = timezone.now()
    perform(job)
    assert any("/issues/7" in request.path for request in github.seen)
    assert (event.tasks.count(), github.writes) == (20, [])
