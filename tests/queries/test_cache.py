"""What a process has cached is what it would work out afresh."""

from contextlib import suppress
from unittest.mock import patch

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.support.factories import claim, make_event, make_local, make_person, title
from tests.support.pulls import FINDING, review
from tracker.actions import reviews
from tracker.actions.base import mark_changed
from tracker.actions.claims import release_task
from tracker.actions.github.pulls import store_pulls
from tracker.actions.github.runs import RunResult, store_run
from tracker.actions.tasks import edit_tasks
from tracker.github.snapshots import Account, PullSnapshot
from tracker.jobs.runner import perform
from tracker.models import Event, Job, Person, PullRequest
from tracker.queries import cache
from tracker.queries.attention.collect import attention_items
from tracker.refusals import Refused
from tracker.views.helpers.page_cache import forget_pages

pytestmark = pytest.mark.django_db
MOVES = "claim release open open mistype merged closed elsewhere run review assign dismiss withdraw look look"
PAGES = [f"/events/tea/{page}" for page in ("", "queue/", "progress/", "results/")]
LISTS = [f"/api/v1/events/tea/{name}" for name in ("tasks", "pulls", "progress")]


def play(event, root, move, who, number):
    person, task, now = Person.objects.get(github_id=who), event.tasks.get(number=number), timezone.now()
    pull = PullRequest.objects.filter(number=who).first()
    match move:
        case "claim":
            claim(event, person, task.number)
        case "release":
            release_task(task=task, person=person)
        case "open" | "mistype" | "merged" | "closed":
            named = (
                f"[Docathon][Tea Dogs No.{number}]" if move == "mistype" else title(f"{number}, {number + 1}")
            )
            state, closed_at = (move, now) if move in ("merged", "closed") else ("open", None)
            author = Account(person.github_id, person.login)
            snapshot = PullSnapshot(who, named, author, state, now, now, closed_at=closed_at, head_sha="a")
            store_pulls(event.repositories.get(), [snapshot])
        case "elsewhere":
            author = Account(person.github_id, person.login)
            snapshot = PullSnapshot(100 + who, "Unrelated", author, "merged", now, now, closed_at=now)
            store_pulls(event.repositories.get(), [snapshot])
        case "run" if pull:
            store_run(pull, RunResult(pages=1, findings=[FINDING] * (number % 2)))
        case "review" if pull:
            review(pull, ("approved", "commented")[number % 2])
        case "assign" if pull:
            reviews.set_reviewer(actor=root, event=event, pull=pull, reviewer=root)
        case "dismiss" if pull:
            reviews.dismiss(actor=root, event=event, pull=pull, fingerprint="f1", reason="It is meant")
        case "withdraw":
            edit_tasks(actor=root, event=event, tasks=[task], fields={"withdrawn": not task.withdrawn})


@pytest.mark.slow
@settings(max_examples=12, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.sampled_from(MOVES.split()), st.integers(1, 3), st.integers(1, 3)), min_size=20))
def test_kept_pages_and_lists_equal_fresh_ones(client, time_machine, steps):
    def look():
        forget_pages()
        event.refresh_from_db()
        return [attention_items(event, root), *(client.get(path).text for path in PAGES + LISTS)]

    time_machine.move_to(timezone.now(), tick=False)
    with transaction.atomic():
        event, root = make_event(3, repositories=["o/r"], claims="open"), make_local("root", True)
        for who in range(1, 4):
            make_person(f"writer-{who}", who)
        look()
        for move, who, number in [*steps, ("look", 1, 1)]:
            time_machine.shift(60)
            with suppress(Refused):
                play(event, root, move, who, number)
            if move == "look":
                kept = look()
                with patch.object(cache, "_slots_by_event", {}):
                    assert kept == look()
        transaction.set_rollback(True)


def test_a_value_is_computed_again_only_for_events_that_changed():
    def compute(events):
        computed.append([event.slug for event in events])
        return {event.pk: event.version for event in events}

    def look(hour):
        return cache.cached_for_events(Event.objects.all(), "versions", compute, also=hour)

    computed, tea, _coffee = [], make_event(1), make_event(1, slug="coffee")
    assert look(hour=1) == look(hour=1)
    mark_changed(tea)
    assert look(hour=1) == dict(Event.objects.values_list("pk", "version"))
    look(hour=2)
    assert computed == [["tea", "coffee"], ["tea"], ["tea", "coffee"]]


def test_needs_attention_follows_what_another_event_links(client):
    def is_listed():
        return "[Docathon][Tea Dogs No.1]" in client.get("/events/tea/attention/").text

    event, root, now = make_event(3, repositories=["o/r"]), make_local("root", True), timezone.now()
    snapshot = PullSnapshot(1, "[Docathon][Tea Dogs No.1]", Account(1, "ann"), "open", now, now)
    store_pulls(event.repositories.get(), [snapshot])
    client.force_login(root.user)
    assert is_listed()
    make_event(3, slug="dogs", prefix="Tea Dogs", repositories=["o/r"])
    assert not is_listed()
    perform(Job.objects.get(kind="intake"))
    assert client.get("/api/v1/events/tea/queue").json()["count"] == 0
