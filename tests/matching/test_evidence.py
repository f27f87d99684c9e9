"""What links a pull request that has no numbered title, and what only looks as if it should."""

import pytest

from tracker.matching.evidence import Facts, weigh
from tracker.matching.task_index import TaskIndex
from tracker.models import Event, Task

TITLES = {
    "oolong": "oolong",
    "milk": "oolong-milk",
    "sencha": "sencha",
    "matcha": "matcha",
    "rooibos": "rooibos",
    "water": "Choosing the Right Water",
    "cups": "Cups at a Glance",
    "kettle": "teapot.Kettle",
    "boil": "teapot.Kettle.boil",
    "add": "teapot.Kettle.add",
    "cool": "teapot.Kettle.cool_down",
    "plot": "plot_steeping.py",
    "1.1": "chapter1/1.mdx",
    "1.2": "chapter1/2.mdx",
    "2.1": "chapter2/1.mdx",
    "store": "Storage",
    "ship": "Shipping",
    "home": "Home Page",
    "chai": "chai",
    "v2": "chaiv2",
}
PATHS = {"store": ["site/en/guide/tins.md"], "ship": ["site/zh/guide/boats.md"]}
INDEX = TaskIndex(
    [
        Task(pk=pk, event=Event(), number=id_, sort_key=id_, title=title, paths=PATHS.get(id_, []))
        for pk, (id_, title) in enumerate(TITLES.items(), 1)
    ],
    {},
)
CODE = "teapot/core/pots.py"


def page(*names):
    return " ".join(f"docs/{name}.md" for name in names)


def verdicts(title, body="", paths="", claimed="", **facts):
    facts = Facts(title, body, paths.split(), refers_to_event="#1" in body, claimed=claimed.split(), **facts)
    return weigh(INDEX, facts)


def linked(*arguments, **facts):
    return {id_ for id_, verdict in verdicts(*arguments, **facts).items() if verdict.is_certain}


@pytest.mark.parametrize(
    ("title", "body", "paths", "claimed", "ids"),
    [
        ("Rewrite the Sencha card", "", page("sencha"), "", "sencha"),
        ("Update the oolong_milk card", "", page("oolong-milk"), "", "milk"),
        ("翻译 sencha", "", page("sencha"), "", "sencha"),
        ("Translate sencha and fix a typo", "", page("sencha"), "", "sencha"),
        ("Translate sencha", "", page("sencha", "matcha"), "", "sencha"),
        ("Translate sencha", "#1", page("sencha", "matcha"), "", "sencha"),
        ("Translate choosing the right water", "", page("choosing-the-right-water"), "", "water"),
        ("Translate Cups at a Glance", "", page("cups-overview"), "", "cups"),
        ("Spanish version", "Translates `sencha`.", page("sencha"), "", "sencha"),
        ("My first page", "", page("sencha"), "sencha matcha", "sencha"),
        ("Update sencha.md", "", page("sencha"), "sencha", "sencha"),
        ("Update sencha.md", "Part of #1", page("sencha"), "", "sencha"),
        ("Catch up", "See #1", "site/ja/guide/tins.md", "", "store"),
        ("My part", "Towards #1", page("anything"), "water", "water"),
        ("DOC an example for Kettle.boil", "", CODE, "boil add", "boil"),
        ("DOC add an example for teapot.Kettle.boil", "#1", CODE, "", "boil"),
        ("DOC an example for add", "#1", "teapot/kettle.py", "", "add"),
        ("DOC link plot_steeping from the guide", "Towards #1", CODE, "", "plot"),
        ("DOC examples", "Towards #1. Adds one to `cool_down` and to `Kettle.boil`.", CODE, "", "boil cool"),
        ("Fix PR01 in Kettle.boil and Kettle.add", "#1", CODE, "", "boil add"),
        ("DOC errors", "#1\nMends following methods:\n- Kettle.boil", CODE, "", "boil"),
        ("Docstring of Kettle.boil", "", "teapot/kettle.py", "", "boil"),
        ("DOC mend teapot.Kettle", '#1\n```\n-i "teapot.Kettle.add X1"\n```', CODE, "", "add"),
        ("DOC mend teapot.Kettle", "- [ ] xref #1\n\nteapot.Kettle", CODE, "", "kettle"),
        ("DOC mend errors", "#1\n- [x] Kettle.boil\n- [ ] Kettle.add", CODE, "", "boil"),
        (
            "DOC mend errors",
            "#1\nDone:\n- Kettle.boil\n\nStill to do:\n- Kettle.add",
            CODE,
            "boil add",
            "boil",
        ),
        ("DOC mend Kettle.boil", "#1. I'll do Kettle.add next.", CODE, "boil add", "boil"),
        ("DOC mend Kettle.boil", "#1, in the same way as Kettle.add.", CODE, "", "boil"),
        ("DOC mend Kettle.boil", "#1. It now points to Kettle.add.", CODE, "", "boil"),
        (
            "Rewrite sencha",
            "#1\n- [x] This PR fixes a typo or improves the docs",
            page("sencha"),
            "",
            "sencha",
        ),
        ("[DE] Chapter 1", "", "de/chapter1/1.mdx de/chapter1/2.mdx de/chapter2/1.mdx", "", "1.1 1.2"),
        ("Add 1.2", "", "de/chapter1/1.mdx de/chapter1/2.mdx", "", "1.2"),
        ("Ch1, parts 1-2", "", "de/chapter1/1.mdx de/chapter1/2.mdx", "", "1.1 1.2"),
        ("Chapters 1 and 2", "", "de/chapter1/1.mdx de/chapter2/1.mdx", "", "1.1 2.1"),
    ],
)
def test_two_pieces_that_agree_link(title, body, paths, claimed, ids):
    assert linked(title, body, paths, claimed) == set(ids.split())


