"""Imports the people, statuses and shares of credit that a task list shows."""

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

_BATCH_SIZE = 1000
# A known person's primary key, a new person's login in lower case, or None if the list names nobody.
Who = int | str | None
# A task's sort key, and one person on that task.
Place = tuple[str, Who]


class ListedLink(NamedTuple):
    status: int
    repository: str  # empty if the list gives no pull request
    number: int | None


class NewLink(NamedTuple):
    task: str  # its sort key
    who: Who
    entry: ListedLink


@dataclass
class ParticipantChanges:
    new_logins: dict[str, str] = field(default_factory=dict)  # as they are spelt, by their lower case
    claims: list[Place] = field(default_factory=list)
    added: list[NewLink] = field(default_factory=list)
    outdated: list[Link] = field(default_factory=list)
    shares: dict[str, dict[str, int]] = field(default_factory=dict)  # by sort key and login

    @property
    def tasks(self) -> set[str]:
        """Returns the sort keys of the tasks whose people or statuses change."""
        keys = set(self.shares)
        keys.update(task for task, _who in self.claims)
        keys.update(link.task for link in self.added)
        keys.update(link.task.sort_key for link in self.outdated)
        return keys


def plan_listed_work(
    event: Event, listed: Sequence[tuple[Task, ListedTask]], home_repository: str
) -> ParticipantChanges:
    """Returns the claims, links and shares that the list adds or removes. It saves nothing.

    A list never restores a claim that has ended, and never overrules an organizer.
    """
    logins = {
        progress.login.lower(): progress.login for _, row in listed for progress in row.work if progress.login
    }
    people = {login: person.pk for login, person in known_people(logins, event).items()}
    changes = ParticipantChanges(
        {lowered: login for lowered, login in logins.items() if lowered not in people}
    )
    claims = Claim.objects.filter(task__event=event)
    ever_claimed: set[Place] = set(claims.values_list("task__sort_key", "person"))
    ended = ever_claimed - set(claims.live().values_list("task__sort_key", "person"))
    known = _known_from_github(event)
    blocked = set(Person.objects.blocked_from(event).values_list("pk", flat=True))
    shared = set(event.rulings.filter(shares__isnull=False).values_list("task", flat=True))

    shown: dict[Place, list[ListedLink]] = {}
    if any(row.work for _task, row in listed):
        # The list has statuses, so an empty cell removes an earlier status that named nobody.
        shown = {(task.sort_key, None): [] for task, _row in listed}
    for task, row in listed:
        if task.pinned_status is not None:
            continue
        if task.pk not in shared and are_valid_shares([percent for _login, percent in row.shares]):
            changes.shares[task.sort_key] = dict(row.shares)
        for progress in row.work:
            login = progress.login.lower()
            who: Who = people.get(login, login) if login else None
            place = task.sort_key, who
            is_barred = who in blocked and progress.status != "done"
            if is_barred or _is_known(progress, known.get(place), home_repository):
                continue
            if place not in ended or Status[progress.status.upper()] >= Status.PARTLY_DONE:
                shown[place] = _entries(progress, home_repository)
            if who and place not in ever_claimed:
                ever_claimed.add(place)
                changes.claims.append(place)
    _plan_links(event, shown, changes)
    return changes


def save_listed_work(event: Event, changes: ParticipantChanges, tasks: Sequence[Task]) -> None:
    """Saves the planned changes. Hold the event's lock from planning until now."""
    now = timezone.now()
    task_pks = {task.sort_key: task.pk for task in tasks}
    people = people_named(changes.new_logins.values(), event)

    def pk_of(who: Who) -> int | None:
        return people[who].pk if isinstance(who, str) else who

    claims = []
    activity = []
    for task, who in changes.claims:
        ids = {"task_id": task_pks[task], "person_id": pk_of(who)}
        claims.append(Claim(source=Claim.Source.LIST, since=now, **ids))
        activity.append(Activity(event=event, verb=Activity.Verb.LISTED, at=now, **ids))
    Claim.objects.bulk_create(claims, batch_size=_BATCH_SIZE)
    Activity.objects.bulk_create(activity, batch_size=_BATCH_SIZE)
    Link.objects.filter(pk__in=[link.pk for link in changes.outdated]).delete()
    links = (
        Link(
            task_id=task_pks[task],
            listed_person_id=pk_of(who),
            listed_status=status,
            listed_repository=repository,
            listed_number=number,
        )
        for task, who, (status, repository, number) in changes.added
    )
    Link.objects.bulk_create(links, batch_size=_BATCH_SIZE)
    if changes.shares:
        _save_shares(event, changes.shares)


