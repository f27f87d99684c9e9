"""Finding the repository and the paths that a call means."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tracker.git import Git, GitError
from tracker.language import gettext as _
from tracker.lint.config import UsageError
from tracker.lint.files.trees import Folder, is_within


class Workspace(NamedTuple):
    git: Git
    has_work_tree: bool
    wanted: set[str]
    folders: tuple[str, ...]  # the same paths, as prefixes

    def wants(self, path: str) -> bool:
        return path in self.wanted or "" in self.wanted or path.startswith(self.folders)

    def folder(self) -> Folder:
        """What git ignores is left out, as it will be from a commit, unless it was asked for."""
        ignored: list[str] = []
        if self.has_work_tree:
            listing = self.git.text(
                "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"
            )
            ignored = [path.removesuffix("/") for path in listing.split("\0")]
        unasked = {path for path in ignored if not any(is_within(wanted, path) for wanted in self.wanted)}
        return Folder(self.git.directory, unasked)


def find_workspace(repo: Path | None, paths: Sequence[str]) -> Workspace:
    """Paths count from ``repo``. Without one they count from here, and may lead into another repository."""
    start = (repo or Path()).resolve()
    if not start.is_dir():
        raise UsageError(_("%(path)s is not a folder.") % {"path": repo})
    # A link among the paths is judged where it stands, not where it leads.
    full = [Path(os.path.abspath(start / path)) for path in paths]  # noqa: PTH100
    full = [path.resolve() if path.is_dir() else path.parent.resolve() / path.name for path in full]
    inner = start
    if not repo and full:
        inner = next(folder for folder in (full[0], *full[0].parents) if folder.is_dir())
    root, has_work_tree = start if all(path.is_relative_to(start) for path in full) else inner, False
    with suppress(GitError):
        root, has_work_tree = Path(Git.offline(inner).text("rev-parse", "--show-toplevel")), True
    if outside := next((path for path in full if not path.is_relative_to(root)), None):
        raise UsageError(_("%(path)s lies outside %(root)s.") % {"path": outside, "root": root})
    wanted = {"/".join(path.relative_to(root).parts) for path in full or [start if repo else root]}
    return Workspace(Git.offline(root), has_work_tree, wanted, tuple(f"{path}/" for path in wanted))
