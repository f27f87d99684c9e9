"""A ruling as an organizer types it, on a page or through the API."""

import re
from collections.abc import Mapping
from typing import Any

from tracker import refusals
from tracker.forms.inputs import tasks_typed, typed_line
from tracker.models import Event, PullRequest, Ruling, Status, Task
from tracker.parsing.names import REPOSITORY
from tracker.parsing.text import plain

_PULL = re.compile(rf"(?:(?:https?://[^/]+/)?({REPOSITORY})(?:#|/pull/)|#)?([0-9]{{1,9}})(?:[/?#]\S*)?")


class TypedRuling:
    """``do`` names the ruling. Each needs other parts, so a part is checked when it is asked for."""

    def __init__(self, event: Event, data: Mapping[str, Any]) -> None:
        self._event, self._data = event, data
        self.do, self.reason = data.get("do"), data.get("reason", "")
        self.person, self.attention_item = typed_line(data, "person"), typed_line(data, "item")

    def has(self, name: str) -> bool:
        return bool(self._data.get(name))

    def tasks(self) -> list[Task]:
        return tasks_typed(self._event, typed_line(self._data, "tasks"))

    def status(self) -> Status:
        name = {"done": "done", "withdraw": "withdrawn"}.get(self.do or "", typed_line(self._data, "status"))
        if name.upper() not in Status.names:
            raise refusals.UNKNOWN_RULING()
        return Status[name.upper()]

    def ruling(self) -> Ruling:
        pk = typed_line(self._data, "ruling")
        if re.fullmatch(r"[0-9]{1,9}", pk) and (ruling := self._event.rulings.filter(pk=pk).first()):
            return ruling
        raise refusals.UNKNOWN_RULING()

    def pull(self) -> PullRequest:
        typed = typed_line(self._data, "pull")
        if match := _PULL.fullmatch(plain(typed)):
            pulls = PullRequest.objects.filter(repository__events=self._event, number=match[2])
            if match[1]:
                pulls = pulls.filter(repository__name__iexact=match[1])
            found = list(pulls.select_related("repository"))
            if len(found) == 1:
                return found[0]
            if not found:
                raise refusals.PULL_NOT_READ(name=typed)
        raise refusals.BAD_PULL(name=typed)

    def shares(self) -> list[tuple[str, int]]:
        """Returns each name with its percentage, from ``ann 70, bob 30``. Names with none divide the rest."""
        names: list[str] = []
        percents: dict[int, int] = {}  # by place in ``names``
        for word in re.findall(r"[^\s,、;=%]+", plain(typed_line(self._data, "shares"))):
            last = len(names) - 1
            if not re.fullmatch(r"-?[0-9]*\.?[0-9]+", word):
                names.append(word)
            elif names and last not in percents and re.fullmatch(r"[0-9]{1,3}", word):
                percents[last] = int(word)
            else:
                raise refusals.BAD_PERCENTAGE()
        for place in reversed(range(len(names))):  # so that the first name gets what does not divide evenly
            if place not in percents:
                percents[place] = (100 - sum(percents.values())) // (len(names) - len(percents))
        return [(name, percents[place]) for place, name in enumerate(names)]
