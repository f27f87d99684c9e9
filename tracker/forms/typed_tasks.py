"""Tasks as people type them: by id, and where people use no numbers, by name or by issue too."""

import re
from collections.abc import Sequence
from contextlib import suppress

from tracker import refusals
from tracker.matching.names import name_to_show, uses_numbers
from tracker.matching.task_index import task_indexes
from tracker.models import Event, Task, TaskIssue
from tracker.parsing.ids import MAX_CHARACTERS, UnreadableIds, read_ids, sort_key, written_ids
from tracker.parsing.names import REPOSITORY
from tracker.parsing.task_names import NameIndex
from tracker.parsing.text import one_line, plain

_MOST_NAMES = 30
_ISSUE = re.compile(rf"(?:(?:https?://[^/]+/)?({REPOSITORY}|[\w.-]+)(?:#|/issues/)|#)([0-9]{{1,9}})")
_MAY_BE_NO_ID = re.compile(r"[#＃]|[A-Za-z][0-9]")  # "#11" may be an issue, and "E0412" a title.


def ids_typed(event: Event, typed: str) -> Sequence[str]:
    """Returns the ids of the typed tasks. Where people use numbers, other text raises UnreadableIds."""
    ids: Sequence[str] = ()
    with suppress(UnreadableIds):
        ids = read_ids(typed)
    if (ids and not _MAY_BE_NO_ID.search(typed)) or uses_numbers(event):
        return ids or read_ids(typed)
    text = one_line(plain(typed[:MAX_CHARACTERS]))
    index = task_indexes([event])[event.pk].names
    names_issues = "#" in text and hasattr(event, "label")
    if ids and not names_issues and all(sort_key(id_) in index.ids_by_sort_key for id_ in ids):
        return ids
    # A title can have a comma in it.
    names = [text] if _called(index, text) else re.split(r" ?[,、;] ?| (?=#)", text.strip(" ,、;"))
    if len(names) > _MOST_NAMES:
        raise refusals.TOO_MANY_NAMES(most=_MOST_NAMES)
    return list(dict.fromkeys(_id_of(event, index, name) for name in names))


def as_typed(event: Event, tasks: Sequence[Task]) -> str:
    """Returns what to type for these tasks: their names if those leave no doubt, or else their ids."""
    ids = [task.number for task in tasks]
    if tasks and not uses_numbers(event):
        names = ", ".join(map(name_to_show, tasks))
        with suppress(refusals.Refused):
            if list(ids_typed(event, names)) == ids:
                return names
    return written_ids(ids)


def _id_of(event: Event, index: NameIndex, name: str) -> str:
    ids = _with_issue(event, name) or _called(index, name)
    if not ids:
        raise refusals.UNKNOWN_NAME(name=name[:100])
    if len(ids) > 1:
        raise refusals.AMBIGUOUS_NAME(name=name[:100])
    return ids[0]


def _with_issue(event: Event, name: str) -> Sequence[str]:
    """Returns the tasks whose issue is ``#11``, ``NAME#11``, ``OWNER/NAME#11`` or at this address."""
    match = _ISSUE.fullmatch(name)
    if not match:
        return ()
    issues = TaskIssue.objects.filter(task__event=event, number=match[2])
    return [
        id_
        for id_, repository in issues.values_list("task__number", "repository__name")
        if not match[1] or f"/{repository}".lower().endswith(f"/{match[1]}".lower())
    ]


def _called(index: NameIndex, name: str) -> Sequence[str]:
    """Returns the tasks that the whole text names. A slip of the keys is not corrected: it may be no slip."""
    if exact := [task.id for task in index.tasks.values() if task.title == name]:
        return exact
    for mention in index.mentions(name):
        if not (mention.is_mistyped or re.search(r"\w", name[: mention.start] + name[mention.end :])):
            return mention.ids
    return ()
