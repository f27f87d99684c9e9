"""Runs the rules over a project."""

from collections.abc import Callable, Iterable, Set

from tracker.lint.comparison import affected_pages, new_findings, origins
from tracker.lint.findings import Fault, Finding, Fix, Severity
from tracker.lint.formats.page import Outline
from tracker.lint.grouping import grouped
from tracker.lint.limits import OutOfTime, time_limit
from tracker.lint.project import Project
from tracker.lint.rules.page.ignore_comments import without_ignored
from tracker.lint.rules.project import library_source, mismatches, names, overviews, references

Report = dict[str, list[Finding]]

SECONDS = 10
_TOO_MANY = Fault(
    "page-unreadable",
    Severity.ERROR,
    "This page has too many labels and references to check in time. Split it.",
    "本页的标签和引用过多，无法及时检查完。请拆分。",
)
_TREE_RULES = (
    references.unresolved,
    names.duplicate_labels,
    names.object_names,
    names.inplace_parameters,
    mismatches.reference_texts,
    mismatches.inplace_pointers,
    overviews.unlisted_page,
    overviews.contents,
    overviews.placement,
    library_source.examples,
    library_source.signatures,
)


def check(project: Project, is_wanted: Callable[[str], bool], apart: Set[str] = frozenset()) -> Report:
    """The findings on each page that was checked. After a change, only those that it introduced."""
    previous = project.previous
    paths = affected_pages(project, previous) if previous else project.pages
    wanted = [path for path in paths if is_wanted(path) and not project.config.excludes(path)]
    report = _report(project, wanted, is_change=bool(previous))
    if previous:
        old_paths = origins(project, previous, [path for path, findings in report.items() if findings])
        known = _report(previous, old_paths.values(), is_change=True)
        for path, old in old_paths.items():
            report[path] = list(new_findings(report[path], known[old]))
    return {
        path: grouped(path, found, project.lines(path), apart) if found else []
        for path, found in report.items()
    }


def _report(project: Project, paths: Iterable[str], *, is_change: bool) -> Report:
    report = {}
    for page in project.outlines(paths):
        found = without_ignored(_findings(page, project), page.ignores, tell=is_change)
        wanted = (finding for finding in dict.fromkeys(found) if finding.rule in project.config.rules)
        report[page.path] = sorted(wanted, key=lambda finding: finding[:4])
    return report


def _findings(page: Outline, project: Project) -> list[Finding]:
    try:
        with time_limit(SECONDS):
            found = [*page.findings, *(finding for rule in _TREE_RULES for finding in rule(page, project))]
    except OutOfTime:
        return [_TOO_MANY.at(1)]
    lines = project.lines(page.path) if found else []
    if (site := project.site_of(page.path)) and site.has_other_domain:
        found = [each for each in found if each.rule != "signature-syntax" or "py:" in lines[each.line - 1]]
    return [
        each._replace(
            line_text=lines[each.line - 1].strip(),
            fix=each.fix if _can_be_applied(each.fix, page, lines) else None,
        )
        for each in found
    ]


def _can_be_applied(fix: Fix | None, page: Outline, lines: list[str]) -> bool:
    """Any edit would shift the columns of a table that is drawn."""
    return not fix or (
        fix.line not in page.drawn_lines and list(fix.lines) != lines[fix.line - 1 : fix.end_line]
    )
