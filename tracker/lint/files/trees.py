"""The files of a commit or of a folder. A tree never reads a file outside itself."""

import io
import os
import posixpath
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from tracker.git import Git, GitError, lines

MAX_BYTES = 3_000_000
# A larger file is never loaded. It is read as this.
OVERSIZE = bytes(MAX_BYTES + 1)
_REGULAR_FILE = "100"
_SKIPPED_NAMES = {".git", ".tox", ".nox", "node_modules", "_build", "__pycache__"}


class Tree(ABC):
    files: Collection[str]
    links: set[str]  # symbolic links and submodules, which are never followed

    @abstractmethod
    def read(self, paths: Iterable[str]) -> dict[str, bytes]: ...

    @cached_property
    def folders(self) -> set[str]:
        parents = {posixpath.dirname(path) for path in (*self.files, *self.links)}
        return {folder for parent in parents for folder in (parent, *ancestors(parent))}

    def shares(self, path: str, other: "Tree") -> bool:
        """Return True if both trees are known to have the same file, without reading it."""
        return False

    def may_hold(self, path: str) -> bool:
        """Return whether the path exists, or is behind a link, where we cannot look."""
        return (
            path in self.files or path in self.folders or not self.links.isdisjoint([path, *ancestors(path)])
        )


class Commit(Tree):
    def __init__(self, git: Git, revision: str, known: dict[str, bytes] | None = None) -> None:
        """Give several commits the same ``known``, and each blob is read only once."""
        self._git = git
        self._contents = {} if known is None else known
        self.blobs: dict[str, str] = {}
        self.files, self.links = self.blobs, set()
        listing = git.text("ls-tree", "-r", "-z", "--full-tree", "--end-of-options", revision)
        for entry in listing.split("\0")[:-1]:
            header, path = entry.split("\t", 1)
            mode, _type, blob = header.split(" ")
            if mode.startswith(_REGULAR_FILE):
                self.blobs[path] = blob
            else:
                self.links.add(path)

    def read(self, paths: Iterable[str]) -> dict[str, bytes]:
        blobs = {path: self.blobs[path] for path in paths}
        if unread := set(blobs.values()) - self._contents.keys():
            self._contents |= read_blobs(self._git, unread)
        return {path: self._contents[blob] for path, blob in blobs.items()}

    def shares(self, path: str, other: Tree) -> bool:
        return isinstance(other, Commit) and self.blobs.get(path) == other.blobs.get(path)


def read_blobs(git: Git, blobs: Collection[str]) -> dict[str, bytes]:
    """Return the content of each blob, or OVERSIZE for one that is too large."""
    answers = git.run("cat-file", "--batch-check=%(objectsize)", "--buffer", stdin=lines(blobs))
    if b"missing" in answers:
        raise GitError(next(line for line in answers.decode().splitlines() if "missing" in line))
    sizes = dict(zip(blobs, map(int, answers.split()), strict=True))
    small = [blob for blob, size in sizes.items() if size <= MAX_BYTES]
    batch = io.BytesIO(git.run("cat-file", "--batch=", "--buffer", stdin=lines(small)))
    contents = dict.fromkeys(sizes, OVERSIZE)
    for blob in small:
        # Git prints a line break before and after each blob.
        contents[blob] = batch.read(sizes[blob] + 2)[1:-1]
    return contents


class Folder(Tree):
    def __init__(self, root: Path, ignored: Collection[str] = ()) -> None:
        self.root, self.links = root, set()
        files: set[str] = set()
        self._walk("", ignored, files)
        self.files = files

    def read(self, paths: Iterable[str]) -> dict[str, bytes]:
        return {path: self._content(path) for path in paths}

    def _content(self, path: str) -> bytes:
        # Every page is read on every run, and open() would make twice the system calls.
        file = os.open(f"{self.root}/{path}", os.O_RDONLY | getattr(os, "O_BINARY", 0))
        try:
            size = os.fstat(file).st_size
            return os.read(file, size) if size <= MAX_BYTES else OVERSIZE
        finally:
            os.close(file)

    def _walk(self, prefix: str, ignored: Collection[str], files: set[str]) -> None:
        """Add the files under this folder to ``files``. A nested repository or venv counts as a link."""
        entries = {entry.name: entry for entry in os.scandir(f"{self.root}/{prefix}")}
        if prefix and (".git" in entries or "pyvenv.cfg" in entries):
            self.links.add(prefix.removesuffix("/"))
            return
        for name, entry in entries.items():
            path = prefix + name
            if name in _SKIPPED_NAMES or path in ignored:
                continue
            if entry.is_file(follow_symlinks=False):
                files.add(path)
            elif entry.is_dir(follow_symlinks=False) and os.access(entry, os.R_OK):
                self._walk(f"{path}/", ignored, files)
            else:
                self.links.add(path)


def ancestors(path: str) -> Iterator[str]:
    """Yield the folders above a path, nearest first. The last is the top folder, ""."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def is_within(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(f"{folder}/")
