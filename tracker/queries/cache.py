"""What is worked out once for each version of an event, and kept in this process. Nothing is invalidated.

Everyone who may see the event gets the same objects, so they hold nothing personal, and nobody changes them.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from threading import Lock
from typing import Any, TypeVar, cast

from cachetools import LRUCache
from django.utils.translation import get_language

from tracker.models.events import Event, TrackingIssue
from tracker.models.pulls import PullRequest
from tracker.queries.changes import Change, change_since
from tracker.queries.queue import pull_facts, submissions_from, targets_of
from tracker.queries.scores import Score, awards_of, leaderboard
from tracker.queries.submissions import Submission
from tracker.queries.task_states import TaskState, WithRows, renewed, standings_by_key

T = TypeVar("T")
Reader = Callable[[set[int] | None], dict[int, T]]  # reads those that have these keys, or else all


@dataclass
class _Slot:
    lock: Lock = field(default_factory=Lock)
    version: int = -1
    value: Any = None


_slots: LRUCache[Hashable, _Slot] = LRUCache(600)
_slots_lock = Lock()


def shared(event: Event, name: str, make: Callable[[], T]) -> T:
    """Once for each language too."""
    return _kept(event, (name, get_language()), lambda old, change: make())


def until_touched(event: Event, name: str, make: Callable[[], T]) -> T:
    """For what follows from its settings and its list of tasks, whatever people claim or submit."""
    return _kept(event, name, lambda old, change: old if change else make())


def by_task(event: Event, name: str, read: Reader[T]) -> dict[int, T]:
    return _kept(event, name, lambda old, change: _patched(old, change.tasks, read) if change else read(None))


def by_pull(event: Event, name: str, read: Reader[T]) -> dict[int, T]:
    return _kept(event, name, lambda old, change: _patched(old, change.pulls, read) if change else read(None))


def issue_of(event: Event) -> TrackingIssue | None:
    def read() -> TrackingIssue | None:
        issues = TrackingIssue.objects.select_related("repository").only("number", "repository")
        return issues.filter(event=event).first()

    return until_touched(event, "issue", read)


def open_pull_count(event: Event) -> int:
    def read(pks: set[int] | None) -> dict[int, None]:
        return dict.fromkeys(PullRequest.objects.open().of_among(event, pks).values_list("pk", flat=True))

    return len(by_pull(event, "open pulls", read))


def cached_submissions(event: Event) -> list[Submission]:
    def make(old: object, change: object) -> list[Submission]:
        states, facts = cached_task_states(event), by_pull(event, "pull facts", partial(pull_facts, event))
        targets = until_touched(event, "targets", lambda: targets_of(states))
        return submissions_from(event, facts, states, targets)

    return _kept(event, "waiting", make)


def cached_task_states(event: Event) -> dict[int, TaskState]:
    """By primary key, in order. A task whose facts are unchanged keeps its very object.

    So a task's ``event`` may be an older copy: rely on its slug, ``is_sample`` and ``profile`` alone.
    """

    def make(old: Any, change: Change | None) -> tuple[dict[int, TaskState], WithRows]:
        states, with_rows = old or ({}, {})
        if change:
            fresh = standings_by_key(event, list(change.tasks))
            return states | {each.task.pk: each for each in fresh}, with_rows
        with_rows = renewed(event, with_rows)
        return {pk: state for pk, (_, state) in with_rows.items()}, with_rows

    return _kept(event, ("standings", event.profile), make)[0]


def cached_scores(event: Event) -> list[Score]:
    def make(old: object, change: object) -> list[Score]:
        return leaderboard(
            event, awards_of(event, None if event.closed_at else cached_task_states(event).values())
        )

    return _kept(event, "scores", make)


def forget_all() -> None:
    _slots.clear()


def _patched(old: dict[int, T], keys: set[int], read: Reader[T]) -> dict[int, T]:
    return {key: value for key, value in old.items() if key not in keys} | read(keys) if keys else old


def _kept(event: Event, name: Hashable, make: Callable[[Any, Change | None], T]) -> T:
    """Of many threads that want it at once, one makes it."""
    key = event.pk, event.created_at, name  # After a restore, an event can have the pk of one that is gone.
    with _slots_lock:
        slot = _slots.setdefault(key, _Slot())
    with slot.lock:
        if slot.version < event.version:
            slot.value, slot.version = make(slot.value, change_since(event, slot.version)), event.version
        return cast(T, slot.value)
