"""Reading a mirror without the network: changed files, commit messages and pictures."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from tracker.git import Git, GitError
from tracker.lint.files.trees import Commit, read_blobs
from tracker.lint.sites.sphinx import input_paths, is_conf

MAX_PATHS = 3000
MAX_PICTURE_BYTES = 10_000_000  # of all pictures together
_FIRST_BYTES = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
}


@dataclass(frozen=True)
class PullDiff:
    """The files that a pull request changes."""

    start: str  # the merge base
    paths: list[str]
    pages: list[str]  # the paths that are documentation pages
    committed_at: datetime | None
    former_paths: dict[str, str]  # the old path of each page that GitHub shows as renamed


def read_pull_diff(repo: Path, base: str, head: str) -> PullDiff:
    git = Git.offline(repo)
    start = git.merge_base(base, head)
    paths = _paths_between(git, start, head)
    all_pages = set(input_paths(Commit(git, start))) | set(input_paths(Commit(git, head)))
    committed_at = _commit_time(git, head)
    pages = [path for path in paths if path in all_pages and not is_conf(path)]
    former_paths = _former_paths(git, start, head, pages)
    pages = [path for path in pages if path not in former_paths.values()]
    return PullDiff(start, paths, pages, committed_at, former_paths)


def changed_paths(repo: Path, base: str, head: str) -> list[str]:
    if base == head:
        return []
    git = Git.offline(repo)
    return _paths_between(git, git.merge_base(base, head), head)


def later_commits(repo: Path, branch: str, *, base: str, since: datetime) -> dict[str, str]:
    """Return the messages, by hash and newest first, of the branch's commits after ``base`` or ``since``.

    Older commits, and commits that were merged in, are left out. Their numbers may be another repository's.
    """
    git = Git.offline(repo)
    commits = _commit_messages(git, branch, f"--max-age={since.timestamp():.0f}")
    with suppress(GitError):  # The base may be on a branch that was deleted.
        commits |= _commit_messages(git, branch, f"^{base}")
    return commits


def read_pictures(repo: Path, blobs: Collection[str]) -> dict[str, tuple[str, bytes]]:
    """Return the media type and content of each blob that is a raster image, up to MAX_PICTURE_BYTES."""
    pictures = {}
    bytes_left = MAX_PICTURE_BYTES
    for blob, content in read_blobs(Git.offline(repo), blobs).items():
        media_type = _media_type(content)
        if media_type and len(content) <= bytes_left:
            pictures[blob] = (media_type, content)
            bytes_left -= len(content)
    return pictures


def _paths_between(git: Git, start: str, head: str) -> list[str]:
    output = git.run("diff-tree", "-r", "-z", "--name-only", "--no-renames", start, head)
    return _split_at_nul(output)[:MAX_PATHS]


def _commit_time(git: Git, commit: str) -> datetime | None:
    """Return None for a date that is out of range. A commit can give any date."""
    seconds = git.text("show", "--no-patch", "--format=%ct", commit)
    if not re.fullmatch(r"\d{1,10}", seconds):
        return None
    return datetime.fromtimestamp(int(seconds), UTC)


def _former_paths(git: Git, start: str, head: str, pages: list[str]) -> dict[str, str]:
    """Return the old path of each renamed page. The mirror lacks the content to compare other files."""
    if len(pages) < 2:
        return {}
    options = ("-r", "-z", "--name-status", "--find-renames", "--diff-filter=R")
    output = git.run("--literal-pathspecs", "diff-tree", *options, start, head, "--", *pages)
    # Each rename has three fields: a status, the old path and the new path.
    fields = _split_at_nul(output)
    old_paths, new_paths = fields[1::3], fields[2::3]
    return dict(zip(new_paths, old_paths, strict=True))


def _split_at_nul(output: bytes) -> list[str]:
    """Return the fields that git printed with ``-z``, which ends each field with a NUL."""
    return output.decode(errors="backslashreplace").split("\0")[:-1]


def _commit_messages(git: Git, branch: str, limit: str) -> dict[str, str]:
    output = git.run("log", "-z", "--first-parent", "--format=%H %B", branch, limit, "--")
    messages = {}
    for record in output.decode(errors="replace").split("\0"):
        if record:
            commit, _, message = record.partition(" ")
            messages[commit] = message
    return messages


def _media_type(content: bytes) -> str | None:
    """Return the type of a raster image, or None. The first bytes decide, because a file name can lie."""
    for media_type, first_bytes in _FIRST_BYTES.items():
        if re.match(first_bytes, content, re.DOTALL):
            return media_type
    return None
