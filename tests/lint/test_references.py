import pytest

KETTLE = ".. _Kettle-Care:\n\nKettle\n======\n"
INTERSPHINX = 'extensions = ["sphinx.ext.intersphinx"]\nraise SystemExit("never run")\n'


def rules(findings):
    return [found[1:] for found in findings]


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
    assert rules(folder.lint({"a.rst": page, "pot.png": ""})) == [
        (3, "ref-unresolved", "error"),
        (6, "ref-unresolved", "error"),
        (7, "ref-unresolved", "error"),
        (9, "image-missing", "error"),
    ]


@pytest.mark.parametrize(
    ("conf", "text", "severities"),
    [
        (INTERSPHINX, ":ref:`tut-intro` :ref:`python:tut`\n", ["warning"]),
        (INTERSPHINX, ":ref:`_kettle-care`\n", ["error"]),
        (INTERSPHINX, ":doc:`gone`\n", ["error"]),
        ('extensions = []\nextensions.append("autoapi")\n', ":doc:`api/index`\n", ["warning"]),
        ("def setup(app): ...\n", ".. image:: plots/a.png\n", ["warning"]),
        ("def (", ":ref:`gone`\n", ["warning"]),
        ('extensions = ["sphinx.ext.autosectionlabel"]\n', ":ref:`Kettle` :ref:`gone`\n", ["warning"]),
        (
            'rst_epilog = """\n.. _home: https://example.org\n.. |tea| replace:: Tea\n"""\n',
            "home_ |tea|\n",
            [],
        ),
    ],
)
def test_what_a_build_may_supply_is_no_error(folder, conf, text, severities):
    found = folder.lint({"conf.py": conf, "a.rst": text, "kettle.rst": KETTLE})
    assert [finding.severity for finding in found] == severities


def test_sites_have_their_own_labels_and_suffixes(folder):
    files = {"en/conf.py": "", "en/a.rst": KETTLE, "en/b.txt": "``x\n", "fr/a.rst": KETTLE + "\n.. _fr:\n"}
    files |= {"fr/conf.py": 'source_suffix = {".txt": "restructuredtext"}\n', "fr/b.txt": "``x\n"}
    assert [found[:3] for found in folder.lint(files | {"en/c.rst": ":ref:`fr`\n"})] == [
        ("en/c.rst", 1, "ref-unresolved"),
        ("fr/b.txt", 1, "inline-markup"),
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


GUIDE = '# Set-up, fast!\n\n## 泡 茶\n\n## Use\n\n## Use\n\n<a name="old"></a>\n\n## Lid {#top-lid}\n'


def test_markdown_links_that_work(folder):
    page = (
        "---\ntitle: a\n---\n# Here\n\n[a](b%20c.md#set-up-fast) [b](<b c.md#泡-茶>) [c](./b%20c.md#use-1)\n"
        "[d](#here) [e](b%20c.md#old) [f](b%20c.md#top-lid) [g](img/)\n"
        "[h](../../issues) [i](mailto:a@example.org) [j](/b%20c.md)\n"
        "![k](img/a.png?raw=true) `[l](gone.md)`  \n[m](pour-tea) [n](teapot.pour)\n\n"
        '<!-- <img src="gone.png"> -->\n\n```\n[o](gone.md) \n```\n\n(pour-tea)=\n'
    )
    assert folder.lint({"a.md": page, "b c.md": GUIDE, "img/a.png": ""}) == []


def test_markdown_faults(folder):
    page = (
        "See\n[a](gone.md) and\n[b](b.md#use-2), [c][named]\n\n| a |\n|---|\n| ![d](gone.png) |\n\n"
        '<p>\n<img alt="e" src="gone.svg">\n</p>\n\n{ref}`gone`\n\n[named]: lost.md\n\n```python\npour()\n'
    )
    assert rules(folder.lint({"a.md": page, "b.md": GUIDE})) == [
        (2, "ref-unresolved", "error"),
        (3, "ref-unresolved", "error"),
        (7, "image-missing", "error"),
        (10, "image-missing", "error"),
        (13, "ref-unresolved", "error"),
        (15, "ref-unresolved", "error"),
        (17, "block-layout", "error"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("```{note}\nSee\n[a](gone.md).\n```\n", [(3, "ref-unresolved", "error")]),
        ("!!! note\n\n    [a](gone.md)\n", [(3, "ref-unresolved", "error")]),
        ("```py\na\n\nText.\n\n```py\nb\n```\n", [(1, "block-layout", "warning")]),
        ("## Café\n\n<h2>Lid <b>up</b></h2>\n\n[a](#cafe) [b](#lid-up) $c[i](x.md)$\n", []),
        (">" * 500 + " [a](gone.md)\n", [(1, "page-unreadable", "error")]),
    ],
)
def test_markdown_as_site_generators_extend_it(folder, text, expected):
    assert rules(folder.lint({"a.md": text})) == expected


def test_each_of_two_like_ignore_comments_in_a_paragraph_counts(folder):
    assert folder.lint({"a.md": "[a](b.md) <!-- docathon: ignore ref-unresolved -->\n" * 2}) == []