@pytest.mark.parametrize(
    ("title", "body", "paths", "claimed"),
    [
        ("Fix a typo in sencha", "#1", page("sencha"), "sencha"),
        ("修复 sencha 的错别字", "", page("sencha"), "sencha"),
        ("Update sencha.md", "Just a typo.", page("sencha"), "sencha"),
        ("Update sencha.md", "", page("sencha"), ""),
        ("Fix the sencha example", "", page("sencha"), ""),
        ("Shorten the sencha card", "", page("sencha"), ""),
        ("Add a warning to sencha", "", page("sencha"), ""),
        ("Add a warning to the sencha card", "", page("sencha"), ""),
        ("Fix the headings", "#1", page("sencha", "matcha"), "sencha"),
        ("Remove the badges", "#1\n- sencha\n- matcha", page("sencha", "matcha", "oolong", "rooibos"), ""),
        ("Rewrite the black oolong card", "", page("black-oolong"), "oolong"),
        ("New banners", "", page("sencha", "matcha", "oolong"), "sencha"),
        ("Use grams in the sencha page", "", page("sencha"), ""),
        ("Repair the broken links of sencha", "#1", page("sencha"), ""),
        ("Sencha: stop a crash", "#1", f"src/sencha.py {page('sencha')}", "sencha"),
        ("BUG: Kettle.boil ignores the lid", "", "teapot/kettle.py", "boil"),
        ("Fix the timer of sencha", "I found it during #1.", "src/sencha.py", ""),
        ("Fix the timer of sencha", "", f"src/timer.py {page('sencha')}", "sencha"),
        ("Let Kettle.boil whistle", "", "teapot/kettle.py", "boil"),
        ("Add cold brewing to sencha", "", f"src/brew.py {page('sencha')}", ""),
        ("New banners", "#1", page("sencha", "matcha", "oolong", "rooibos"), ""),
        ("New banners", "", page("sencha", "matcha", "oolong", "rooibos", "oolong-milk"), "sencha"),
        ("Translate sencha", "#1", page("matcha"), ""),
        ("Rewrite the black oolong card", "#1", page("black-oolong"), ""),
        ("Rewrite the card", "#1. Next I will do sencha.", page("darjeeling"), ""),
        ("Rewrite the card", "#1. Next I will do sencha.", page("darjeeling"), "sencha"),
        ("Rewrite the card", "#1. The layout is like that of `sencha`.", page("darjeeling"), ""),
        ("My part", "#1", page("anything"), "sencha matcha"),
        ("My part", "#1", page("anything"), "store"),
        ("Faster builds", "#1", "setup.py", "sencha"),
        ("DOC add a section", "#1", CODE, ""),
        ("DOC mend teapot.Kettle methods", "#1", CODE, ""),
        ("DOC mend teapot.Kettle", "#1\nteapot.Kettle.unlisted", CODE, ""),
        ("Translate shipping", "", "site/ja/guide/boats.md", ""),
        ("A quiz for chapter 1", "", "de/chapter1/1.mdx fr/chapter1/1.mdx", ""),
        ("Chapter 2", "", "de/chapter1/1.mdx", ""),
    ],
)
def test_what_finishes_nothing(title, body, paths, claimed):
    assert not linked(title, body, paths, claimed)


