"""Links by evidence, from the fake GitHub to the pages."""

from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support.factories import claim, exported, exported_pulls, make_local, make_person, statuses, title
from tests.support.fake_github import close, edit, merge
from tracker.actions.events import configure_event
from tracker.actions.github.links import relink_all
from tracker.actions.tasks import add_task
from tracker.models import Claim, Event, Person, PullRequest, Repository, TaskIssue
from tracker.queries.attention.collect import attention_items

TEAS = """\
| No. | Task | Files |
|-|-|-|
| 1 | Sencha | |
| 2 | Matcha | |
| 3 | Storage | site/en/tins.md |
| 4 | Brewing | site/en/water.md site/en/time.md site/en/index.md |
"""


def files(*paths):
    return dict.fromkeys(paths, "Text.\n")


def ago(**span):
    return (timezone.now() - timedelta(**span)).isoformat()


def evidence(event):
    return {number: pull["evidence"] for number, pull in exported_pulls(event).items() if pull["tasks"]}


def offers(event):
    event.refresh_from_db()
    items = attention_items(event, Person(login="organizer"))
    return {item.pull.number: [button.tasks for button in item.buttons] for item in items if item.pull}


@pytest.fixture
def event(start):
    start(body=TEAS)
    Event.objects.update(prefix="")
    return Event.objects.get()


@pytest.mark.parametrize("is_merged", [False, True])
@pytest.mark.parametrize("order", ["claim sync pull", "claim pull", "pull claim", "pull sync claim"])
def test_the_order_of_a_claim_and_its_pull_request_does_not_matter(docs, event, sync, order, is_merged):
    for step in order.split():
        if step == "claim":
            docs.comment(1, "ann", "/claim 1")
        elif step == "sync":
            sync()
        else:
            pull = docs.pull("Translate sencha", "ann", files("green.md"), at=ago(hours=1))
            if is_merged:
                merge(pull, ago(minutes=30))
    sync()
    assert evidence(event) == {101: {"1": ["name", "claim"]}}
    assert statuses(event) == {"1": "done" if is_merged else "in_review"}


def test_a_claim_on_the_site_counts_after_it_expires_but_not_after_a_release(docs, event, sync):
    docs.pull("My page", "ann", files("docs/sencha.md"))
    sync()
    claim(event, make_person("ann", docs.github.user("ann")["id"]), "1")
    for end, expected in [("", True), ("expired", True), ("released", False)]:
        Claim.objects.update(end=end, ended_at=timezone.now() if end else None)
        sync()
        assert evidence(event) == ({101: {"1": ["files", "claim"]}} if expected else {})


def test_work_from_before_the_import_and_a_task_that_is_added_later(docs, start, sync):
    merge(docs.pull("Translate sencha", "ann", files("docs/sencha.md"), at=ago(days=3)), ago(days=2))
    merge(docs.pull("Translate oolong", "bob", files("docs/oolong.md"), at=ago(days=3)), ago(days=2))
    event = start(body=TEAS)
    sync()
    assert statuses(event) == {"1": "done"}
    add_task(
        actor=make_local("root", is_administrator=True), event=event, number="5", fields={"title": "Oolong"}
    )
    sync()
    assert exported(event)["5"]["done_by"] == "bob"


def test_a_pull_request_that_a_bot_lands_counts(docs, event, sync):
    pull = docs.pull("Translate sencha", "ann", files("docs/sencha.md"))
    close(pull, commit=docs.commit("Translate sencha (#101)"))
    sync()
    assert exported(event)["1"]["done_by"] == "ann"
    edit(pull, state="open", closed_at=None, body="Part of #1\n- Matcha")
    docs.push(pull, files("docs/matcha.md"))
    sync()
    close(pull)
    sync()
    assert statuses(event) == {"1": "done"}


def test_edits_and_claims_after_the_merge_gain_and_lose_nothing(docs, event, sync):
    own = docs.pull("Translate sencha", "ann", files("docs/sencha.md"), at=ago(hours=2))
    other = docs.pull("Some work", "eve", files("docs/matcha.md"), at=ago(hours=2))
    merge(own, ago(hours=1))
    merge(other, ago(hours=1))
    sync()
    edit(own, title="Something else")
    edit(other, title="Translate matcha", body="Part of #1: Matcha")
    docs.comment(1, "eve", "/claim 2")
    sync()
    assert statuses(event) == {"1": "done", "2": "claimed"}


def test_a_claim_says_nothing_about_work_after_its_task_is_done(docs, event, sync):
    docs.comment(1, "ann", "/claim 1", ago(days=3))
    merge(docs.pull("Translate sencha", "ann", files("docs/sencha.md"), at=ago(days=2)), ago(days=1))
    docs.pull("More work", "ann", files("docs/green.md"), body="Part of #1")
    sync()
    assert evidence(event) == {101: {"1": ["name", "files", "claim"]}}
    docs.comment(1, "ann", "/claim 2")
    sync()
    assert evidence(event)[102] == {"2": ["reference", "claim"]}


