"""What the commands that read a tree of pages have in common."""

import os
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from tracker.git import GitError
from tracker.language import gettext as _
from tracker.lint.cli.workspace import Workspace
from tracker.lint.config import UsageError
from tracker.lint.files.cache import Cache
from tracker.lint.files.trees import Commit, Tree
from tracker.lint.limits import limit_memory


def run_command(command: Callable[[Namespace, Cache], int], options: Namespace) -> int:
    """The command's exit code, or 2 for a wrong call."""
    if options.memory_limit:
        limit_memory(options.memory_limit)
    cache = Cache(None if options.no_cache else options.cache_dir or _default_cache_folder())
    try:
        return command(options, cache)
    except UsageError as error:
        message = str(error)
    except GitError as error:
        message = _("git could not read the repository: %(reason)s") % {"reason": error}
    except BrokenPipeError:
        raise
    except OSError as error:
        message = _("A file cannot be used: %(reason)s") % {"reason": error}
    finally:
        cache.save()
    print(message, file=sys.stderr)
    return 2


def open_tree(workspace: Workspace, head: str | None, blobs: dict[str, bytes] | None = None) -> Tree:
    if not (head or workspace.has_work_tree) and (workspace.git.directory / "objects" / "pack").is_dir():
        raise UsageError(_("This repository has no work tree. Name a commit with --head."))
    return Commit(workspace.git, head, blobs) if head else workspace.folder()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _default_cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("docathon")
