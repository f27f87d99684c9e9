import io

import pytest

from tracker.actions.importing.reading_notes import reading_notes
from tracker.actions.importing.sources import from_file
from tracker.parsing.task_lists.reader import read_task_list
from tracker.parsing.writing import csv_text, markdown_table
from tracker.refusals import Refused

GROUPS = [
    ["分组 ID", "认领人 Github", "修复 PR 链接"],
    ["1 ✅(2024/3/9)", "@ann", "https://github.com/o/r/pull/5"],
    ["2✅（3/10）", "@bob", ""],
    ["3", "@cat", ""],
    ["4", "", ""],
]


def read(text, name="tasks.csv"):
    return from_file(name, io.BytesIO(text.encode())).task_list


@pytest.mark.parametrize("header", ["id", "Group ID"])
@pytest.mark.parametrize("cell", ["2.100", "1.000", "2.10", "Mar-04", "Okt-12", "4-Mar", "2024-03-04"])
def test_an_id_that_may_be_mangled_is_refused(header, cell):
    with pytest.raises(Refused, match=f"Row 3 has “{cell}” as its id.*Format the column as text"):
        read(f"{header},title\n1,pour\n{cell},steep\n")


@pytest.mark.parametrize("cell", ["Mar-04", "-2", ".5", "20%"])
def test_an_id_is_never_changed_into_another(cell):
    rows = [["id", "title"], [1, "pour"], [cell, "steep"]]
    assert read_task_list(markdown_table(rows)).skipped == [f"{cell} | steep"]
    with pytest.raises(Refused, match="Row 3"):
        read(csv_text(rows))


def test_ids_that_only_resemble_mangled_ones():
    found = read("id;title\nDEC-1;a\n999;b\n1.000;c\n#7;d\n")
    assert [(task.id, task.work) for task in found.tasks] == [
        (id_, ()) for id_ in ("DEC-1", "999", "1000", "7")
    ]


@pytest.mark.parametrize(("name", "write"), [("tasks.csv", csv_text), ("tasks.md", markdown_table)])
def test_a_table_without_titles_and_with_dates_in_its_ids(name, write):
    found = read(write(GROUPS), name)
    assert [(task.id, task.title, [work.status for work in task.work]) for task in found.tasks] == [
        ("1", "1", ["done"]),
        ("2", "2", ["done"]),
        ("3", "3", ["claimed"]),
        ("4", "4", []),
    ]
    assert reading_notes(found, {}) == ["No column of titles was found, so each task's id is its title."]


def test_a_table_without_titles_gives_way_to_one_with_them():
    found = read_task_list(markdown_table(GROUPS) + "\n| No. | Task |\n|-|-|\n| 1 | pour |")
    assert ([task.title for task in found.tasks], found.skipped) == (["pour"], [" | ".join(GROUPS[0])])


@pytest.mark.parametrize(
    "table",
    ["| No. | Contributor | PRs |\n|-|-|-|\n| 1 | @ann | 3 |", "| Name | GitHub |\n|-|-|\n| Ann | @ann |"],
)
def test_a_table_of_people_is_no_task_list(table):
    assert [task.title for task in read_task_list(f"- [ ] pour\n\n{table}").tasks] == ["pour"]
