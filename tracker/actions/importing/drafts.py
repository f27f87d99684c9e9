"""Keeps drafts: task lists that were read or are being scanned, but are not imported yet."""

from dataclasses import asdict
from functools import cache
from typing import TYPE_CHECKING, Any

from django.db import transaction

from tracker import refusals
from tracker.actions import job_queue
from tracker.actions.importing.lists import ImportSource
from tracker.actions.permissions import require_administrator, require_not_sample, require_organizer
from tracker.forms.imports import Scan
from tracker.jobs.kinds import JobKind
from tracker.models import Draft, Event, Person

if TYPE_CHECKING:
    from pydantic import TypeAdapter


def keep_draft(*, actor: Person, event: Event | None, source: ImportSource) -> Draft:
    return _new_draft(actor, event, source=_json_adapter().dump_json(source).decode())


@transaction.atomic
def start_scan(*, actor: Person, event: Event | None, scan: Scan) -> Draft:
    """Requests a scan and returns its draft. An organizer may scan only the event's repositories."""
    watched = {repository.name.lower() for repository in event.repositories.all()} if event else set()
    needed = {name.lower() for name in (scan.repository, scan.source) if name}
    if not actor.is_administrator and not needed.issubset(watched):
        raise refusals.REPOSITORY_NOT_WATCHED()
    draft = _new_draft(actor, event, scan=asdict(scan))
    job_queue.request(JobKind.SCAN, [draft.pk])
    return draft


def update_draft(draft: Draft, source: ImportSource | None = None, **fields: Any) -> None:
    if source:
        fields["source"] = _json_adapter().dump_json(source).decode()
    Draft.objects.filter(pk=draft.pk).update(**fields)


def source_of(draft: Draft) -> ImportSource:
    return _json_adapter().validate_json(draft.source)


def _new_draft(actor: Person, event: Event | None, **fields: Any) -> Draft:
    if event:
        require_organizer(actor, event)
        require_not_sample(event)
    else:
        require_administrator(actor)
    return Draft.objects.create(person=actor, event=event, **fields)


@cache
def _json_adapter() -> "TypeAdapter[ImportSource]":
    from pydantic import TypeAdapter

    return TypeAdapter(ImportSource)
