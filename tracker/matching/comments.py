"""Which tasks a comment is about."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from tracker.matching.names import uses_numbers
from tracker.matching.task_index import TaskIndex, task_indexes
from tracker.models import Event
from tracker.parsing.comments import Intent, Request, read_comment
from tracker.parsing.ids import single_id
from tracker.parsing.prose.reading import Reading, Setting, read_prose
from tracker.parsing.task_names import NameIndex


class TaskNames:
    """A comment may name a task by its id, its title or one of its paths."""

    def __init__(self, event: Event) -> None:
        self._event = event

    def by_id(self, intents: Mapping[str, str]) -> dict[str, str]:
        """Returns the same intents by task id. A name stays as it is unless exactly one task has it."""
        return {self._id_of(name): intent for name, intent in intents.items()}

    def read(
        self, body: str, author: str, *, is_by_maintainer: bool, own_task: str
    ) -> tuple[Request, Reading]:
        """Returns what the comment's commands ask for by id or path, and what it asks for in other ways."""
        setting = Setting(self._index, author, is_by_maintainer, own_task, self._uses_numbers)
        return read_comment(body), read_prose(body, setting)

    def joined(self, request: Request, reading: Reading) -> Request:
        """Returns both readings of a comment as one request. The commands with ids count first."""
        if reading.is_empty or (request.intents and request.for_login != reading.for_login):
            return request
        is_explained = bool(reading.intents or reading.candidates)
        # "/claim setup.md" is the end of a path, and "/claim E0412" is a title.
        kept = {
            name: Intent(intent)
            for name, intent in self.by_id(request.intents).items()
            if not (is_explained and self._index.mentions(name)) or name in self._index.tasks
        }
        return replace(
            request,
            intents=reading.intents | kept,
            unclear=reading.unclear or (request.unclear and not is_explained),
            for_login=reading.for_login,
        )

    @cached_property
    def _tasks(self) -> TaskIndex:
        return task_indexes([self._event])[self._event.pk]

    @property
    def _index(self) -> NameIndex:
        return self._tasks.names

    @cached_property
    def _uses_numbers(self) -> bool:
        return uses_numbers(self._event)

    def _id_of(self, name: str) -> str:
        if single_id(name):
            return name
        ids = self._ids_by_name.get(name, [])
        return ids[0] if len(ids) == 1 else name

    @cached_property
    def _ids_by_name(self) -> dict[str, list[str]]:
        ids: dict[str, list[str]] = {}
        for task_id, task in self._tasks.tasks.items():
            for name in {task.title, *task.paths}:
                ids.setdefault(name, []).append(task_id)
        return ids
