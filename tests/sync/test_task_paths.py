import pytest

from tests.support.factories import exported

FILES = {
    "content/en/learn/brewing-green-tea.md": "# Green\n",
    "content/es/learn/brewing-green-tea.md": "# Verde\n",
    "content/en/learn/index.md": "---\ntitle: Quick Start\n---\n",
    "content/en/learn/cups.mdx": "---\nslug: /drinking-vessels\n---\n",
    "content/en/learn/setup.md": "Text.\n",
    "content/en/reference/setup.md": "Text.\n",
    "content/en/reference/pots/_index.md": "Text.\n",
    "guide/water.rst": "Choosing Water\n==============\n",
    "examples/kettles/plot_boil.py": "",
    "tests/saucers.md": "# Saucers\n",
    "src/spoons.py": "",
}


@pytest.mark.parametrize(
    ("row", "paths"),
    [
        ("Brewing Green Tea", ["content/en/learn/brewing-green-tea.md"]),
        ("Translate brewing_green_tea", ["content/en/learn/brewing-green-tea.md"]),
        ("Quick Start", ["content/en/learn/index.md"]),
        ("Drinking vessels", ["content/en/learn/cups.mdx"]),
        ("Choosing Water", ["guide/water.rst"]),
        ("Pots", ["content/en/reference/pots/_index.md"]),
        ("plot_boil.py", ["examples/kettles/plot_boil.py"]),
        ("learn/setup.md", ["content/en/learn/setup.md"]),
        ("[First steps](https://teapot.example/reference/setup.html)", ["content/en/reference/setup.md"]),
        ("content/fr/learn/cups.mdx", ["content/fr/learn/cups.mdx"]),
        ("Setup", []),
        ("Saucers", []),
        ("Spoons", []),
    ],
)
def test_a_tasks_file_is_found_if_only_one_fits(docs, start, sync, row, paths):
    docs.commit("Add pages", FILES)
    event = start(body=f"- [ ] {row}\n- [ ] Something else\n", prefix="")
    sync()
    assert exported(event)["1"]["paths"] == paths


def test_a_row_that_is_added_later_gets_its_file(docs, start, sync):
    docs.commit("Add pages", FILES)
    event = start(body="- [ ] Pots\n", prefix="")
    sync()
    docs.edit_issue(1, "- [ ] Pots\n- [ ] Choosing Water\n")
    sync()
    assert exported(event)["2"]["paths"] == ["guide/water.rst"]


def test_two_rows_with_one_name_get_no_file(docs, start, sync):
    docs.commit("Add pages", FILES)
    event = start(body="## Tea\n- [ ] Pots\n- [ ] Cups\n## Coffee\n- [ ] Pots\n", prefix="")
    sync()
    assert [task["paths"] for task in exported(event).values()] == [[], ["content/en/learn/cups.mdx"], []]
