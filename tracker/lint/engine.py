"""Runs the rules over a project, and keeps what a change introduced."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from tracker.lint.findings import Finding, Severity
from tracker.lint.grouping import grouped
from tracker.lint.labels import label_index
from tracker.lint.outline import Outline
from tracker.lint.project import Project
from tracker.lint.rules.tree import mismatches, names, overviews, references, source

Report = dict[str, list[Finding]]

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
    source.examples,
    source.signatures,
)


def check(project: Project, is_wanted: Callable[[str], bool]) -> Report:
    """The findings on each page that was checked. After a change, only those that it introduced."""
    previous = project.previous
    paths = _affected(project, previous) if previous else project.pages
    report = _report(
        project, [path for path in paths if is_wanted(path) and not project.config.excludes(path)]
    )
    if previous:
        origins = _origins(project, previous, [path for path, findings in report.items() if findings])
        known = _report(previous, origins.values())
        for path, origin in origins.items():
            report[path] = _new(report[path], project.lines(path), known[origin], previous.lines(origin))
    return {
        path: grouped(findings, project.lines(path)) if findings else [] for path, findings in report.items()
    }


def _report(project: Project, paths: Iterable[str]) -> Report:
    return {page.path: _findings(page, project) for page in project.outlines(paths)}


def _findings(page: Outline, project: Project) -> list[Finding]:
    found = [*page.findings, *(finding for rule in _TREE_RULES for finding in rule(page, project))]
    wanted = (
        finding
        for finding in dict.fromkeys(found)
        if finding.rule in project.config.rules
        and not any(
            finding.line in lines and (not rules or finding.rule in rules) for lines, rules in page.ignores
        )
    )
    return sorted(wanted, key=lambda finding: finding[:4])


def _affected(project: Project, previous: Project) -> list[str]:
    """The pages that changed, and those that may lean on a label, a file or an anchor that has gone."""
    suspects = [
        path for path in project.sources | previous.sources if not project.tree.shares(path, previous.tree)
    ]
    after, before = (side.read(side.sources.intersection(suspects)) for side in (project, previous))
    changed = {path for path in suspects if _text(after.get(path)) != _text(before.get(path))}
    new, old = (label_index({path: side[path] for path in changed & side.keys()}) for side in (after, before))
    gone = {label for label, paths in old.items() if paths != new.get(label)}
    for path in set(previous.tree.files).difference(project.tree.files):
        # A space in an address may be written %20.
        gone.add(posixpath.splitext(posixpath.basename(path))[0].split(" ")[0])
    gone.update(f"{posixpath.basename(path)}#" for path in changed & before.keys() if path.endswith(".md"))
    leaning = project.mentioning(*filter(None, gone)) if gone else []
    return sorted(changed.union(leaning).intersection(project.pages))


def _text(content: bytes | None) -> bytes | None:
    return content and content.replace(b"\r\n", b"\n")


def _origins(project: Project, previous: Project, paths: list[str]) -> dict[str, str]:
    """Each page's path before the change. A moved page shares most of its lines with one that is gone."""
    origins = {path: path for path in paths if path in previous.sources}
    removed = (
        [path for path in previous.pages if path not in project.sources] if len(origins) < len(paths) else []
    )
    same = {content: path for path, content in previous.read(removed).items()}
    homes: dict[str, list[str]] = {}
    for path in removed:
        for line in set(previous.lines(path)):
            homes.setdefault(line, []).append(path)
    for path in set(paths) - origins.keys():
        lines = {line for line in project.lines(path) if line.strip()}
        votes = Counter(home for line in lines for home in homes.get(line, ()))
        for home, shared in votes.most_common(1):
            if shared * 2 > len(lines):
                origins[path] = same.get(project.content(path), home)
    return origins


def _new(found: list[Finding], lines: list[str], known: list[Finding], old_lines: list[str]) -> list[Finding]:
    """A finding is old if the same was found on a line of the same text, wherever that line is now.

    An old fault on a rewritten line is worth mending, but it is not the author's error.
    """

    def on_its_line(finding: Finding, lines: list[str]) -> tuple[object, ...]:
        return finding.message, "".join(lines[finding.line - 1 : finding.line]).strip()

    unmatched = Counter(on_its_line(finding, old_lines) for finding in known)
    unseen = [finding for finding in found if not _take(unmatched, on_its_line(finding, lines))]
    edited = Counter(message for message, _ in unmatched.elements())
    return [
        finding._replace(severity=Severity.WARNING)
        if finding.severity == Severity.ERROR and _take(edited, finding.message)
        else finding
        for finding in unseen
    ]


def _take(counts: Counter[Any], key: object) -> bool:
    counts[key] -= 1
    return counts[key] >= 0
