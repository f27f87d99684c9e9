"""Compares the files that a pull request changes with the files of its tasks."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from tracker.lint.files.trees import ancestors
from tracker.lint.formats import PAGE_SUFFIXES
from tracker.lint.sites.profiles import PROFILES
from tracker.models import Task

_SHARED = re.compile(r"(?:overview|index|readme|summary|changelog|changes)(?:[_.-](?:cn|en|zh[\w-]*))?\.\w+")
_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")
_TEXT_SUFFIXES = (*PAGE_SUFFIXES, ".mdx", ".po", ".ipynb", ".adoc", ".qmd", ".html")
_CODE_SUFFIXES = (".py", ".pyx", ".js", ".jsx", ".ts", ".tsx", ".rs", ".go", ".c", ".cc", ".cpp", ".cu", ".h")
_TOOLING = re.compile(
    r"(?:^|/)(?:\.[^/]+|contributing[^/]*|translat(?:ing|ion)\.md)(?:/|$)"
    r"|^(?:ci|scripts?|tools?|utils|build_tools|maint_tools|templates)/"
    r"|^(?:readme|glossary|style_?guide|makefile|setup\.py)[^/]*$|\.(?:ya?ml|json|toml|cfg|ini|lock|sh)$",
    re.IGNORECASE,
)
# Not every code: "nn", "io" and "ml" are more often the names of packages.
_LANGUAGE = re.compile(
    r"(?<![^/])(?P<folder>{0})/|\.(?P<infix>{0})(?=\.\w+$)".format(
        r"(?:ar|az|bg|bn|ca|cn|cs|da|de|el|en|es|fa|fi|fr|gj|gu|he|hi|hu|hy|id|it|ja|ka|kk|ko|mn|my|ne|nl|pl"
        r"|pt|ro|ru|sk|sr|sv|sw|ta|te|th|tr|uk|ur|uz|vi|zh)(?:[-_](?:[A-Za-z]{2}|[Hh]an[st]))?"
    )
)


class TaskFiles:
    """Finds the tasks that a path belongs to. A task may give a whole path, its end, or a folder.

    A translation of a task's file belongs to it too, unless its list asks for another language.
    """

    def __init__(self, tasks: Iterable[Task], *, with_translations: bool = True) -> None:
        self._tasks: dict[str, list[Task]] = defaultdict(list)
        self._originals: dict[str, list[Task]] = defaultdict(list)
        for task in tasks:
            for path in task.files:
                self._tasks[page_key(path.strip("/"))].append(task)
                if with_translations:
                    self._originals[without_language(path.strip("/"))[0]].append(task)

    def of(self, path: str) -> list[Task]:
        """Returns the tasks that this path belongs to."""
        if tasks := [task for key in _keys_of(path) for task in self._tasks.get(key, ())]:
            return tasks
        original, language = without_language(path)
        if not language:
            return []
        tasks = [task for key in _keys_of(original) for task in self._originals.get(key, ())]
        return [task for task in tasks if _takes_any_language(task)]

    def with_changed_files(self, paths: Iterable[str]) -> list[Task]:
        """Returns the tasks that any of these paths belongs to, in order of id."""
        tasks = {task for path in paths for task in self.of(path)}
        return sorted(tasks, key=lambda task: task.sort_key)

    def with_changed_page(self, paths: Iterable[str]) -> list[Task]:
        """Returns the tasks whose own page is among these paths. An index page belongs to no task."""
        return self.with_changed_files(path for path in paths if self.is_target_page(path))

    def is_target_page(self, path: str) -> bool:
        """Returns whether the path is a task's file or an object's page, and not a shared page."""
        return not is_shared(path) and bool(self.of(path) or page_key(path) != path)


@lru_cache(maxsize=100_000)
def page_key(path: str) -> str:
    """Returns the name of the object that the page documents, or else the path.

    So an object's page has the same key under any docs root.
    """
    for profile in PROFILES.values():
        if name := profile.object_of(path):
            return name
    return path


def is_shared(path: str) -> bool:
    """Returns whether this is a page that any task may change, such as an index or a changelog."""
    return bool(_SHARED.fullmatch(posixpath.basename(path).lower()))


def is_page(path: str) -> bool:
    """Returns whether the file is documentation, whether or not lint can read it."""
    return path.endswith(_TEXT_SUFFIXES)


def is_code(path: str) -> bool:
    return path.endswith(_CODE_SUFFIXES)


def is_tooling(path: str) -> bool:
    """Returns whether the file helps to run the project, as a script or a guide for contributors does."""
    return bool(_TOOLING.search(path))


def is_translation(path: str) -> bool:
    return without_language(path)[1][:2] not in ("", "en")


def without_language(path: str) -> tuple[str, str]:
    """Returns ("docs/tea.md", "zh") for "docs/zh/tea.md" or "docs/tea.zh.md". The language may be empty."""
    match = _LANGUAGE.search(path)
    if not match:
        return path, ""
    return path[: match.start()] + path[match.end() :], match["folder"] or match["infix"]


def required_files(task: Task) -> set[str]:
    """Returns the files that finish the task, without their language. Shared pages are left out."""
    return {
        page_key(without_language(path.strip("/"))[0]) for path in task.known_paths if not is_shared(path)
    }


def changed_among(required: set[str], paths: Iterable[str]) -> set[str]:
    """Returns those of the ``required_files`` that these paths change."""
    return required & {key for path in paths for key in _keys_of(without_language(path)[0])}


def untouched_tasks(tasks: Sequence[Task], paths: Sequence[str]) -> list[Task]:
    """Returns the tasks that have files, but none among these paths.

    A page that is only guessed from a task's title does not count when no page was changed.
    """
    changed = TaskFiles(tasks).with_changed_files(paths)
    has_pages = _has_pages(paths)
    return [task for task in tasks if task.files and task not in changed and (task.paths or has_pages)]


def far_paths(tasks: Sequence[Task], paths: Sequence[str]) -> list[str]:
    """Returns the paths outside the folders of the tasks' files. Images and shared pages are left out."""
    if not tasks or not all(task.files for task in tasks):
        return []
    if not any(task.paths for task in tasks) and not _has_pages(paths):
        return []
    task_files = TaskFiles(tasks)
    folders = {posixpath.dirname(path) for task in tasks for path in task.files}
    folders |= {posixpath.dirname(path) for path in paths if task_files.of(path)}
    outside = [path for path in paths if posixpath.dirname(path) not in folders]
    return [path for path in outside if not is_shared(path) and not path.lower().endswith(_IMAGE_SUFFIXES)]


def _keys_of(path: str) -> list[str]:
    endings = (path.split("/", start)[-1] for start in range(1, path.count("/") + 1))
    return list(dict.fromkeys([page_key(path), path, *endings, *ancestors(path)]))


def _takes_any_language(task: Task) -> bool:
    return not any(map(is_translation, task.paths))


def _has_pages(paths: Sequence[str]) -> bool:
    return any(path.endswith(PAGE_SUFFIXES) for path in paths)
