"""``--base``: which pages a change affects, and which findings it introduced."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from urllib.parse import quote

from tracker.lint.findings import Finding, Severity
from tracker.lint.formats import MARKDOWN, format_of
from tracker.lint.project import Project, label_index

_SIMILAR_ENOUGH = 0.6  # for one line to count as an edit of another
_COMPARED_CHARACTERS = 300


def affected_pages(project: Project, previous: Project) -> list[str]:
    """Return the pages that changed, and those that may refer to something that changed or was removed."""
    paths = [
        path for path in project.inputs | previous.inputs if not project.tree.shares(path, previous.tree)
    ]
    after = project.read(project.inputs.intersection(paths))
    before = previous.read(previous.inputs.intersection(paths))
    changed = {path for path in paths if _with_lf(after.get(path)) != _with_lf(before.get(path))}
    new_labels = label_index({path: after[path] for path in changed & after.keys()})
    old_labels = label_index({path: before[path] for path in changed & before.keys()})
    words = {_search_word(label) for label in old_labels if old_labels[label] != new_labels.get(label)}
    for name in _names_of_files(project, previous, changed & before.keys()):
        words |= {name, quote(name, safe="#", errors="surrogateescape")}
    words.discard("")
    referring = project.mentioning(*words) if words else []
    return sorted(changed.union(referring).intersection(project.pages))


def _search_word(label: str) -> str:
    """Return the longest part of a label that a text search is sure to find.

    A page can break a label over two lines, and the search ignores the case only of ASCII letters.
    """
    return str(max(re.findall(r"[!-~\u3000-\uffff]+", label), key=len, default=label))


def _names_of_files(project: Project, previous: Project, edited: set[str]) -> Iterator[str]:
    """Yield what a page writes to use a removed file, an anchor of an edited page, or an edited include."""
    removed = set(previous.tree.files).difference(project.tree.files)
    if removed:
        removed |= previous.tree.folders - project.tree.folders
    for path in removed:
        yield posixpath.splitext(posixpath.basename(path))[0]
    for path in edited:
        name = posixpath.basename(path)
        if format_of(path) is MARKDOWN:
            stem = name.rpartition(".")[0]
            yield from (f"{name}#", f"{stem}.html#", f"{stem}#")
        elif previous.is_fragment(path):
            yield name


def _with_lf(content: bytes | None) -> bytes | None:
    return None if content is None else content.replace(b"\r\n", b"\n")


def former_paths(project: Project, previous: Project, paths: list[str]) -> dict[str, str]:
    """Return the path that each page had before the change. New pages are left out.

    A page counts as moved if more than half of its lines were in one page that is now gone.
    """
    former = {path: path for path in paths if path in previous.inputs}
    added = set(paths) - former.keys()
    if not added:
        return former
    removed = previous.read(previous.inputs - project.inputs)
    removed_by_content = {content: path for path, content in removed.items()}
    removed_by_line = defaultdict(list)
    for path in sorted(removed):
        for line in set(previous.lines(path)):
            removed_by_line[line].append(path)
    for path in added:
        lines = {line for line in project.lines(path) if line.strip()}
        shared_lines = Counter(old_path for line in lines for old_path in removed_by_line[line])
        if not shared_lines:
            continue
        [(most_similar, count)] = shared_lines.most_common(1)
        if count * 2 > len(lines):
            former[path] = removed_by_content.get(project.content(path), most_similar)
    return former


def new_findings(findings: list[Finding], old_findings: list[Finding]) -> Iterator[Finding]:
    """Yield the findings that the page did not have before on a line with the same text.

    An old error on an edited line becomes a warning. It is worth fixing, but the author did not make it.
    """
    old_lines: dict[str, Counter[str]] = defaultdict(Counter)  # by subject
    for finding in old_findings:
        old_lines[finding.subject][finding.line_text] += 1
    unmatched = []
    for finding in findings:
        if old_lines[finding.subject][finding.line_text] > 0:
            old_lines[finding.subject][finding.line_text] -= 1
        else:
            unmatched.append(finding)
    for finding in unmatched:
        remaining = old_lines[finding.subject]
        if finding.severity == Severity.ERROR and (old_text := _similar_line(finding.line_text, remaining)):
            remaining[old_text] -= 1
            yield finding._replace(severity=Severity.WARNING)
        else:
            yield finding


def _similar_line(text: str, old_lines: Counter[str]) -> str | None:
    """Return the first old line of which this text could be an edit."""
    from difflib import SequenceMatcher  # Most runs never need it.

    for old_text, count in old_lines.items():
        if count > 0:
            matcher = SequenceMatcher(None, old_text[:_COMPARED_CHARACTERS], text[:_COMPARED_CHARACTERS])
            if matcher.ratio() > _SIMILAR_ENOUGH:
                return old_text
    return None
