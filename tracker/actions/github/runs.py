from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from tracker.actions.base import mark_changed
from tracker.actions.github.holds import update_holds
from tracker.actions.github.intake import SpamFilter, update_intake
from tracker.actions.github.links import events_with
from tracker.actions.reviews import carry_dismissals
from tracker.models import Finding, Picture, Preview, PullRequest, Run


@dataclass
class RunResult:
    """As much as could be learnt about one head commit."""

    failure: str = ""
    paths: Sequence[str] = ()
    committed_at: datetime | None = None
    pages: int = 0
    findings: Sequence[Mapping[str, Any]] = ()
    previews: Sequence[Mapping[str, Any]] = ()
    pictures: Mapping[str, tuple[str, bytes]] = field(default_factory=dict)  # media type and content, by blob
    findings_left_out: int = 0
    basis: str = ""


@transaction.atomic
def store_run(pull: PullRequest, result: RunResult) -> None:
    """The result for the head commit that ``pull`` had when it was read, in place of all earlier ones."""
    events = pull.repository.events.lock()
    current = PullRequest.objects.get(pk=pull.pk)
    if current.head_sha != pull.head_sha or current.state != PullRequest.State.OPEN:
        return  # It has moved on, and the new head has a job of its own.
    finished_at, errors_cleared_at = _carried_over(current, result)
    earlier = set(Finding.objects.filter(run__pull=pull).values_list("fingerprint", flat=True))
    pull.runs.all().delete()
    run = Run.objects.create(
        pull=pull,
        head_sha=pull.head_sha,
        failure=result.failure,
        paths=list(result.paths),
        committed_at=result.committed_at,
        basis=result.basis,
        pages=result.pages,
        findings_left_out=result.findings_left_out,
        finished_at=finished_at,
        errors_cleared_at=errors_cleared_at,
    )
    fields = ("path", "line", "rule", "severity", "messages", "fix", "fingerprint", "places")
    findings = Finding.objects.bulk_create(
        Finding(run=run, **{name: found[name] for name in fields}) for found in result.findings
    )
    Preview.objects.bulk_create(Preview(run=run, **preview) for preview in result.previews)
    Picture.objects.bulk_create(
        Picture(run=run, blob=blob, media_type=media_type, content=content)
        for blob, (media_type, content) in result.pictures.items()
    )
    for event in pull.repository.events.filter(dismissals__pull=pull).distinct():
        carry_dismissals(event, pull, findings, earlier)
    update_holds(events, [current])
    update_intake(events, [current], SpamFilter([current]))
    mark_changed(events_with(events, [pull]))


def _carried_over(pull: PullRequest, result: RunResult) -> tuple[datetime, datetime | None]:
    """Errors that the author answered are not new again, and a push that ends errors starts a new wait."""
    if not (last := pull.runs.first()):
        return timezone.now(), None
    errors = {
        found["fingerprint"] for found in result.findings if found["severity"] == Finding.Severity.ERROR
    }
    old_errors = last.findings.filter(severity=Finding.Severity.ERROR)
    is_answered = pull.remarks.filter(person=pull.author_id, noticed_at__gt=last.finished_at).exists()
    is_old_news = is_answered and errors and errors <= set(old_errors.values_list("fingerprint", flat=True))
    was_held = (
        last.head_sha != pull.head_sha
        and not is_answered
        and old_errors.not_dismissed(pull.dismissals.all()).exists()
    )
    return (
        last.finished_at if is_old_news else timezone.now(),
        pull.pushed_before if was_held else last.errors_cleared_at,
    )
