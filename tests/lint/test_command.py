import json
import os
import pty
import subprocess
import sys

import pytest

from docathon.cli import main
from tracker.lint import loader

LINT = [sys.executable, "-m", "docathon", "lint"]


def test_paths_count_from_here_and_are_reported_from_the_top(folder, capsys, monkeypatch):
    folder.write({"guide/a.rst": "``open\n", "api/a.rst": "``open\n"})
    folder.git("init")
    monkeypatch.chdir(folder.root / "guide")
    assert main(["lint", "a.rst"]) == 1
    output = capsys.readouterr()
    assert [line.split(": ")[0] for line in output.out.splitlines()] == ["guide/a.rst:1"]
    assert output.err == "Pages checked: 1. Errors: 1, warnings: 0, style: 0.\n"


@pytest.mark.parametrize(
    ("arguments", "config", "says"),
    [
        (["gone.rst"], "", "gone.rst"),
        (["../elsewhere"], "", "outside"),
        (["--head=nowhere"], "", "nowhere"),
        (["--head=HEAD", "--fix"], "", "--fix"),
        (["--source=gone"], "", "no Python source"),
        ([], 'disable = ["whitspace"]', "whitspace"),
        ([], 'disable = "whitespace"', "list of strings"),
        ([], 'profile = "padle"', "paddle"),
        ([], 'profile = {package = "a"}', "{name}"),
        ([], "colour = 1", "colour"),
        ([], "disable = [", "pyproject.toml"),
    ],
)
def test_a_wrong_call_names_its_cause(folder, capsys, arguments, config, says):
    folder.write({"pyproject.toml": f"[tool.docathon]\n{config}\n"})
    folder.git("init")
    assert main(["lint", f"--repo={folder.root}", *arguments]) == 2
    assert says in capsys.readouterr().err


def test_rules_can_be_turned_off_for_a_folder_a_page_a_block_or_a_line(folder):
    files = {"pyproject.toml": '[tool.docathon]\nexclude = ["old/"]\n', "old/a.rst": "``x\n"}
    files["page.rst"] = "``x\n\n.. docathon: ignore-page\n"
    files["block.rst"] = ".. docathon: ignore inline-markup\n\n.. note::\n\n   ``x \n\n``y\n"
    files["quoted.rst"] = "``x\n\n::\n\n   .. docathon: ignore-page\n"
    files["line.md"] = (
        "[a](a.md) <!-- docathon: ignore ref-unresolved -->\n[b](b.md) `<!-- docathon: ignore -->`\n"
    )
    assert [found[:3] for found in folder.lint(files)] == [
        ("block.rst", 5, "whitespace"),
        ("block.rst", 7, "inline-markup"),
        ("line.md", 2, "ref-unresolved"),
        ("quoted.rst", 1, "inline-markup"),
    ]


def test_github_annotations_keep_a_name_from_becoming_a_command(folder, capsys):
    root = folder.write({"a,b:\n::c.rst": ":ref:`100%`\n"})
    main(["lint", f"--repo={root}", "--format=github"])
    [line] = capsys.readouterr().out.splitlines()
    assert line.startswith("::error file=a%2Cb%3A%0A%3A%3Ac.rst,line=1,title=ref-unresolved::")
    assert "100%25" in line


def test_sarif(folder, capsys):
    root = folder.write({"茶 a.rst": "Tea \n"})
    main(["lint", f"--repo={root}", "--format=sarif"])
    [run] = json.loads(capsys.readouterr().out)["runs"]
    [result] = run["results"]
    assert (run["tool"]["driver"]["rules"], result["level"]) == ([{"id": "whitespace"}], "note")
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "%E8%8C%B6%20a.rst"
    assert result["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"] == {"text": "Tea"}


def test_the_cache_spares_the_parse_but_not_the_references(folder, monkeypatch):
    assert folder.lint({"a.rst": ":ref:`b`\n", "b.rst": ".. _b:\n"}) == []
    parsed, read_page = [], loader.read_page
    monkeypatch.setattr(
        loader, "read_page", lambda path, *rest: parsed.append(path) or read_page(path, *rest)
    )
    assert folder.lint({"b.rst": ".. _c:\n"}) == [("a.rst", 1, "ref-unresolved", "error")]
    assert parsed == ["b.rst"]
    folder.lint({}, "--no-cache")
    assert parsed == ["b.rst", "a.rst", "b.rst"]


def test_a_ruined_cache_costs_only_time(folder, tmp_path):
    (tmp_path / "lint.sqlite3").write_text("ruined" * 100)
    assert len(folder.lint({"a.rst": "``x\n"}, f"--cache-dir={tmp_path}")) == 1


def test_many_pages_on_two_cores_give_the_same_findings_and_a_progress_bar(folder):
    folder.write({f"{number}.rst": "Tea. " * 600 + f"\n\n``{number}\n" for number in range(120)})
    screen, terminal = pty.openpty()
    command = [*LINT, f"--repo={folder.root}", "--no-cache"]
    environment = os.environ | {"TQDM_NCOLS": "80", "TQDM_NROWS": "20"}
    parallel = subprocess.run(
        [*command, "--jobs=2"], stdout=subprocess.PIPE, stderr=terminal, env=environment
    )
    alone = subprocess.run([*command, "--jobs=1"], capture_output=True)
    assert (parallel.stdout, len(alone.stdout.splitlines())) == (alone.stdout, 240)
    assert b"/120" in os.read(screen, 1000)
    assert b"/120" not in alone.stderr


def test_lint_speaks_chinese_and_loads_neither_django_nor_celery(folder):
    command = [sys.executable, "-X", "importtime", *LINT[1:], f"--repo={folder.write({'a.rst': '``x'})}"]
    environment = os.environ | {"LC_ALL": "zh_CN.UTF-8", "PYTHONUTF8": "1"}
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=environment)
    modules = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "docutils" in modules
    assert not {"django", "celery"} & modules
    assert "会原样显示" in done.stdout
    assert "已检查 1 个页面" in done.stderr
