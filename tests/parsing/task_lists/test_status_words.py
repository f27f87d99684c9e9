"""A status is read the same in a Markdown table and in a sheet, and done only when it is certain."""

import pytest

from tracker.parsing.spreadsheets.reader import read_sheets
from tracker.parsing.spreadsheets.text_files import csv_sheet
from tracker.parsing.task_lists.reader import read_task_list
from tracker.parsing.writing import csv_text, markdown_table


@pytest.fixture(params=["markdown", "csv"])
def read(request):
    """Reads one task with these cells under these headers."""

    def read(cells):
        rows = [["id", "title", *cells], [1, "pour", *cells.values()]]
        if request.param == "csv":
            return read_sheets([csv_sheet(csv_text(rows))])
        return read_task_list(markdown_table(rows))

    return read


def work(found):
    return {work.login: work.status for work in found.tasks[0].work}


UNSURE = [
    *("to be done", "will be merged", "done by Friday", "done by 2031-05-01", "2031-05-01 done", "done soon"),
    *("90% done", "done 2/3", "half-done", "nearly finished", "basically complete", "done-ish", "~done"),
    *("isn't done", "not quite done", "never merged", "done: no", "❌ done", "[ ] done", "done?", "done？"),
    *("done, except the examples", "done (waiting for CI)", "draft done", "merged into #7", "nearly\ndone"),
    *(
        "还没完成",
        "没有完成",
        "无法完成",
        "即将完成",
        "基本完成",
        "快完成了",
        "下周完成",
        "完成一半",
        "完成 80%",
    ),
    *(
        "完成中",
        "完成了吗",
        "5月1日前完成",
        "初稿已完成",
        "已完成，还差示例",
        "✅?",
        "✅ 40%",
        "almost ✅",
        "✅ rejected",
        "✅ approved to start",
        "✅ done by Friday",
    ),
]


@pytest.mark.parametrize("status", UNSURE)
def test_an_unsure_done_is_not_done_and_is_noted(read, status):
    for cells in ({"who": "@ann", "status": status}, {"who": f"@ann {status}"}):
        found = read(cells)
        assert work(found)["ann"] in ("claimed", "in_review")
        assert [doubt.status for doubt in found.doubts] == [""]
    assert "done" not in work(read({"status": status})).values()


@pytest.mark.parametrize(
    "status",
    [
        *("Done", "DONE!", "all done", "100% done", "100%", "done, thanks", "PR merged", "merged in #7"),
        *("done (2024-05-01)", "Completed on 3 May 2024", "done by @ann", "✅", "✓", "✅ Done, great work"),
        *("完成", "已完成", "已经完成了", "PR已合入", "已完成（2024/5/1）", "✅ 5月1日"),
    ],
)
def test_a_sure_done_is_done(read, status):
    found = read({"who": "@ann", "status": status})
    assert (work(found), found.doubts) == ({"ann": "done"}, [])


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ("done, in review", "in_review"),
        ("submitted, not merged", "in_review"),
        ("submitted (waiting for CI)", "in_review"),
        ("done 2024-05-01\n#7", "done"),
        ("to be submitted", "claimed"),
        ("✅ text\n🚧 examples", "in_review"),
        ("✅\nNot for beginners", "done"),
    ],
)
def test_a_cell_that_says_several_things(read, status, expected):
    assert work(read({"who": "@ann", "status": status})) == {"ann": expected}


@pytest.mark.parametrize("status", ["cancelled?", "may be withdrawn", "可能作废"])
def test_an_unsure_withdrawal_withdraws_nothing(read, status):
    assert not read({"status": status}).tasks[0].withdrawn


@pytest.mark.parametrize("header", ["done", "Done?", "Completed", "是否完成", "已完成"])
def test_a_column_of_yes_and_no(read, header):
    for expected, cells in (("done", "TRUE yes Y x 1 是 √"), ("claimed", "FALSE no 0 否 ×")):
        for cell in cells.split():
            found = read({"who": "@ann", header: cell})
            assert (work(found), found.doubts) == ({"ann": expected}, [])


@pytest.mark.parametrize(
    "cells",
    [
        {"who": "@ann", "status": "yes"},
        {"who": "@ann", "是否认领": "✅"},
        {"who": "@ann", "status": "done", "done": "FALSE"},
        {"who": "done @ann", "status": "open"},
        {"who": "@ann", "status": "in progress", "done by": "@ann"},
        {"who": "@ann", "预计完成人": "@ann"},
        {"done by": "@ann?"},
    ],
)
def test_a_row_is_done_only_if_nothing_in_it_says_otherwise(read, cells):
    assert work(read(cells)) == {"ann": "claimed"}


def test_a_team_a_badge_and_a_link_can_say_done():
    cells = [
        "Team 7(完成)([core](https://github.com/ann/core))",
        "@ann ![](https://img.shields.io/badge/status-done-green) good job",
        "@ann [merged](https://github.com/o/r/pull/5)",
        "@ann ![](https://img.shields.io/badge/done-40%25-yellow)",
    ]
    found = read_task_list("| Task | Who |\n|-|-|\n" + "".join(f"| pour | {cell} |\n" for cell in cells))
    assert [task.work[0].status for task in found.tasks] == ["done", "done", "done", "claimed"]
