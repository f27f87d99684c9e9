"""The clock of idle claims, moved by hand."""

from datetime import timedelta

import pytest
from django.core import mail
from django.utils import timezone

from tests.support.factories import claim, make_event, make_local, make_person, people_on, statuses, title
from tests.support.fake_github import close
from tracker.actions.idle_claims import run_clock
from tracker.actions.notices import set_email
from tracker.jobs.runner import perform
from tracker.models import Event, Job, Notice


@pytest.fixture
def wait(time_machine, sync):
    time_machine.move_to(timezone.now())

    def passing(expect=0, **time):
        time_machine.shift(timedelta(**time))
        sync(expect)

    return passing


@pytest.fixture
def event(start, wait):
    return start()


@pytest.fixture
def ann(github, event, client):
    person = make_person("ann", github.user("ann")["id"])
    claim(event, person, "1")
    return person


@pytest.fixture
def read_notices(client):
    def read(person):
        client.force_login(person.user)
        return client.get("/notices/").text

    return read


def told(person):
    return list(person.notices.order_by("pk").values_list("kind", flat=True))


def test_a_reminder_after_five_days_and_release_after_seven(event, ann, wait, read_notices):
    wait(days=4, hours=23)
    assert told(ann) == []
    wait(hours=2)
    assert "Are you still working on task 1?" in read_notices(ann)
    wait(days=1, hours=23)
    assert (people_on(event), told(ann)) == ({"1": ["ann"]}, ["reminder"])
    wait(hours=2)
    wait(days=9)
    assert (statuses(event), told(ann)) == ({}, ["reminder", "expired"])


def test_a_short_sprint_counts_in_hours_and_mails_once(start, github, wait, settings):
    settings.SENDS_EMAIL = True
    event, ann = start("--set=remind_after=2h", "--set=release_after=3 hours"), make_person("ann")
    set_email(person=ann, email="ann@example.org", language="zh-hans")
    claim(event, ann, "1, 2")
    wait(hours=2, minutes=1)
    wait(minutes=30)
    [message] = mail.outbox
    assert (message.to, message.body.count("teapot.brew_"), "任务" in message.subject) == (
        ["ann@example.org"],
        2,
        True,
    )
    wait(minutes=31)
    assert (statuses(event), len(mail.outbox)) == ({}, 2)


def test_whom_no_reminder_reached_keeps_the_claim_until_someone_takes_over(event, ann, wait):
    bob = make_person("bob")
    wait(days=5, hours=1)
    assert claim(event, bob, "1").refused["1"].code == "task_taken"
    wait(days=30)
    assert people_on(event) == {"1": ["ann"]}
    assert claim(event, bob, "1").claimed == ["1"]
    assert (people_on(event), told(ann)) == ({"1": ["bob"]}, ["reminder", "taken_over"])


def test_claiming_ones_stale_task_again_shows_on_the_board(event, ann, wait, client):
    wait(days=6)
    wait(days=3)
    assert ">stale<" in client.get("/events/tea/").text
    claim(event, ann, "1")
    assert ">stale<" not in client.get("/events/tea/").text


def test_nothing_is_released_while_sync_fails(event, ann, wait, github, read_notices):
    wait(days=5, hours=1)
    read_notices(ann)
    github.before_answer = lambda path: (502, {}, {})
    wait(days=3, expect=1)
    assert people_on(event) == {"1": ["ann"]}
    github.before_answer = lambda path: None
    wait(hours=1)
    assert people_on(event) == {}


@pytest.mark.parametrize("sign", ["button", "comment", "pull"])
def test_a_sign_of_life_restarts_the_clock_and_voids_the_warning(
    event, ann, wait, docs, client, read_notices, sign
):
    wait(days=5, hours=1)
    read_notices(ann)
    wait(days=1)
    if sign == "button":
        client.post("/events/tea/tasks/1/working/")
    elif sign == "comment":
        docs.comment(1, "ann", "Nearly there.")
    else:
        docs.pull(title("1"), "ann", draft=True)
    wait(days=4)
    assert (people_on(event), told(ann)) == ({"1": ["ann"]}, ["reminder"])
    wait(days=1, hours=1)
    assert told(ann) == ["reminder", "reminder"]


