"""A pull request as a row of a list."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import F, Window
from django.db.models.functions import RowNumber

from tracker.models import Finding
from tracker.models.submissions import Submission
from tracker.views.advice import Note, notes_on

FINDINGS_PER_ROW = 5


@dataclass(frozen=True)
class Entry:
    submission: Submission
    notes: list[Note]
    findings: list[Finding]  # the gravest few


def entries(submissions: Iterable[Submission]) -> list[Entry]:
    listed = list(submissions)
    gravest = (
        Finding.objects.standing()
        .filter(run__in=[each.run for each in listed if each.run])
        .exclude(severity=Finding.Severity.STYLE)
        .annotate(rank=Window(RowNumber(), partition_by=F("run"), order_by="pk"))
        .filter(rank__lte=FINDINGS_PER_ROW)
    )
    findings_of: dict[int, list[Finding]] = defaultdict(list)
    for finding in gravest:
        findings_of[finding.run_id].append(finding)
    return [Entry(each, notes_on(each), findings_of[each.run.pk] if each.run else []) for each in listed]
