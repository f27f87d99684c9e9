from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db import transaction

from tracker.actions.intake import take_in
from tracker.models import Finding, Picture, Preview, PullRequest, Run


@dataclass
class Result:
    """As much as could be learnt about one head commit."""

    failure: str = ""
    paths: Sequence[str] = ()
    committed_at: datetime | None = None
    pages: int = 0
    findings: Sequence[Mapping[str, Any]] = ()
    previews: Sequence[Mapping[str, Any]] = ()
    pictures: Mapping[str, tuple[str, bytes]] = field(default_factory=dict)  # media type and content, by blob


@transaction.atomic
def store_run(pull: PullRequest, result: Result) -> None:
    """The result for the head commit that ``pull`` had when it was read, in place of any earlier one."""
    events = pull.repository.events.lock()
    current = PullRequest.objects.get(pk=pull.pk)
    pull.runs.filter(head_sha=pull.head_sha).delete()
    for model in (Preview, Picture):
        model.objects.filter(run__pull=pull).exclude(run__head_sha=current.head_sha).delete()
    run = Run.objects.create(
        pull=pull,
        head_sha=pull.head_sha,
        failure=result.failure,
        paths=list(result.paths),
        committed_at=result.committed_at,
        pages=result.pages,
    )
    fields = ("path", "line", "rule", "severity", "messages", "fix", "fingerprint")
    Finding.objects.bulk_create(
        Finding(run=run, **{name: found[name] for name in fields}) for found in result.findings
    )
    Preview.objects.bulk_create(Preview(run=run, **preview) for preview in result.previews)
    Picture.objects.bulk_create(
        Picture(run=run, blob=blob, media_type=media_type, content=content)
        for blob, (media_type, content) in result.pictures.items()
    )
    for event in events:
        take_in(event, [current])
    pull.repository.events.touch()