def test_words_that_were_first_read_long_after_the_merge_are_not_enough(docs, event, sync):
    Event.objects.update(created_at=ago(days=1))
    for number, changes in {
        101: {"body": "Part of #1\n- Matcha"},
        102: {"title": "Translate sencha"},
    }.items():
        pull = docs.pull(
            "Some work", "eve", files(f"docs/{'sencha.md' if number == 102 else 'a.png'}"), number
        )
        pull["created_at"] = ago(hours=2)
        merge(pull, ago(hours=1))
        edit(pull, **changes)
    sync()
    assert not statuses(event)


def test_a_suggestion_survives_the_merge_and_takes_one_button(docs, event, sync, organize, client):
    pull = docs.pull("Translate sencha", "ann", files("green.md"))
    sync()
    assert offers(event) == {101: ["1"]}
    merge(pull)
    sync()
    assert (offers(event), statuses(event)) == ({101: ["1"]}, {})
    organize(event)("link", pull="101", tasks="1")
    assert (offers(event), statuses(event)) == ({}, {"1": "done"})
    assert evidence(event) == {101: {"1": ["correction"]}}


def test_pages_show_the_evidence_and_an_unlinked_pull_request_stays_so(docs, event, sync, organize, client):
    pull = docs.pull("Translate sencha", "ann", files("docs/sencha.md"))
    sync()
    rule = organize(event)
    for path in ("/events/tea/tasks/1/", "/events/tea/pulls/teapot/docs/101/"):
        page = client.get(path).text
        assert "Linked by the task&#x27;s name, the changed files" in page
        assert "Unlink from this task" in page
    assert client.get("/api/v1/events/tea/pulls").json()["items"][0]["evidence"] == {"1": ["name", "files"]}
    rule("unlink", pull="101", tasks="1")
    edit(pull, body="Part of #1")
    merge(pull)
    sync()
    assert (offers(event), statuses(event)) == ({}, {})


def test_a_translation_with_no_name_or_for_another_issue_is_offered(docs, event, sync):
    docs.pull("Traducir la página del té verde", "ann", files("docs/sencha.md"))
    docs.pull("Translate matcha", "bob", files("docs/matcha.md"), body="Part of #77")
    sync()
    assert not evidence(event)
    assert offers(event) == {101: ["1"], 102: ["2"]}


def test_numbers_in_titles(docs, start, sync):
    event = start(body=TEAS)
    docs.pull("[Tea Docs 1]", "ann", files("a.md"))
    docs.pull("[Docathon] No.2", "bob", files("docs/matcha.md"))
    docs.pull("[Docathon] No.4", "cat", files("a.png"))
    docs.pull(title(3, " Translate sencha"), "dan", files("site/en/tins.md"), body="Part of #1")
    docs.pull('Revert "Translate sencha"', "eve", files("docs/sencha.md"), body="#1")
    docs.pull("[Coffee No.7] Translate sencha", "fay", files("docs/sencha.md"))
    docs.pull("[Tea Dogs No.2]", "gus", files("a.md"), body="Part of #1")
    sync()
    assert evidence(event) == {101: {"1": ["title"]}, 102: {"2": ["title", "files"]}, 104: {"3": ["title"]}}
    assert offers(event)[103] == ["4"]


def test_without_a_prefix_the_slug_counts_and_nobody_is_asked_for_a_title(docs, event, sync, client):
    docs.pull("[tea No.2]", "bob", files("a.md"))
    sync()
    assert statuses(event) == {"2": "in_review"}
    client.force_login(make_person("ann").user)
    client.post("/events/tea/claim/", {"tasks": "1"})
    page = client.get("/events/tea/tasks/1/").text
    assert page.count("mention teapot/docs#1 and the task") == 2  # in the message and in the next step
    assert "No.1]" not in page


@pytest.mark.publishes
@pytest.mark.usefixtures("unpaced")
def test_a_translation_draws_no_warning_and_no_new_title(docs, start, sync):
    start("--set=publish=true", body=TEAS)
    docs.pull("Catch up", "ann", files("site/zh/tins.md"), body="Part of #1")
    docs.pull("Translate sencha", "bob", files("sencha.md", "site/fr/water.md"))
    sync()
    [comment] = docs.posted(101)
    assert "Linked by a reference to the issue, the changed files" in comment
    assert "⚠️" not in comment
    assert "title" not in docs.posted(102)[0]


@pytest.mark.parametrize("first_title", ["Translate brewing", title(4)])
def test_a_task_with_several_files_is_done_when_all_are(docs, start, sync, first_title):
    event = start(body=TEAS)
    merge(docs.pull(first_title, "ann", files("site/zh/water.md"), at=ago(hours=3)), ago(hours=2))
    sync()
    assert statuses(event) == {"4": "partly_done"}
    assert exported_pulls(event)[101]["partial"]
    merge(docs.pull("The rest", "ann", files("site/zh/time.md"), body="Part of #1"))
    sync()
    assert statuses(event) == {"4": "done"}
    merge(docs.pull("Revert #101", "member"))
    sync()
    assert statuses(event) == {"4": "partly_done"}


