import pytest

from tests.support.factories import (
    claim,
    exported,
    import_text,
    make_event,
    make_person,
    people_on,
    statuses,
    table,
)
from tracker.actions.claims import release_task
from tracker.actions.importing.lists import ImportSource, import_list
from tracker.actions.importing.sources import tasks_in
from tracker.models import Activity, Claim, Event, Job, Link, Membership, Person, Repository
from tracker.refusals import Refused

pytestmark = pytest.mark.django_db

RUNNING = (
    "| No. | Task | Claimed by |\n|-|-|-|\n| 1 | a | @ann @bob |\n| 2 | b | 🚧@ann o/r#5 |\n| 3 | c | ✅ |\n"
)


def titles(event):
    return {id_: task["title"] for id_, task in exported(event).items() if task["status"] != "withdrawn"}


def test_a_running_event_keeps_its_people_and_statuses_and_they_block_new_claims():
    event = import_text(RUNNING).event
    assert statuses(event) == {"1": "claimed", "2": "in_review", "3": "done"}
    assert people_on(event) == {"1": ["ann", "bob"], "2": ["ann"]}
    assert claim(event, make_person("cyd"), "1-3").claimed == []


def test_importing_the_same_list_again_writes_nothing():
    import_text(RUNNING)
    rows = [list(model.objects.values()) for model in (Claim, Link, Activity, Person)]
    changes = import_text(RUNNING).changes
    assert changes.added == changes.updated == changes.dropped == []
    assert [list(model.objects.values()) for model in (Claim, Link, Activity, Person)] == rows


def test_importing_again_updates_tasks_and_loses_no_claim():
    event = make_event(3)
    claim(event, make_person("ann"), "1-2")
    report = import_text("| No. | Task |\n|-|-|\n| 1 | renamed |\n| 4 | new |")
    assert titles(event) == {"1": "renamed", "2": "teapot.brew_2", "4": "new"}
    assert people_on(event) == {"1": ["ann"], "2": ["ann"]}
    assert "kept because people have worked on them: 2" in report.notes[0]
    import_text(table(3))
    assert statuses(event) == {"1": "claimed", "2": "claimed", "4": "withdrawn"}


def test_the_list_never_revives_a_released_claim():
    event = import_text(RUNNING).event
    release_task(task=event.tasks.get(number="2"), person=Person.objects.get(login="ann"))
    import_text(RUNNING)
    assert "2" not in statuses(event)


def test_a_box_ticked_later_finishes_its_task():
    event = import_text("- [ ] tea @ann").event
    import_text("- [x] tea @ann")
    assert exported(event)["1"]["done_by"] == "ann"


def test_a_list_without_ids_is_matched_by_title_or_path_and_reuses_no_number():
    event = import_text("- [ ] tea\n- [ ] Fix guide/cup.md\n- [ ] pot").event
    import_text("- [ ] kettle\n- [ ] Rewrite guide/cup.md\n- [ ] tea")
    assert titles(event) == {"1": "tea", "2": "Rewrite guide/cup.md", "4": "kettle"}


def test_a_title_that_two_tracks_share_stays_with_its_track():
    event = import_text("## A\n- [ ] index.md\n## B\n- [ ] index.md").event
    import_text("## B\n- [ ] index.md\n## A\n- [ ] index.md")
    assert {id_: task["track"] for id_, task in exported(event).items()} == {"1": "A", "2": "B"}


def test_a_dry_run_saves_nothing():
    report = import_list(
        actor=None, slug="tea", source=ImportSource(tasks_in(RUNNING)), repositories=["o/r"], dry_run=True
    )
    assert len(report.changes.added) == 3
    assert not any(model.objects.exists() for model in (Event, Person, Repository, Job))


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("Just words.", {}, "No tasks were found"),
        (table(2) + "| 2 | again |", {}, "Two tasks have the id 2"),
        (table(2), {"slug": "tea time"}, "is not a valid event name"),
        (table(2), {"repositories": ["o/.."]}, "not a repository"),
        (table(2), {"claims": "first"}, "exclusive | open"),
        (table(2), {"claim_limit": -1}, "whole number"),
        (table(2), {"since": "March"}, "a date like"),
        (table(2), {"colour": "red"}, "no setting “colour”"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_half_imported(text, options, message):
    with pytest.raises(Refused) as refusal:
        import_text(text, **options)
    assert message in refusal.value.message
    assert not Event.objects.exists()


def test_an_organizer_imports_again_but_creates_no_event_and_adds_no_repository():
    event, olga = make_event(1), make_person("olga")
    Membership.objects.create(event=event, person=olga, role="organizer")
    source = ImportSource(tasks_in(table(2)))
    assert len(import_list(actor=olga, slug="tea", source=source).changes.added) == 1
    for overreach in (
        {"slug": "mine"},
        {"repositories": ["o/secret"]},
        {"settings": {"proposals": "o/secret"}},
    ):
        with pytest.raises(Refused, match="site administrator"):
            import_list(**{"actor": olga, "slug": "tea", "source": source} | overreach)


def test_a_row_that_names_someone_else_takes_back_unfinished_work_but_no_credit():
    table = "| No. | Task | Who |\n|-|-|-|\n| 1 | a | {} |\n| 2 | b | {} |\n| 3 | c | {} |"
    event = import_text(table.format("🚧 @ann", "✅ @ann", "✅ @ann")).event
    report = import_text(table.format("@bob", "", "@ann"))
    assert [task.number for task in report.changes.updated] == ["1", "3"]
    assert statuses(event) == {"1": "claimed", "2": "done", "3": "claimed"}


def test_a_list_without_titles_keeps_the_titles_that_tasks_have():
    event = import_text("| No. | Task |\n|-|-|\n| 1 | pour |").event
    import_text("| No. | Claimed by |\n|-|-|\n| 1 | @ann |\n| 2 | |")
    assert titles(event) == {"1": "pour", "2": "2"}
