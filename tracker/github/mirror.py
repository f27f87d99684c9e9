"""Fetching into mirrors: bare repositories with every commit we ask for, but only the files we read."""

import json
import os
import re
import time
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

from tracker.git import Git, GitError, lines
from tracker.lint.config import CONFIG_FILE
from tracker.lint.files.trees import Commit
from tracker.lint.python.library import python_paths
from tracker.lint.sites.sphinx import input_paths

FETCH_SECONDS = 600
SILENT_SECONDS = 120  # A fetch that receives nothing for this long is stopped.
_CHECK_SECONDS = 20
_QUIET_FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc")
_FETCH = (*_QUIET_FETCH, "--filter=blob:none")
_COMMIT = re.compile(r"[0-9a-f]{40,64}")


def fetch_pull(mirror: Path, *, clone_url: str, token: str, number: int, base: str, head: str) -> None:
    """Fetch both commits of a pull request, their pages, and the base's configuration."""
    refspecs = _refspecs(number, base, head)
    with _locked_mirror(mirror, clone_url, token) as git:
        git.run(*_FETCH, "origin", *refspecs)
        start = git.merge_base(base, head)
        blobs = []
        for commit in (head, start):
            tree = Commit(git, commit)
            blobs += [tree.blobs[path] for path in input_paths(tree)]
        blobs.append(Commit(git, base).blobs.get(CONFIG_FILE, ""))
        _fetch_missing_blobs(git, [head, start, base], blobs)


def fetch_trees(mirror: Path, *, clone_url: str, token: str, pulls: Mapping[int, tuple[str, str]]) -> None:
    """Fetch the base and the head of each pull request, by its number, without the content of any file."""
    refspecs = [refspec for number, commits in pulls.items() for refspec in _refspecs(number, *commits)]
    with _locked_mirror(mirror, clone_url, token) as git:
        git.run(*_FETCH, "origin", *refspecs)


def fetch_pages(mirror: Path, *, clone_url: str, token: str) -> str:
    """Fetch the pages and the configuration of the default branch. Return its latest commit."""
    with _locked_mirror(mirror, clone_url, token) as git:
        git.run(*_FETCH, "origin", "+HEAD:refs/fetched")
        head = git.text("rev-parse", "refs/fetched")
        tree = Commit(git, head)
        paths = [*input_paths(tree), CONFIG_FILE]
        _fetch_missing_blobs(git, [head], [tree.blobs.get(path, "") for path in paths])
    return head


def fetch_python_code(mirror: Path, *, clone_url: str, token: str) -> bool:
    """Fetch the default branch's Python files, and point HEAD at them. Return whether there are any."""
    with _locked_mirror(mirror, clone_url, token) as git:
        git.run(*_FETCH, "--depth=1", "origin", "+HEAD:refs/fetched")
        tree = Commit(git, "refs/fetched")
        blobs = [tree.blobs[path] for path in python_paths(tree)]
        _fetch_missing_blobs(git, ["refs/fetched"], blobs)
        # HEAD moves last, because another check may be reading it.
        git.run("update-ref", "HEAD", "refs/fetched")
    return bool(blobs)


def fetch_commits(mirror: Path, *, clone_url: str, token: str, branch: str, as_of: datetime) -> list[str]:
    """Fetch the commits, without files, of the default branch and of ``branch``. Return their heads.

    A fetch that began after ``as_of`` is reused, so a first sync fetches once for all its pull requests.
    """
    last_fetch = mirror / f"fetched-{sha256(branch.encode()).hexdigest()}"
    with suppress(FileNotFoundError, ValueError):
        started_at, heads = json.loads(last_fetch.read_text())
        if started_at > as_of.timestamp():
            return list(heads)
    refspecs = ["+HEAD:refs/fetched"]
    if branch:
        # A pattern, because the branch may have been deleted, and git refuses a plain name that is missing.
        refspecs.append(f"+refs/heads/{branch}*:refs/branches/{branch}*")
    with _locked_mirror(mirror, clone_url, token) as git:
        started_at = time.time()
        git.run(*_QUIET_FETCH, "--filter=tree:0", "--prune", "origin", *refspecs)
        heads = _commits_at(git, ["refs/fetched", f"refs/branches/{branch}"])
        last_fetch.write_text(json.dumps([started_at, heads]))
    return heads