@pytest.mark.parametrize(
    ("title", "paths", "claimed", "evidence"),
    [
        ("Translate sencha", page("green"), "", "name"),
        ("Some work", page("sencha"), "", "files"),
        ("Some work", page("green"), "sencha", "claim"),
    ],
)
def test_one_piece_is_a_suggestion(title, paths, claimed, evidence):
    assert verdicts(title, "", paths, claimed) == {"sencha": ((evidence,), False)}


def german(*names):
    return " ".join(f"docs/de/{name}.md" for name in names)


@pytest.mark.parametrize(
    ("title", "body", "paths", "ids"),
    [
        ("Sync sencha.md", "", german("sencha"), "sencha"),
        ("Catch up", "#1", german("sencha", "matcha"), "sencha matcha"),
        (
            "Translate the next batch",
            "#1",
            german("sencha", "matcha", "oolong", "rooibos"),
            "sencha matcha oolong rooibos",
        ),
        ("Translate sencha", "Closes #7", page("sencha"), "sencha"),
        ("Translate the right water page", "", page("choosing-the-right-water"), "water"),
        ("Translate the homepage", "", "site/index.md", "home"),
        ("Translate FAQ: Cups at a Glance", "", page("faq-cups"), "cups"),
        ("Sencha en español", "", page("sencha"), "sencha"),
        ("Update sencha.md", "Rewrites the page from the start.", page("sencha"), "sencha"),
        ("Refresh the sencha card", "", page("sencha"), "sencha"),
        ("Fix the docs of sencha", "#1", page("sencha"), "sencha"),
        ("Fix #1: sencha", "#1", page("sencha"), "sencha"),
        ("Write an explanation for sencha", "", f"src/teas.rs {page('sencha')}", "sencha"),
        ("Update the sencha card", "#1. Also mends a typo for matcha.", page("sencha", "matcha"), "sencha"),
        ("Translate chapter 2.1", "#1", "de/chapter1/1.mdx de/chapter2/1.mdx", "2.1"),
        ("Translate chapter-2, fix chapter 1", "#1", "de/chapter1/1.mdx de/chapter2/1.mdx", "2.1"),
        ("Capítulo 1, sección 2", "", "es/chapter1/2.mdx", "1.2"),
        ("DOC add See Also to Kettle.boil", "#1", CODE, "boil"),
        ("DOC examples for boil and add", "#1", "teapot/kettle.py", "boil add"),
        ("DOC mend SA01 for Kettle.boil", "", "teapot/kettles/base.py", "boil"),
        ("DOC stop ignoring Kettle.boil", "#1", "ci/checks.sh", "boil"),
        ("DOC errors", "#1\nFixes these, which did not pass:\n- Kettle.boil", CODE, "boil"),
        ("DOC a link", "#1. Adds `plot_steeping` to the guide, which did not have it.", CODE, "plot"),
        ("DOC a link", "#1. Adds `sphx_glr_auto_examples_plot_steeping.py`.", CODE, "plot"),
        ("DOC a link", "#1. Links `plot_steeping`. I looked at Kettle.boil too.", CODE, "plot"),
        ("Add a link to plot_steeping", "#1", CODE, "plot"),
        ("Type hints for Kettle.boil", "Part of #1", CODE, "boil"),
    ],
)
def test_what_links_without_a_claim(title, body, paths, ids):
    facts = {"closes_other_issue": "#7" in body, "is_part_of_event": "Part of" in body}
    assert linked(title, body, paths, **facts) == set(ids.split())


