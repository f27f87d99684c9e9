"""Stores repositories, and keeps events private when their repositories are."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from tracker.actions.base import mark_changed
from tracker.github.snapshots import RepositorySnapshot
from tracker.models import Activity, Event, Repository


def repository_named(name: str) -> Repository:
    """Returns the repository with this name, and creates it if there is none."""
    known = Repository.objects.filter(name__iexact=name, is_sample=False).order_by("pk").last()
    return known or Repository.objects.create(name=name)


@transaction.atomic
def store_repository(repository: Repository, snapshot: RepositorySnapshot, etag: str = "") -> None:
    row = Repository.objects.filter(pk=repository.pk)
    shown = {"name": snapshot.name, "private": snapshot.private, "is_internal": snapshot.is_internal}
    if not row.filter(**shown).exists():
        Event.objects.lock()  # Lock every event, because one of them may be adding this repository.
        if row.get().is_known_private and not snapshot.private:
            keep_private(repository.events.all())
        mark_changed(repository.events.all())
    fields = {"github_id": snapshot.id, "clone_url": snapshot.clone_url, "etag": etag}
    row.update(**shown, **fields, checked_at=timezone.now())
    repository.refresh_from_db(fields=[*shown, *fields, "checked_at"])


@transaction.atomic
def hide_repository(repository: Repository) -> None:
    """Marks a repository that GitHub does not show us as private."""
    Event.objects.lock()
    Repository.objects.filter(pk=repository.pk).update(
        private=True, is_internal=False, etag="", checked_at=timezone.now()
    )
    mark_changed(repository.events.all())


@transaction.atomic
def keep_private(events: QuerySet[Event]) -> None:
    """Makes these events private until an organizer says otherwise."""
    not_yet_private = Event.objects.filter(pk__in=events.values("pk"), is_private=False).lock()
    Activity.objects.bulk_create(
        Activity(event=event, verb=Activity.Verb.KEPT_PRIVATE, at=timezone.now()) for event in not_yet_private
    )
    changed = Event.objects.filter(pk__in=[event.pk for event in not_yet_private])
    changed.update(is_private=True)
    mark_changed(changed)
