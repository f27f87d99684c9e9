import re

from django.utils.translation import gettext as _

from tracker.models import Event, Task
from tracker.parsing.cells import REPOSITORY
from tracker.parsing.ids import UnreadableIds, read_ids, sort_key
from tracker.refusals import Refused


def repository_name(typed: str) -> str:
    """``OWNER/NAME``, also from the repository's address."""
    if match := re.fullmatch(rf"(?:https?://[^/]+/)?({REPOSITORY})/?", typed.strip()):
        return match[1].removesuffix(".git")
    raise Refused(
        "bad_repository", _("“%(name)s” is not a repository. Write it as OWNER/NAME.") % {"name": typed}
    )


def tasks_typed(event: Event, typed: str) -> list[Task]:
    try:
        keys = set(map(sort_key, read_ids(typed)))
    except UnreadableIds:
        keys = set()
    if not keys or len(tasks := list(event.tasks.filter(sort_key__in=keys))) != len(keys):
        raise Refused("task_unknown", _("Type only this event's task numbers, like 8, 28-30."))
    return tasks
