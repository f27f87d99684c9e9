"""What a mirror tells about a pull request without parsing any of its content."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from tracker.lint.git import Git, GitError
from tracker.lint.sites import is_conf, source_paths
from tracker.lint.trees import Commit, read_blobs

MAX_PATHS = 3000
MAX_PICTURE_BYTES = 10_000_000  # together
_RASTER = {
    "image/png": rb"\x89PNG\r\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
}


@dataclass(frozen=True)
class Change:
    start: str  # the merge base
    paths: list[str]
    pages: list[str]
    committed_at: datetime | None
    former_paths: dict[str, str]  # of the pages that GitHub shows as renamed


def read_pull_diff(repo: Path, base: str, head: str) -> Change:
    git = Git.offline(repo)
    start = git.merge_base(base, head)
    listing = git.run("diff-tree", "-r", "-z", "--name-only", "--no-renames", start, head)
    paths = listing.decode(errors="backslashreplace").split("\0")[:-1][:MAX_PATHS]
    sources = {path for commit in (start, head) for path in source_paths(Commit(git, commit))}
    seconds = git.text("show", "--no-patch", "--format=%ct", head)
    # A commit can claim any date.
    committed_at = datetime.fromtimestamp(int(seconds), UTC) if re.fullmatch(r"\d{1,10}", seconds) else None
    pages = [path for path in paths if path in sources and not is_conf(path)]
    former_paths = _former_paths(git, start, head, pages)
    pages = [path for path in pages if path not in former_paths.values()]
    return Change(start, paths, pages, committed_at, former_paths)


def _former_paths(git: Git, start: str, head: str, pages: list[str]) -> dict[str, str]:
    """Among pages only, because the mirror has the content of no other file."""
    if len(pages) < 2:
        return {}
    options = ("-r", "-z", "--name-status", "--find-renames", "--diff-filter=R")
    listing = git.run("--literal-pathspecs", "diff-tree", *options, start, head, "--", *pages)
    words = listing.decode(errors="backslashreplace").split("\0")
    return dict(zip(words[2::3], words[1::3], strict=True))


def later_commits(repo: Path, branch: str, *, base: str, since: datetime) -> dict[str, str]:
    """The message of each commit that the branch itself gained after ``base`` or ``since``, newest first.

    Older commits, and those that were merged in, may use the numbers of another repository.
    """
    git = Git.offline(repo)

    def log(limit: str) -> dict[str, str]:
        options = ("-z", "--first-parent", "--format=%H %B")
        entries = git.run("log", *options, branch, limit, "--").decode(errors="replace").split("\0")
        return {entry.partition(" ")[0]: entry.partition(" ")[2] for entry in entries if entry}

    commits = log(f"--max-age={since.timestamp():.0f}")
    with suppress(GitError):  # The base may be on a branch that is gone.
        commits |= log(f"^{base}")
    return commits


def read_pictures(repo: Path, blobs: Collection[str]) -> dict[str, tuple[str, bytes]]:
    """Those that are raster images by their first bytes, whatever their names say."""
    pictures, room = {}, MAX_PICTURE_BYTES
    for blob, content in read_blobs(Git.offline(repo), blobs).items():
        kind = next((kind for kind, magic in _RASTER.items() if re.match(magic, content, re.DOTALL)), None)
        if kind and len(content) <= room:
            pictures[blob], room = (kind, content), room - len(content)
    return pictures
