"""An event's tasks, arranged so that comments and pull requests find them quickly."""

import json
import posixpath
import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

from django.db.models import Aggregate, TextField
from django.db.models.functions import Cast, JSONArray

from tracker.matching.files import TaskFiles, is_code, is_page, is_shared
from tracker.models import Event, Task
from tracker.parsing.task_names import FILE_SUFFIX, Fit, NamedTask, NameIndex
from tracker.parsing.text import plain

_LETTERS = re.compile(r"[^\W\d_]+")
_DOTTED_NAME = re.compile(r"\w+(?:(?:\.|::)\w+)+")
_FILE_SUFFIX = re.compile(rf"{FILE_SUFFIX}$")
_INDEX_PAGE = re.compile(r"/(?:_?index|readme)(?=\.\w+$)", re.IGNORECASE)
_HOME_PAGE = re.compile(r"home ?page", re.IGNORECASE)
_COMMON_WORDS = {"the", "and", "for", "with", "from", "your", "docs", "index"}
_LONG_NAME = 10  # letters. A shorter name is often a part of another page's name.


class TaskIndex:
    """Its methods take and return ids. They and ``tasks`` leave out withdrawn tasks."""

    def __init__(self, tasks: Sequence[Task], ids_by_issue: dict[str, str]) -> None:
        self.pks = {task.number: task.pk for task in tasks}
        self.ids_by_issue = ids_by_issue
        self.tasks = {task.number: task for task in tasks if not task.is_withdrawn}
        self.ids_by_key = {task.sort_key: task.number for task in tasks}

    @cached_property
    def names(self) -> NameIndex:
        return NameIndex(
            NamedTask(id_, task.title, (*task.paths, *task.found_paths)) for id_, task in self.tasks.items()
        )

    def may_be_named_in(self, line: str) -> bool:
        """Returns whether the line has the last word of a name. This is much faster than finding names."""
        return not self._last_words.isdisjoint(_LETTERS.findall(line.casefold()))

    def owners_of(self, path: str) -> tuple[set[str], bool]:
        """Returns the tasks that have this file, and whether a change to it is work on that one task.

        It is not if tasks share the file, if it is an index, or if it is a module with more objects in it.
        """
        owners = set(self._files.of(path))
        is_own_file = is_page(path) or any(task.paths or _is_named_after(task, path) for task in owners)
        if not owners:
            owners = self._named_after(path)
            is_own_file = True
        return {task.number for task in owners}, is_own_file and len(owners) == 1 and not is_shared(path)

    def has_longer_name(self, id_: str, path: str, title: str) -> bool:
        """Returns whether the title names this page, as "Green tea" does, and only seems to name "Tea"."""
        name = _squashed(_FILE_SUFFIX.sub("", self.tasks[id_].title))
        page = _squashed(_stem(_INDEX_PAGE.sub("", path)))
        return name != page and name in page and page in _squashed(title)

    def continues_name(self, id_: str, other: str, title: str) -> bool:
        """Returns whether the title has this name in two pieces, as "Chai Latte V2" has "chai_v2"."""
        name, start = _squashed(self.tasks[id_].title), _squashed(self.tasks[other].title)
        return name.startswith(start) and name[len(start) :] in title.casefold().split()

    def parent_of(self, id_: str) -> str:
        """Returns "teapot.Kettle" for "teapot.Kettle.boil". It is empty if the task is no object."""
        title = self.tasks[id_].title
        if not _DOTTED_NAME.fullmatch(title) or _FILE_SUFFIX.search(title):
            return ""
        return title.replace("::", ".").rpartition(".")[0]

    def has_members(self, id_: str) -> bool:
        """Returns whether other tasks are members of this one, so that its name may stand for them."""
        return self.tasks[id_].title.replace("::", ".") in self._parents

    def has_most_words_in(self, id_: str, title: str) -> bool:
        words = _words(posixpath.basename(self.tasks[id_].title))
        return len(words & _words(title)) >= max(2, len(words) / 2)

    def is_code(self, id_: str) -> bool:
        """Returns whether the task is a script or an object, which other pages and modules may document."""
        title = self.tasks[id_].title
        return is_code(title) or bool(_DOTTED_NAME.fullmatch(title) and not is_page(title))

    def may_be_page_of(self, id_: str, path: str, title: str) -> bool:
        """Returns whether the page's name is close to the task's, as "faq-state" is to "Component State"."""
        task = self.tasks[id_]
        if task.paths or not is_page(path):
            return False
        if _HOME_PAGE.fullmatch(task.title):
            return bool(_INDEX_PAGE.search(path))
        stem = _stem(_INDEX_PAGE.sub("", path))
        name, page = _squashed(_FILE_SUFFIX.sub("", task.title)), _squashed(stem)
        if page not in name and any(page in _squashed(part) for part in title.split(":")):
            return False  # The title is about this other page.
        if len(name) >= _LONG_NAME and name in page:
            return True
        words = _words(task.title)
        return len(words) > 1 and not words.isdisjoint(_words(stem))

    def may_be_module_of(self, id_: str, path: str) -> bool:
        """Returns whether the path has a part of the task's dotted name, other than its package."""
        title = self.tasks[id_].title
        if is_page(path) or not _DOTTED_NAME.fullmatch(title) or _FILE_SUFFIX.search(title):
            return False
        *parents, member = map(_squashed, re.split(r"[.:]+", title)[1:])
        parts = [_squashed(part) for part in posixpath.splitext(path)[0].split("/")]
        short_names = tuple(parent for parent in parents if len(parent) > 2)  # "str" is in "strings/".
        return any(part in (*parents, member) or part.startswith(short_names) for part in parts)

    @cached_property
    def _files(self) -> TaskFiles:
        return TaskFiles(self.tasks.values())

    @cached_property
    def _parents(self) -> set[str]:
        return set(map(self.parent_of, self.tasks))

    @cached_property
    def _last_words(self) -> set[str]:
        words = set()
        for task in self.tasks.values():
            for name in (task.title, *task.known_paths):
                words.update(_LETTERS.findall(_FILE_SUFFIX.sub("", plain(name)).casefold())[-1:])
        return words

    def _named_after(self, path: str) -> set[Task]:
        """Returns the tasks with no listed file whose whole name is the end of this path."""
        text = plain(_INDEX_PAGE.sub("", path))
        for mention in self.names.mentions(text)[-1:]:
            starts_a_part = mention.start == 0 or text[mention.start - 1] == "/"
            is_the_end = starts_a_part and mention.end == len(text)
            if is_the_end and mention.fit == Fit.WHOLE and not mention.is_mistyped:
                tasks = [self.tasks[id_] for id_ in mention.ids if not self.tasks[id_].paths]
                return {task for task in tasks if is_page(path) or _is_named_after(task, path)}
        return set()


