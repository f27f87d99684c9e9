"""Bringing an event's tasks in line with a list, without losing anyone's work."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.utils import timezone

from tracker.actions.claims import log
from tracker.actions.people import people_named
from tracker.models import Activity, Claim, Event, Link, Status, Task
from tracker.parsing.ids import sort_key
from tracker.parsing.lists import ListedTask

_FIELDS = ("title", "url", "track", "difficulty", "reviewer", "paths", "withdrawn")


@dataclass
class TaskChanges:
    listed: list[tuple[Task, ListedTask]] = field(default_factory=list)
    added: list[Task] = field(default_factory=list)
    updated: list[Task] = field(default_factory=list)
    dropped: list[Task] = field(default_factory=list)  # no longer listed, and so withdrawn
    kept: list[Task] = field(default_factory=list)  # no longer listed, but someone works on it


def store_tasks(event: Event, listed: Sequence[ListedTask], home_repository: str) -> TaskChanges:
    """A bare ``#12`` in the list is in ``home_repository``. Hold the event's lock."""
    now = timezone.now()
    existing = list(event.tasks.with_status())
    was_withdrawn = {task.pk for task in existing if task.withdrawn}
    changes = TaskChanges(listed=list(zip(_match(event, existing, listed), listed, strict=True)))
    for task, row in changes.listed:
        facts = {name: getattr(row, name) for name in _FIELDS} | {"paths": list(row.paths)}
        if not task.pk:
            changes.added.append(task)
        elif any(getattr(task, name) != value for name, value in facts.items()):
            changes.updated.append(task)
        vars(task).update(facts)
    still_listed = {task.pk for task, _ in changes.listed}
    for task in existing:
        if task.pk not in still_listed and not task.withdrawn:
            task.withdrawn = task.status == Status.OPEN
            (changes.dropped if task.withdrawn else changes.kept).append(task)

    Task.objects.bulk_create(changes.added, batch_size=1000)
    Task.objects.bulk_create(
        changes.updated + changes.dropped,
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=_FIELDS,
    )
    flipped = [task for task in existing if task.withdrawn != (task.pk in was_withdrawn)]
    log([task for task in flipped if task.withdrawn], Activity.Verb.WITHDRAWN, None, now)
    log([task for task in flipped if not task.withdrawn], Activity.Verb.RESTORED, None, now)
    _store_work(event, changes.listed, home_repository, now)
    return changes


def _match(event: Event, existing: Sequence[Task], listed: Sequence[ListedTask]) -> list[Task]:
    """The task for each row: by id, else by title or path, else a new one with a number never used."""
    by_key = {task.sort_key: task for task in existing}
    matches = [by_key.pop(sort_key(row.id), None) if row.id else None for row in listed]
    likenesses: list[Callable[[Task | ListedTask], Hashable]] = [
        lambda task: (task.title, task.track, tuple(task.paths), task.url),
        lambda task: (task.title, task.track),
        lambda task: task.title,
        lambda task: tuple(task.paths),
    ]
    for likeness in likenesses:
        candidates = defaultdict(list)
        for task in by_key.values():
            candidates[likeness(task)].append(task)
        for index, row in enumerate(listed):
            if not (row.id or matches[index]) and likeness(row) and (alike := candidates[likeness(row)]):
                matches[index] = by_key.pop(alike.pop(0).sort_key)

    used = [task.number for task in existing] + [row.id for row in listed if row.id]
    last = max((int(number) for number in used if number.isdigit()), default=0)
    tasks = []
    for match, row in zip(matches, listed, strict=True):
        if not match:
            number = row.id or str(last := last + 1)
            match = Task(event=event, number=number, sort_key=sort_key(number))
        tasks.append(match)
    return tasks


def _store_work(
    event: Event, listed: list[tuple[Task, ListedTask]], home_repository: str, now: datetime
) -> None:
    """Keep the people and statuses that the list shows. It never revives a claim that has ended."""
    people = people_named(work.login for _, row in listed for work in row.work if work.login)
    claims = Claim.objects.filter(task__event=event)
    live = set(claims.live().values_list("task", "person"))
    ever = set(claims.values_list("task", "person"))
    ended = ever - live
    new_claims = []
    shown: dict[tuple[int, int | None], list[tuple[int, str, int | None]]] = {
        (task.pk, None): [] for task, _ in listed
    }
    for task, row in listed:
        for work in row.work:
            person = people[work.login.lower()].pk if work.login else None
            status = Status[work.status.upper()]
            if (task.pk, person) in ended and status < Status.PARTLY_DONE:
                continue
            if person and (task.pk, person) not in ever:
                new_claims.append(Claim(task=task, person_id=person, source=Claim.Source.LIST, since=now))
            pulls = [(pull.repository or home_repository, pull.number) for pull in work.pulls]
            refs: list[tuple[str, int | None]] = [
                (repository, number) for repository, number in pulls if repository
            ]
            if not refs and status > Status.CLAIMED:
                refs = [("", None)]
            shown[task.pk, person] = [(status, *ref) for ref in refs]
    Claim.objects.bulk_create(new_claims, batch_size=1000)
    Activity.objects.bulk_create(
        (
            Activity(task=claim.task, verb=Activity.Verb.LISTED, person_id=claim.person_id, at=now)
            for claim in new_claims
        ),
        batch_size=1000,
    )

    outdated = []
    for link in Link.objects.listed().filter(task__event=event):
        rows = shown.get((link.task_id, link.listed_person_id))
        says = (link.listed_status or 0, link.listed_repository, link.listed_number)
        if rows and says in rows:
            rows.remove(says)
        elif rows is not None:
            outdated.append(link.pk)
    Link.objects.filter(pk__in=outdated).delete()
    Link.objects.bulk_create(
        (
            Link(
                task_id=task,
                listed_person_id=person,
                listed_status=status,
                listed_repository=name,
                listed_number=number,
            )
            for (task, person), rows in shown.items()
            for status, name, number in rows
        ),
        batch_size=1000,
    )
