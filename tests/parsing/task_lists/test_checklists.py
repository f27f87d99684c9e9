import pytest

from tracker.parsing.task_lists.reader import read_task_list

BLOB = "https://github.com/teapot/docs/blob/main"


def read(text):
    """Each task as its title, followed by its people and pull requests."""
    found = []
    for task in read_task_list(text).tasks:
        names = [f"@{work.login}" for work in task.work if work.login]
        pulls = dict.fromkeys(f"#{pull.number}" for work in task.work for pull in work.pulls)
        found.append("|".join([task.title, *names, *pulls]))
    return found


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- [ ] Making Tea (@ann)\n  - [ ] Warm the Pot", ["Making Tea|@ann", "Warm the Pot"]),
        ("- [ ] Hooks\n  - [ ] useKettle", ["Hooks", "useKettle"]),
        ("- [ ] Guides @ann\n  - [ ] a.md\n  - [ ] b.md @bob", ["a.md|@ann", "b.md|@bob"]),
        ("- [ ] Green Tea\n  - [x] Translate\n  - [ ] Review", ["Green Tea"]),
        ("- [ ] Green\n  - [ ] Boil it\n- [ ] Black\n  - [ ] Boil it", ["Green", "Black"]),
        ("- [ ] pour.py\n  - [ ] #7\n- [ ] sip.py", ["pour.py|#7", "sip.py"]),
        ("```[tasklist]\n### Pages\n- [ ] tea #4\n```\n```\n- [ ] cup\n```", ["tea|#4"]),
        ("Write it like this:\n- [x] Tea (@ann) #1\n\n## Pages\n- [ ] Cup\n- [ ] Pot", ["Cup", "Pot"]),
        ("Examples:\n- [ ] tea\n\nGuides:\n- [ ] cup", ["tea", "cup"]),
        ("- [ ] Any Page (@your-name)\n- [ ] Cup", ["Cup"]),
        ("- [x] I have read the rules first\n\n## Pages\n- [ ] I/O", ["I/O"]),
        (
            "Set 1: @ann #5\n\n- [ ] tea\n- [ ] cup @bob\n\nSet 2\n\n- [ ] pot",
            ["tea|@ann|#5", "cup|@bob", "pot"],
        ),
        ("## Green (@ann)\n- [ ] tea\n- [ ] cup ~~@ann~~", ["tea|@ann", "cup"]),
        ("Maintainer: @rita\n- [ ] tea", ["tea"]),
        ("Send any doubts that you have to @rita\n- [ ] tea", ["tea"]),
        ("## Green (reviewer: @rita)\n- [ ] tea", ["tea"]),
        ("- [ ] Sharing Tea with Context @ann", ["Sharing Tea with Context|@ann"]),
        ("- [ ] Warm the Pot (@ann) nearly there", ["Warm the Pot|@ann"]),
        ("- [ ] Warm the Pot - claimed by @ann", ["Warm the Pot|@ann"]),
        ("- [ ] tea [ann](https://github.com/ann)", ["tea|@ann"]),
        ("- [ ] [Tea](https://example.org/tea) @ann will start soon", ["Tea|@ann"]),
        ("-\xa0[\xa0]\xa0Making Tea\n\xa0\xa0- [ ] Warm the Pot", ["Making Tea", "Warm the Pot"]),
        ("1. Read the guide\n2. Open a pull request", []),
    ],
)
def test_which_items_are_tasks_and_who_has_them(text, expected):
    assert read(text) == expected


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        (f"- [ ] [1.mdx]({BLOB}/en/one/1.mdx#top)", ("en/one/1.mdx",)),
        ("- [ ] [Green](https://github.com/teapot/docs/tree/main/en/green)", ("en/green/",)),
        ("- demos/green:\n  - [ ] pour.py", ("demos/green/pour.py",)),
        ("## guide/\n### green/\n- [ ] pour.md", ("guide/green/pour.md",)),
        ("## Input/Output\n- [ ] pour.md", ("pour.md",)),
        ("- [ ] set-a\n```\n4\t1\ten/a.md\nrun lint.py first\n 12 en/b.md\n```", ("en/a.md", "en/b.md")),
        ("- [ ] Green\n  - en/a.md\n  - en/b.md", ("en/a.md", "en/b.md")),
        (f"| Page | Who |\n|-|-|\n| [a.md]({BLOB}/en/a.md) | |", ("en/a.md",)),
    ],
)
def test_a_rows_paths(text, paths):
    [task] = read_task_list(text).tasks
    assert (task.id, task.paths) == (None, paths)


@pytest.mark.parametrize(
    "text",
    [
        "2. Green tea: @ann #5\n\n```\n1\t1\ten/a.md\n```\n\n4. Black\n\n```\n1\t1\ten/b.md\n```",
        "Files:\n```\n(2) Green tea @ann #5\n1\t1\ten/a.md\n\n(4) Black\n1\t1\ten/b.md\n```",
        "(2) Green tea @ann #5\n```\nen/a.md\n```\n(4) Black\n```\nen/b.md\n```",
    ],
)
def test_numbered_groups_with_their_files(text):
    listed = read_task_list(text)
    assert read(text) == ["Green tea|@ann|#5", "Black"]
    assert [(task.id, task.paths) for task in listed.tasks] == [("2", ("en/a.md",)), ("4", ("en/b.md",))]
    assert "Black" in text.split("\n")[listed.places[1].line]


def test_a_special_method_keeps_its_underscores():
    rows = read_task_list("- [ ] tea.Kettle.__init__\n- [ ] Boil it. **Twice**\n").tasks
    assert [row.title for row in rows] == ["tea.Kettle.__init__", "Boil it. Twice"]
