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
    """``do`` names the kind of ruling. Kinds need different fields, so each is checked when it is read."""

    def __init__(self, event: Event, data: Mapping[str, Any]) -> None:
        self._event = event
        self._data = data
        self.do = data.get("do")
        self.reason = data.get("reason", "")
        self.person = typed_line(data, "person")
        self.attention_item = typed_line(data, "item")

    def has(self, name: str) -> bool:
        return bool(self._data.get(name))

    def tasks(self) -> list[Task]:
        return tasks_typed(self._event, typed_line(self._data, "tasks"))

    def status(self) -> Status:
        if self.do == "done":
            return Status.DONE
        if self.do == "withdraw":
            return Status.WITHDRAWN
        name = typed_line(self._data, "status")
        if name.upper() not in Status.names:
            raise refusals.UNKNOWN_RULING()
        return Status[name.upper()]

    def ruling(self) -> Ruling:
        pk = typed_line(self._data, "ruling")
        if re.fullmatch(r"[0-9]{1,9}", pk):
            ruling = self._event.rulings.filter(pk=pk).first()
            if ruling:
                return ruling
        raise refusals.UNKNOWN_RULING()

    def pull(self) -> PullRequest:
        """Returns the one pull request that was typed as a number, as ``OWNER/NAME#1`` or as a URL."""
        typed = typed_line(self._data, "pull")
        match = _PULL.fullmatch(plain(typed))
        if not match:
            raise refusals.BAD_PULL(name=typed)
        repository, number = match.groups()
        pulls = PullRequest.objects.filter(repository__events=self._event, number=number)
        if repository:
            pulls = pulls.filter(repository__name__iexact=repository)
        candidates = list(pulls.select_related("repository"))
        if not candidates:
            raise refusals.PULL_NOT_READ(name=typed)
        if len(candidates) > 1:
            raise refusals.BAD_PULL(name=typed)
        return candidates[0]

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
