"""Keeping the people and statuses that an imported list shows."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from tracker.actions.people import people_named
from tracker.models import Activity, Claim, Event, Link, Person, Ruling, Status, Task
from tracker.parsing.listed import ListedTask, ListedWork

BATCH = 1000
Place = tuple[int, int | None]  # a task, and a person or nobody
Entry = tuple[int, str, int | None]  # a status, and a pull request's repository and number if there is one


def store_listed_work(
    event: Event, listed: Sequence[tuple[Task, ListedTask]], home_repository: str, now: datetime
) -> set[int]:
    """Say which tasks changed. The list never revives a claim that has ended. Hold the event's lock."""
    people = people_named((work.login for _, row in listed for work in row.work if work.login), event)
    claims = Claim.objects.filter(task__event=event)
    ever = set(claims.values_list("task", "person"))
    ended = ever - set(claims.live().values_list("task", "person"))
    has_statuses = any(row.work for _, row in listed)
    known = _known_from_github(event)
    blocked = set(Person.objects.blocked_from(event).values_list("pk", flat=True))
    ruled = set(event.rulings.in_force().filter(kind=Ruling.Kind.STATUS).values_list("task", flat=True))
    newcomers = []
    shown: dict[Place, list[Entry]] = {(task.pk, None): [] for task, _ in listed if has_statuses}
    for task, row in listed:
        for work in row.work if task.pk not in ruled else ():
            person = people[work.login.lower()].pk if work.login else None
            is_barred = person in blocked and work.status != "done"
            if is_barred or _is_known(work, known.get((task.pk, person)), home_repository):
                continue
            if (task.pk, person) not in ended or Status[work.status.upper()] >= Status.PARTLY_DONE:
                shown[task.pk, person] = _entries(work, home_repository)
            if person and (task.pk, person) not in ever:
                newcomers.append({"task_id": task.pk, "person_id": person})
    Claim.objects.bulk_create((Claim(source=Claim.Source.LIST, since=now, **who) for who in newcomers), BATCH)
    Activity.objects.bulk_create(
        (Activity(event=event, verb=Activity.Verb.LISTED, at=now, **who) for who in newcomers), BATCH
    )
    return {who["task_id"] for who in newcomers} | _replace_links(event, shown)


def _known_from_github(event: Event) -> dict[Place, dict[tuple[str, int], int]]:
    """The status that each linked pull request gives, for each person of whom the list has not spoken."""
    links = Link.objects.filter(task__event=event)
    listed = set(links.listed().values_list("task", "listed_person"))
    facts = ("task", "pull__author", "pull__repository__name", "pull__number", "status")
    known: dict[Place, dict[tuple[str, int], int]] = defaultdict(dict)
    for task, person, repository, number, status in links.named().with_status().values_list(*facts):
        if (task, person) not in listed:
            known[task, person][repository.lower(), number] = status
    unlinked = event.rulings.in_force().filter(kind=Ruling.Kind.UNLINK).values_list(*facts[:-1])
    for task, person, repository, number in unlinked:
        known[task, person].setdefault((repository.lower(), number), Status.DONE)  # nothing a row says counts
    return known


def _is_known(work: ListedWork, known: dict[tuple[str, int], int] | None, home_repository: str) -> bool:
    """Then the row is only an export of ours, however old, unless it calls a part the whole."""
    if not (known and work.pulls):
        return False
    statuses = {known.get(((pull.repository or home_repository).lower(), pull.number)) for pull in work.pulls}
    return None not in statuses and (work.status != "done" or Status.DONE in statuses)


def _entries(work: ListedWork, home_repository: str) -> list[Entry]:
    status = Status[work.status.upper()]
    pulls = [(pull.repository or home_repository, pull.number) for pull in work.pulls]
    entries: list[Entry] = [(status, repository, number) for repository, number in pulls if repository]
    return entries or ([(status, "", None)] if status > Status.CLAIMED else [])


def _replace_links(event: Event, shown: dict[Place, list[Entry]]) -> set[int]:
    """A row that names another in someone's place takes back their unfinished work, never their credit."""
    staffed = {task for task, person in shown if person}
    links = Link.objects.listed().filter(task__event=event)
    unconfirmed = set(links.unconfirmed().values_list("pk", flat=True))
    outdated = {}
    for link in links:
        entries = shown.get((link.task_id, link.listed_person_id))
        stored = (link.listed_status or 0, link.listed_repository, link.listed_number)
        if entries and stored in entries:
            entries.remove(stored)
        elif entries is not None or (link.task_id in staffed and link.pk in unconfirmed):
            outdated[link.pk] = link.task_id
    Link.objects.filter(pk__in=outdated).delete()
    added = Link.objects.bulk_create(
        (
            Link(
                task_id=task,
                listed_person_id=person,
                listed_status=status,
                listed_repository=name,
                listed_number=number,
            )
            for (task, person), entries in shown.items()
            for status, name, number in entries
        ),
        BATCH,
    )
    return {*outdated.values(), *(link.task_id for link in added)}
