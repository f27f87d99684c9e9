"""Merges the findings of a mistake that a page repeats many times, so that its author is told once."""

from collections import defaultdict
from collections.abc import Set

from tracker.lint.findings import Finding, Fix, Message, Severity

_FEWEST_REPEATS = 5
_MOST_LINES_NAMED = 18
_ALSO = Message("  The same problem is on lines {lines}.", "第 {lines} 行有同样的问题。")


def grouped(path: str, findings: list[Finding], lines: list[str], apart: Set[str]) -> list[Finding]:
    """Return the findings in the order of their lines, with repeated ones merged.

    Findings at the places in ``apart`` are merged only with each other.
    """
    groups: dict[object, list[Finding]] = defaultdict(list)
    for index, finding in enumerate(findings):
        if finding.severity == Severity.STYLE:
            groups[index].append(finding)  # Never merged: the site shows all style findings together anyway.
        else:
            is_apart = bool(apart) and not apart.isdisjoint(finding.places(path))
            groups[finding.severity, finding.subject, is_apart].append(finding)
    kept = []
    for group in groups.values():
        if len(group) >= _FEWEST_REPEATS:
            kept.append(_merged(group, lines))
        else:
            kept += group
    return sorted(kept, key=lambda finding: finding.line)


def _merged(group: list[Finding], lines: list[str]) -> Finding:
    also = tuple(finding.line for finding in group[1:])
    named = ", ".join(str(line) for line in also[:_MOST_LINES_NAMED])
    if len(also) > _MOST_LINES_NAMED:
        named += " …"
    fix = _joined([finding.fix for finding in group if finding.fix], lines)
    line_text = "\n".join(finding.line_text for finding in group)
    return group[0].with_sentence(_ALSO, lines=named)._replace(also=also, fix=fix, line_text=line_text)


def _joined(fixes: list[Fix], lines: list[str]) -> Fix | None:
    """Return one fix that does all of these, except any that overlaps an earlier one."""
    if not fixes:
        return None
    start, end, new = fixes[0]
    joined = list(new)
    for fix in fixes[1:]:
        if fix.line > end:
            joined += [*lines[end : fix.line - 1], *fix.lines]
            end = fix.end_line
    return Fix(start, end, tuple(joined))
