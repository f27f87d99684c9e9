"""How people refer to an event's tasks."""

import re

from tracker.models import Event, Task

_NUMBERED_ROW = re.compile(r"^\|? ?(?:No\. ?)?[0-9]{1,8} {0,9}\|", re.MULTILINE)


def uses_numbers(event: Event) -> bool:
    """Returns whether people know the tasks by number: from titles with a prefix, or from the list."""
    if event.prefix not in ("", event.slug):
        return not hasattr(event, "label")
    return hasattr(event, "issue") and bool(_NUMBERED_ROW.search(event.issue.body))


def name_to_show(task: Task) -> str:
    """Returns the task's title. A title that is only a file's name gets its folder: "chapter2/1.mdx"."""
    for path in task.known_paths:
        if path.endswith(f"/{task.title}"):
            return "/".join(path.split("/")[-2:])
    return task.title
