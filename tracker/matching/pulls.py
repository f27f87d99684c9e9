"""Which tasks a pull request is about. A title that names a task is certain. The rest only suggests it."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from tracker.matching.files import TaskFiles
from tracker.models import Event, PullRequest, Task
from tracker.parsing.ids import sort_key
from tracker.parsing.titles import named_tasks, nearly_named_tasks

_WORD = re.compile(r"[A-Za-z_]\w{3,}", re.ASCII)
_DOTTED_NAME = re.compile(r"\w+(\.\w+)+")


class Match(NamedTuple):
    """Three primary keys: this pull request is for this task of this event."""

    event: int
    task: int
    pull: int


def keys_in_title(pull: PullRequest, prefix: str) -> set[str]:
    """Returns the sort keys of the tasks that its title names.

    After a merge, a task counts only if every title since the merge names it.
    """
    keys_of_titles = []
    for title in pull.titles:
        keys_of_titles.append({sort_key(id_) for id_ in named_tasks(title, prefix)})
    return set.intersection(*keys_of_titles)


def matches_by_title(events: Sequence[Event], pulls: Sequence[PullRequest]) -> Iterator[Match]:
    """Yields the tasks that these pull requests name, unless they were opened before the event's start."""
    named = []
    for event in events:
        for pull in pulls:
            if pull.created_at >= event.since:
                named += [(event.pk, key, pull.pk) for key in keys_in_title(pull, event.prefix)]
    event_pks = {event_pk for event_pk, _key, _pull_pk in named}
    keys = {key for _event_pk, key, _pull_pk in named}
    tasks = Task.objects.filter(event__in=event_pks, sort_key__in=keys)
    task_pks = {(event_pk, key): pk for event_pk, key, pk in tasks.values_list("event", "sort_key", "pk")}
    for event_pk, key, pull_pk in named:
        if (event_pk, key) in task_pks:
            yield Match(event_pk, task_pks[event_pk, key], pull_pk)


def unknown_ids(title: str, prefix: str, known_keys: Collection[str]) -> list[str]:
    """Returns the ids in the title that no task has."""
    return [id_ for id_ in named_tasks(title, prefix) if sort_key(id_) not in known_keys]


def unnamed_tasks(
    title: str,
    paths: Sequence[str],
    linked: Sequence[Task],
    prefix: str,
    files: TaskFiles,
    tasks_by_key: Mapping[str, Task],
) -> list[Task]:
    """Returns the tasks that a pull request seems to be for, but is not linked to.

    Its files are better evidence than a title with a misspelt prefix, so they come first.
    """
    own_files = TaskFiles(linked)
    by_files = files.with_changed_page(path for path in paths if not own_files.of(path))
    if by_files:
        return by_files
    if linked:
        return []
    keys = {sort_key(id_) for id_ in nearly_named_tasks(title, prefix)}
    return [tasks_by_key[key] for key in sorted(keys) if key in tasks_by_key]


def mentions_of_tasks(events: Sequence[Event], pulls: Sequence[PullRequest]) -> set[tuple[int, int]]:
    """Returns an event's and a pull request's primary key wherever the title mentions a task's object.

    "Document cast_" mentions the task "paddle.cast_".
    """
    pulls_with: dict[str, list[int]] = {}
    for pull in pulls:
        for word in _WORD.findall(pull.title):
            pulls_with.setdefault(word, []).append(pull.pk)
    if not pulls_with:
        return set()
    tasks = Task.objects.not_withdrawn().filter(event__in=events, title__contains=".").order_by()
    mentions = set()
    for event_pk, title in tasks.values_list("event", "title"):
        last_name = title.rpartition(".")[2]
        if last_name in pulls_with and _DOTTED_NAME.fullmatch(title):
            for pull_pk in pulls_with[last_name]:
                mentions.add((event_pk, pull_pk))
    return mentions
