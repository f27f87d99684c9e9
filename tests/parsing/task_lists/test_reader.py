import pytest

from tracker.parsing.task_lists.reader import RepeatedId, read_task_list

BADGE = '<img src="https://img.shields.io/badge/状态-{}-000000" />'


def tasks(text):
    return read_task_list(text).tasks


def shown(task):
    return [(work.login, work.status, [pull.number for pull in work.pulls]) for work in task.work]


def test_columns_are_known_by_their_headers_in_any_order():
    [task] = tasks(
        "| Reviewer | Assignee | Difficulty | File | Title | ID |\n|-|-|-|-|-|-|\n"
        "| @rita | @ann | easy | `guide/tea.md` | [Brewing](https://example.org/tea) | a-07 |"
    )
    assert (task.id, task.title, task.url, task.paths) == (
        "A-7",
        "Brewing",
        "https://example.org/tea",
        ("guide/tea.md",),
    )
    assert (task.reviewer, task.difficulty, shown(task)) == ("rita", "easy", [("ann", "claimed", [])])


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (
            f"@ann {BADGE.format('提交PR')} #4<br>@bob {BADGE.format('完成任务')} o/r#5 #6",
            [("ann", "in_review", [4]), ("bob", "done", [5, 6])],
        ),
        (
            f"@ann {BADGE.format('报名')} @bob {BADGE.format('部分完成')}",
            [("ann", "claimed", []), ("bob", "partly_done", [])],
        ),
        ("✅@ann 🙋@bob", [("ann", "done", []), ("bob", "claimed", [])]),
        (
            "@ann @bob https://github.com/o/r/pull/9/files",
            [("ann", "in_review", [9]), ("bob", "in_review", [9])],
        ),
        ("~~@ann~~ @bob", [("bob", "claimed", [])]),
        ("@ann not done", [("ann", "claimed", [])]),
        ("@ann 待完成", [("ann", "claimed", [])]),
        ("🟢 available", []),
        ("@done-deal", [("done-deal", "claimed", [])]),
        (":white_check_mark:", [("", "done", [])]),
        ("ask tea@example.org or @org/team", []),
    ],
)
def test_status_cells(cell, expected):
    [task] = tasks(f"| No. | Task | Claimed by |\n|-|-|-|\n| 1 | tea | {cell} |")
    assert shown(task) == expected


def test_headings_are_tracks_only_where_they_tell_tables_apart():
    table = "### Tasks\n\n| No. | Task |\n|-|-|\n| {} | tea |\n\n"
    assert [task.track for task in tasks("## Green\n" + table.format(1))] == [""]
    both = "## 🍵 Green\n" + table.format(1) + "## Black\n" + table.format(5)
    assert [(task.id, task.track) for task in tasks(both)] == [("1", "Green"), ("5", "Black")]


def test_examples_summaries_and_instructions_are_no_tasks():
    found = tasks(
        "- [ ] Read the guide\n\n```\n| No. | Task |\n|-|-|\n| 9 | example |\n```\n\n"
        "| No. | Task |\n|-|-|\n| 1 | tea |\n\n"
        "| Track | Total | Done |\n|-|-|-|\n| 2 | 1 | 0 |\n\n| Rank | Contributor |\n|-|-|\n| 3 | @ann |"
    )
    assert [task.id for task in found] == ["1"]


def test_struck_rows_are_withdrawn_and_a_corrected_title_is_not():
    found = tasks("| No. | Task |\n|-|-|\n| ~~1~~ | tea |\n| 2 | <s>cup</s> (gone) |\n| 3 | ~~pot~~ kettle |")
    assert [task.withdrawn for task in found] == [True, True, False]
    assert found[2].title == "kettle"


def test_a_checklist():
    found = tasks(
        "- [x] `tea.brew` @ann #3\n- [x] Explain what done means\n- [ ] Mark it merged\n- [ ] ~~cup~~"
    )
    assert [(task.id, task.title, task.withdrawn, shown(task)) for task in found] == [
        (None, "tea.brew", False, [("ann", "done", [3])]),
        (None, "Explain what done means", False, [("", "done", [])]),
        (None, "Mark it merged", False, []),
        (None, "cup", True, []),
    ]


