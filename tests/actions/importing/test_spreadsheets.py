import io

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.factories import exported, import_text, table
from tracker.actions.importing.lists import ImportSource, import_list
from tracker.actions.importing.sources import from_file, from_text
from tracker.actions.tasks import add_task
from tracker.exports.files import FORMATS
from tracker.exports.files import exported as export_file
from tracker.models import Event
from tracker.parsing.spreadsheets.reader import read_sheets
from tracker.parsing.spreadsheets.text_files import csv_sheet
from tracker.parsing.task_lists.reader import read_task_list
from tracker.parsing.task_lists.results import ListedTask, TaskList
from tracker.parsing.text import one_line
from tracker.parsing.writing import csv_text, markdown_table
from tracker.refusals import Refused

CLEAN = 'id,title,track\n1,"倒茶, 然后; 等",绿茶\n2,=SUM(A1),红茶\n'
TASKS = [("1", "倒茶, 然后; 等", "绿茶"), ("2", "=SUM(A1)", "红茶")]


def read(content, name="tasks.csv"):
    content = content.encode() if isinstance(content, str) else content
    return [
        (task.id, task.title, task.track) for task in from_file(name, io.BytesIO(content)).task_list.tasks
    ]


def workbook(*rows, merged=""):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if merged:
        book.active.merge_cells(merged)
    book.create_sheet("Notes").append(["Ask in the chat."])
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        'sep=;\n序号;任务;赛道\n1.0;"倒茶, 然后; 等";绿茶\n;;\n\n2,0;=SUM(A1);红茶;;\n',
        "Task titles of the tea sprint\n\nTRACK\t Title \tID\n绿茶\t倒茶, 然后; 等\t1\n红茶\t'=SUM(A1)\t02",
        "No.|Name|Track\n1|倒茶, 然后; 等|绿茶\nNo.|Name|Track\n2|=SUM(A1)|红茶\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(text, encoding):
    assert read(text.encode(encoding)) == TASKS


@pytest.mark.parametrize("content", [b"", "".encode("utf-8-sig")])
def test_an_empty_file_is_not_blamed_on_its_encoding(content):
    with pytest.raises(Refused, match="No tasks were found"):
        read(content)


def test_a_workbook_with_a_title_and_a_merged_track():
    content = workbook(
        ["茶会"], [], ["序号", "任务", "赛道"], [1.0, "pour", "绿茶"], ["2", 3.5], merged="C4:C5"
    )
    assert read(content, "tasks.xlsx") == [("1", "pour", "绿茶"), ("2", "3.5", "绿茶")]


def test_a_thousand_is_not_one():
    assert [task[0] for task in read("id;title\n1;a\n1,000;b\n1.001;c")] == ["1", "1000", "1001"]


def test_cells_pasted_from_a_spreadsheet():
    assert [task.title for task in from_text("id\ttitle\n1\tpour\n").task_list.tasks] == ["pour"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,title\n1,a\n\n1.0,b\n", "Row 4 repeats the id 1 of row 2"),
        ("id,title\n1,a\n1.5,b\n", "Row 3 has “1.5”"),
        ("id,title\n,b\n", "Row 2 has “”"),
        ("id,title,track\n1,,green\n", "Row 2 has no title"),
        ("id,title\n1,pour, then wait\n", "Row 2 has more cells"),
        ('id,title\n1,"pour\n2,steep\n', "Row 2 has an unmatched quotation mark"),
        ("1,pour\n2,steep\n", "No tasks were found"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "Save it as UTF-8"),
        (workbook(["id", "title"], [1, "a"])[:-99], "could not be read as a workbook"),
        (b"id,title\n" + b"x" * 20_000_000, "20 MB at most"),
    ],
    ids=range(10),
)
def test_what_cannot_be_read_is_named(content, message):
    with pytest.raises(Refused, match=message):
        read(content)


@settings(max_examples=300)
@given(st.text("=+-@'\"\\|<>&*_`~[]()!#$;, a1茶", min_size=1, max_size=12).map(one_line).filter(bool))
def test_any_title_comes_back_as_it_was(title):
    rows = [["id", "title"], [1, title]]
    assert read_sheets([csv_sheet(csv_text(rows))]).tasks[0].title == title
    assert read_task_list(markdown_table(rows)).tasks[0].title == title


@pytest.mark.django_db
@pytest.mark.parametrize("format_", FORMATS)
def test_an_export_imports_again_unchanged(format_):
    event = import_text(
        "| No. | Task | Track | Difficulty | Reviewer | Files | Status |\n|-|-|-|-|-|-|-|\n"
        "| 1 | [=1+1](https://example.org/a_b?c&d) | -green | ⭐⭐ | @rita | docs/a_.rst img/ |"
        " ✅ @ann o/r#5<br>🙋 @bob |\n"
        "| A-2 | ~~@all~~ | | | | | |\n| A-3 | #N/A | | | | | 🚧 @cat o/r#6 |\n"
    ).event
    content = export_file(event, format_)
    source = from_file(f"tasks.{FORMATS[format_][0]}", io.BytesIO(content))
    assert import_list(actor=None, slug="tea", source=source).changes.updated == []
    copy = import_list(actor=None, slug="copy", source=source).event
    assert exported(copy) == exported(event)
    facts = ("number", "title", "url", "track", "difficulty", "reviewer", "paths", "withdrawn")
    assert list(copy.tasks.values(*facts)) == list(event.tasks.values(*facts))
    if format_ == "xlsx":
        cells = [cell for row in openpyxl.load_workbook(io.BytesIO(content)).active for cell in row]
        assert {cell.data_type for cell in cells} <= {"s", "n"}
    assert format_ != "csv" or ",'=1+1,'-green," in content.decode()


@pytest.mark.django_db
def test_a_list_erases_no_column_that_it_lacks_and_no_task_that_it_never_had():
    event = import_text("| No. | Task | Difficulty |\n|-|-|-|\n| 1 | pour | hard |").event
    add_task(actor=None, event=event, number="", fields={"title": "rinse"})
    import_text(table(1))
    assert exported(event)["1"]["difficulty"] == "hard"
    with pytest.raises(Refused, match="added on the site"):
        import_text(table(2))


@pytest.mark.django_db
def test_a_scan_adds_tasks_and_withdraws_none():
    import_text("| No. | Task | Track |\n|-|-|-|\n| 1 | pour | Green |\n| 2 | sip | Black |")
    found = ImportSource(
        TaskList([ListedTask(None, name, faults="missing") for name in ("pour", "steep")]), scanned="o/r"
    )
    import_list(actor=None, slug="tea", source=found)
    assert list(Event.objects.get().tasks.values_list("track", "faults", "withdrawn")) == [
        ("Green", "missing", False),
        ("Black", "", False),
        ("", "missing", False),
    ]
