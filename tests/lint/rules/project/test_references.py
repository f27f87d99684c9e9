import pytest

from tests.lint.findings import without_paths
from tests.lint.pages import KETTLE


def test_references_resolve_across_the_tree(folder):
    index = (
        ".. toctree::\n   :glob:\n\n   self\n   Care <guide/kettle>\n   notes.md\n   guide/*\n"
        "   https://example.org\n\n"
        ":ref:`kettle-care`, :ref:`it\n<in-myst>`, :ref:`genindex`, :ref:`part`, :doc:`/guide/kettle`\n\n"
        ".. include:: part.inc\n\n.. figure:: /img/pot.*\n\n   A pot.\n"
    )
    files = {"docs/conf.py": "", "docs/index.rst": index, "docs/guide/kettle.rst": KETTLE}
    files |= {
        "docs/notes.md": "(in-myst)=\n# Notes\n",
        "docs/part.inc": ".. _part:\n",
        "docs/img/pot.png": "",
    }
    assert folder.lint(files, "docs/index.rst") == []


def test_each_kind_of_reference_can_be_broken(folder):
    page = ".. toctree::\n\n   gone\n\nSee\n:ref:`gone` and\n:doc:`gone`.\n\n.. image:: POT.png\n"
    assert without_paths(folder.lint({"a.rst": page, "pot.png": ""})) == [
        (3, "ref-unresolved", "error"),
        (6, "ref-unresolved", "error"),
        (7, "ref-unresolved", "error"),
        (9, "image-missing", "error"),
    ]


def test_a_label_is_a_duplicate_unless_it_is_only_quoted(folder):
    assert folder.lint({"a.rst": KETTLE, "b.rst": "Write::\n\n   .. _kettle-care:\n"}) == []
    assert [found[:3] for found in folder.lint({"c.md": "(kettle-care)=\n# Care\n"})] == [
        ("a.rst", 1, "label-wrong"),
        ("c.md", 1, "label-wrong"),
    ]


@pytest.mark.parametrize(
    ("written", "fixed"),
    [("_pour-tea", "pour-tea"), ("puor-tea", "pour-tea"), ("step-2", "step-2"), ("pour-sea", "pour-sea")],
)
def test_a_label_is_mended_only_if_it_cannot_be_another(folder, written, fixed):
    folder.write({"b.rst": ".. _pour-tea:\n.. _step-3:\n"})
    assert folder.fixed("a.rst", f":ref:`Go <{written}>`\n") == f":ref:`Go <{fixed}>`\n"
