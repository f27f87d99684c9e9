from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from tests.support.factories import claim, make_event, make_local, people_on
from tests.support.fake_github import edit
from tracker.actions.github.comments import store_comments
from tracker.github.snapshots import Account, CommentSnapshot
from tracker.models import Claim, Command, Event, Person, Repository, TaskIssue, TrackingIssue, TrackingLabel
from tracker.publishing.replies import reply_to
from tracker.queries.attention.collect import attention_items

TEAS = "- [ ] oolong\n- [ ] sencha\n- [ ] tea.Cup.fill\n- [ ] tea.Pot.fill\n"
ON = "--set=publish=true"
MIGRATION = "0008_comments_in_words"


@pytest.fixture
def teas(start):
    return lambda *options: start(*options, body=TEAS, prefix="")


@pytest.fixture
def questions(db):
    root = make_local("root", is_administrator=True)
    return lambda: [item for item in attention_items(Event.objects.get(), root) if item.kind == "unclear"]


@pytest.mark.publishes
def test_a_claim_in_words_says_so_once(docs, teas, sync, unpaced):
    event = teas(ON)
    docs.comment(1, "ann", "May I have Oolong?")
    docs.comment(1, "ann", "I'm working on oolong")
    docs.comment(1, "bob", "/claim sencha")
    docs.comment(1, "cyd", "I have to give up sencha")
    sync()
    assert people_on(event) == {"1": ["ann"], "2": ["bob"]}
    [reply] = docs.posted(1)
    assert "“oolong”: claimed for you." in reply and "write `/unclaim oolong`" in reply
    reasons = dict(event.activity.filter(verb="claimed").values_list("task__number", "reason"))
    assert reasons == {"1": "Read from the words of a comment.", "2": ""}


def test_edits_and_deletions_are_followed(docs, teas, sync):
    event = teas()
    comment = docs.comment(1, "ann", "I'll take oolong")
    sync()
    edit(comment, body="I'll take ~~oolong~~ sencha")
    sync()
    assert people_on(event) == {"2": ["ann"]}
    docs.comments.clear()
    sync()
    assert people_on(event) == {}


@pytest.mark.publishes
def test_an_unsure_comment_asks_until_it_is_settled(docs, teas, sync, unpaced, questions):
    event = teas(ON)
    docs.comment(1, "ann", "I'll take `fill`")
    docs.comment(1, "bob", "Maybe I'll take sencha")
    sync()
    assert people_on(event) == {}
    assert "Which do you mean: “tea.Cup.fill”, “tea.Pot.fill”?" in docs.posted(1)[0]
    hedge, choice = questions()
    assert hedge.text == "“Maybe I'll take sencha” may be a claim by bob: “sencha”"
    assert [button.tasks for button in (*hedge.buttons, *choice.buttons)] == ["2", ""]
    docs.comment(1, "ann", "/claim 4")
    sync()
    claim(event, Person.objects.get(login="bob"), "2")
    assert questions() == []


def test_giving_up_needs_no_name_for_a_single_task(docs, teas, sync, questions):
    event = teas()
    docs.comment(1, "ann", "/claim 1")
    docs.comment(1, "bob", "/claim 2-3")
    gave_up = docs.comment(1, "ann", "Sorry, I can't continue")
    docs.comment(1, "bob", "Sorry, I can't continue")
    docs.comment(1, "ann", "/claim 4")
    sync()
    edit(gave_up, body="Sorry, I can't continue.")
    sync()
    assert people_on(event) == {"2": ["bob"], "3": ["bob"], "4": ["ann"]}
    assert [item.buttons[0].do for item in questions()] == ["release"]


def test_a_release_is_no_sign_of_life(github, docs, teas, sync):
    teas()
    docs.comment(1, "ann", "Maybe I have to give up oolong")
    docs.comment(1, "bob", "Still here")
    sync()
    assert list(TrackingIssue.objects.get().last_heard) == [str(github.user("bob")["id"])]


@pytest.mark.parametrize(
    ("login", "holders"), [("member", {"1": ["ann"]}), ("hidden", {"1": ["ann"]}), ("eve", {})]
)
def test_only_a_maintainer_gives_a_task_to_someone(docs, teas, sync, login, holders):
    event, docs.permissions["hidden"] = teas(), "triage"
    docs.comment(1, login, "@ann oolong is yours")
    sync()
    assert people_on(event) == holders
    docs.comment(1, "eve", "Unassigning @ann from oolong")
    sync()
    assert people_on(event) == holders
    docs.comment(1, login, "Unassigning @ann from oolong")
    sync()
    assert people_on(event) == {}


@pytest.mark.parametrize("body", ["I'll take `matcha`", "matcha"])
def test_a_new_task_does_not_change_an_old_comment(github, docs, teas, sync, body):
    event = teas()
    docs.comment(1, "ann", body)
    sync()
    event.tasks.create(number="5", sort_key="00000005", title="matcha")
    github.rename_user("ann", "anna")  # so that her comments are read again
    sync()
    assert people_on(event) == {}


