"""Bare repositories that hold every commit they are asked for, but only the blobs that lint reads."""

import json
import os
import re
import time
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path

from filelock import FileLock

from tracker.lint.config import CONFIG_FILE
from tracker.lint.git import Git, GitError, lines
from tracker.lint.library import python_paths
from tracker.lint.sites import source_paths
from tracker.lint.trees import Commit

FETCH_SECONDS = 600
SILENT_SECONDS = 120
_QUIET_FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc")
_FETCH = (*_QUIET_FETCH, "--filter=blob:none")
_COMMIT = re.compile(r"[0-9a-f]{40,64}")


def fetch_pull(mirror: Path, *, clone_url: str, token: str, number: int, base: str, head: str) -> None:
    """Bring in both commits of a pull request, their pages, and the base's configuration."""
    if not (_COMMIT.fullmatch(base) and _COMMIT.fullmatch(head)):
        raise GitError(f"not a pair of commits: {base!r}, {head!r}")
    with _opened(mirror, clone_url, token) as git:
        git.run(*_FETCH, "origin", f"+{head}:refs/pulls/{number}/head", f"+{base}:refs/pulls/{number}/base")
        start = git.merge_base(base, head)
        trees = (Commit(git, head), Commit(git, start))
        blobs = [tree.blobs[path] for tree in trees for path in source_paths(tree)]
        _fetch_blobs(git, [head, start, base], [*blobs, Commit(git, base).blobs.get(CONFIG_FILE, "")])


def fetch_pages(mirror: Path, *, clone_url: str, token: str) -> str:
    """Bring in the pages of the default branch, and name its latest commit."""
    with _opened(mirror, clone_url, token) as git:
        git.run(*_FETCH, "origin", "+HEAD:refs/fetched")
        tree = Commit(git, head := git.text("rev-parse", "refs/fetched"))
        _fetch_blobs(git, [head], [tree.blobs.get(path, "") for path in (*source_paths(tree), CONFIG_FILE)])
    return head


def fetch_python_code(mirror: Path, *, clone_url: str, token: str) -> bool:
    """Make the mirror's HEAD the latest Python source of the default branch. Say whether there is any."""
    with _opened(mirror, clone_url, token) as git:
        git.run(*_FETCH, "--depth=1", "origin", "+HEAD:refs/fetched")
        tree = Commit(git, "refs/fetched")
        blobs = [tree.blobs[path] for path in python_paths(tree)]
        _fetch_blobs(git, ["refs/fetched"], blobs)
        # Only now, because another check may be reading HEAD.
        git.run("update-ref", "HEAD", "refs/fetched")
    return bool(blobs)


def fetch_commits(mirror: Path, *, clone_url: str, token: str, branch: str, as_of: datetime) -> list[str]:
    """Bring in the commits, but no files, of the default branch and of this one. Returns their heads.

    A fetch that began after ``as_of`` will do, so that one serves all the pull requests of a first sync.
    """
    note = mirror / f"fetched-{sha256(branch.encode()).hexdigest()}"
    with suppress(FileNotFoundError, ValueError):
        started_at, heads = json.loads(note.read_text())
        if started_at > as_of.timestamp():
            return list(heads)
    # A pattern, because the branch may have been deleted, and git refuses a plain name that is missing.
    wanted = [f"+refs/heads/{branch}*:refs/branches/{branch}*"] if branch else []
    with _opened(mirror, clone_url, token) as git:
        started_at = time.time()
        git.run(*_QUIET_FETCH, "--filter=tree:0", "--prune", "origin", "+HEAD:refs/fetched", *wanted)
        refs = map(str.split, git.text("for-each-ref", "--format=%(objectname) %(refname)").splitlines())
        heads = sorted({head for head, ref in refs if ref in ("refs/fetched", f"refs/branches/{branch}")})
        note.write_text(json.dumps([started_at, heads]))
    return heads


def fetch_blobs(mirror: Path, blobs: Iterable[str], *, clone_url: str, token: str, head: str) -> None:
    with _opened(mirror, clone_url, token) as git:
        _fetch_blobs(git, [head], blobs)


def can_fetch(clone_url: str, token: str) -> bool:
    try:
        Git(Path(), _environment(clone_url, token), 20).run(
            "ls-remote", "--end-of-options", clone_url, "HEAD"
        )
    except (GitError, OSError):
        return False
    return True


@contextmanager
def _opened(mirror: Path, clone_url: str, token: str) -> Iterator[Git]:
    mirror.parent.mkdir(parents=True, exist_ok=True)
    git = Git(mirror, _environment(clone_url, token), FETCH_SECONDS)
    with FileLock(mirror.with_suffix(".lock")):
        mirror.mkdir(exist_ok=True)
        # Left by a git that was killed, since we hold the only right to fetch.
        for left in mirror.glob("**/*.lock"):
            left.unlink()
        git.run("init", "--quiet", "--bare")
        git.run("config", "remote.origin.url", clone_url)
        yield git


def _fetch_blobs(git: Git, commits: list[str], blobs: Iterable[str]) -> None:
    """In one batch, and only those that no earlier pull request brought in."""
    objects = git.text("rev-list", "--objects", "--no-object-names", "--missing=print", "--no-walk", *commits)
    if missing := {name[1:] for name in objects.split() if name.startswith("?")}.intersection(blobs):
        git.run("-c", "fetch.negotiationAlgorithm=noop", *_FETCH, "--stdin", "origin", stdin=lines(missing))


def _environment(clone_url: str, token: str) -> dict[str, str]:
    """The token travels in the environment, so that it shows in no process list, file or error."""
    config = {"credential.helper": "", "http.lowSpeedLimit": "1", "http.lowSpeedTime": str(SILENT_SECONDS)}
    if token and clone_url.startswith("http"):
        credentials = b64encode(f"x-access-token:{token}".encode()).decode()
        config[f"http.{clone_url}.extraHeader"] = f"Authorization: Basic {credentials}"
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0", "GIT_CONFIG_COUNT": str(len(config))}
    for index, (key, value) in enumerate(config.items()):
        environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return environment