class _JsonList(Aggregate):
    """All rows as the text of one JSON list. At 3,500 tasks, that is far faster than 3,500 rows."""

    function = "JSON_GROUP_ARRAY"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="JSON_AGG(%(expressions)s)::text", **context)


def task_indexes(events: Sequence[Event]) -> dict[int, TaskIndex]:
    """Returns an index for each event's primary key, with one query."""
    paths = [Cast(name, TextField()) for name in ("paths", "found_paths")]
    columns = ("pk", "number", "sort_key", "title", "withdrawn", "pinned_status")
    row = JSONArray(*columns, *paths, "issue__repository__name", "issue__number")
    tasks = Task.objects.filter(event__in=events).order_by()
    rows = dict(tasks.values_list("event").annotate(rows=_JsonList(row)))
    return {event.pk: _index_of(event.profile, rows.get(event.pk, "[]")) for event in events}


@lru_cache(maxsize=256)
def _index_of(profile: str, rows: str) -> TaskIndex:
    """The key is all that the index is made from, so the result is never out of date."""
    event = Event(profile=profile)
    tasks = []
    ids_by_issue = {}
    for pk, id_, key, title, withdrawn, pinned, paths, found, repository, number in json.loads(rows):
        task = Task(pk=pk, event=event, number=id_, sort_key=key, title=title)
        task.withdrawn, task.pinned_status = bool(withdrawn), pinned
        task.paths, task.found_paths = json.loads(paths), json.loads(found)
        tasks.append(task)
        if number:
            ids_by_issue[f"{repository.lower()}#{number}"] = id_
    return TaskIndex(sorted(tasks, key=lambda task: task.sort_key), ids_by_issue)


def _is_named_after(task: Task, path: str) -> bool:
    return task.title.endswith(posixpath.basename(path))


def _stem(path: str) -> str:
    return posixpath.splitext(posixpath.basename(path))[0]


def _squashed(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _words(name: str) -> set[str]:
    words = _LETTERS.findall(_FILE_SUFFIX.sub("", name).casefold())
    return {word for word in words if len(word) > 2} - _COMMON_WORDS