def test_the_clock_stops_while_a_reviewer_has_the_turn(event, ann, wait, docs, read_notices):
    pull = docs.pull(title("1"), "ann")
    wait(days=40)
    docs.review(pull, "member", "CHANGES_REQUESTED")
    wait(days=4)
    assert told(ann) == []
    wait(days=1, hours=1)
    read_notices(ann)
    wait(days=2, hours=1)
    assert told(ann) == ["reminder", "expired"]
    # The abandoned pull request is still open, and no longer stands in the way.
    assert claim(event, make_person("bob"), "1").claimed == ["1"]


def test_a_closed_pull_request_restarts_the_clock(event, ann, wait, docs):
    pull = docs.pull(title("1"), "ann")
    wait(days=40)
    close(pull)
    wait(days=4)
    assert told(ann) == []


def test_a_push_since_the_last_look_forbids_a_takeover(event, ann, wait, docs):
    wait(days=6)
    wait(days=3)
    docs.pull(title("1"), "ann")
    perform(Job.objects.get(kind="pulls"))
    assert claim(event, make_person("bob"), "1").refused["1"].code == "task_taken"


def test_the_clock_never_starts_before_the_import(docs, start, wait):
    docs.comment(1, "ann", "/claim 1", at="2025-01-02")
    event = start()
    wait(days=4)
    assert (people_on(event), Notice.objects.count()) == ({"1": ["ann"]}, 0)


@pytest.mark.parametrize("has_read", [True, False])
def test_a_local_accounts_idle_claim_is_freed_like_any_other(event, wait, read_notices, has_read):
    lee = make_local("lee")
    claim(event, lee, "1")
    wait(days=6)
    if has_read:
        read_notices(lee)
    wait(days=60)
    assert lee.claims.live().exists() != has_read
    assert claim(event, make_person("bob"), "1").claimed == ["1"]


def test_open_pages_are_told_of_the_start_and_the_deadline(start, time_machine):
    time_machine.move_to(now := timezone.now().replace(microsecond=0), tick=False)
    since, until = now + timedelta(seconds=30), now + timedelta(seconds=90)
    event = start(f"--since={since.isoformat()}", f"--set=until={until.isoformat()}")
    for moment in (since, until):
        perform(Job.objects.get(kind="clock"))
        event.refresh_from_db()
        assert Job.objects.get(kind="clock").not_before == moment
        time_machine.move_to(moment + timedelta(seconds=1), tick=False)
        perform(Job.objects.get(kind="clock"))
        assert Event.objects.get().version > event.version


def test_a_lists_word_stops_no_clock_and_none_runs_before_the_start(start, wait):
    begins = (timezone.now() + timedelta(days=20)).isoformat()
    event = start(f"--since={begins}", body="| No. | Task | Status |\n|-|-|-|\n| 1 | pour | 🚧 @cat |")
    wait(days=24)
    assert not Notice.objects.exists()
    wait(days=2)
    wait(days=3)
    assert claim(event, make_person("bob"), "1").claimed == ["1"]


def test_a_comment_counts_for_one_who_holds_a_task_by_a_pull_request(event, docs, wait):
    docs.pull(title("2"), "cat", draft=True)
    wait(days=6)
    docs.comment(1, "cat", "Still at it.")
    wait(days=3)
    assert claim(event, make_person("bob"), "2").refused["2"].code == "task_taken"


@pytest.mark.django_db
def test_claims_that_are_released_together_have_one_time(time_machine):
    """The bot groups its comments by that time."""
    event = make_event(2)
    claim(event, make_person("ann"), "1-2")
    for days in (5.1, 7.2):
        time_machine.move_to(event.created_at + timedelta(days=days))
        run_clock(event)
        Notice.objects.update(delivered_at=timezone.now())
    first, second = Notice.objects.filter(kind="expired").values_list("at", flat=True)
    assert first == second
