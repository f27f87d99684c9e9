"""A pull request as a row of a list."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import F, Window
from django.db.models.functions import RowNumber

from tracker.models import Event, Finding, Run
from tracker.queries.advice import Note, notes_on
from tracker.queries.submissions import Submission

FINDINGS_PER_ROW = 5


@dataclass(frozen=True)
class PullRow:
    submission: Submission
    notes: list[Note]
    findings: list[Finding]  # the gravest few


def pull_rows(submissions: Iterable[Submission]) -> list[PullRow]:
    listed = list(submissions)
    findings_of: dict[tuple[Event, Run | None], list[Finding]] = defaultdict(list)
    for event in {each.event for each in listed}:
        runs = {each.run.pk: each.run for each in listed if each.run and each.event == event}
        faults = Finding.objects.not_dismissed(event.dismissals.all()).exclude(
            severity=Finding.Severity.STYLE
        )
        ranked = faults.filter(run__in=runs).annotate(
            rank=Window(RowNumber(), partition_by=F("run"), order_by="pk")
        )
        for finding in ranked.filter(rank__lte=FINDINGS_PER_ROW):
            findings_of[event, runs[finding.run_id]].append(finding)
    return [PullRow(each, notes_on(each), findings_of[each.event, each.run]) for each in listed]
