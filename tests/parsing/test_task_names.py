import pytest

from tracker.parsing.task_names import Fit, NamedTask, NameIndex

INDEX = NameIndex(
    [
        NamedTask("1", "green_tea", ("docs/en/kinds/green_tea.md",)),
        NamedTask("2", "green-tea-ice"),
        NamedTask("3", "Warming the Teapot"),
        NamedTask("4", "pandas.Kettle.boil"),
        NamedTask("5", "pandas.Urn.boil"),
        NamedTask("6", "setup.md", ("guide/setup.md",)),
        NamedTask("7", "Storage", ("guide/storage/index.md",)),
        NamedTask("8", "chapter2/3.mdx"),
        NamedTask("9", "tea.pour"),
        NamedTask("10", "tea.pour_"),
        NamedTask("11", "steep_score"),
        NamedTask("12", "冲泡指南"),
    ]
)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Green Tea", "1"),
        ("GreenTea.md", "1"),
        ("docs/fr/kinds/green_tea.md", "1"),
        ("green tea ice", "2"),
        ("warming-the-teapot and green_tea", "3 1"),
        ("Warming the Teapto", "3"),
        ("Kettle.boil", "4"),
        ("pd.Kettle.boil", "4"),
        ("boil", "4|5"),
        ("site/guide/setup.md", "6"),
        ("guide/storage", "7"),
        ("Chapter 02/3", "8"),
        ("tea.pour_", "10"),
        ("tea.pour", "9"),
        ("brew.metrics.steep_score", "11"),
        ("我来做冲泡指南吧", "12"),
        ("我来做setup.md吧", "6"),
        ("green_tea_latte", ""),
        ("pandas.Samovar.boil", ""),
        ("tutorial/setup.md", ""),
        ("chapter 2, 3", ""),
        ("green\nice", ""),
        ("3", ""),
        ("tea.four", ""),
    ],
)
def test_names_in_a_text(text, ids):
    assert " ".join("|".join(mention.ids) for mention in INDEX.mentions(text)) == ids


@pytest.mark.parametrize(
    ("name", "fit", "is_mistyped"),
    [
        ("pandas.Urn.boil", Fit.WHOLE, False),
        ("Urn.boil", Fit.LAST_PARTS, False),
        ("Teapot", Fit.LAST_WORDS, False),
        ("Storgae", Fit.WHOLE, True),
    ],
)
def test_a_mention_says_where_it_is_and_how_well_it_fits(name, fit, is_mistyped):
    [mention] = INDEX.mentions(f"See {name}!")
    assert (mention.start, mention.end, mention.fit, mention.is_mistyped) == (
        4,
        4 + len(name),
        fit,
        is_mistyped,
    )
