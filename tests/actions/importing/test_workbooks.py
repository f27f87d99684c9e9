import io
import re
from datetime import date
from zipfile import ZipFile

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from tracker.actions.importing.reading_notes import reading_notes
from tracker.actions.importing.sources import from_file
from tracker.parsing.task_lists.results import ListedProgress, PullRef
from tracker.refusals import Refused

TASKS = [["id", "title", "assignee"], [1, "pour"], [2, "steep"]]


def book_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def read(book, edit=lambda xml: xml, strings=""):
    book.save(saved := io.BytesIO())
    with ZipFile(saved) as old, ZipFile(file := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, edit(old.read(name).decode()))
        if strings:
            new.writestr("xl/strings.xml", f'<sst xmlns="{SHEET_MAIN_NS}">{strings}</sst>')
    return from_file("tasks.xlsx", io.BytesIO(file.getvalue())).task_list


def tracks(found):
    return [(task.title, task.track) for task in found.tasks]


def struck(text):
    return TextBlock(InlineFont(strike=True), text)


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("Contributors", [["Who", "City"], ["@ann", "Oslo"]]),
        ("Sheet2", [["No.", "Name", "GitHub", "Status"], [1, "Ann", "@ann", "active"]]),
        ("Sheet2", [["姓名", "GitHub ID", "任务"], ["安", "@ann", "pour"]]),
        ("Schedule", [["No.", "Event", "Date"], [1, "Kick-off", "May"]]),
        ("Notes", [["Ask in the chat."], ["=TODAY()"]]),
    ],
)
def test_a_sheet_without_tasks_is_left_out_and_named(name, rows):
    for sheets in ({"Tea": TASKS, name: rows}, {name: rows, "Tea": TASKS}):
        found = read(book_of(**sheets, Empty=[]))
        assert tracks(found) == [("pour", ""), ("steep", "")]
        assert reading_notes(found, {}) == [
            f"Sheets that were not read, because they are hidden or list no tasks: {name}"
        ]


def test_sheets_of_tasks_are_tracks_unless_they_are_hidden():
    others = {"Contributors": [TASKS[0], [3, "sip"]], "Black": [["No.", "API", "Who"], [4, "boil"]]}
    book = book_of(Green=TASKS[:2], **others, Old=TASKS)
    book["Old"].sheet_state = "hidden"
    found = read(book)
    assert tracks(found) == [("pour", "Green"), ("sip", "Contributors"), ("boil", "Black")]
    assert found.other_sheets == ["Old"]


def test_links_give_addresses_people_and_pull_requests():
    book = book_of(
        Tea=[["id", "title", "who", "pr", "url"], [1, "pour", "Ann", "#5"], [2, "sip", "", "", "here"]]
    )
    links = {
        "B2": "https://example.org/pour",
        "C2": "https://github.com/ann",
        "D2": "https://github.com/o/r/pull/5",
        "B3": "file:///sip",
        "E3": "https://example.org/sip",
    }
    for cell, address in links.items():
        book["Tea"][cell].hyperlink = address
    book["Tea"]["E3"].hyperlink.location = "slowly"
    assert [(task.url, task.work) for task in read(book).tasks] == [
        ("https://example.org/pour", (ListedProgress("ann", "in_review", (PullRef("o/r", 5),)),)),
        ("https://example.org/sip#slowly", ()),
    ]


def test_struck_text_reads_as_it_does_in_markdown():
    rows = [[1, "pour"], [2, "steep", "@ann"], [3, "old"], [3, "new"]]
    rows.append([4, CellRichText(struck("pot "), "kettle"), CellRichText(struck("@ann "), "@bob")])
    book = book_of(Tea=[TASKS[0], *rows])
    for cell in ("B2", "C3", "A4"):
        book["Tea"][cell].font = Font(strike=True)
    assert [(t.title, t.withdrawn, [work.login for work in t.work]) for t in read(book).tasks] == [
        ("pour", True, []),
        ("steep", False, []),
        ("new", False, []),
        ("kettle", False, ["bob"]),
    ]


