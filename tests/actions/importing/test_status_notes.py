import io

import pytest

from tests.support.factories import claim, import_text, make_local, statuses
from tracker.actions.importing.lists import import_list
from tracker.actions.importing.sources import from_file
from tracker.actions.rulings import correcting
from tracker.exports.files import FORMATS, exported
from tracker.models import Status

pytestmark = pytest.mark.django_db
RUNNING = """| No. | Task | Who |
|-|-|-|
| 1 | pour | |
| 2 | steep | @ann |
| 3 | strain | ✅ @bob o/r#5<br>🙋 @cat |
| 4 | sip | 🚧 o/r#6 |
| 5 | ~~rinse~~ | @dan |
| 6 | dry | |
"""


def notes(content, suffix="csv", slug="tea"):
    source = from_file(f"tasks.{suffix}", io.BytesIO(content))
    report = import_list(actor=None, slug=slug, source=source, dry_run=True)
    return [note for note in report.notes if "status" in note]


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        ("done,claimed @ann", "the status “done” conflicts with “claimed @ann”"),
        ("claimed,done @ann", "the status “claimed” conflicts with “done @ann”"),
        ("未完成,✅ @ann", "the status “未完成” conflicts with “✅ @ann”"),
        ("open,@ann", "the status “open” conflicts with “@ann”"),
        ("claimed,", "the status is “claimed”, but nobody is named"),
        ("blocked,@ann", "the status “blocked” was not understood"),
        ("0.5,", "the status “0.5” was not understood"),
    ],
)
def test_a_status_that_is_unclear_or_disagrees_is_noted(cells, note):
    [found] = notes(f"id,title,status,people\n7,pour,open,\n8,steep,{cells}\n".encode())
    assert found.startswith(f"Row 3 (task 8): {note}")


@pytest.mark.parametrize(
    "cells", ["done,", "done,@ann", "to do,@ann", "in progress,@ann", "-,", "n/a,", ",@ann"]
)
def test_a_row_that_agrees_with_itself_draws_no_note(cells):
    assert notes(f"id,title,status,people\n1,pour,{cells}\n".encode()) == []


def test_a_markdown_row_is_named_by_its_task():
    [note] = notes(b"| No. | Task | Status |\n|-|-|-|\n| 8 | pour | nearly done |", "md")
    assert note.startswith("Task 8: the status “nearly done”")


def test_very_many_notes_end_in_a_count():
    found = notes(b"title,status\n" + b"pour,blocked\n" * 203)
    assert (len(found), found[-1][-3:]) == (201, ": 3")


@pytest.mark.parametrize("format_", FORMATS)
def test_an_export_draws_no_note(format_):
    event, suffix = import_text(RUNNING).event, FORMATS[format_][0]
    assert notes(exported(event, format_), suffix, "copy") == []
    claim(event, make_local("lou"), "1")
    with correcting(event, actor=make_local("root", is_administrator=True), reason="Agreed") as bench:
        bench.set_status(event.tasks.get(number="2"), Status.DONE)
        bench.set_status(event.tasks.get(number="3"), Status.CLAIMED)
    assert (statuses(event)["1"], statuses(event)["2"]) == ("claimed", "done")
    assert notes(exported(event, format_), suffix) == []


def test_an_export_that_was_edited_in_one_column_is_noted():
    content = exported(import_text(RUNNING).event, "csv")
    content = content.replace(b",claimed,", b",done,").replace(b"dry,,,open,", b"dry,,,open,@eve")
    assert [note.partition(":")[0] for note in notes(content)] == ["Row 3 (task 2)", "Row 7 (task 6)"]
