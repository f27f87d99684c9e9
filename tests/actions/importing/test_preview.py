"""An import says what it will change, and never moves work onto other tasks."""

import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from docathon.cli import make_parser
from tests.support.factories import claim, exported, import_text, make_local, make_person, people_on
from tracker.actions.importing.lists import import_list
from tracker.actions.importing.sources import from_file, from_text
from tracker.actions.typed_rulings import apply_ruling
from tracker.commands import imports
from tracker.exports.documents import as_json
from tracker.exports.files import exported as export_file
from tracker.forms.rulings import TypedRuling
from tracker.refusals import Refused

pytestmark = pytest.mark.django_db


def sheet(*rows):
    return "| No. | Task | Status |\n|-|-|-|\n" + "".join(
        f"| {n} | {row} |\n" for n, row in enumerate(rows, 1)
    )


@pytest.fixture
def event():
    event = import_text(sheet("pour |", "steep |", "sip | ✅ @dan o/r#7", "rinse |")).event
    claim(event, make_person("ann"), "2")
    return event


@pytest.mark.parametrize(
    "titles",
    [
        "steep sip rinse",
        "boil pour steep sip rinse",
        "steep pour sip rinse",
        "pour steep dry rinse sip",
        "boil POUR Steep. SIP rinse",
    ],
)
def test_ids_that_were_filled_down_again_are_refused(event, titles):
    before = exported(event)
    with pytest.raises(Refused, match="Claims and points would move"):
        import_text(sheet(*(f"{title} |" for title in titles.split())))
    assert exported(event) == before


def test_without_ids_the_work_follows_the_titles(event):
    import_text("- [ ] boil\n- [ ] steep\n- [ ] sip")
    assert (exported(event)["2"]["title"], people_on(event)["2"]) == ("steep", ["ann"])


def test_tasks_of_one_name_are_told_apart_by_their_files():
    rows = "| No. | Task | File |\n|-|-|-|\n| 1 | Translate | {}.md |\n| 2 | Translate | {}.md |"
    claim(import_text(rows.format("a", "b")).event, make_person("ann"), "1")
    with pytest.raises(Refused, match="Claims and points would move"):
        import_text(rows.format("b", "a"))
    assert import_text(rows.format("moved/a", "moved/b")).changes.updated


def test_the_preview_marks_each_row_and_names_what_is_lost(event, tmp_path, capsys):
    (file := tmp_path / "list.md").write_text(
        sheet("pour slowly |", "steep | @bob", "~~sip~~ |") + "| 9 | dry | |\n"
    )
    imports.run(make_parser().parse_args(["import", str(file), "--event=tea", "--dry-run"]))
    said = capsys.readouterr().out
    for line in (
        "1\tpour slowly\tChanged: Title was “pour”",
        "2\tsteep\tbob claimed\tChanged: Status was “Claimed (ann)”",
        "3\tsip\twithdrawn\tWill be withdrawn",
        "9\tdry\tNew",
        "4\trinse\twithdrawn\tWill be withdrawn",
        "Credit for 1 task will be removed (points: 2): dan (No.3).",
        "More than one person will be working on these tasks: No.2 (ann, bob)",
    ):
        assert line in said.splitlines()


@pytest.mark.parametrize("slug", ["tea", "new-event"])
def test_a_preview_writes_and_locks_nothing(event, slug):
    source = from_text(sheet("pour | @someone-new", "steep |", "sip |", "rinse |", "dry |"))
    with CaptureQueriesContext(connection) as queries:
        import_list(actor=None, slug=slug, source=source, repositories=["o/new"], dry_run=True)
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    assert not any("FOR NO KEY UPDATE" in query["sql"] for query in queries)


@pytest.mark.parametrize("suffix", ["json", "csv", "xlsx"])
@pytest.mark.parametrize("slug", ["tea", "copy"])
def test_an_export_keeps_shared_credit(event, suffix, slug):
    ruling = {"do": "credit", "tasks": "3", "shares": "dan 30, bob 70", "reason": "Paired"}
    apply_ruling(
        actor=make_local("root", is_administrator=True), event=event, typed=TypedRuling(event, ruling)
    )
    source = from_file(f"tea.{suffix}", io.BytesIO(export_file(event, suffix)))
    again = import_list(actor=None, slug=slug, source=source).event
    assert {each["login"]: each["points"] for each in as_json(again)["results"]} == {"bob": 1.4, "dan": 0.6}
    assert again.rulings.count() == 1


@pytest.mark.parametrize("encoding", ["gbk", "big5", "utf-8", "utf-16"])
def test_a_few_chinese_words_among_many_paths_are_read(encoding):
    rows = "".join(f"{n},paddle.nn.functional.brew_{n},docs/api/brew_{n}.rst\r\n" for n in range(1, 200))
    content = f"id,title,文件\r\n{rows}200,修正中文文件的格式,\r\n".encode(encoding)
    assert from_file("a.csv", io.BytesIO(content)).task_list.tasks[-1].title == "修正中文文件的格式"