def fetch_blobs(mirror: Path, blobs: Iterable[str], *, clone_url: str, token: str, head: str) -> None:
    """Fetch these blobs of the commit ``head``."""
    with _locked_mirror(mirror, clone_url, token) as git:
        _fetch_missing_blobs(git, [head], blobs)


def can_fetch(clone_url: str, token: str) -> bool:
    """Return whether git can read the repository with this token."""
    try:
        git = Git(Path(), _environment(clone_url, token), _CHECK_SECONDS)
        git.run("ls-remote", "--end-of-options", clone_url, "HEAD")
    except (GitError, OSError):
        return False
    return True


@contextmanager
def _locked_mirror(mirror: Path, clone_url: str, token: str) -> Iterator[Git]:
    """Yield git for the mirror, which is created if it is missing. Nobody else can fetch meanwhile."""
    mirror.parent.mkdir(parents=True, exist_ok=True)
    git = Git(mirror, _environment(clone_url, token), FETCH_SECONDS)
    with FileLock(mirror.with_suffix(".lock")):
        mirror.mkdir(exist_ok=True)
        # No other fetch is running, so any lock file of git's was left by a process that was killed.
        for stale_lock in mirror.glob("**/*.lock"):
            stale_lock.unlink()
        git.run("init", "--quiet", "--bare")
        git.run("config", "remote.origin.url", clone_url)
        yield git


def _refspecs(number: int, base: str, head: str) -> list[str]:
    if not (_COMMIT.fullmatch(base) and _COMMIT.fullmatch(head)):
        raise GitError(f"not a pair of commits: {base!r}, {head!r}")
    return [f"+{head}:refs/pulls/{number}/head", f"+{base}:refs/pulls/{number}/base"]


def _commits_at(git: Git, refs: list[str]) -> list[str]:
    """Return the commits that the refs point to, sorted and without repeats. A missing ref is skipped."""
    commits = set()
    for line in git.text("for-each-ref", "--format=%(objectname) %(refname)").splitlines():
        commit, ref = line.split()
        if ref in refs:
            commits.add(commit)
    return sorted(commits)


def _fetch_missing_blobs(git: Git, commits: list[str], blobs: Iterable[str]) -> None:
    """Fetch, in one request, those of the blobs that the mirror does not have yet."""
    objects = git.text("rev-list", "--objects", "--no-object-names", "--missing=print", "--no-walk", *commits)
    missing = {name.removeprefix("?") for name in objects.split() if name.startswith("?")}
    wanted = missing.intersection(blobs)
    if wanted:
        git.run("-c", "fetch.negotiationAlgorithm=noop", *_FETCH, "--stdin", "origin", stdin=lines(wanted))


def _environment(clone_url: str, token: str) -> dict[str, str]:
    """Return git's environment. It carries the token, so that no process list, file or error shows it."""
    config = {"credential.helper": "", "http.lowSpeedLimit": "1", "http.lowSpeedTime": str(SILENT_SECONDS)}
    if token and clone_url.startswith("http"):
        credentials = b64encode(f"x-access-token:{token}".encode()).decode()
        config[f"http.{clone_url}.extraHeader"] = f"Authorization: Basic {credentials}"
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0", "GIT_CONFIG_COUNT": str(len(config))}
    for index, (key, value) in enumerate(config.items()):
        environment[f"GIT_CONFIG_KEY_{index}"] = key
        environment[f"GIT_CONFIG_VALUE_{index}"] = value
    return environment
