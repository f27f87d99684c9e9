"""The files that a pull request changes, against the files that its tasks are about."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from tracker.lint.files.trees import ancestors
from tracker.lint.formats import PAGE_SUFFIXES
from tracker.lint.sites.profiles import PROFILES
from tracker.models.tasks import Task

_SHARED = re.compile(r"(?:overview|index|readme|summary|changelog|changes)(?:[_.-](?:cn|en|zh[\w-]*))?\.\w+")


class TaskFiles:
    """Which tasks a path belongs to. A list may give a whole path, its end, or a folder."""

    def __init__(self, tasks: Iterable[Task]) -> None:
        self._tasks: dict[str, list[Task]] = defaultdict(list)
        for task in tasks:
            for path in task.files:
                self._tasks[page_key(path.strip("/"))].append(task)

    def of(self, path: str) -> list[Task]:
        endings = (path.split("/", start)[-1] for start in range(1, path.count("/") + 1))
        keys = dict.fromkeys([page_key(path), path, *endings, *ancestors(path)])
        return [task for key in keys for task in self._tasks.get(key, ())]

    def touched(self, paths: Iterable[str]) -> list[Task]:
        return sorted({task for path in paths for task in self.of(path)}, key=lambda task: task.sort_key)

    def with_changed_page(self, paths: Iterable[str]) -> list[Task]:
        """Returns the tasks whose own page is among these paths. An index page is nobody's."""
        return self.touched(path for path in paths if self.is_target_page(path))

    def is_target_page(self, path: str) -> bool:
        return not is_shared(path) and bool(self.of(path) or page_key(path) != path)


@lru_cache(maxsize=100_000)
def page_key(path: str) -> str:
    """An object's page is the same page under any docs root."""
    return next((name for profile in PROFILES.values() if (name := profile.object_of(path))), path)


def is_shared(path: str) -> bool:
    """Every task may add its row to a page like this."""
    return bool(_SHARED.fullmatch(posixpath.basename(path).lower()))


def untouched_tasks(tasks: Sequence[Task], paths: Sequence[str]) -> list[Task]:
    """A page that is only derived from a title is no target for a change to code."""
    touched, has_pages = TaskFiles(tasks).touched(paths), any(path.endswith(PAGE_SUFFIXES) for path in paths)
    return [task for task in tasks if task.files and task not in touched and (task.paths or has_pages)]


def far_paths(tasks: Sequence[Task], paths: Sequence[str]) -> list[str]:
    """Changes in no folder that holds a target. Images and shared pages go with any task."""
    if not tasks or not all(task.files for task in tasks):
        return []
    targets = TaskFiles(tasks)
    homes = [*(path for task in tasks for path in task.files), *filter(targets.of, paths)]
    folders = set(map(posixpath.dirname, homes))
    if not any(task.paths for task in tasks) and not any(path.endswith(PAGE_SUFFIXES) for path in paths):
        return []
    return [
        path
        for path in paths
        if posixpath.dirname(path) not in folders
        and not (is_shared(path) or path.lower().endswith((".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")))
    ]
