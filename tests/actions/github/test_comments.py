import pytest

from tests.support.factories import claim, make_local, make_person, people_on, title
from tests.support.fake_github import close, edit
from tracker.actions.claims import release_task
from tracker.actions.team import add_member
from tracker.models import Command, Person

EARLIER = "2025-02-01"


def test_history_is_all_kept_and_later_sign_ups_follow_the_rules(docs, start, sync):
    docs.comment(1, "ann", "【报名】: 1-3", at=EARLIER)
    docs.comment(1, "bob", "【报名】: 3", at=EARLIER)
    event = start("--set=claim_limit=2")
    late = docs.comment(1, "cyd", "/claim 3-6, 99")
    sync()
    assert people_on(event) == {"1": ["ann"], "2": ["ann"], "3": ["ann", "bob"], "4": ["cyd"], "5": ["cyd"]}
    refusals = Command.objects.get(comment_id=late["id"]).refusals
    assert refusals == {"3": "task_taken", "6": "claim_limit", "99": "task_unknown"}


def test_people_release_only_their_own_claims(docs, start, sync):
    event = start()
    docs.comment(1, "ann", "/claim 1-2")
    docs.comment(1, "bob", "/release 1")
    docs.comment(1, "ann", "【取消报名】: 2")
    docs.comment(1, "bob", "/claim 2")
    sync()
    assert people_on(event) == {"1": ["ann"], "2": ["bob"]}


def test_edits_and_deletions_are_followed(docs, start, sync):
    event = start()
    first, again = docs.comment(1, "ann", "/claim 1-3"), docs.comment(1, "ann", "/claim 3")
    sync()
    edit(first, body="/claim 2, 4")
    sync()
    assert list(people_on(event)) == ["2", "3", "4"]
    docs.comments.remove(again)
    edit(first, body="~~/claim 2, 4~~")
    sync()
    assert people_on(event) == {}


def test_an_old_comment_edited_into_a_sign_up_is_not_history(docs, start, sync):
    docs.comment(1, "ann", "/claim 1", at=EARLIER)
    chat = docs.comment(1, "bob", "Nice event!", at=EARLIER)
    event = start()
    sync()
    edit(chat, body="/claim 1-2")
    sync()
    assert people_on(event) == {"1": ["ann"], "2": ["bob"]}


def test_a_comment_read_again_does_not_undo_what_happened_on_the_site(docs, start, sync):
    event = start()
    docs.comment(1, "ann", "/claim 1")
    docs.comment(1, "ann", "/release 2")
    sync()
    ann = Person.objects.get(login="ann")
    release_task(task=event.tasks.get(number="1"), person=ann)
    claim(event, ann, "2")
    docs.comment(1, "bob", "This page changed, so it is read again.")
    sync()
    assert people_on(event) == {"2": ["ann"]}


def test_deleting_a_comment_leaves_a_claim_made_on_the_site(github, docs, start, sync):
    event = start()
    claim(event, make_person("ann", github.user("ann")["id"]), "1")
    docs.comment(1, "ann", "/claim 1")
    sync()
    docs.comments.clear()
    sync()
    assert people_on(event) == {"1": ["ann"]}


def test_bots_and_deleted_accounts_claim_nothing(docs, start, sync):
    event = start()
    for login in ("helper[bot]", "HackathonBot", "ghost", None):
        docs.comment(1, login, "/claim 1")
    docs.comment(1, "talbot", "/claim 2")
    sync()
    assert people_on(event) == {"2": ["talbot"]}


def test_claims_by_path(docs, start, sync):
    event = start(body="* guide/a.md ()\n* guide/b.md (@bob)")
    docs.comment(1, "ann", "\\claim guide/a.md\n\\claim guide/missing.md")
    docs.comment(1, "bob", "\\unclaim guide/b.md")
    sync()
    assert people_on(event) == {"1": ["ann"]}


