"""The pages that a pull request changes, each with its preview, its diff and its findings."""

from collections import defaultdict
from dataclasses import dataclass, field

from tracker.models import Dismissal, Event, Finding, Preview, Run


@dataclass(frozen=True)
class ShownFinding:
    finding: Finding
    dismissal: Dismissal | None


@dataclass(frozen=True)
class DiffLine:
    kind: str
    old_number: int | None
    number: int | None
    text: str
    findings: list[ShownFinding]


@dataclass
class ChangedPage:
    path: str
    preview: Preview | None = None
    lines: list[DiffLine] = field(default_factory=list)
    unplaced: list[ShownFinding] = field(default_factory=list)  # on lines that are not in the diff


def changed_pages(event: Event, run: Run | None) -> list[ChangedPage]:
    """Returns the changed pages. Those with the most severe findings come first."""
    if not run:
        return []
    dismissals = event.dismissals.filter(pull=run.pull_id).select_related("person")
    dismissal_of = {dismissal.fingerprint: dismissal for dismissal in dismissals}
    # By path and then by line. A finding is removed from here when it is placed on a line of the diff.
    unplaced: dict[str, dict[int | None, list[ShownFinding]]] = defaultdict(lambda: defaultdict(list))
    for finding in run.findings.all():
        shown = ShownFinding(finding, dismissal_of.get(finding.fingerprint))
        unplaced[finding.path][finding.line].append(shown)
    pages = {path: ChangedPage(path) for path in unplaced}
    for preview in run.previews.all():
        by_line = unplaced[preview.path]
        lines = [
            DiffLine(kind, old, new, text, by_line.pop(new, [])) for kind, old, new, text in preview.rows
        ]
        pages[preview.path] = ChangedPage(preview.path, preview, lines)
    for path, page in pages.items():
        for findings in unplaced[path].values():
            page.unplaced += findings
    return list(pages.values())
