"""Which tasks a comment is about."""

from collections.abc import Mapping
from functools import cached_property

from tracker.models import Event
from tracker.parsing.ids import single_id


class TaskNames:
    """A comment may name a task by its id, its title or one of its paths."""

    def __init__(self, event: Event) -> None:
        self._event = event

    def by_id(self, intents: Mapping[str, str]) -> dict[str, str]:
        """Returns the same intents by task id. A name stays as it is unless exactly one task has it."""
        return {self._id_of(name): intent for name, intent in intents.items()}

    def _id_of(self, name: str) -> str:
        if single_id(name):
            return name
        ids = self._ids_by_name.get(name, [])
        return ids[0] if len(ids) == 1 else name

    @cached_property
    def _ids_by_name(self) -> dict[str, list[str]]:
        ids: dict[str, list[str]] = {}
        for task_id, title, paths in self._event.tasks.not_withdrawn().values_list(
            "number", "title", "paths"
        ):
            for name in {title, *paths}:
                ids.setdefault(name, []).append(task_id)
        return ids