def test_a_sign_up_is_judged_by_the_pull_requests_of_its_moment(docs, start, sync):
    event = start()
    docs.pull(title("1"), "ann", at=EARLIER)
    docs.pull(title("2"), "ann", at="2099-01-01")
    close(docs.pull(title("3"), "ann", at=EARLIER))
    docs.comment(1, "bob", "/claim 1-3")
    sync()
    assert people_on(event) == {"1": ["ann"], "2": ["bob", "ann"], "3": ["bob"]}


def test_a_comment_after_a_full_page_is_seen(docs, start, sync):
    event = start()
    for _ in range(100):
        docs.comment(1, "ann", "+1")
    sync()
    docs.comment(1, "bob", "/claim 1")
    sync()
    assert people_on(event) == {"1": ["bob"]}


def test_a_comment_that_slides_between_pages_is_not_taken_for_deleted(github, docs, start, sync):
    event = start()
    for _ in range(100):
        docs.comment(1, "ann", "+1")
    docs.comment(1, "bob", "/claim 1")
    sync()

    def delete_one_mid_walk(path):
        if "comments?per_page=100&page=2" in path:
            del docs.comments[0]

    github.before_answer = delete_one_mid_walk
    sync()
    assert people_on(event) == {"1": ["bob"]}


def test_a_listed_name_is_resolved_before_its_login_changes_hands(github, start, sync):
    ann = github.user("ann")
    event = start(body="- [ ] tea @ann\n- [ ] cup @nobody")
    sync()
    assert claim(event, make_person("ann"), "1").claimed == []
    assert claim(event, make_person("anna", ann["id"]), "1").claimed == ["1"]


def test_editing_an_old_comment_does_not_jump_the_queue(docs, start, sync):
    chat = docs.comment(1, "bob", "Hello", at=EARLIER)
    event = start()
    sync()
    docs.comment(1, "ann", "/claim 5", at="2099-01-01T00:00:00")
    edit(chat, "2099-01-01T00:00:25", body="/claim 5")
    sync()
    assert people_on(event) == {"5": ["ann"]}


def test_an_old_release_ends_a_listed_claim_but_not_listed_work(docs, start, sync):
    docs.comment(1, "ann", "/release 1-2", at=EARLIER)
    event = start(body="| No. | Task | Who |\n|-|-|-|\n| 1 | tea | @ann |\n| 2 | cup | 🚧 @ann |")
    sync()
    assert people_on(event) == {"2": ["ann"]}


def test_a_role_does_not_wait_for_a_login_that_nobody_has(github, start, sync):
    event, root = start(), make_local("root", is_administrator=True)
    github.user("rita")
    for name in ("rita", "rtia"):
        add_member(actor=root, event=event, name=name, role="organizer")
    sync()
    assert list(event.memberships.values_list("person__github_id", flat=True)) == [github.user("rita")["id"]]


@pytest.mark.parametrize(
    ("login", "body", "holders"),
    [
        ("member", "/claim 1 @ann", ["ann"]),
        ("hidden", "/claim 1 for @ann", ["ann"]),
        ("member", "/claim 1 @ann will do it", None),
        ("member", "/claim 1 with @ann", ["member"]),
        ("member", "【报名】: 1 @ann", None),
        ("eve", "【报名】: 1 @member", ["eve"]),
        ("eve", "/claim 1 @ann", None),
        ("eve", "/claim 1 @Eve", ["eve"]),
        ("eve", "/claim 1 cc @member", ["eve"]),
    ],
)
def test_only_a_maintainer_claims_for_someone_else(docs, start, sync, login, body, holders):
    event, docs.permissions["hidden"] = start(), "triage"
    comment = docs.comment(1, login, body)
    sync()
    assert (people_on(event).get("1"), event.commands.get().unclear) == (holders, not holders)
    edit(comment, body="Never mind")
    sync()
    assert people_on(event) == {}


def test_a_comment_that_was_not_edited_keeps_its_claim_under_stricter_rules(docs, start, sync):
    event = start()
    comment = docs.comment(1, "eve", "/claim 1")
    sync()
    comment["body"] = "/claim 1 @mentor"  # as if an earlier release had accepted these words
    sync()
    assert people_on(event) == {"1": ["eve"]}
