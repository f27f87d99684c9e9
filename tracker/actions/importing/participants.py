"""Keeping the people and statuses that an imported list shows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils import timezone

from tracker.actions.people import known_people, people_named
from tracker.models import Activity, Claim, Event, Link, Person, Ruling, Share, Status, Task
from tracker.models.rulings import are_valid_shares
from tracker.parsing.task_lists.results import ListedProgress, ListedTask
from tracker.queries.task_states import task_states

BATCH = 1000
Who = int | str | None  # a person's key, the login in lower case of someone new, or nobody
Place = tuple[str, Who]  # with a task's sort key
ListedLink = tuple[
    int, str, int | None
]  # a status, and a pull request's repository and number if there is one


class NewLink(NamedTuple):
    task: str  # its sort key
    who: Who
    entry: ListedLink


@dataclass
class WorkChanges:
    new_logins: dict[str, str] = field(default_factory=dict)  # as they are spelt, by their lower case
    claims: list[Place] = field(default_factory=list)
    added: list[NewLink] = field(default_factory=list)
    outdated: list[Link] = field(default_factory=list)
    shares: dict[str, dict[str, int]] = field(default_factory=dict)  # by sort key and login

    @property
    def tasks(self) -> set[str]:
        """The sort keys of those whose people or statuses change."""
        changed = {*(task for task, _who in self.claims), *(link.task for link in self.added), *self.shares}
        return changed | {link.task.sort_key for link in self.outdated}


def plan_listed_work(
    event: Event, listed: Sequence[tuple[Task, ListedTask]], home_repository: str
) -> WorkChanges:
    """It writes nothing. The list never revives a claim that has ended, and never overrules an organizer."""
    logins = {work.login.lower(): work.login for _, row in listed for work in row.work if work.login}
    people = {login: person.pk for login, person in known_people(logins, event).items()}
    changes = WorkChanges({lowered: login for lowered, login in logins.items() if lowered not in people})
    claims = Claim.objects.filter(task__event=event)
    ever: set[Place] = set(claims.values_list("task__sort_key", "person"))
    ended = ever - set(claims.live().values_list("task__sort_key", "person"))
    known = _known_from_github(event)
    blocked = set(Person.objects.blocked_from(event).values_list("pk", flat=True))
    shared = set(event.rulings.filter(shares__isnull=False).values_list("task", flat=True))

    has_statuses = any(row.work for _, row in listed)
    shown: dict[Place, list[ListedLink]] = {(task.sort_key, None): [] for task, _ in listed if has_statuses}
    for task, row in listed:
        if task.pinned_status is not None:
            continue
        if task.pk not in shared and are_valid_shares([percent for _login, percent in row.shares]):
            changes.shares[task.sort_key] = dict(row.shares)
        for work in row.work:
            who: Who = people.get(work.login.lower(), work.login.lower()) or None
            place = task.sort_key, who
            is_barred = who in blocked and work.status != "done"
            if is_barred or _is_known(work, known.get(place), home_repository):
                continue
            if place not in ended or Status[work.status.upper()] >= Status.PARTLY_DONE:
                shown[place] = _entries(work, home_repository)
            if who and place not in ever:
                ever.add(place)
                changes.claims.append(place)
    _plan_links(event, shown, changes)
    return changes


def save_listed_work(event: Event, changes: WorkChanges, tasks: Sequence[Task]) -> None:
    """Hold the event's lock, as when it was planned."""
    now, task_keys = timezone.now(), {task.sort_key: task.pk for task in tasks}
    people = people_named(changes.new_logins.values(), event)

    def key_of(who: Who) -> int | None:
        return people[who].pk if isinstance(who, str) else who

    newcomers = [{"task_id": task_keys[task], "person_id": key_of(who)} for task, who in changes.claims]
    Claim.objects.bulk_create((Claim(source=Claim.Source.LIST, since=now, **who) for who in newcomers), BATCH)
    Activity.objects.bulk_create(
        (Activity(event=event, verb=Activity.Verb.LISTED, at=now, **who) for who in newcomers), BATCH
    )
    Link.objects.filter(pk__in=[link.pk for link in changes.outdated]).delete()
    links = (
        Link(
            task_id=task_keys[task],
            listed_person_id=key_of(who),
            listed_status=status,
            listed_repository=repository,
            listed_number=number,
        )
        for task, who, (status, repository, number) in changes.added
    )
    Link.objects.bulk_create(links, BATCH)
    if changes.shares:
        _save_shares(event, changes.shares)


