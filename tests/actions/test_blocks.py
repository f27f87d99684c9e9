import pytest

from tests.support.factories import (
    claim,
    exported_pulls,
    make_event,
    make_local,
    make_person,
    people_on,
    statuses,
    title,
)
from tests.support.fake_github import close, merge
from tracker.actions.tasks import flag_task
from tracker.models import Block
from tracker.refusals import Refused


@pytest.fixture
def eve(github, db):
    return make_person("eve", github.user("eve")["id"])


@pytest.fixture
def event(docs, start, sync, eve):
    event = start()
    claim(event, eve, "1-2")
    docs.pull(title("3"), "eve")
    flag_task(task=event.tasks.first(), person=eve, reason="Rude words")
    sync()
    return event


def test_a_block_frees_all_and_is_undone(event, eve, docs, start, sync, organize, client):
    start("--set=blocked=@Eve, someone-else")
    docs.comment(1, "eve", "/claim 4")
    docs.pull(title("5"), "eve")
    sync()
    assert (people_on(event), exported_pulls(event)) == ({}, {})
    with pytest.raises(Refused, match="blocked"):
        claim(event, eve, "6")
    organize(event)
    pages = [f"/events/tea/{page}/" for page in ("attention", "activity", "tasks/1")]
    assert not any("Rude words" in client.get(page).text for page in pages)
    assert client.get("/api/v1/events/tea").json()["settings"]["blocked"] == "eve, someone-else"

    claim(event, make_person("ann"), "2")
    start("--set=blocked=")
    sync()
    assert people_on(event) == {"1": ["eve"], "2": ["ann"], "3": ["eve"], "5": ["eve"]}
    assert all("Rude words" in client.get(page).text for page in pages)


def test_what_a_maintainer_merges_still_counts(event, docs, start, sync):
    start("--set=blocked=eve")
    merge(docs.pulls[101])
    sync()
    assert people_on(event) == {"3": ["eve"]}


def test_an_administrator_blocks_from_every_event_after_seeing_what_it_frees(event, eve, client):
    other = make_event(slug="other")
    claim(other, eve, "7")
    client.force_login(make_local("root", is_administrator=True).user)
    asked = client.post("/people/blocked/", {"block": "eve"}).text
    assert ("2 claims will be released" in asked, "eve (No.7)" in asked, len(people_on(event))) == (
        True,
        True,
        3,
    )
    client.post("/people/blocked/", {"block": "eve", "confirmed": ""})
    assert (people_on(event), people_on(other)) == ({}, {})
    with pytest.raises(Refused, match="blocked"):
        claim(make_event(slug="later"), eve, "1")
    client.post("/people/blocked/", {"unblock": Block.objects.get().pk})
    assert (len(people_on(event)), people_on(other)) == (3, {"7": ["eve"]})


def test_the_team_cannot_be_blocked(event, start, organize):
    organize(event)
    with pytest.raises(Refused, match="Remove that role first"):
        start("--set=blocked=olga")


def test_what_a_bot_lands_still_counts(event, docs, start, sync):
    start("--set=blocked=eve")
    docs.commit("Add pour (#101)")
    close(docs.pulls[101])
    sync()
    assert statuses(event) == {"3": "done"}


def test_a_local_account_is_blocked_by_its_name_and_an_unknown_one_is_asked_about(event, organize, client):
    claim(event, make_local("troll"), "9")
    organize(event)
    assert "Check the spelling" in client.post("/events/tea/settings/blocked/", {"block": "trol"}).text
    client.post("/events/tea/settings/blocked/", {"block": "troll", "confirmed": ""})
    assert "9" not in people_on(event)
