"""What ``docathon lint`` and ``docathon scan`` have in common."""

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
    """Return the command's exit code. If it cannot run, print the reason and return 2."""
    if options.memory_limit:
        limit_memory(options.memory_limit)
    cache = Cache() if options.no_cache else Cache(options.cache_dir or _default_cache_folder())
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
    """Return the commit ``head``, or the files on disk if there is no ``head``."""
    if head:
        return Commit(workspace.git, head, blobs)
    is_bare = not workspace.has_work_tree and (workspace.git.directory / "objects" / "pack").is_dir()
    if is_bare:
        raise UsageError(_("This repository has no work tree. Name a commit with --head."))
    return workspace.folder()


def cores() -> int:
    """Return how many processor cores this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _default_cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("docathon")
