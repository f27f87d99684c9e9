import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tracker.lint.findings import Severity
from tracker.lint.rules import all_faults, register_fault

ROOT = Path(__file__).parents[3]
NEW_RULE = """
from tracker.lint.findings import Severity
from tracker.lint.formats import MARKDOWN
from tracker.lint.rules import page_rule, register_fault

_COFFEE = register_fault("no-coffee/mentioned", Severity.WARNING, "Write tea.", "请写茶。")

@page_rule(MARKDOWN)
def coffee(page):
    if "coffee" in page.text:
        yield _COFFEE.at(1)
"""


def test_a_new_rule_needs_only_its_own_file(folder, tmp_path):
    code = tmp_path / "code"
    for package in ("docathon", "tracker"):
        shutil.copytree(ROOT / package, code / package, ignore=shutil.ignore_patterns("__pycache__"))

    def lint(files):
        command = [sys.executable, "-m", "docathon", "lint", "--format=json", f"--repo={folder.write(files)}"]
        done = subprocess.run(command, cwd=code, capture_output=True, check=True)
        return [(finding["path"], finding["rule"]) for finding in json.loads(done.stdout)["findings"]]

    # This run also fills the cache, which must notice the new file.
    assert lint({"a.md": "coffee\n", "a.rst": "coffee\n"}) == []
    (code / "tracker/lint/rules/page/coffee.py").write_text(NEW_RULE, "utf-8")
    assert lint({}) == [("a.md", "no-coffee")]
    assert lint({"pyproject.toml": '[tool.docathon]\ndisable = ["no-coffee"]\n'}) == []


def test_two_faults_cannot_share_an_id():
    with pytest.raises(ValueError, match="Two faults"):
        register_fault(all_faults()[0].id, Severity.STYLE, "Tea.", "茶。")


def test_a_parser_is_imported_only_to_parse_a_page(folder):
    def parsers(files):
        command = [
            sys.executable,
            "-X",
            "importtime",
            "-m",
            "docathon",
            "lint",
            f"--repo={folder.write(files)}",
        ]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        modules = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        return modules & {"docutils", "markdown_it"}

    def disabling(rule):
        return {"pyproject.toml": f'[tool.docathon]\ndisable = ["{rule}"]\n'}

    assert parsers({"a.md": "Tea\n"} | disabling("block-layout")) == {"markdown_it"}
    assert parsers({"a.rst": "Tea\n"} | disabling("heading-underline")) == {"docutils"}
    assert parsers({}) == set()
