"""Proposes a task for each page that has faults, or for each public object that has no page."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from tracker.lint.config import matches
from tracker.lint.engine import check
from tracker.lint.findings import Severity
from tracker.lint.project import Project
from tracker.lint.python.library import Library

MISSING = "missing"
_PAGES_PER_STEP = 250
_WHOLE_MODULE = re.compile(rb"(?:automodule::|automodule\}|^:::) *([\w.]+)", re.MULTILINE)


class Proposal(NamedTuple):
    title: str
    path: str  # empty where no convention says where the page belongs
    faults: str  # MISSING, or the names of rules


def faulty_pages(
    project: Project, only: Sequence[str], rules: Collection[str], show_progress: Callable[[int, int], None]
) -> Iterator[Proposal]:
    """Yield a task for each page with findings of these rules. Without rules, for each page with errors."""
    pages = [path for path in project.pages if not only or matches(path, only)]
    for start in range(0, len(pages), _PAGES_PER_STEP):
        show_progress(start, len(pages))
        batch = set(pages[start : start + _PAGES_PER_STEP])
        for path, findings in check(project, batch.__contains__).items():
            if rules:
                broken = {finding.rule for finding in findings if finding.rule in rules}
            else:
                broken = {finding.rule for finding in findings if finding.severity == Severity.ERROR}
            if broken:
                yield Proposal(path, path, " ".join(sorted(broken)))


def missing_pages(project: Project, library: Library, only: Sequence[str]) -> Iterator[Proposal]:
    """Yield a task for each public object of the library that is not documented."""
    profile = project.profile
    is_documented = _has_own_page(project) if profile.page else _is_mentioned(project)
    roots = [root for path in project.pages if (root := profile.root_of(path)) is not None]
    root = max(set(roots), key=roots.count, default=None)
    names = set(library.public_names(profile.package))
    for name in sorted(_outermost(names, library), key=lambda name: name.rpartition(".")):
        path = profile.page_of(name, root) or ""
        is_wanted = not only or matches(name, only) or (path and matches(path, only))
        if is_wanted and not is_documented(name):
            yield Proposal(name, path, MISSING)


def _outermost(names: set[str], library: Library) -> Iterator[str]:
    """Yield the names, except where a package further up exports the same object under a shorter name."""
    for name in names:
        *modules, last = name.split(".")
        shorter = (".".join([*modules[:end], last]) for end in range(1, len(modules)))
        if not any(other in names and library.find(other) is library.find(name) for other in shorter):
            yield name


def _has_own_page(project: Project) -> Callable[[str], bool]:
    documented = {project.profile.object_of(path) for path in project.pages}
    return lambda name: name in documented


def _is_mentioned(project: Project) -> Callable[[str], bool]:
    """Return a test for projects without a profile: does any page mention the object, or its whole module?"""
    text = b"\n".join(project.read(project.pages).values())
    words, modules = set(re.findall(rb"\w+", text)), set(_WHOLE_MODULE.findall(text))

    def is_mentioned(name: str) -> bool:
        module, _, last = name.encode().rpartition(b".")
        return last in words or module in modules

    return is_mentioned
