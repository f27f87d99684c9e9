import json
import subprocess
import sys

import pytest

from docathon.cli import main
from tests.support.factories import GOOD_PAGE, PAGE_PATH, WRONG_PAGE
from tests.support.repos import GitRepo, Symlink


@pytest.fixture
def repo(tmp_path):
    return GitRepo(tmp_path / "docs.git")


@pytest.fixture
def lint(repo, capsys):
    def run(after, before=None, *options):
        base = repo.commit(before or {"README": ""})
        head = repo.commit(after, base)
        code = main(
            ["lint", f"--repo={repo.folder}", f"--base={base}", f"--head={head}", "--format=json", *options]
        )
        findings = json.loads(capsys.readouterr().out)["findings"]
        assert code == any(finding["severity"] == "error" for finding in findings)
        return [
            (finding["path"], finding["line"], finding["rule"], finding["severity"]) for finding in findings
        ]

    return run


def test_a_signature_that_names_another_object(lint):
    assert lint({PAGE_PATH: WRONG_PAGE}) == [(PAGE_PATH, 4, "signature-name", "error")]


def test_a_signature_in_another_module_may_be_an_alias(lint):
    page = GOOD_PAGE.replace("paddle.", "paddle.tea.")
    assert lint({PAGE_PATH: page}) == [(PAGE_PATH, 4, "signature-name", "warning")]


def test_the_profile_can_be_turned_off(lint):
    assert lint({PAGE_PATH: WRONG_PAGE}, None, "--profile=none") == []


@pytest.mark.parametrize(
    ("text", "line", "rule"),
    [
        ("Tea\n\nSet ``size to zero.\n", 3, "inline-markup"),
        ("One\ntwo\n   three\n", 3, "block-layout"),
        ("泡茶方法\n=====\n", 2, "heading-underline"),
        ("See kettle_.\n", 1, "ref-unresolved"),
        (".. image::\n", 1, "directive-syntax"),
        (".. py:class:: Pot(size)\n   :no-index:\n\n   Holds **tea.\n", 4, "inline-markup"),
        ("Tea\u2028time\n\n``open\n", 3, "inline-markup"),
    ],
)
def test_docutils_errors(lint, text, line, rule):
    assert [found[1:3] for found in lint({"a.rst": text})] == [(line, rule)]


def test_what_sphinx_understands_is_no_fault(lint):
    page = GOOD_PAGE + (
        "\n.. toctree::\n   :hidden:\n\n   cups\n\nSee :ref:`cups` and |release|.\n\n"
        ".. code-block:: python\n   :caption: Tea\n\n   pour(*cups)\n\n.. include:: other.rst\n\n"
        "COPY-FROM: paddle.pour_\n\n.. py:method:: tilt()\nTilts it.\n"
    )
    assert lint({PAGE_PATH: page}) == []


def test_only_new_findings_are_reported_wherever_old_ones_moved(lint):
    before = {"a.rst": "``old\n", "b.rst": "``moved\n", "c.rst": "``untouched\n"}
    after = {"a.rst": "``new\n\n``old\n", "b.rst": None, "d.rst": "``moved\n"}
    assert lint(after, before) == [("a.rst", 1, "inline-markup", "error")]


def test_a_byte_order_mark_and_crlf_change_nothing(lint):
    assert lint({PAGE_PATH: "\ufeff" + WRONG_PAGE.replace("\n", "\r\n")}) == [
        (PAGE_PATH, 4, "signature-name", "error")
    ]


@pytest.mark.parametrize(
    "content", ["- " * 400 + "x\n", b"\xff\xfe\x00", "tea\n" * 300_000], ids=["deep", "binary", "huge"]
)
def test_an_unreadable_page_fails_alone(lint, content):
    assert [found[2] for found in lint({"a.rst": content, "b.rst": "``x\n"})] == [
        "page-unreadable",
        "inline-markup",
    ]


def test_no_page_reads_a_file(lint, tmp_path):
    outside = tmp_path / "outside.rst"
    outside.write_text("``would be a finding\n")
    page = f".. include:: {outside}\n\n.. csv-table::\n   :file: {outside}\n"
    assert lint({"a.rst": page, "b.rst": Symlink(str(outside))}) == []


def test_the_work_tree_narrowed_to_a_path(tmp_path, capsys, monkeypatch):
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    for folder in ("guide", "api"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "a.rst").write_text("``open\n")
    monkeypatch.chdir(tmp_path / "guide")
    assert main(["lint", "a.rst"]) == 1
    assert [line.split(": ")[0] for line in capsys.readouterr().out.splitlines()] == ["guide/a.rst:1"]


def test_an_unknown_commit_is_a_wrong_call(repo, capsys):
    assert main(["lint", f"--repo={repo.folder}", "--head=nowhere"]) == 2
    assert "nowhere" in capsys.readouterr().err


def test_lint_loads_neither_django_nor_celery(repo):
    head = repo.commit({"a.rst": "Tea\n"})
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "docathon",
        "lint",
        f"--repo={repo.folder}",
        f"--head={head}",
    ]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    modules = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "docutils" in modules
    assert not {"django", "celery"} & modules