def _save_shares(event: Event, shares: dict[str, dict[str, int]]) -> None:
    """As rulings, which an organizer can undo."""
    people = people_named((login for percents in shares.values() for login in percents), event)
    for state in task_states(event, event.tasks.filter(sort_key__in=shares)):
        if state.status == Status.DONE:
            task, finisher = state.task, state.finisher.person if state.finisher else None
            ruling = event.rulings.create(kind=Ruling.Kind.CREDIT, task=task, finisher=finisher)
            Share.objects.bulk_create(
                Share(ruling=ruling, person=people[login.lower()], percent=percent)
                for login, percent in shares[task.sort_key].items()
            )
            event.activity.create(verb=Activity.Verb.CREDIT, task=task, ruling=ruling, at=timezone.now())


def _known_from_github(event: Event) -> dict[Place, dict[tuple[str, int], int]]:
    """The status that each linked pull request gives, for each person of whom the list has not spoken."""
    links = Link.objects.filter(task__event=event)
    listed = set(links.listed().values_list("task__sort_key", "listed_person"))
    facts = ("task__sort_key", "pull__author", "pull__repository__name", "pull__number", "status")
    known: dict[Place, dict[tuple[str, int], int]] = defaultdict(dict)
    for task, person, repository, number, status in links.named().with_status().values_list(*facts):
        if (task, person) not in listed:
            known[task, person][repository.lower(), number] = status
    unlinked = event.rulings.in_force().filter(kind=Ruling.Kind.UNLINK).values_list(*facts[:-1])
    for task, person, repository, number in unlinked:
        known[task, person].setdefault((repository.lower(), number), Status.DONE)  # nothing a row says counts
    return known


def _is_known(work: ListedProgress, known: dict[tuple[str, int], int] | None, home_repository: str) -> bool:
    """Then the row is only an export of ours, however old, unless it calls a part the whole."""
    if not (known and work.pulls):
        return False
    statuses = {known.get(((pull.repository or home_repository).lower(), pull.number)) for pull in work.pulls}
    return None not in statuses and (work.status != "done" or Status.DONE in statuses)


def _entries(work: ListedProgress, home_repository: str) -> list[ListedLink]:
    status = Status[work.status.upper()]
    pulls = [(pull.repository or home_repository, pull.number) for pull in work.pulls]
    entries: list[ListedLink] = [(status, repository, number) for repository, number in pulls if repository]
    return entries or ([(status, "", None)] if status > Status.CLAIMED else [])


def _plan_links(event: Event, shown: dict[Place, list[ListedLink]], changes: WorkChanges) -> None:
    """A row that names another in someone's place takes back their unfinished work, never their credit."""
    staffed = {task for task, who in shown if who}
    links = Link.objects.listed().filter(task__event=event)
    unconfirmed = set(links.unconfirmed().values_list("pk", flat=True))
    for link in links.select_related("task").defer("task__title", "task__paths", "task__as_listed"):
        entries = shown.get((link.task.sort_key, link.listed_person_id))
        stored = (link.listed_status or 0, link.listed_repository, link.listed_number)
        if entries and stored in entries:
            entries.remove(stored)
        elif entries is not None or (link.task.sort_key in staffed and link.pk in unconfirmed):
            changes.outdated.append(link)
    changes.added = [NewLink(task, who, entry) for (task, who), entries in shown.items() for entry in entries]
