import pytest

from tests.lint.pages import api_page, api_path

LONG = "".join(f"Line {number}.\n\n" for number in range(5))


def test_only_new_findings_are_reported_wherever_old_ones_moved(change):
    before = {"a.rst": "``old\n", "b.rst": LONG + "``moved\n", "c.rst": "``untouched\n"}
    after = {"a.rst": "``new\n\n``old\n", "b.rst": None, "d.rst": "Edited too.\n\n" + LONG + "``moved\n"}
    assert change(before, after) == [("a.rst", 1, "inline-markup", "error")]


def test_a_second_copy_of_an_old_fault_is_new(change):
    assert change({"a.rst": "``x\n"}, {"a.rst": "``x\n\n``x\n"}) == [("a.rst", 3, "inline-markup", "error")]


def test_an_old_error_on_a_rewritten_line_is_a_warning(change):
    found = change({"a.rst": "See :ref:`gone`.\n"}, {"a.rst": "Do see :ref:`gone`.\n"})
    assert found == [("a.rst", 1, "ref-unresolved", "warning")]


def test_a_mended_error_excuses_no_other_and_a_new_suggestion_makes_none(change):
    before = {"a.rst": "One\ntwo\n   three\n\n:ref:`teapot_fill`\n"}
    after = {"a.rst": "One\ntwo\n\n:ref:`teapot_fill`\n\nFour\nfive\n   six\n\n.. _teapot_pill:\n"}
    assert change(before, after) == [("a.rst", 8, "block-layout", "error")]


def test_a_change_cannot_hide_its_errors_without_a_trace(change):
    ignored = ".. docathon: ignore\n\n``x\n"
    before = {"conf.py": "", "old.rst": ignored}
    after = {"conf.py": 'exclude_patterns = ["*"]', "old.rst": ignored + "\nMore.\n", "new.rst": ignored}
    assert change(before, after | {"a.rst": ":ref:`gone`\n"}) == [
        ("a.rst", 1, "ref-unresolved", "error"),
        ("new.rst", 1, "ignore-comment", "warning"),
    ]


def test_a_new_entry_makes_an_untouched_signature_wrong(change):
    page = api_page("pour", "cups", "\n**参数**\n\n- **cups** (int) - 杯数。\n")
    found = change({api_path("pour"): page}, {api_path("pour"): page + "- **speed** (int) - 速度。\n"})
    assert found == [(api_path("pour"), 6, "param-list", "error")]


@pytest.mark.parametrize(
    ("path", "user", "old", "new"),
    [
        ("b.rst", ":ref:`Lid`\n", ".. _lid:\n", ".. _cover:\n"),
        ("b.rst", ":doc:`b`\n", "Tea\n", None),
        ("lid.png", ".. image:: lid.png\n", "pixels", None),
        ("b.md", "[x](b.md#lid)\n", "# Lid\n", "# Cover\n"),
        ("b.md", "[x](b#lid)\n", "# Lid\n", "# Cover\n"),
        ("图.png", "[x](%E5%9B%BE.png)\n", "pixels", None),
        ("lids/one.png", "[x](lids/)\n", "pixels", None),
        ("b.rst", ":ref:`Étui\nlid`\n", ".. _étui lid:\n", "Tea\n"),
    ],
)
def test_removing_what_an_untouched_page_uses_is_an_error_on_any_site(change, path, user, old, new):
    page = "a.md" if user.startswith("[") else "a.rst"
    found = change({"conf.py": 'extensions = ["any"]\n', page: user, path: old}, {path: new})
    assert [(finding.path, finding.severity) for finding in found] == [(page, "error")]


def test_an_image_is_mended_with_the_file_that_the_change_added(change, run):
    change({"img/spouts.png": ""}, {"a.rst": ".. image:: img/spuot.png\n", "img/spout.png": ""})
    assert run.findings[0]["fix"]["lines"] == [".. image:: img/spout.png"]


def test_configuration_comes_from_the_base(change):
    def disabling(rule):
        return {"pyproject.toml": f'[tool.docathon]\ndisable = ["{rule}"]\n'}

    found = change(disabling("whitespace"), disabling("inline-markup") | {"a.rst": "``x \n"})
    assert found == [("a.rst", 1, "inline-markup", "error")]


def test_a_work_tree_is_compared_and_fixed_like_a_commit(folder):
    folder.write({"old.rst": "把``a``了\n", "same.rst": "``x\n", ".gitignore": "made/\n"})
    folder.git("init")
    folder.git("add", ".")
    folder.git("commit", "--message=Start")
    edits = {
        "old.rst": "把``a``了\n\n把``b``了\n",
        "same.rst": "``x\r\n",
        "new.rst": "``y\n",
        "made/a.rst": "``z\n",
    }
    assert folder.lint(edits, "--base=HEAD", "--fix") == [("new.rst", 1, "inline-markup", "error")]
    assert folder.read("old.rst") == "把``a``了\n\n把 ``b`` 了\n"
    assert [found.path for found in folder.lint({}, "made")] == ["made/a.rst"]
