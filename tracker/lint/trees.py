"""Pages as a commit or a work tree holds them."""

import io
import os
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

PAGE_SUFFIX = ".rst"
_REGULAR_FILE = "100"


class GitError(Exception):
    """Git's own words for why it failed."""


@dataclass(frozen=True)
class Git:
    directory: Path
    environment: Mapping[str, str] | None = None
    timeout: int | None = None

    def run(self, *arguments: str, stdin: str = "") -> bytes:
        try:
            return subprocess.run(
                ["git", "-C", self.directory, *arguments],
                input=stdin.encode(),
                env=self.environment,
                timeout=self.timeout,
                capture_output=True,
                check=True,
            ).stdout
        except subprocess.CalledProcessError as error:
            raise GitError(error.stderr.decode(errors="replace").strip()) from None
        except (subprocess.TimeoutExpired, FileNotFoundError) as error:
            raise GitError(str(error)) from None

    def merge_base(self, base: str, head: str) -> str:
        return self.run("merge-base", "--end-of-options", base, head).decode().strip()

    def pages(self, commit: str) -> dict[str, str]:
        """The blob of each page, by path. Symbolic links are no pages."""
        listing = os.fsdecode(self.run("ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit))
        entries = (entry.split("\t", 1) for entry in listing.split("\0") if entry.endswith(PAGE_SUFFIX))
        return {path: facts.split()[2] for facts, path in entries if facts.startswith(_REGULAR_FILE)}

    def changed_pages(self, base: str, head: str) -> tuple[dict[str, str], dict[str, str]]:
        """The blobs of the pages that differ, at the merge base and at the head."""
        before, after = self.pages(self.merge_base(base, head)), self.pages(head)
        return (
            {path: blob for path, blob in before.items() if after.get(path) != blob},
            {path: blob for path, blob in after.items() if before.get(path) != blob},
        )

    def read(self, blobs: Mapping[str, str]) -> dict[str, bytes]:
        batch = io.BytesIO(self.run("cat-file", "--batch", stdin=lines(blobs.values())))
        contents = {}
        for path in blobs:
            header = batch.readline().split()
            if header[-1] == b"missing":
                raise GitError(f"{path}: {b' '.join(header).decode()}")
            contents[path] = batch.read(int(header[-1]) + 1)[:-1]
        return contents

    def work_tree(self) -> dict[str, bytes]:
        listing = self.run("ls-files", "-z", "--cached", "--others", "--exclude-standard", f"*{PAGE_SUFFIX}")
        files = {path: self.directory / path for path in os.fsdecode(listing).split("\0")}
        return {
            path: file.read_bytes()
            for path, file in files.items()
            if file.is_file() and not file.is_symlink()
        }


def lines(words: Iterable[str]) -> str:
    return "".join(f"{word}\n" for word in words)
