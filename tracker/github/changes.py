"""What a mirror tells about a pull request without parsing any of its content."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from tracker.lint.git import Git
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


def read_change(repo: Path, base: str, head: str) -> Change:
    git = Git.offline(repo)
    start = git.merge_base(base, head)
    listing = git.run("diff-tree", "-r", "-z", "--name-only", "--no-renames", start, head)
    paths = listing.decode(errors="backslashreplace").split("\0")[:-1][:MAX_PATHS]
    sources = {path for commit in (start, head) for path in source_paths(Commit(git, commit))}
    seconds = git.text("show", "--no-patch", "--format=%ct", head)
    # A commit can claim any date.
    committed_at = datetime.fromtimestamp(int(seconds), UTC) if re.fullmatch(r"\d{1,10}", seconds) else None
    return Change(
        start, paths, [path for path in paths if path in sources and not is_conf(path)], committed_at
    )


def read_pictures(repo: Path, blobs: Collection[str]) -> dict[str, tuple[str, bytes]]:
    """Those that are raster images by their first bytes, whatever their names say."""
    pictures, room = {}, MAX_PICTURE_BYTES
    for blob, content in read_blobs(Git.offline(repo), blobs).items():
        kind = next((kind for kind, magic in _RASTER.items() if re.match(magic, content, re.DOTALL)), None)
        if kind and len(content) <= room:
            pictures[blob], room = (kind, content), room - len(content)
    return pictures
