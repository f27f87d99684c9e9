"""How a pull request ended: under which title, by a merge bot, or reverted."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.factories import exported, exported_pulls, statuses, title
from tests.support.fake_github import close, edit, label, merge

ATTENTION = "/events/tea/attention/"


def later(minutes):
    return (timezone.now() + timedelta(minutes=minutes)).isoformat()


def finishers(event):
    return {id_: task["done_by"] for id_, task in exported(event).items() if task["status"] == "done"}


@pytest.mark.parametrize("seen", ["merged", "open", "never", "never, and before the import"])
def test_a_title_that_is_edited_after_the_merge_gains_nothing(docs, start, sync, organize, client, seen):
    days = -3000 if "before" in seen else 0
    event = start()
    typo_fix = docs.pull("Fix a typo", "eve", at=later(days))
    if seen == "open":
        sync()
    merge(typo_fix, later(days + 1))
    merge(docs.pull(title("1"), "ann"), later(2))
    if seen == "merged":
        sync()
    edit(typo_fix, later(days + 3), title=title("1-12"))
    sync()
    assert finishers(event) == {"1": "ann"}

    rule = organize(event)
    assert "was merged as “Fix a typo”" in client.get(ATTENTION).text
    rule("move", tasks="2-12", pull="101")
    assert finishers(event) == {"1": "ann"} | {str(number): "eve" for number in range(2, 13)}


def test_what_an_edit_after_the_merge_drops_does_not_come_back_by_itself(docs, start, sync, organize, client):
    event = start()
    merge(first := docs.pull(title("1"), "eve"))
    sync()
    edit(first, later(1), title="Untitled")
    sync()
    organize(event)
    assert (finishers(event), "Count it for No.1" in client.get(ATTENTION).text) == ({}, True)
    merge(docs.pull(title("1"), "ann"), later(2))
    edit(first, later(3), title=title("1"))
    sync()
    assert finishers(event) == {"1": "ann"}


def test_a_part_does_not_become_the_whole_after_its_merge(docs, start, sync, organize, client):
    event = start()
    merge(part := docs.pull(title("2", " -part"), "bob"))
    sync()
    edit(part, later(1), title=title("2"))
    sync()
    organize(event)
    assert (statuses(event), "Set No.2 as done" in client.get(ATTENTION).text) == ({"2": "partly_done"}, True)


def test_a_title_that_was_corrected_just_before_the_merge_counts(docs, start, sync):
    event = start()
    pull = docs.pull("Add a page", "ann")
    sync()
    edit(pull, later(1), title=title("1"))
    merge(pull, later(2))
    edit(pull, later(3))
    sync()
    assert finishers(event) == {"1": "ann"}


@pytest.mark.parametrize(
    ("message", "has_landed"),
    [
        ("Add pour (#101)\n\nApproved by: someone", True),
        ("Add pour\n\nPull Request resolved: https://github.com/teapot/docs/pull/101", True),
        ("docs: add pour\n\nCloses #101", True),
        ("Auto merge of #101 - ann:pour, r=member", True),
        ("Add pour (#102)\n\nCloses #101", False),
        ("Add pour another way\n\nSupersedes #101", False),
        ("Add pour\n\nCloses teapot/other#101", False),
        ("Add pour (#1010)", False),
        ("Fix a typo (#102)\n\nPR-URL: #101", False),
        ("Fix a typo\n\nPR-URL: #101\n\nPR-URL: #102", False),
        ("Add pour\n\nSupersedes and closes #101", False),
        ("Alternative to #101\n\nCloses #101", False),
    ],
)
def test_a_pull_request_is_done_when_a_commit_on_the_base_branch_names_it(
    docs, start, sync, message, has_landed
):
    event = start()
    pull = docs.pull(title("1"), "ann")
    sync()
    docs.commit(message)
    close(pull)
    sync()
    label(pull, "docs", at=later(1))
    sync()
    assert finishers(event) == ({"1": "ann"} if has_landed else {})
    assert exported_pulls(event)[101]["state"] == ("merged" if has_landed else "closed")


def test_a_closing_commit_counts_only_on_the_base_branch(docs, start, sync):
    event = start()
    docs.commit("A commit from before, of the repository that this one was copied from (#103)")
    by_maintainer, by_author, old = (docs.pull(title(str(n)), "ann") for n in (1, 2, 3))
    close(by_maintainer, commit=docs.commit("Add pour"))
    close(by_author, commit=docs.git.commit({}, docs.main, "refs/pull/102/head", "Closes #102"))
    close(old)
    sync()
    assert finishers(event) == {"1": "ann"}


def test_a_label_alone_is_a_question_for_the_organizer(docs, start, sync, organize, client):
    event = start()
    label(pull := docs.pull(title("1"), "ann"), "Merged")
    close(pull)
    sync()
    rule = organize(event)
    assert (finishers(event), "labelled as merged" in client.get(ATTENTION).text) == ({}, True)
    rule("done", tasks="1", person="ann")
    assert (finishers(event), "labelled as merged" in client.get(ATTENTION).text) == ({"1": "ann"}, False)


def test_a_landing_that_its_bot_reverts_is_open_again(docs, start, sync):
    event = start()
    pull = docs.pull(title("1"), "ann")
    docs.commit("Add pour (#101)")
    close(pull)
    sync()
    assert finishers(event) == {"1": "ann"}
    docs.commit('Revert "Add pour (#101)"')
    edit(pull, later(1), state="open", closed_at=None)
    sync()
    assert statuses(event) == {"1": "in_review"}
    close(pull, later(2))
    sync()
    assert statuses(event) == {}


@pytest.mark.parametrize("body", ["Reverts teapot/docs#101", None])
def test_a_revert_reopens_the_task_until_it_is_itself_reverted(docs, start, sync, client, body):
    event = start()
    merge(docs.pull(title("1"), "ann"))
    revert = docs.pull(f'Revert "{title("1")}"', "member", body=body)
    sync()
    assert finishers(event) == {"1": "ann"}
    merge(revert, later(1))
    sync()
    assert (statuses(event), "Pull request reverted" in client.get("/events/tea/activity/").text) == (
        {},
        True,
    )
    merge(docs.pull(f'Revert "{revert["title"]}"', "member", body="Reverts teapot/docs#102"), later(2))
    sync()
    assert finishers(event) == {"1": "ann"}


def test_a_revert_cannot_be_edited_into_a_merged_pull_request(docs, start, sync):
    event = start()
    merge(docs.pull(title("1"), "ann"))
    merge(typo_fix := docs.pull("Fix a typo", "eve"), later(1))
    sync()
    edit(typo_fix, later(2), title=f'Revert "{title("1")}"', body="Reverts teapot/docs#101")
    sync()
    assert finishers(event) == {"1": "ann"}


@pytest.mark.parametrize("message", ["Fix a typo (#101)", "Fix a typo\n\nCloses #101"])
def test_a_commit_of_another_pull_request_lands_nothing_by_itself(
    docs, start, sync, organize, client, message
):
    event = start()
    decoy = docs.pull(title("1-12"), "eve")
    merge(docs.pull("Fix a typo", "eve"), commits=[docs.commit(message)])
    close(decoy)
    sync()
    organize(event)
    assert (finishers(event), "may be someone else" in client.get(ATTENTION).text) == ({}, True)


def test_a_landed_pull_request_gains_nothing_by_being_reopened(docs, start, sync, organize, client):
    event = start()
    typo_fix = docs.pull("Fix a typo", "eve")
    docs.commit("Fix a typo (#101)")
    close(typo_fix)
    sync()
    edit(typo_fix, later(1), state="open", closed_at=None, title=title("1-12"))
    close(typo_fix, later(2))
    sync()
    organize(event)
    assert (finishers(event), "Count it for No.1-12" in client.get(ATTENTION).text) == ({}, True)


def test_without_a_token_a_title_of_many_tasks_is_still_checked(docs, start, sync, settings):
    settings.GITHUB_TOKEN = ""
    merge(typo_fix := docs.pull("Fix a typo", "eve", at=later(-30)), later(-20))
    edit(typo_fix, later(-10), title=title("1-12"))
    event = start()
    sync()
    assert finishers(event) == {}


@pytest.mark.parametrize(
    "words", ["Revert #101 and #102", "Revert PR #101, #102.", f'[Docs] Revert "{title("1-2")}"']
)
def test_other_ways_to_write_a_revert(docs, start, sync, words):
    event = start()
    merge(docs.pull(title("1"), "ann"))
    merge(docs.pull(title("2"), "ann"))
    merge(docs.pull(words, "member", body="Reverts teapot/docs#101"), later(1))
    sync()
    assert finishers(event) == ({"2": "ann"} if "Docs]" in words else {})


def test_a_revert_that_a_bot_lands_counts(docs, start, sync):
    event = start()
    merge(docs.pull(title("1"), "ann"))
    revert = docs.pull(f'Revert "{title("1")}"', "member")
    sync()
    docs.commit(f"{revert['title']} (#102)")
    close(revert, later(1))
    sync()
    assert finishers(event) == {}


@pytest.mark.parametrize(
    ("words", "body", "edited", "is_asked"),
    [
        ("Revert a stray space", "", "Reverts #101", True),
        ("Revert a stray space", "<!--\nReverts #101\n-->", None, False),
        ("Revert a part of #101", "", None, True),
        ("Take back the new page", "Reverts teapot/docs#101", None, True),
    ],
)
def test_an_unsure_revert_takes_nothing_by_itself(
    docs, start, sync, organize, client, words, body, edited, is_asked
):
    event = start()
    merge(docs.pull(title("1"), "ann"))
    merge(revert := docs.pull(words, "eve", body=body), later(1))
    if edited:
        edit(revert, later(2), body=edited)
    sync()
    organize(event)
    assert finishers(event) == {"1": "ann"}
    assert ("may have been reverted by #102" in client.get(ATTENTION).text) == is_asked


@pytest.mark.parametrize("message", ['Revert "Add pour (#101)"', 'Revert "Pour"\n\nThis reverts commit {}.'])
def test_a_pushed_revert_is_a_question_until_the_work_lands_again(
    docs, start, sync, organize, client, time_machine, message
):
    event = start()
    merge(docs.pull(title("1"), "ann"))
    commit = docs.commit("Add pour (#101)")
    sync()
    organize(event)
    for words, is_asked in ((message.format(commit), True), ("Add pour (#101)", False)):
        docs.commit(words)
        time_machine.move_to(timezone.now() + timedelta(hours=7))
        sync()
        assert ("#101 may have been reverted" in client.get(ATTENTION).text) == is_asked


@pytest.mark.parametrize("later_pulls", [0, 100])
def test_a_closed_pull_request_that_github_hides_is_hidden(
    docs, start, sync, client, time_machine, later_pulls
):
    start()
    close(docs.pull(title("1") + " rude words", "eve"))
    for _ in range(later_pulls):
        close(docs.pull("Not ours", "bob"), later(1))
    sync()
    assert "rude words" in client.get("/events/tea/pulls/teapot/docs/101/").text
    del docs.pulls[101]
    time_machine.move_to(timezone.now() + timedelta(hours=7 * bool(later_pulls)))
    sync()
    assert client.get("/events/tea/pulls/teapot/docs/101/").status_code == 404


def test_one_fetch_serves_all_pull_requests_that_were_read_before_it(docs, github, start, sync):
    def fetches_for(numbers):
        for number in numbers:
            close(docs.pull(title(str(number)), "ann"))
        paths = []
        github.before_git = paths.append
        sync()
        return sum("info/refs" in path for path in paths)

    start()
    sync()  # It looks for the tasks' files.
    assert (fetches_for(range(1, 6)), fetches_for([6])) == (1, 1)


def test_a_commit_that_is_pushed_after_the_closing_is_found(docs, start, sync, time_machine):
    event = start()
    close(docs.pull(title("1"), "ann"))
    sync()
    docs.commit("Add pour (#101)")
    time_machine.move_to(timezone.now() + timedelta(hours=7))
    sync()
    assert finishers(event) == {"1": "ann"}