def test_a_numbered_title_needs_none_of_the_files_and_a_translation_counts_once(docs, start, sync):
    event = start(body=TEAS)
    event.tasks.filter(number="1").update(found_paths=["docs/en/green.md", "docs/es/green.md"])
    merge(docs.pull(title(4), "ann", files("elsewhere.md")))
    merge(docs.pull(title(1), "bob", files("docs/es/green.md")))
    sync()
    assert statuses(event) == {"1": "done", "4": "done"}


def test_a_keyword_links_the_issue_of_the_right_repository(github, docs, event, sync):
    site = github.repo("teapot/site")
    configure_event(actor=None, event=event, settings={}, add_repositories=["teapot/site"])
    for number, name in {"1": "teapot/docs", "2": "teapot/site"}.items():
        task, repository = event.tasks.get(number=number), Repository.objects.get(name=name)
        TaskIssue.objects.create(task=task, repository=repository, number=12, updated_at=timezone.now())
    site.pull("A typo", "ann", files("a.md"), 201, body="Fixes: #12")
    site.pull("fix teapot/docs#12", "bob", files("a.md"), 202)
    docs.pull("Some work", "cat", files("b.md"), 203, body="Part of #12")
    docs.pull("Some work", "dan", files("sencha.md"), 204, body="Part of #12")
    sync()
    assert evidence(event) == {
        201: {"2": ["keyword"]},
        202: {"1": ["keyword"]},
        204: {"1": ["reference", "files"]},
    }
    assert list(event.suggestions.values_list("pull__number", "task__number")) == [(203, "1")]


def test_a_keyword_that_was_read_late_counts_if_its_issue_closed_with_the_merge(docs, event, sync):
    Event.objects.update(created_at=ago(days=1))
    task, repository = event.tasks.get(number="1"), event.repositories.get()
    TaskIssue.objects.create(task=task, repository=repository, number=12, updated_at=timezone.now())
    pull = docs.pull("Some work", "ann", files("a.md"), body="Fixes #12", at=ago(hours=2))
    merge(pull, ago(hours=1))
    edit(pull)
    sync()
    assert not evidence(event)
    event.tasks.filter(number="1").update(issue_closed_at=pull["closed_at"])
    sync()
    assert evidence(event) == {101: {"1": ["keyword"]}}


def test_what_is_older_than_the_upgrade_is_only_offered(docs, event, sync):
    merge(docs.pull("Translate sencha", "ann", files("docs/sencha.md"), at=ago(days=2)), ago(days=1))
    merge(docs.pull("[tea No.4]", "bob", files("site/en/water.md"), at=ago(days=2)), ago(days=1))
    Event.objects.update(reads_names_since=timezone.now())
    sync()
    assert (statuses(event), offers(event)) == ({"4": "done"}, {101: ["1"]})


def test_the_description_of_an_older_row_is_read_again(docs, event, sync):
    merge(docs.pull("Some work", "ann", files("docs/sencha.md"), body="Part of #1"))
    sync()
    PullRequest.objects.update(body=None, changed_paths=None)
    event.tasks.get(number="1").links.all().delete()  # The release made no such link.
    relink_all(event)
    assert not statuses(event)
    Repository.objects.update(cursor={})
    sync()
    assert statuses(event) == {"1": "done"}


def test_a_link_stays_when_its_task_is_withdrawn(docs, event, sync):
    merge(docs.pull("Translate sencha", "ann", files("docs/sencha.md")))
    sync()
    event.tasks.filter(number="1").update(withdrawn=True)
    relink_all(event)
    assert evidence(event) == {101: {"1": ["name", "files"]}}


def test_unrelated_pull_requests_are_not_fetched_and_an_idle_pass_changes_nothing(github, docs, event, sync):
    sync()  # It looks for the tasks' files.
    fetched = []
    github.before_git = fetched.append
    merge(docs.pull("Faster builds", "ann", files("setup.py"), body="Fixes #7"))
    close(docs.pull("A new logo", "bob", files("docs/sencha.md")))
    sync()
    assert not fetched
    assert not [seen for seen in github.seen if "/10" in seen.path]
    docs.pull("Translate sencha", "ann", files("docs/sencha.md"), body="<!-- Hint -->\n" + "Tea. " * 5000)
    sync()
    version = Event.objects.get().version
    Repository.objects.update(cursor={})
    sync()
    assert Event.objects.get().version == version


def test_a_missing_commit_does_not_hold_up_the_others(docs, event, sync):
    merge(docs.pull("Translate matcha", "bob", head={"sha": "0" * 39 + "1"}))
    merge(docs.pull("Translate sencha", "ann", files("docs/sencha.md")))
    sync()
    assert (statuses(event), offers(event)) == ({"1": "done"}, {101: ["2"]})