def test_a_checklist_with_ids():
    assert [(task.id, task.title) for task in tasks("- [ ] No.4 tea\n- [ ] 7. cup")] == [
        ("4", "tea"),
        ("7", "cup"),
    ]


def test_a_list_of_paths_beside_prose():
    found = tasks("* Be kind.\n* Ask @rita for help.\n\nPages:\n\n* guide/a.md (@ann)\n* guide/b.md")
    assert [(task.paths, shown(task)) for task in found] == [
        (("guide/a.md",), [("ann", "claimed", [])]),
        (("guide/b.md",), []),
    ]


def test_a_row_without_a_readable_id_is_reported():
    found = read_task_list("| No. | Task |\n|-|-|\n| 1 | tea |\n| ? | cup |\n| | |")
    assert (len(found.tasks), found.skipped) == (1, ["? | cup"])


def test_a_repeated_id_is_refused_unless_one_row_is_struck():
    table = "| No. | Task |\n|-|-|\n| 1 | tea |\n| 1 | {} |"
    assert [task.title for task in tasks(table.format("~~cup~~"))] == ["tea"]
    with pytest.raises(RepeatedId):
        tasks(table.format("cup"))


def test_only_web_addresses_become_links():
    assert tasks('| No. | Task |\n|-|-|\n| 1 | <a href="javascript:alert(1)">tea</a> |')[0].url == ""


@pytest.mark.parametrize(
    "item",
    [
        "Document the `@property` decorator",
        "Document @torch.compile",
        "Explain what @rita meant",
        "install.md (mentor: @rita)",
        "faq.md cc @rita",
        "deploy.md (see #500 for an example)",
    ],
)
def test_a_mention_or_number_within_an_item_is_no_claim(item):
    [task] = tasks(f"- [ ] {item}")
    assert (task.title, shown(task)) == (item.replace("`", ""), [])


def test_nested_items_are_tasks_unless_they_are_steps():
    grouped = tasks(
        "## Before you start\n- [ ] Sign the CLA\n## Pages\n- [ ] Guides\n  - [ ] tea\n  - [ ] cup"
    )
    assert [task.title for task in grouped] == ["tea", "cup"]
    [task] = tasks("- [ ] tea.brew @ann\n  - [x] signature\n  - [ ] example")
    assert (task.title, shown(task)) == ("tea.brew", [("ann", "claimed", [])])


def test_a_schedule_and_a_model_pull_request_are_no_work():
    found = read_task_list(
        "| Task | Assignee | 参考 PR |\n|-|-|-|\n| tea | | #5 |\n\n"
        "| No. | Name | Date |\n|-|-|-|\n| 1 | Kick-off | May |"
    )
    assert [(task.title, shown(task)) for task in found.tasks] == [("tea", [])]
    assert found.skipped == ["No. | Name | Date"]


def test_people_who_were_not_read_are_reported():
    found = read_task_list(
        "| No. | Task | Asignee | 贡献者 |\n|-|-|-|-|\n| 1 | tea | @ann | |\n| 2 | cup | | 张三 |"
    )
    assert found.unread == ["Asignee: @ann", "贡献者: 张三"]


def test_a_table_that_markdown_does_not_read_is_reported():
    found = read_task_list("| No. | Task | Who |\n|-|-|\n| 1 | tea |\n\n| No. | Task |\n|-|-|\n| 2 | cup |")
    assert ([task.id for task in found.tasks], found.skipped) == (["2"], ["| No. | Task | Who |"])


def test_a_table_that_is_parsed_in_pieces_loses_no_row(monkeypatch):
    rows = "".join(f"| {number} | brew | @ann |\n" for number in range(1, 7))
    text = f"## Green\n| No. | Task | Who |\n|-|-|-|\n{rows}\n## Black\n| No. | Task |\n|-|-|\n| 7 | sip |"
    whole = read_task_list(text)
    monkeypatch.setattr("tracker.parsing.markdown._ROWS_AT_ONCE", 2)
    assert (len(whole.tasks), read_task_list(text)) == (7, whole)
