import os
import pty
import subprocess
import sys

import pytest

from docathon.cli import main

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
