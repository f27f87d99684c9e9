"""Storing pull requests, and keeping their links to tasks true."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.db import transaction

from tracker.actions import outbox, touch
from tracker.actions.people import identify
from tracker.github.snapshots import PullSnapshot, RepositorySnapshot
from tracker.models import Activity, Event, Job, Link, PullRequest, Repository, Run
from tracker.models.pulls import PullQuerySet
from tracker.parsing.ids import sort_key
from tracker.parsing.titles import is_partial, named_tasks

_COPIED = ("title", "state", "draft", "head_sha", "base_sha", "created_at", "updated_at", "closed_at")
_VERBS = {"open": Activity.Verb.REOPENED, "closed": Activity.Verb.CLOSED, "merged": Activity.Verb.MERGED}


@transaction.atomic
def store_repository(repository: Repository, snapshot: RepositorySnapshot, etag: str = "") -> None:
    repository.events.lock()
    if (repository.name, repository.private) != (snapshot.name, snapshot.private):
        repository.events.touch()
    repository.github_id, repository.name = snapshot.id, snapshot.name
    repository.private, repository.clone_url, repository.etag = snapshot.private, snapshot.clone_url, etag
    repository.save(update_fields=["github_id", "name", "private", "clone_url", "etag"])


def hide_repository(repository: Repository) -> None:
    """GitHub shows every public repository, so one that it does not show counts as private."""
    Repository.objects.filter(pk=repository.pk).update(private=True, etag="")


def store_pulls(
    repository: Repository, snapshots: Sequence[PullSnapshot], cursor: dict[str, Any] | None = None
) -> None:
    """Store what was read and the cursor past it in one commit. An older snapshot never replaces a newer."""
    people = identify(snapshot.author for snapshot in snapshots)
    with transaction.atomic():
        events = repository.events.lock()
        if cursor:
            Repository.objects.filter(pk=repository.pk).update(cursor=cursor)
        numbers = [snapshot.number for snapshot in snapshots]
        stored = {pull.number: pull for pull in repository.pulls.filter(number__in=numbers)}
        changed: dict[int, PullRequest] = {}
        for snapshot in sorted(snapshots, key=lambda snapshot: snapshot.updated_at):
            facts = {name: getattr(snapshot, name) for name in _COPIED}
            facts["author_id"] = people[snapshot.author.id].pk if snapshot.author else None
            old = stored.get(snapshot.number)
            if old and (old.updated_at > snapshot.updated_at or facts.items() <= vars(old).items()):
                continue
            changed[snapshot.number] = PullRequest(
                repository=repository, number=snapshot.number, partial=is_partial(snapshot.title), **facts
            )
        if not changed:
            return
        PullRequest.objects.bulk_create(
            changed.values(),
            update_conflicts=True,
            unique_fields=["repository", "number"],
            update_fields=[*_COPIED, "author", "partial"],
        )
        moved = {
            stored[number].pk: pull for number, pull in changed.items() if _moved(stored.get(number), pull)
        }
        Activity.objects.bulk_create(
            _state_activity(task, moved[pull])
            for task, pull in Link.objects.filter(pull__in=moved).values_list("task", "pull").distinct()
        )
        for event in events:
            relink(event, repository.pulls.filter(number__in=changed))


def relink(event: Event, pulls: PullQuerySet) -> None:
    """Link these pull requests as their titles and the imported list say. Hold the event's lock."""
    by_pk = {pull.pk: pull for pull in pulls.select_related("repository")}
    links = Link.objects.filter(task__event=event, pull__in=pulls)
    before = set(links.values_list("task", "pull"))

    named = set(_named(event, list(by_pk.values())))
    stored = {(task, pull): pk for pk, task, pull in links.named().values_list("pk", "task", "pull")}
    Link.objects.filter(pk__in=[pk for pair, pk in stored.items() if pair not in named]).delete()
    Link.objects.bulk_create(Link(task_id=task, pull_id=pull) for task, pull in sorted(named - stored.keys()))

    by_ref = {(pull.repository.name.lower(), pull.number): pull for pull in by_pk.values()}
    waiting = Link.objects.filter(task__event=event, pull=None, listed_number__in=pulls.values("number"))
    for link in (found := list(waiting)):
        link.pull = by_ref.get((link.listed_repository.lower(), link.listed_number or 0))
    Link.objects.bulk_update(found, ["pull"])

    after = set(links.values_list("task", "pull"))
    if before or after:
        Activity.objects.bulk_create(_link_activity(before, after, by_pk))
        unchecked = pulls.open().linked_to(event).exclude(pk__in=Run.objects.current().values("pull"))
        outbox.request(Job.Kind.VALIDATE, unchecked.values_list("pk", flat=True))
        touch(event)


def _named(event: Event, pulls: list[PullRequest]) -> Iterator[tuple[int, int]]:
    titles = [
        (sort_key(id_), pull.pk)
        for pull in pulls
        if pull.created_at >= event.since
        for id_ in named_tasks(pull.title, event.prefix)
    ]
    tasks = dict(event.tasks.filter(sort_key__in={key for key, _ in titles}).values_list("sort_key", "pk"))
    return ((tasks[key], pull) for key, pull in titles if key in tasks)


def _moved(old: PullRequest | None, new: PullRequest) -> bool:
    return old is not None and old.state != new.state


def _state_activity(task: int, pull: PullRequest) -> Activity:
    at = pull.closed_at or pull.updated_at
    return Activity(task_id=task, verb=_VERBS[pull.state], person_id=pull.author_id, pull_id=pull.pk, at=at)


def _link_activity(
    before: set[tuple[int, int]], after: set[tuple[int, int]], pulls: dict[int, PullRequest]
) -> Iterator[Activity]:
    for task, pk in sorted(before ^ after):
        pull = pulls[pk]
        facts = {"task_id": task, "person_id": pull.author_id, "pull": pull}
        if (task, pk) in before:
            yield Activity(verb=Activity.Verb.UNLINKED, at=pull.updated_at, **facts)
            continue
        yield Activity(verb=Activity.Verb.OPENED, at=pull.created_at, **facts)
        if pull.state != PullRequest.State.OPEN:
            yield _state_activity(task, pull)
