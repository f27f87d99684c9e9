"""What a change touches, and which findings it introduced."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from urllib.parse import quote

from tracker.lint.findings import Finding, Severity
from tracker.lint.formats import MARKDOWN, format_of
from tracker.lint.project import Project, label_index

_REWRITTEN = 0.6  # how alike two lines are, for one to be an edit of the other
_COMPARED_CHARACTERS = 300


def affected_pages(project: Project, previous: Project) -> list[str]:
    """The pages that changed, and those that may lean on something that has changed or gone."""
    suspects = [
        path for path in project.inputs | previous.inputs if not project.tree.shares(path, previous.tree)
    ]
    after, before = (side.read(side.inputs.intersection(suspects)) for side in (project, previous))
    changed = {path for path in suspects if _text(after.get(path)) != _text(before.get(path))}
    new, old = (label_index({path: side[path] for path in changed & side.keys()}) for side in (after, before))
    # Other pages may break a label over two lines, and the search folds the case of ASCII alone.
    words = {
        max(re.findall(r"[!-~\u3000-\uffff]+", label), key=len, default=label)
        for label, paths in old.items()
        if paths != new.get(label)
    }
    for name in _names_of_files(project, previous, changed & before.keys()):
        words |= {name, quote(name, safe="#", errors="surrogateescape")}
    leaning = project.mentioning(*filter(None, words)) if words else []
    return sorted(changed.union(leaning).intersection(project.pages))


def _names_of_files(project: Project, previous: Project, edited: set[str]) -> Iterator[str]:
    """What a page would say to use a file that has gone, an edited page's anchor, or an edited include."""
    removed = set(previous.tree.files).difference(project.tree.files)
    for path in removed | (previous.tree.folders - project.tree.folders if removed else set()):
        yield posixpath.splitext(posixpath.basename(path))[0]
    for path in edited:
        name = posixpath.basename(path)
        if format_of(path) is MARKDOWN:
            stem = name.rpartition(".")[0]
            yield from (f"{name}#", f"{stem}.html#", f"{stem}#")
        elif previous.is_fragment(path):
            yield name


def _text(content: bytes | None) -> bytes | None:
    return content and content.replace(b"\r\n", b"\n")


def former_paths(project: Project, previous: Project, paths: list[str]) -> dict[str, str]:
    """Each page's path before the change. A moved page shares most of its lines with one that is gone."""
    found = {path: path for path in paths if path in previous.inputs}
    added = set(paths) - found.keys()
    removed = previous.read(previous.inputs - project.inputs if added else ())
    same, homes = {content: path for path, content in removed.items()}, defaultdict(list)
    for path in sorted(removed):
        for line in set(previous.lines(path)):
            homes[line].append(path)
    for path in added:
        lines = {line for line in project.lines(path) if line.strip()}
        for home, shared in Counter(home for line in lines for home in homes[line]).most_common(1):
            if shared * 2 > len(lines):
                found[path] = same.get(project.content(path), home)
    return found


def new_findings(found: list[Finding], known: list[Finding]) -> Iterator[Finding]:
    """A finding is old if the same was found on a line of the same text, wherever that line is now.

    An old fault on a rewritten line is worth mending, but it is not the author's error.
    """
    old: dict[str, Counter[str]] = defaultdict(Counter)
    for finding in known:
        old[finding.subject][finding.line_text] += 1
    unseen = []
    for finding in found:
        texts, text = old[finding.subject], finding.line_text
        texts[text] -= 1
        unseen += [(finding, text)] if texts[text] < 0 else []
    for finding, text in unseen:
        texts = old[finding.subject]
        if finding.severity == Severity.ERROR and (
            edited := next((t for t in +texts if _alike(t, text)), None)
        ):
            texts[edited] -= 1
            yield finding._replace(severity=Severity.WARNING)
        else:
            yield finding


def _alike(one: str, other: str) -> bool:
    return (
        SequenceMatcher(None, one[:_COMPARED_CHARACTERS], other[:_COMPARED_CHARACTERS]).ratio() > _REWRITTEN
    )
