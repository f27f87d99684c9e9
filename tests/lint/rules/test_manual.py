"""The examples in the manual do what it says."""

import re
from pathlib import Path

import pytest

from tracker.lint.rules import rule_names

DOCS = Path(__file__).parents[3] / "docs"
SECTIONS = dict(
    re.findall(r"### (\S+)\n(.*?)(?=\n##|\Z)", (DOCS / "lint-rules.md").read_text("utf-8"), re.DOTALL)
)
PROFILE = re.search(r"\[tool\.docathon\.profile\][^`]*", (DOCS / "lint.md").read_text("utf-8"))[0]
PROJECT = {
    "pyproject.toml": PROFILE,
    "docs/spout.png": "",
    "docs/reference/fill.rst": ".. _api_teapot_fill:\n\nfill\n----\n",
}
TEAPOT = '''
from . import compiled
class Kettle:
    def __init__(self, size): ...
def pour(cups, speed=1):
    """.. code-block:: python
        :name: slow-pour
    """
'''


def test_every_rule_is_described():
    assert sorted(SECTIONS) == rule_names()


@pytest.mark.parametrize("rule", sorted(set(rule_names()) - {"page-unreadable"}))
def test_an_example_shows_its_fault_and_its_correction(folder, library, rule):
    path, example = re.search(r"@@ (\S+) @@\n(.*?)```\n", SECTIONS[rule], re.DOTALL).groups()
    source = f"--source={library.write({'teapot/__init__.py': TEAPOT})}"

    def breaks_rule(without):
        text = "".join(f"{line[1:]}\n" for line in example.splitlines() if not line.startswith(without))
        return rule in {found.rule for found in folder.lint(PROJECT | {path: text}, source)}

    assert (breaks_rule(without="+"), breaks_rule(without="-")) == (True, False)


def test_the_projects_own_pages_are_clean(run):
    assert run(f"--repo={DOCS.parent}", "README.md", "docs") == []