def _save_shares(event: Event, shares: dict[str, dict[str, int]]) -> None:
    """Saves the shares as rulings, so that an organizer can undo them."""
    people = people_named((login for percents in shares.values() for login in percents), event)
    for state in task_states(event, event.tasks.filter(sort_key__in=shares)):
        if state.status == Status.DONE:
            task = state.task
            finisher = state.finisher.person if state.finisher else None
            ruling = event.rulings.create(kind=Ruling.Kind.CREDIT, task=task, finisher=finisher)
            Share.objects.bulk_create(
                Share(ruling=ruling, person=people[login.lower()], percent=percent)
                for login, percent in shares[task.sort_key].items()
            )
            event.activity.create(verb=Activity.Verb.CREDIT, task=task, ruling=ruling, at=timezone.now())


def _known_from_github(event: Event) -> dict[Place, dict[tuple[str, int], int]]:
    """Returns the status of each linked pull request, for the people who have no listed link."""
    links = Link.objects.filter(task__event=event)
    listed = set(links.listed().values_list("task__sort_key", "listed_person"))
    columns = ("task__sort_key", "pull__author", "pull__repository__name", "pull__number", "status")
    known: dict[Place, dict[tuple[str, int], int]] = defaultdict(dict)
    for task, person, repository, number, status in links.named().with_status().values_list(*columns):
        if (task, person) not in listed:
            known[task, person][repository.lower(), number] = status
    unlinked = event.rulings.in_force().filter(kind=Ruling.Kind.UNLINK).values_list(*columns[:-1])
    for task, person, repository, number in unlinked:
        # An organizer unlinked it. With the highest status, ``_is_known`` skips whatever a row says about it.
        known[task, person].setdefault((repository.lower(), number), Status.DONE)
    return known


def _is_known(
    progress: ListedProgress, known: dict[tuple[str, int], int] | None, home_repository: str
) -> bool:
    """Returns whether the row only repeats pull requests that we know, as an old export of ours does.

    A row that says "done" is still new information if none of its pull requests finishes the task.
    """
    if not (known and progress.pulls):
        return False
    statuses = set()
    for pull in progress.pulls:
        repository = pull.repository or home_repository
        statuses.add(known.get((repository.lower(), pull.number)))
    return None not in statuses and (progress.status != "done" or Status.DONE in statuses)


def _entries(progress: ListedProgress, home_repository: str) -> list[ListedLink]:
    status = Status[progress.status.upper()]
    pulls = [(pull.repository or home_repository, pull.number) for pull in progress.pulls]
    entries = [ListedLink(status, repository, number) for repository, number in pulls if repository]
    if not entries and status > Status.CLAIMED:
        return [ListedLink(status, "", None)]
    return entries


def _plan_links(event: Event, shown: dict[Place, list[ListedLink]], changes: ParticipantChanges) -> None:
    """Compares the stored listed links with those ``shown``, and adds the differences to ``changes``.

    If a row now names another person, the first person's unfinished work is removed, but never their credit.
    """
    tasks_with_people = {task for task, who in shown if who}
    links = Link.objects.listed().filter(task__event=event)
    unconfirmed = set(links.unconfirmed().values_list("pk", flat=True))
    for link in links.select_related("task").defer("task__title", "task__paths", "task__as_listed"):
        entries = shown.get((link.task.sort_key, link.listed_person_id))
        stored = ListedLink(link.listed_status or 0, link.listed_repository, link.listed_number)
        if entries and stored in entries:
            entries.remove(stored)
        elif entries is not None or (link.task.sort_key in tasks_with_people and link.pk in unconfirmed):
            changes.outdated.append(link)
    for (task, who), new_entries in shown.items():
        changes.added.extend(NewLink(task, who, entry) for entry in new_entries)
