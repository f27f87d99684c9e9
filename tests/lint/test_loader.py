import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.lint.pages import api_page, api_path
from tracker.lint import engine, loader
from tracker.lint.sites.profiles import PROFILES

UNREADABLE = {
    "deep": "- " * 400 + "x\n",
    "utf-16": "茶\n".encode("utf-16"),
    "gbk": "泡茶\n".encode("gbk"),
    "cr": "Tea\r===\r",
    "huge": "tea\n" * 800_000,
    "slow": "*a " * 30_000 + "\n",
}


@pytest.mark.parametrize("kind", UNREADABLE)
def test_an_unreadable_page_fails_alone(change, folder, kind, monkeypatch):
    monkeypatch.setattr(loader, "SECONDS", 0.5)
    files = {"a.rst": UNREADABLE[kind], "b.rst": "``x\n"}
    expected = [("a.rst", 1, "page-unreadable", "error"), ("b.rst", 1, "inline-markup", "error")]
    assert change({}, files) == folder.lint(files) == expected


def test_a_page_whose_references_take_too_long_fails_alone(folder, monkeypatch):
    monkeypatch.setattr(engine, "SECONDS", 0.2)
    files = {"a.rst": "".join(f"link{number}_\n\n" for number in range(10_000)), "b.rst": "``x\n"}
    assert [found.rule for found in folder.lint(files)] == ["page-unreadable", "inline-markup"]


def test_a_byte_order_mark_and_crlf_change_no_other_finding(folder):
    files = {api_path("pour_"): api_page("pour_", signed="pour"), "docs/a.md": "(a)=\n# A\n\n[b](#b)\n"}
    files["docs/b.rst"] = ":ref:`a` :ref:`cn_api_paddle_pour_`\n"
    clean = folder.lint(files)
    saved = folder.lint({path: "\ufeff" + text.replace("\n", "\r\n") for path, text in files.items()})
    assert [found for found in saved if found.rule != "whitespace"] == clean
    assert (len(clean), len(saved)) == (2, 5)


def test_one_page_cannot_change_how_the_next_is_read(folder):
    first = ".. role:: ref(raw)\n\n.. default-role:: ref\n"
    assert folder.lint({"a.rst": first, "b.rst": "`x` :ref:`y`\n"}) == [
        ("b.rst", 1, "ref-unresolved", "error")
    ]


PIECES = [
    *'`` ` ** * _ | \\ :: .. - + = ： , ( ) [ ] < > " # 茶 a 1 :ref: ``` \r\n \t'.split(" "),
    *["\n", "\n\n", " ", "   ", "\n----\n", "\n参数\n::::\n", "\n- **a** (int)", "COPY-FROM: "],
    *[f"\n.. {name}:: " for name in ("py:function", "csv-table", "note", "image", "toctree")],
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.sampled_from([api_path("a"), "a.md"]))
def test_no_text_breaks_a_rule_or_gets_a_line_that_it_lacks(text, path):
    outline = loader.read_page(path, text.encode(), PROFILES["paddle"])
    assert outline.is_readable, outline.findings
    assert all(1 <= finding.line <= text.count("\n") + 1 for finding in outline.findings)