def test_talk_and_maintainers_do_not_reach_the_flood_limit(docs, teas, sync, time_machine):
    time_machine.move_to(timezone.now().replace(minute=1))
    event = teas()
    for _ in range(210):
        docs.comment(1, "ann", "Nice work on sencha!")
    for _ in range(12):
        docs.comment(1, "member", "Please read the guide. " * 170)
        docs.comment(1, "eve", "Please read the guide. " * 170)
    for login, name in (("ann", "oolong"), ("member", "sencha"), ("eve", "Cup.fill")):
        docs.comment(1, login, f"I'll take {name}")
    sync()
    assert people_on(event) == {"1": ["ann"], "2": ["member"]}


@pytest.mark.publishes
def test_an_upgrade_offers_what_old_comments_would_give(docs, teas, sync, unpaced, questions, time_machine):
    event = teas(ON)
    docs.comment(1, "ann", "/claim 1")
    docs.comment(1, "bob", "/claim 1")
    talk = [docs.comment(1, login, "Hello") for login in ("ann", "bob", "cyd", "ann")]
    sync()
    replies = docs.posted(1)
    bodies = ["I'll take oolong", "I'll take sencha", "/claim 3", "I have to give up oolong"]
    for comment, body in zip(talk, bodies, strict=True):
        comment["body"] = body  # as if the earlier release had passed over these words
    time_machine.move_to(timezone.now() + timedelta(minutes=1))
    Command.objects.update(digest="")
    Event.objects.update(reads_names_since=timezone.now())
    import_module(f"tracker.migrations.{MIGRATION}").read_comments_again(apps, None)
    sync()
    assert (people_on(event), docs.posted(1)) == ({"1": ["ann"]}, replies)
    offers = [
        (button.do, button.person.login, button.tasks) for item in questions() for button in item.buttons
    ]
    assert offers == [("release", "ann", "1"), ("assign", "bob", "2")]
    docs.comment(1, "dan", "I'll take Pot.fill")
    sync()
    assert people_on(event)["4"] == ["dan"]


def test_the_subject_of_a_reply_about_numbers_stays_as_it_was_stored():
    command = Command(
        intents={"1": "claim"}, refusals={"1": "task_taken"}, candidates={"2": "claim"}, is_late=True
    )
    assert command.reply_subject == [{"1": "claim"}, {"1": "task_taken"}, False]


@pytest.fixture
def write(db, time_machine):
    """Write a comment on the issue of a task, in an event whose tasks are issues."""
    event = make_event(2)
    label = TrackingLabel.objects.create(event=event, name="docathon", imported_at=timezone.now())
    repository = Repository.objects.create(name="teapot/docs", private=False)
    for task in event.tasks.all():
        TaskIssue.objects.create(
            task=task, repository=repository, number=70 + int(task.number), updated_at=timezone.now()
        )
    ids = iter(range(1, 100))

    def write(number, login, body, created=None, updated=None):
        time_machine.move_to(timezone.now() + timedelta(minutes=1))
        created = created or timezone.now()
        author = Account(sum(login.encode()), login)
        comment = CommentSnapshot(next(ids), author, body, created, updated or created, login == "member")
        store_comments(label, [comment], tasks={comment.id: event.tasks.get(number=number)})
        return people_on(event)

    return write


def test_a_comment_on_the_issue_of_a_task_is_about_that_task(write, questions):
    assert write("1", "ann", "/assigntome") == {"1": ["ann"]}
    assert write("1", "bob", "Can I take this?") == {"1": ["ann"]}
    assert write("2", "member", "/assign @bob") == {"1": ["ann"], "2": ["bob"]}
    assert write("1", "ann", "I have to give this up") == {"2": ["bob"]}
    assert "write `/claim`." in reply_to(Event.objects.get(), Command.objects.get(comment_id=4))
    write("1", "cyd", "Maybe I can work on this")
    assert [item.url.partition("/teapot/")[2] for item in questions()] == ["docs/issues/71#issuecomment-5"]


def test_a_holder_who_comments_there_restarts_the_clock_of_that_task(write):
    write("1", "ann", "take")
    write("2", "ann", "take")
    before = timezone.now()
    write("1", "ann", "Half done")
    write("2", "bob", "Any news?")
    write("2", "ann", "Maybe I have to give this up")
    assert [claim.task.number for claim in Claim.objects.filter(active_at__gt=before)] == ["1"]


def test_only_a_comment_from_before_the_import_is_history(write):
    long_ago = timezone.now() - timedelta(days=9)
    write("1", "ann", "/claim")
    assert write("1", "bob", "/claim", long_ago, timezone.now()) == {"1": ["ann"]}
    assert write("1", "cyd", "/claim", long_ago, long_ago + timedelta(days=1)) == {"1": ["cyd", "ann"]}
    assert Claim.objects.get(person__login="cyd").since == long_ago
