import pytest

from tracker.parsing.descriptions import MAX_DESCRIPTION, stored_description
from tracker.parsing.references import closed_by, issues_in, parent_issues

URL = "https://github.com/tea/docs/issues"


@pytest.mark.parametrize(
    ("text", "closed"),
    [
        ("Fixes: #1", "tea/docs#1"),
        ("fix#1", "tea/docs#1"),
        ("Closes issue #1.", "tea/docs#1"),
        ("Resolves issue 1", "tea/docs#1"),
        ("**Fixes** GH-1", "tea/docs#1"),
        ("Fixes (#1)", "tea/docs#1"),
        ("Fixes:\n#1", "tea/docs#1"),
        (f"closed {URL}/1#issuecomment-5", "tea/docs#1"),
        (f"Fixes [the issue]({URL}/1)", "tea/docs#1"),
        ("Fixes [#1](https://github.com/tea/site/issues/1)", "tea/site#1"),
        ("Fixes Tea/Site#1", "tea/site#1"),
        ("Fixes #1, #2 and #3, part of #4", "tea/docs#1 tea/docs#2 tea/docs#3"),
        ("Fixes # (issue)", ""),
        ("Fixes #ISSUE_NUMBER", ""),
        ("<!-- Fixes #1 -->", ""),
        ("`Fixes #1`", ""),
        ("Fixes `tea` #1", ""),
        ("Prefixes #1", ""),
        ("Fixes the table of #1", ""),
    ],
)
def test_closing_keywords(text, closed):
    assert issues_in(text, "Tea/Docs").closed == set(closed.split())


@pytest.mark.parametrize(
    "text", ["Part of #1", "(GH-1)", "tea#1", "docs#1", f"[it]({URL}/1)", "见#1", "issue 1"]
)
def test_references(text):
    assert issues_in(text, "tea/docs") == ({"tea/docs#1"}, set())


@pytest.mark.parametrize("text", ["#12", "cup/docs#1", "site#1", "&#1;", "#1a2b3c", f"{URL}/10"])
def test_references_to_something_else(text):
    assert "tea/docs#1" not in issues_in(text, "tea/docs").mentioned


def test_a_commit_message_is_read_as_strictly_as_github_reads_it():
    assert closed_by("fix#1, closes issue #2, fixes #3 and #4", "tea/docs") == ["tea/docs#3"]


def test_a_long_description_keeps_its_start_and_its_end():
    stored = stored_description("<!-- hint -->Start " + "tea " * 9000 + "Fixes #1")
    assert len(stored) <= MAX_DESCRIPTION
    assert stored.startswith("Start") and stored.endswith("Fixes #1")


@pytest.mark.parametrize("text", ["Noticed this while reading #1", "It is not part of #1."])
def test_an_issue_in_passing_is_no_reference(text):
    assert not issues_in(text, "tea/docs").mentioned


def test_parent_issues():
    text = "Part of #1, towards [this](https://github.com/tea/pots/issues/2). See #3."
    assert parent_issues(text, "tea/docs") == {"tea/docs#1", "tea/pots#2"}
