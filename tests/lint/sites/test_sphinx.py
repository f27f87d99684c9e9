import pytest

from tests.lint.pages import KETTLE

INTERSPHINX = 'extensions = ["sphinx.ext.intersphinx"]\nraise SystemExit("never run")\n'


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
