"""What the site calls a task: its number where people know it, and else its title."""

from collections.abc import Iterable, Sequence

from django.db.models import prefetch_related_objects
from django.utils.translation import get_language

from tracker.matching.names import name_to_show, uses_numbers
from tracker.models import Event, Notice, Task
from tracker.parsing.ids import written_ids
from tracker.queries.cache import cached

MOST_TITLES = 10
LONGEST_TITLE = 100


def shows_numbers(event: Event) -> bool:
    """An event with a prefix asks for numbers in the titles of pull requests. That case needs no query."""
    return bool(event.prefix) or uses_numbers(event)


def cached_shows_numbers(event: Event) -> bool:
    return cached(event, "shows numbers", lambda: shows_numbers(event))


def prepare_names(events: Iterable[Event]) -> None:
    """Reads what ``shows_numbers`` needs, with one query for all of these events."""
    prefetch_related_objects([event for event in events if not event.prefix], "issue")


def named(event: Event, tasks: Iterable[Task], *, is_bare: bool = False) -> str:
    """Returns "No.8", or else “Portals”. A bare name has no "No.", so it can follow the word "task"."""
    if not shows_numbers(event):
        return short_list([quoted(name_to_show(task)) for task in tasks])
    ids = written_ids(task.number for task in tasks)
    return ids if is_bare else numbered(ids)


def notice_text(notice: Notice) -> str:
    return notice.text_about(named(notice.task.event, [notice.task], is_bare=True))


def numbered(ids: str) -> str:
    return f"No.{ids}"


def quoted(title: str) -> str:
    return f"“{title[:LONGEST_TITLE]}”"


def short_list(names: Sequence[str]) -> str:
    return separator().join(names[:MOST_TITLES]) + ("…" if len(names) > MOST_TITLES else "")


def separator() -> str:
    return "、" if get_language() == "zh-hans" else ", "
