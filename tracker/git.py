"""Runs the git command."""

import os
import subprocess
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from tracker.language import gettext as _


class GitError(Exception):
    """Git failed. The message is what git printed."""


class Git(NamedTuple):
    directory: Path
    environment: Mapping[str, str] | None = None
    timeout: int | None = None

    @classmethod
    def offline(cls, directory: Path) -> "Git":
        """Return a Git that cannot use the network. A partial clone would otherwise fetch missing files."""
        return cls(directory, os.environ | {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"})

    def run(self, *arguments: str, stdin: str = "") -> bytes:
        """Return the command's output, or raise GitError."""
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
            reason = error.stderr.decode(errors="replace").strip()
            raise GitError(reason or f"git {' '.join(arguments)}: exit {error.returncode}") from None
        except (subprocess.TimeoutExpired, FileNotFoundError) as error:
            raise GitError(str(error)) from None

    def text(self, *arguments: str) -> str:
        return os.fsdecode(self.run(*arguments)).removesuffix("\n")

    def merge_base(self, base: str, head: str) -> str:
        try:
            return self.text("merge-base", "--end-of-options", base, head)
        except GitError:
            if self.text("rev-parse", "--is-shallow-repository") == "true":
                raise GitError(
                    _("this clone is shallow. Fetch all history (in Actions, fetch-depth: 0).")
                ) from None
            raise


def lines(words: Iterable[str]) -> str:
    """Return the words, one on each line, as git reads them from its standard input."""
    return "".join(f"{word}\n" for word in words)
