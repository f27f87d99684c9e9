"""A bare copy of a repository that holds every commit it is asked for, but only the blobs of pages."""

import os
import re
from base64 import b64encode
from pathlib import Path

from filelock import FileLock

from tracker.lint.trees import Git, GitError, lines

FETCH_SECONDS = 600
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--filter=blob:none")
_COMMIT = re.compile(r"[0-9a-f]{40,64}")


def fetch_change(mirror: Path, *, clone_url: str, token: str, number: int, base: str, head: str) -> int:
    """Bring in both commits of a pull request, then in one batch the pages that it changes. Count those."""
    if not (_COMMIT.fullmatch(base) and _COMMIT.fullmatch(head)):
        raise GitError(f"not a pair of commits: {base!r}, {head!r}")
    mirror.mkdir(parents=True, exist_ok=True)
    git = Git(mirror, _environment(clone_url, token), FETCH_SECONDS)
    with FileLock(mirror.with_suffix(".lock")):
        git.run("init", "--quiet", "--bare")
        git.run("config", "remote.origin.url", clone_url)
        git.run(*_FETCH, "origin", f"+{head}:refs/pulls/{number}/head", f"+{base}:refs/pulls/{number}/base")
        before, after = git.changed_pages(base, head)
        if blobs := {*before.values(), *after.values()}:
            git.run("-c", "fetch.negotiationAlgorithm=noop", *_FETCH, "--stdin", "origin", stdin=lines(blobs))
    return len(after)


def _environment(clone_url: str, token: str) -> dict[str, str]:
    """The token travels in the environment, so that it shows in no process list, file or error."""
    config = {"credential.helper": ""}
    if token and clone_url.startswith("http"):
        credentials = b64encode(f"x-access-token:{token}".encode()).decode()
        config[f"http.{clone_url}.extraHeader"] = f"Authorization: Basic {credentials}"
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0", "GIT_CONFIG_COUNT": str(len(config))}
    for index, (key, value) in enumerate(config.items()):
        environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return environment
