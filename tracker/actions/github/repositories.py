"""Repositories: their names, and who may see them."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tracker.actions.base import mark_changed
from tracker.github.snapshots import RepositorySnapshot
from tracker.models import Activity, Event, Repository


def repository_named(name: str) -> Repository:
    known = Repository.objects.filter(name__iexact=name, is_sample=False).order_by("pk").last()
    return known or Repository.objects.create(name=name)


@transaction.atomic
def store_repository(repository: Repository, snapshot: RepositorySnapshot, etag: str = "") -> None:
    row = Repository.objects.filter(pk=repository.pk)
    shown = {"name": snapshot.name, "private": snapshot.private, "is_internal": snapshot.is_internal}
    if not row.filter(**shown).exists():
        Event.objects.lock()  # All, because the repository may be joining one.
        if row.get().is_known_private and not snapshot.private:
            keep_private(repository.events.all())
        mark_changed(repository.events.all())
    facts = {"github_id": snapshot.id, "clone_url": snapshot.clone_url, "etag": etag}
    row.update(**shown, **facts, checked_at=timezone.now())
    repository.refresh_from_db(fields=[*shown, *facts, "checked_at"])


@transaction.atomic
def hide_repository(repository: Repository) -> None:
    """GitHub shows every public repository, so one that it does not show counts as private."""
    Event.objects.lock()
    Repository.objects.filter(pk=repository.pk).update(
        private=True, is_internal=False, etag="", checked_at=timezone.now()
    )
    mark_changed(repository.events.all())


@transaction.atomic
def keep_private(events: QuerySet[Event]) -> None:
    """Makes these events private until an organizer says otherwise."""
    newly = Event.objects.filter(pk__in=events.values("pk"), is_private=False).lock()
    Activity.objects.bulk_create(
        Activity(event=event, verb=Activity.Verb.KEPT_PRIVATE, at=timezone.now()) for event in newly
    )
    changed = Event.objects.filter(pk__in=[event.pk for event in newly])
    changed.update(is_private=True)
    mark_changed(changed)
