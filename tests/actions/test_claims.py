import pytest

from tests.support.factories import claim, import_text, make_event, make_person, people_on, statuses
from tracker.actions.claims import release_task
from tracker.models import Activity, Claim
from tracker.queries.task_states import cached_task_states, free_tasks
from tracker.refusals import Refused

pytestmark = pytest.mark.django_db


def codes(outcome):
    return {id_: refusal.code for id_, refusal in outcome.refused.items()}


def test_a_refusal_names_the_holder_and_suggests_free_tasks():
    event = make_event(4)
    claim(event, make_person("ann"), "1")
    outcome = claim(event, make_person("bob"), "1-2、9")
    assert (outcome.claimed, codes(outcome)) == (["2"], {"1": "task_taken", "9": "task_unknown"})
    assert "ann" in outcome.refused["1"].message
    event.refresh_from_db()
    assert free_tasks(event) == ["3", "4"]


def test_an_open_race_lets_everyone_claim():
    event = make_event(claims="open")
    for login in ("ann", "bob"):
        claim(event, make_person(login), "1")
    assert people_on(event) == {"1": ["ann", "bob"]}


def test_asking_twice_changes_nothing():
    event, ann = make_event(claim_limit=1), make_person("ann")
    assert claim(event, ann, "1").claimed == claim(event, ann, "1").claimed == ["1"]
    assert Claim.objects.count() == Activity.objects.count() == 1


@pytest.mark.parametrize(
    ("settings", "granted"), [({}, 10), ({"claim_limit": 3}, 3), ({"claim_limit": 0}, 20)]
)
def test_the_limit(settings, granted):
    outcome = claim(make_event(**settings), make_person("ann"), "1-20")
    assert len(outcome.claimed) == granted
    assert list(codes(outcome).values()) == ["claim_limit"] * (20 - granted)


def test_the_limit_does_not_count_tasks_done_withdrawn_or_in_review():
    ann = make_person("ann")
    rows = "| 1 | a | ✅@ann |\n| 2 | ~~b~~ | @ann |\n| 3 | c | 🚧@ann |\n| 4 | d | |\n| 5 | e | |"
    event = import_text(f"| No. | Task | Claimed by |\n|-|-|-|\n{rows}", claim_limit=1).event
    outcome = claim(event, ann, "1-5")
    assert (outcome.claimed, codes(outcome)) == (
        ["3", "4"],
        {"1": "task_done", "2": "task_withdrawn", "5": "claim_limit"},
    )


def test_a_released_task_is_free_and_its_claim_is_kept():
    event, ann, bob = make_event(), make_person("ann"), make_person("bob")
    claim(event, ann, "1")
    task = event.tasks.get(number="1")
    with pytest.raises(Refused, match="have no claim"):
        release_task(task=task, person=bob)
    release_task(task=task, person=ann)
    assert statuses(event) == {}
    assert claim(event, bob, "1").claimed == ["1"]
    assert Claim.objects.count() == 2


def test_a_huge_range_is_refused_whole():
    event = make_event()
    with pytest.raises(Refused, match="up to 500"):
        claim(event, make_person("ann"), "1-99999999")
    assert statuses(event) == {}


def test_an_id_is_found_however_it_is_spelt():
    event = import_text("| No. | Task |\n|-|-|\n| A1 | tea |").event
    assert claim(event, make_person("ann"), "a-01").claimed == ["A1"]


def test_a_taken_task_is_refused_without_the_lock_but_never_from_an_old_board(monkeypatch):
    event, ann, bob = make_event(3), make_person("ann"), make_person("bob")
    claim(event, ann, "1")
    event.refresh_from_db()
    cached_task_states(event)
    with monkeypatch.context() as patch:
        patch.setattr("tracker.actions.claims.lock", None)
        assert claim(event, bob, "1").refused["1"].code == "task_taken"
    release_task(task=event.tasks.get(number="1"), person=ann)
    assert claim(event, bob, "1").claimed == ["1"]
