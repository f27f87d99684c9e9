"""When a pull request is checked again, and what outlasts that."""

import pytest

from tests.support.factories import PAGE_PATH, WRONG_PAGE, make_local, title
from tests.support.fake_github import edit
from tracker.actions.reviews import dismiss, restore
from tracker.models import Dismissal, Finding, PullRequest

PULL = "/api/v1/events/tea/pulls/teapot/docs/101"


def findings(client):
    return [(each["line"], each["dismissed"]) for each in client.get(PULL).json()["findings"]]


def page(faults):
    return {"a.md": "\n".join(f"[Step {number}](gone.md)\n" for number in range(faults))}


@pytest.fixture
def judge(db):
    admin = make_local("admin", is_administrator=True)

    def on_line(event, line, action=dismiss, **reason):
        fingerprint = Finding.objects.get(line=line).fingerprint
        action(actor=admin, event=event, pull=PullRequest.objects.get(), fingerprint=fingerprint, **reason)

    return on_line


def test_a_dismissal_stays_when_its_fault_is_repeated_a_fifth_time(docs, start, sync, client, judge):
    event = start()
    pull = docs.pull(title("1"), "ann", page(4))
    sync()
    judge(event, 3, reason="Built later")
    docs.push(pull, page(5))
    sync()
    assert findings(client) == [(1, False), (3, True), (5, False), (7, False), (9, False)]


def test_a_dismissed_group_stays_so_as_it_grows_and_shrinks(docs, start, sync, client, judge):
    event = start()
    pull = docs.pull(title("1"), "ann", page(6))
    sync()
    judge(event, 1, reason="Built later")
    for faults, expected in [(7, [(1, True), (13, False)]), (5, [(1, True)]), (2, [(1, True), (3, True)])]:
        docs.push(pull, page(faults))
        sync()
        assert findings(client) == expected
    judge(event, 3, restore)
    docs.push(pull, {"notes.txt": ""})
    sync()
    assert findings(client) == [(1, True), (3, False)]


def test_a_dismissal_outlasts_a_new_wording(docs, start, sync, client, judge):
    event = start()
    pull = docs.pull(title("1"), "ann", page(2))
    sync()
    judge(event, 1, reason="Built later")
    for model in (Finding, Dismissal):  # as a release with other words would have stored them
        for row in model.objects.all():
            model.objects.filter(pk=row.pk).update(fingerprint=row.fingerprint[::-1])
    docs.push(pull, {"notes.txt": ""})
    sync()
    assert findings(client) == [(1, True), (3, False)]


def test_one_that_was_checked_before_it_was_linked_gets_the_events_profile(docs, start, sync):
    start("--set=profile=none", "--set=paths=docs", slug="other", issue=2, prefix="Other")
    start("--set=profile=paddle")
    pull = docs.pull("Add a page", "ann", {PAGE_PATH: WRONG_PAGE})
    sync()
    assert not Finding.objects.filter(rule="signature-name")
    edit(pull, title=title("1"))
    sync()
    assert Finding.objects.filter(rule="signature-name")


def test_a_new_base_branch_is_checked_against(docs, start, sync, client):
    start()
    older, docs.main = docs.main, docs.commit("Add a faulty page", page(1))
    pull = docs.pull(title("1"), "ann", {"b.md": "Tea.\n"})
    sync()
    assert findings(client) == []
    edit(pull, base={"sha": older, "ref": "release"})
    sync()
    assert findings(client) == [(1, False)]


def test_findings_past_the_limit_are_counted(docs, start, sync, client):
    start()
    docs.pull(title("1"), "ann", {"a.md": "\n".join(f"[Step](gone-{n}.md)\n" for n in range(520))})
    sync()
    assert client.get(PULL).json()["findings_left_out"] == 20
    assert "Findings not shown: 20." in client.get("/events/tea/queue/").text


def test_a_renamed_page_shows_only_what_changed(docs, start, sync, client):
    start()
    text = "".join(f"Line {number} of the guide.\n\n" for number in range(20))
    docs.commit("Add a page", {"old.md": text})
    docs.pull(title("1"), "ann", {"old.md": None, "new.md": text + "The end.\n"})
    sync()
    shown = client.get("/events/tea/pulls/teapot/docs/101/").text
    assert (shown.count('class="line added"'), shown.count('class="line removed"')) == (1, 0)
    assert "Renamed" in shown
