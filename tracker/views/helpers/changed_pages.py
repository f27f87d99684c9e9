"""Each page of a pull request: rendered, and as a diff with its findings on their lines."""

from collections import defaultdict
from dataclasses import dataclass, field

from tracker.models import Dismissal, Event, Finding, Preview, Run


@dataclass(frozen=True)
class ShownFinding:
    finding: Finding
    dismissal: Dismissal | None


@dataclass(frozen=True)
class Line:
    kind: str
    old_number: int | None
    number: int | None
    text: str
    findings: list[ShownFinding]


@dataclass
class ChangedPage:
    path: str
    preview: Preview | None = None
    lines: list[Line] = field(default_factory=list)
    unplaced: list[ShownFinding] = field(default_factory=list)  # on lines that the diff does not reach


def changed_pages(event: Event, run: Run | None) -> list[ChangedPage]:
    """Those with the gravest findings come first."""
    if not run:
        return []
    dismissals = {
        each.fingerprint: each for each in event.dismissals.filter(pull=run.pull_id).select_related("person")
    }
    found: dict[str, dict[int | None, list[ShownFinding]]] = defaultdict(lambda: defaultdict(list))
    for finding in run.findings.all():
        found[finding.path][finding.line].append(ShownFinding(finding, dismissals.get(finding.fingerprint)))
    pages = {path: ChangedPage(path) for path in found}
    for preview in run.previews.all():
        on_line = found[preview.path]
        lines = [Line(kind, old, new, text, on_line.pop(new, [])) for kind, old, new, text in preview.rows]
        pages[preview.path] = ChangedPage(preview.path, preview, lines)
    for path, page in pages.items():
        page.unplaced = [judged for on_one_line in found[path].values() for judged in on_one_line]
    return list(pages.values())
