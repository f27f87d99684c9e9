"""Task lists between their reading and their import."""

from dataclasses import asdict
from functools import cache
from typing import TYPE_CHECKING, Any

from django.db import transaction

from tracker import refusals
from tracker.actions import job_queue
from tracker.actions.importing.lists import ImportSource
from tracker.actions.permissions import require_administrator, require_organizer, require_real
from tracker.forms.imports import Scan
from tracker.jobs.kinds import JobKind
from tracker.models import Draft, Event, Person

if TYPE_CHECKING:
    from pydantic import TypeAdapter


def keep_draft(*, actor: Person, event: Event | None, source: ImportSource) -> Draft:
    return _new_draft(actor, event, source=_codec().dump_json(source).decode())


@transaction.atomic
def start_scan(*, actor: Person, event: Event | None, scan: Scan) -> Draft:
    """An organizer may scan only what an administrator added to the event."""
    watched = {repository.name.lower() for repository in event.repositories.all()} if event else set()
    if not actor.is_administrator and {scan.repository.lower(), scan.source.lower()} - watched - {""}:
        raise refusals.REPOSITORY_NOT_WATCHED()
    draft = _new_draft(actor, event, scan=asdict(scan))
    job_queue.request(JobKind.SCAN, [draft.pk])
    return draft


def update_draft(draft: Draft, source: ImportSource | None = None, **facts: Any) -> None:
    found = {"source": _codec().dump_json(source).decode()} if source else {}
    Draft.objects.filter(pk=draft.pk).update(**facts, **found)


def source_of(draft: Draft) -> ImportSource:
    return _codec().validate_json(draft.source)


def _new_draft(actor: Person, event: Event | None, **facts: Any) -> Draft:
    if event:
        require_organizer(actor, event)
        require_real(event)
    else:
        require_administrator(actor)
    return Draft.objects.create(person=actor, event=event, **facts)


@cache
def _codec() -> "TypeAdapter[ImportSource]":
    from pydantic import TypeAdapter

    return TypeAdapter(ImportSource)
