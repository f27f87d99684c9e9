import json
import subprocess
from typing import NamedTuple

import pytest

from docathon.cli import main
from tests.support.repos import GitRepo


class Found(NamedTuple):
    path: str
    line: int
    rule: str
    severity: str


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def run(capsys):
    """Calls ``docathon lint``. The whole findings of the last call stay in ``run.findings``."""

    def call(*arguments):
        code = main(["lint", "--format=json", "--jobs=1", *map(str, arguments)])
        output = capsys.readouterr()
        assert code in (0, 1), output.err
        call.findings = json.loads(output.out)["findings"]
        assert code == any(finding["severity"] == "error" for finding in call.findings)
        return [Found(*(finding[name] for name in Found._fields)) for finding in call.findings]

    return call


class Folder:
    def __init__(self, root, run):
        self.root, self.run = root, run

    def write(self, files):
        for path, content in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_bytes(content.encode() if isinstance(content, str) else content)
        return self.root

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def lint(self, files, *options):
        return self.run(f"--repo={self.write(files)}", *options)

    def fixed(self, path, text, *options):
        """The page after --fix, which must have nothing left to do."""
        self.lint({path: text}, path, "--fix", *options)
        once = self.read(path)
        self.lint({}, path, "--fix", *options)
        assert self.read(path) == once
        return once

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
        subprocess.run(["git", "-C", self.root, *identity, *arguments], check=True, capture_output=True)


@pytest.fixture
def folder(tmp_path, run):
    (tmp_path / "work").mkdir()
    return Folder(tmp_path / "work", run)


@pytest.fixture
def library(tmp_path, run):
    return Folder(tmp_path / "library", run)


@pytest.fixture
def repo(tmp_path):
    return GitRepo(tmp_path / "docs.git")


@pytest.fixture
def change(repo, run):
    def lint(before, after, *options):
        base = repo.commit(before or {"README": ""})
        return run(f"--repo={repo.folder}", f"--base={base}", f"--head={repo.commit(after, base)}", *options)

    return lint
