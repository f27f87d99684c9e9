"""A mistake made all over a page is one thing to tell its author, not twenty."""

from collections import defaultdict
from collections.abc import Set

from tracker.lint.findings import Finding, Fix, Message, Severity

_FEWEST_REPEATS = 5
_MOST_LINES_NAMED = 18
_ALSO = Message(" The same holds on lines {lines}.", "第 {lines} 行有同样的问题。")


def grouped(path: str, findings: list[Finding], lines: list[str], apart: Set[str]) -> list[Finding]:
    """The findings at the places ``apart`` join no others. Style is shown as one batch anyway."""
    groups = defaultdict(list)
    for index, finding in enumerate(findings):
        is_apart = bool(apart) and not apart.isdisjoint(finding.places(path))
        key = index if finding.severity == Severity.STYLE else (finding.severity, finding.subject, is_apart)
        groups[key].append(finding)
    kept = [[_merged(group, lines)] if len(group) >= _FEWEST_REPEATS else group for group in groups.values()]
    return sorted((finding for group in kept for finding in group), key=lambda finding: finding.line)


def _merged(group: list[Finding], lines: list[str]) -> Finding:
    first, also = group[0], tuple(finding.line for finding in group[1:])
    named = ", ".join(map(str, also[:_MOST_LINES_NAMED])) + " …" * (len(also) > _MOST_LINES_NAMED)
    fix = _joined([finding.fix for finding in group if finding.fix], lines)
    return first.with_sentence(_ALSO, lines=named)._replace(
        also=also, fix=fix, line_text="\n".join(each.line_text for each in group)
    )


def _joined(fixes: list[Fix], lines: list[str]) -> Fix | None:
    if not fixes:
        return None
    start, end, new = fixes[0]
    joined = list(new)
    for fix in fixes[1:]:
        if fix.line > end:
            joined += [*lines[end : fix.line - 1], *fix.lines]
            end = fix.end_line
    return Fix(start, end, tuple(joined))
