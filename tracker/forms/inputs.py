"""Small values as people type them: repositories, tasks, logins, paths and reasons."""

import re
from collections.abc import Mapping
from typing import Any

from tracker import refusals
from tracker.forms.typed_tasks import ids_typed
from tracker.models import Event, Task
from tracker.parsing.ids import UnreadableIds, sort_key
from tracker.parsing.names import REPOSITORY
from tracker.parsing.text import one_line

MAX_SETTING = 200
MAX_REASON = 500
LIST_ITEM = re.compile(r"[^\s,，、;；\0]+")


def typed_line(data: Mapping[str, Any], name: str) -> str:
    return one_line(str(data.get(name, "")))[:3000]


def checked_reason(typed: str) -> str:
    reason = one_line(typed)
    if not 0 < len(reason) <= MAX_REASON:
        raise refusals.NO_REASON(most=MAX_REASON)
    return reason


def typed_paths(typed: str) -> list[str]:
    return [path.removeprefix("./").strip("/") for path in LIST_ITEM.findall(typed)]


def typed_logins(typed: str) -> list[str]:
    return list(dict.fromkeys(word.removeprefix("@") for word in LIST_ITEM.findall(typed)))


def repository_name(typed: str) -> str:
    """Returns ``OWNER/NAME`` from that text or from the repository's URL. Anything else is refused."""
    if match := re.fullmatch(rf"(?:https?://[^/]+/)?({REPOSITORY})/?", typed.strip()):
        return match[1].removesuffix(".git")
    raise refusals.BAD_REPOSITORY(name=typed)


def tasks_typed(event: Event, typed: str) -> list[Task]:
    """Returns the tasks that are typed. It refuses unless the event has all of them."""
    try:
        keys = {sort_key(task_id) for task_id in ids_typed(event, typed)}
    except UnreadableIds:
        keys = set()
    if not keys:
        raise refusals.UNKNOWN_TASKS()
    tasks = list(event.tasks.filter(sort_key__in=keys))
    if len(tasks) != len(keys):
        raise refusals.UNKNOWN_TASKS()
    return tasks
