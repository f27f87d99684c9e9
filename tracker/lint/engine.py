"""Checks a project: loads its pages, runs the project rules, and decides which findings to report."""

from collections.abc import Callable, Iterable, Set

from tracker.lint.comparison import affected_pages, former_paths, new_findings
from tracker.lint.findings import Finding, Fix
from tracker.lint.formats import format_of
from tracker.lint.formats.page import Outline
from tracker.lint.grouping import grouped
from tracker.lint.limits import OutOfTime, time_limit
from tracker.lint.project import Project
from tracker.lint.rules import project_rules
from tracker.lint.rules.page import unreadable
from tracker.lint.rules.page.ignore_comments import without_ignored

Report = dict[str, list[Finding]]  # by the path of the page

SECONDS = 10


def check(project: Project, is_wanted: Callable[[str], bool], apart: Set[str] = frozenset()) -> Report:
    """Return the findings of each page that was checked. For a change, return only the new findings.

    ``apart`` has the places of dismissed findings, which must not be grouped with others.
    """
    previous = project.previous
    paths = affected_pages(project, previous) if previous else project.pages
    wanted = [path for path in paths if is_wanted(path) and not project.config.excludes(path)]
    report = _report(project, wanted, is_change=previous is not None)
    if previous:
        old_paths = former_paths(project, previous, [path for path, findings in report.items() if findings])
        old_report = _report(previous, old_paths.values(), is_change=True)
        for path, old_path in old_paths.items():
            report[path] = list(new_findings(report[path], old_report[old_path]))
    for path, findings in report.items():
        if findings:
            report[path] = grouped(path, findings, project.lines(path), apart)
    return report


def _report(project: Project, paths: Iterable[str], *, is_change: bool) -> Report:
    report = {}
    for page in project.outlines(paths):
        findings = without_ignored(_all_findings(page, project), page.ignores, warn_if_hidden=is_change)
        distinct = dict.fromkeys(findings)
        reported = [finding for finding in distinct if project.config.reports(finding)]
        report[page.path] = sorted(reported, key=_order)
    return report


def _order(finding: Finding) -> tuple[object, ...]:
    # The subject comes before the message, so that new wording does not change the order.
    return finding.line, finding.rule, finding.severity, finding.subject, finding.message


def _all_findings(page: Outline, project: Project) -> list[Finding]:
    """Return the findings of the page rules and the project rules, each with the text of its line."""
    findings = list(page.findings)
    rules = project_rules(format_of(page.path))
    try:
        with time_limit(SECONDS):
            for rule in rules:
                findings += rule(page, project)
    except OutOfTime:
        return [unreadable.TOO_MANY_REFERENCES.at(1)]
    if not findings:
        return []
    site, lines = project.site_of(page.path), project.lines(page.path)
    kept = []
    for finding in findings:
        text = lines[finding.line - 1]
        if finding.rule == "signature-syntax" and site and site.has_other_domain and "py:" not in text:
            continue  # A page rule cannot know that this site's signatures are not Python.
        fix = finding.fix if finding.fix and _can_be_applied(finding.fix, page, lines) else None
        kept.append(finding._replace(line_text=text.strip(), fix=fix))
    return kept


def _can_be_applied(fix: Fix, page: Outline, lines: list[str]) -> bool:
    if fix.line in page.drawn_lines:
        return False  # Any edit would shift the table's columns.
    return list(fix.lines) != lines[fix.line - 1 : fix.end_line]
