import pytest

from tracker.parsing.titles import (
    bare_prefix,
    is_partial,
    named_tasks,
    nearly_named_tasks,
    prefixes_in,
    tasks_without_label,
    tasks_without_prefix,
    title_for,
)


@pytest.mark.parametrize(
    ("title", "ids"),
    [
        ("[Docathon][Tea Docs No. 8、28-30]", "8 28 29 30"),
        ("【SCU】【tea  docs NO:4】2 pictures", "4"),
        ("[Tea Docs] No.4 kettle", "4"),
        ("[Tea Docs No.1][Tea Docs No.5]", "1 5"),
        ("[Tea Docs][C-[2-3]] typos", "C-2 C-3"),
        ("Tea Docs No.4-part", "4"),
        ("[Tee Docs No.4]", ""),
        ("[Tea Docs Extra No.4]", ""),
        ("[Green Tea Docs No.4]", ""),
        ("[Docathon Tea Docs No.4]", "4"),
        ("Tea Docs No.31, 2 fixes", "31"),
        ("Tea Docs No.5 - 7 typos fixed", "5"),
        ("[Greentea Docs No.4]", ""),
        ("[Tea Docs] note 4", ""),
        ("[Tea Docs No.] see #12", ""),
        ("[Tea Docs No.2、1-99999999]", ""),
        ('Revert "[Tea Docs No.4]"', ""),
    ],
)
def test_a_title_names_the_ids_right_after_its_prefix(title, ids):
    assert named_tasks(title, "Tea Docs") == tuple(ids.split())


@pytest.mark.parametrize(
    "tail", ["-part", " - Part2", " (part 1)", " kettle_cn-part", " part 3", "-part more"]
)
def test_partial_work(tail):
    assert is_partial(f"[Tea Docs No.4]{tail}")


@pytest.mark.parametrize(
    "tail", [" multi-part uploads", " -partition", " the hard part", " - part of speech"]
)
def test_words_that_only_look_partial(tail):
    assert not is_partial(f"[Tea Docs No.4]{tail}")


@pytest.mark.parametrize("prefix", ["Tea Docs", "Docathon", "茶 C++ (2)", "a.b*"])
def test_the_title_that_we_hand_out_links(prefix):
    assert named_tasks(title_for(prefix, ["8", "A-1"]), prefix) == ("8", "A-1")


def test_prefixes_come_from_model_titles():
    assert prefixes_in("Title it `[Docathon][Tea Docs No.xx]`, or 【茶会 No.编号】.") == ["Tea Docs", "茶会"]
    assert prefixes_in("| No.1 | tea |\n- [ ] No.2 cup") == []
    assert bare_prefix("[Docathon][Tea Docs No.1]") == bare_prefix(" [Tea Docs] ") == "Tea Docs"
    assert [bare_prefix(text) for text in ("Tea No.", "【Tea 7th No.", "Piano")] == [
        "Tea",
        "Tea 7th",
        "Piano",
    ]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("[Sprnt 6 No.3-4]", ("3", "4")),
        ("[Sprint 5 No.6]", ()),
        ("[Bugs No.3]", ()),
        ("Sprint 6 is over", ()),
    ],
)
def test_a_near_title_is_one_that_misspells_this_prefix(text, ids):
    assert nearly_named_tasks(text, "Sprint 6") == ids


@pytest.mark.parametrize(
    ("title", "without_label", "without_prefix"),
    [
        ("[Docathon][Tea Docs 24] kettle", "24", ""),
        ("【Tea Docs #3、4】", "3 4", ""),
        ("[Tea Docs 2 pages]", "", ""),
        ("[Green Tea Docs 24]", "", ""),
        ("[Docathon] No.11 kettle", "", "11"),
        ("[Coffee] No.11", "", ""),
        ("No 404 for old pages", "", ""),
    ],
)
def test_titles_that_lack_a_part_of_the_form(title, without_label, without_prefix):
    assert tasks_without_label(title, "Tea Docs") == tuple(without_label.split())
    assert tasks_without_prefix(title) == tuple(without_prefix.split())


def test_a_part_of_a_chapter_is_a_whole_page():
    assert not is_partial("Translate chapter 2, part 4")
    assert is_partial("[Tea Docs No.4] chapter 2, part 1")
