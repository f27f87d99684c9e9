"""Reads a repository's name, and who may see it."""

from datetime import timedelta

from django.utils import timezone

from tracker.actions.github.repositories import hide_repository, store_repository
from tracker.github.client import Client
from tracker.github.errors import Denied, NotFound
from tracker.models import Repository

# Enterprise Server can enter its private mode with no change to any repository.
_PRIVATE_MODE_CHECK = timedelta(hours=1)


def read_repository(client: Client, repository: Repository) -> None:
    is_fresh = repository.checked_at and timezone.now() - repository.checked_at < _PRIVATE_MODE_CHECK
    etag = repository.etag if is_fresh or not client.is_enterprise_server else ""
    try:
        snapshot, etag = client.repository(repository.name, etag)
        if snapshot and repository.github_id not in (None, snapshot.id):
            # It was renamed, and another has taken its name.
            snapshot = client.repository_by_id(repository.github_id or 0)
            etag = ""
    except NotFound:
        hide_repository(repository)
        raise
    except Denied:
        # Our credentials are refused, so only a request without them can tell that it is still public.
        if not repository.private and not client.is_open_to_anyone(repository.name):
            hide_repository(repository)
        raise
    if snapshot:
        store_repository(repository, snapshot, etag)
