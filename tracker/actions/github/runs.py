"""Stores the result of checking a pull request: its run, findings and previews."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone

from tracker.actions.base import mark_changed
from tracker.actions.github.changed_files import save_changed_files
from tracker.actions.github.holds import update_holds
from tracker.actions.github.intake import SpamFilter, update_intake
from tracker.actions.github.links import events_with
from tracker.actions.reviews import carry_dismissals
from tracker.models import Finding, Picture, Preview, PullRequest, Run


@dataclass
class RunResult:
    """Holds what a check found out about one head commit."""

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
    """Replaces the pull request's run with this result, unless it was closed or pushed to meanwhile."""
    events = pull.repository.events.lock()
    current = PullRequest.objects.get(pk=pull.pk)
    if current.head_sha != pull.head_sha or current.state != PullRequest.State.OPEN:
        return  # It was closed or pushed to meanwhile. A new head commit gets its own job.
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
        Finding(run=run, **{name: finding[name] for name in fields}) for finding in result.findings
    )
    Preview.objects.bulk_create(Preview(run=run, **preview) for preview in result.previews)
    Picture.objects.bulk_create(
        Picture(run=run, blob=blob, media_type=media_type, content=content)
        for blob, (media_type, content) in result.pictures.items()
    )
    for event in pull.repository.events.filter(dismissals__pull=pull).distinct():
        carry_dismissals(event, pull, findings, earlier)
    if result.failure != Run.Failure.FETCH:
        save_changed_files(events, {current: result.paths})
    update_holds(events, [current])
    update_intake(events, [current], SpamFilter([current]))
    mark_changed(events_with(events, [pull]))


def _carried_over(pull: PullRequest, result: RunResult) -> tuple[datetime, datetime | None]:
    """Returns ``finished_at`` and ``errors_cleared_at`` for the new run.

    If the author has answered the same errors before, the old time is kept, so they do not count as new.
    If the author pushed after errors without answering, the wait for a review starts at that push.
    """
    last = pull.runs.first()
    if not last:
        return timezone.now(), None
    errors = {
        finding["fingerprint"] for finding in result.findings if finding["severity"] == Finding.Severity.ERROR
    }
    old_errors = last.findings.filter(severity=Finding.Severity.ERROR)
    is_answered = pull.remarks.filter(person=pull.author_id, noticed_at__gt=last.finished_at).exists()
    finished_at = timezone.now()
    errors_cleared_at = last.errors_cleared_at
    if is_answered:
        if errors and errors <= set(old_errors.values_list("fingerprint", flat=True)):
            finished_at = last.finished_at
    elif last.head_sha != pull.head_sha and old_errors.not_dismissed(pull.dismissals.all()).exists():
        errors_cleared_at = pull.pushed_before
    return finished_at, errors_cleared_at