def test_shared_strings_as_excel_saves_them():
    """Excel gives the cell the font of its first letter."""
    book = book_of(Tea=[TASKS[0], [1, "shared"]])
    book["Tea"]["B2"].font = Font(strike=True)
    runs = "<r><t>pot</t></r><r><rPr><b/></rPr><t>tea_x000D_\nkettle</t></r>"

    def shared(xml):
        xml = xml.replace('t="inlineStr"><is><t>shared</t></is>', 't="s"><v>0</v>')
        part = f'<Override PartName="/xl/strings.xml" ContentType="{SHARED_STRINGS}"/>'
        return re.sub("(<Types [^>]*>)", rf"\1{part}", xml)

    [task] = read(book, shared, f"<si>{runs}</si>").tasks
    assert (task.title, task.withdrawn) == ("tea kettle", False)


def test_a_plain_hyperlink_formula_needs_no_stored_result():
    [task] = read(book_of(Tea=[TASKS[0], [1, '=HYPERLINK("https://example.org/a", "say ""tea""")']])).tasks
    assert (task.title, task.url) == ('say "tea"', "https://example.org/a")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["=A3+1", '="sip"'], "Row 4 has the formula “=A3\\+1”.*Open and save"),
        ([3, '=HYPERLINK(D1,"sip")'], "Row 4 has the formula"),
        ([3, "sip", "=D1"], "Row 4 has the formula"),
        ([3, "#REF!"], "Row 4 has the error “#REF!”"),
        ([date(2024, 1, 3), "sip"], "Row 4 has “2024-01-03.*Format the column as text"),
    ],
)
def test_a_cell_without_a_usable_value_is_refused_by_row(row, message):
    with pytest.raises(Refused, match=message):
        read(book_of(Tea=[*TASKS, row]))


def test_formulas_with_results_or_in_unread_columns_are_no_obstacle():
    def calculated(xml):
        xml = xml.replace("<f>1+1</f><v></v>", "<f>1+1</f><v>2</v>")
        return xml.replace('<c r="C2">', '<c r="C2" t="str">')

    book = book_of(
        Tea=[[*TASKS[0], "notes"], ["=1+1", "pour", '=""', "=NOW()"], [None, None, None, "=NOW()"]]
    )
    assert [task.id for task in read(book, calculated).tasks] == ["2"]


def test_check_boxes_and_percentages():
    book = book_of(Tea=[["id", "title", "done"], [1, "a", True], [2, "b", False], [None, None, False]])
    assert [len(task.work) for task in read(book).tasks] == [1, 0]
    book = book_of(Tea=[["id", "title", "progress"], [1, "a", 1], [2, "b", 0.5]])
    for cell in ("C2", "C3"):
        book["Tea"][cell].number_format = "0%"
    found = read(book)
    assert ([len(task.work) for task in found.tasks], found.doubts[0].cell) == ([1, 0], "50%")


@pytest.mark.parametrize(
    "rows",
    [
        [["Spring sprint"], TASKS[0], ["Green"], [1, "pour"], ["Black"], [2, "steep"]],
        [["Green"], TASKS[0], [1, "pour"], ["Black"], TASKS[0], [2, "steep"]],
        [["title", "who", "status"], ["Green"], ["pour", "@ann"], ["Black"], ["steep", "@bob"]],
    ],
)
def test_a_row_merged_across_the_sheet_is_a_track(rows):
    book = book_of(Tea=[*rows, ["Thank you!"]])
    for number, row in enumerate([*rows, ["Thank you!"]], 1):
        if len(row) == 1:
            book["Tea"].merge_cells(f"A{number}:C{number}")
    found = read(book)
    assert (tracks(found), found.skipped) == ([("pour", "Green"), ("steep", "Black")], ["Thank you!"])