@pytest.mark.parametrize(
    ("title", "body", "paths"),
    [
        ("Fix the table of sencha", "#1", page("sencha")),
        ("Ajuste na tradução de sencha", "", page("sencha")),
        ("Otro color en sencha", "#1", page("sencha")),
        ('sencha: "grean" -> "green"', "#1", page("sencha")),
        ("Translate the last line of sencha", "", page("sencha")),
        ("Update the price of the sencha card", "", page("sencha")),
        ("Update sencha.md", "Mends a dead link. #1\n\n" + "Thank you for your review. " * 9, page("sencha")),
        ("Document the new price of sencha", "", page("sencha")),
        ("Sync sencha.md", "", page("sencha")),
        ("Add copyright notices", "#1", page("sencha", "matcha")),
        ("Translate the banners", "#1", german("sencha", "matcha", "oolong", "rooibos")),
        ("Show our progress", "#1. Cups at a Glance is finished.", "README.md"),
        ("Add a preview of Cups at a Glance", "#1", ".github/workflows/preview.yml"),
        ("DOC explain the rules", "#1. For example, plot_steeping needs a link.", page("rules")),
        ("Rewrite the darjeeling card", "#1. Someone has `oolong-milk`.", page("darjeeling")),
        ("Let Kettle.boil whistle", "cc #1", "teapot/kettle.py"),
        ("Sobra una letra", "#1", page("sencha")),
        ("去掉多余的空行", "#1", page("sencha")),
        ("Rename plot_steeping.py", "It is listed in #1.", "examples/plot_steeping.py"),
    ],
)
def test_corrections_and_tooling_of_a_stranger_finish_nothing(title, body, paths):
    assert not linked(title, body, paths)


def test_work_for_another_tracking_issue_is_only_suggested():
    found = verdicts("Translate sencha", "", german("sencha"), is_part_of_other_issue=True)
    assert found == {"sencha": (("name", "files"), False)}


def test_a_bug_fix_that_shares_a_name_is_not_even_suggested():
    assert not verdicts("Stop a crash in sencha", "", "src/sencha.py")


def test_a_typo_is_the_work_in_an_event_about_typos():
    assert linked("Fix the typos in sencha", "#1", page("sencha"), subject="Typo hunt") == {"sencha"}


def test_a_claim_after_the_merge_confirms_only_a_plain_title():
    assert linked("Translate sencha", "", page("green"), claimed_late=["sencha"]) == {"sencha"}
    assert not linked("Some work", "", page("sencha"), claimed_late=["sencha"])
    assert not linked("Update sencha.md", "", page("sencha"), claimed_late=["sencha"])


@pytest.mark.parametrize(
    ("title", "ids"),
    [
        ("DOC examples for Kettle.boil and add", "boil add"),
        ("DOC examples for add and cool_down", "add cool"),
        ("DOC mend teapot.Kettle.{boil,add}", "boil add"),
        ("DOC mend Kettle.boil and add an example", "boil"),
        ("DOC mend plot_steeping.py and add", "plot"),
    ],
)
def test_a_short_name_counts_in_a_list_with_its_sibling(title, ids):
    assert linked(title, "#1", CODE) == set(ids.split())


def test_the_short_name_of_a_class_may_stand_for_its_members():
    assert not linked("DOC mend the docstrings for Kettle", "#1", "teapot/kettle.py")


def test_a_name_in_two_pieces_counts_with_its_page():
    assert linked("Rewrite the card of Chai Latte V2", "#1", page("chaiv2")) == {"v2"}
    assert not linked("Rewrite the card of Chai Latte", "#1", page("chaiv2"))


def test_an_explanation_is_documentation():
    assert linked("Explanation of sencha", "", page("sencha")) == {"sencha"}
    assert linked("Explain the error sencha", "#1", "src/errors.rs") == {"sencha"}


@pytest.mark.parametrize("subject", ["Translation into French", "[fr] Catch up"])
def test_a_translation_into_another_language_is_not_for_the_event(subject):
    assert not verdicts("Translate sencha", "", german("sencha"), subject=subject)
    assert linked("Translate sencha", "#1", german("sencha"), subject=subject) == {"sencha"}
    assert linked("Translate sencha", "", "docs/fr/sencha.md", subject=subject) == {"sencha"}
    assert linked("Translate sencha", "", page("sencha"), subject=subject) == {"sencha"}


def test_a_language_that_is_only_a_word_of_the_title_excludes_nothing():
    assert linked("Translate sencha", "", german("sencha"), subject="Polish the docs") == {"sencha"}
