"""Finds the repository and the paths that a command line refers to."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tracker.git import Git, GitError
from tracker.language import gettext as _
from tracker.lint.config import UsageError
from tracker.lint.files.trees import Folder, is_within


class Workspace(NamedTuple):
    git: Git
    has_work_tree: bool
    wanted: set[str]  # the paths to report on; "" is the whole repository
    folders: tuple[str, ...]  # the same paths, as prefixes

    def wants(self, path: str) -> bool:
        return path in self.wanted or "" in self.wanted or path.startswith(self.folders)

    def folder(self) -> Folder:
        """Return the files on disk. Those that git ignores are left out, unless they were asked for."""
        ignored: list[str] = []
        if self.has_work_tree:
            listing = self.git.text(
                "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"
            )
            ignored = [path.removesuffix("/") for path in listing.split("\0")]
        unasked = {path for path in ignored if not any(is_within(wanted, path) for wanted in self.wanted)}
        return Folder(self.git.directory, unasked)


def find_workspace(repo: Path | None, paths: Sequence[str]) -> Workspace:
    """Return the repository, or the plain folder, that holds the paths.

    Paths are relative to ``repo``. Without it they are relative to the current folder, and can lead into
    another repository.
    """
    start = (repo or Path()).resolve()
    if not start.is_dir():
        raise UsageError(_("%(path)s is not a folder.") % {"path": repo})
    targets = [_absolute(start / path) for path in paths]
    inner = start
    if targets and not repo:
        inner = next(folder for folder in (targets[0], *targets[0].parents) if folder.is_dir())
    try:
        root = Path(Git.offline(inner).text("rev-parse", "--show-toplevel"))
        has_work_tree = True
    except GitError:
        root = start if all(path.is_relative_to(start) for path in targets) else inner
        has_work_tree = False
    for path in targets:
        if not path.is_relative_to(root):
            raise UsageError(_("%(path)s lies outside %(root)s.") % {"path": path, "root": root})
    if not targets:
        targets = [start if repo else root]
    wanted = {"/".join(path.relative_to(root).parts) for path in targets}
    return Workspace(Git.offline(root), has_work_tree, wanted, tuple(f"{path}/" for path in wanted))


def _absolute(path: Path) -> Path:
    """Return the absolute path. A symbolic link to a file is not followed."""
    path = Path(os.path.abspath(path))  # noqa: PTH100
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name
