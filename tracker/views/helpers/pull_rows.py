"""A pull request as a row of a list."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import F, Window
from django.db.models.functions import RowNumber

from tracker.models import Dismissal, Finding
from tracker.queries.advice import Note, notes_on
from tracker.queries.naming import prepare_names
from tracker.queries.submissions import Submission

FINDINGS_PER_ROW = 5


@dataclass(frozen=True)
class PullRow:
    submission: Submission
    notes: list[Note]
    findings: list[Finding]  # only the most severe ones


def pull_rows(submissions: Iterable[Submission]) -> list[PullRow]:
    listed = list(submissions)
    prepare_names(submission.event for submission in listed)
    dismissals = Dismissal.objects.filter(pull__in=[submission.pull for submission in listed])
    dismissed = set(dismissals.values_list("event", "pull", "fingerprint"))
    all_findings = Finding.objects.filter(run__in=[submission.run for submission in listed if submission.run])
    ranked = all_findings.exclude(severity=Finding.Severity.STYLE).annotate(
        rank=Window(RowNumber(), partition_by=F("run"), order_by="pk")
    )
    findings_of: dict[int, list[Finding]] = defaultdict(list)  # by run
    # Read extra findings, so that enough are left after the dismissed ones are removed.
    for finding in ranked.filter(rank__lte=FINDINGS_PER_ROW + len(dismissed)):
        findings_of[finding.run_id].append(finding)
    rows = []
    for submission in listed:
        event_pk = submission.event.pk
        pull_pk = submission.pull.pk
        findings = findings_of[submission.run.pk] if submission.run else []
        shown = [finding for finding in findings if (event_pk, pull_pk, finding.fingerprint) not in dismissed]
        rows.append(PullRow(submission, notes_on(submission), shown[:FINDINGS_PER_ROW]))
    return rows
