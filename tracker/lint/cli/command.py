"""``docathon lint``."""

import sys
from argparse import Namespace
from collections import Counter

from tracker.language import gettext as _
from tracker.lint.cli.common import cores, open_tree, run_command
from tracker.lint.cli.fixes import apply_fixes
from tracker.lint.cli.output import OUTPUT_FORMATS
from tracker.lint.cli.workspace import Workspace, find_workspace
from tracker.lint.config import UsageError, read_config
from tracker.lint.engine import Report, check
from tracker.lint.files.cache import Cache
from tracker.lint.files.trees import Commit, Tree
from tracker.lint.findings import Severity
from tracker.lint.loader import Loader
from tracker.lint.project import Project
from tracker.lint.python.library import open_library

# A line can need fixes from several rules, but gets only one in each pass.
_MOST_PASSES = 20


def run(options: Namespace) -> int:
    return run_command(_run, options)


def _run(options: Namespace, cache: Cache) -> int:
    report, fixed = _lint(options, cache)
    print(OUTPUT_FORMATS[options.format](report), end="", flush=True)
    if options.format == "text":
        print(_summary(report, fixed), file=sys.stderr)
    severities = {finding.severity for findings in report.values() for finding in findings}
    return 1 if Severity.ERROR in severities else 0


def _lint(options: Namespace, cache: Cache) -> tuple[Report, int]:
    """Return the report, and the number of fixes that were applied before it."""
    if options.fix and options.head:
        raise UsageError(_("--fix changes the work tree, so it cannot go with --head."))
    workspace = find_workspace(options.repo, options.paths)
    git = workspace.git
    blobs: dict[str, bytes] = {}
    tree = open_tree(workspace, options.head, blobs)
    # The configuration comes from the base, so that a change cannot turn off the rules that check it.
    configured = Commit(git, options.base, blobs) if options.base else tree
    config = read_config(configured, options.profile, tree.files, cache)
    loader = Loader(cache, options.jobs or cores())
    library = open_library(options.source, cache) if options.source else None
    previous = None
    if options.base:
        before = Commit(git, git.merge_base(options.base, options.head or "HEAD"), blobs)
        previous = Project(before, config, loader, library)
    _require_paths(workspace, tree, previous.tree if previous else tree)

    def check_tree() -> Report:
        return check(Project(tree, config, loader, library, previous), workspace.wants, set(options.apart))

    report = check_tree()
    fixed = 0
    if options.fix:
        for _pass in range(_MOST_PASSES):
            count = sum(apply_fixes(git.directory / path, findings) for path, findings in report.items())
            if count == 0:
                break
            fixed += count
            report = check_tree()
    return report, fixed


def _require_paths(workspace: Workspace, *trees: Tree) -> None:
    """Raise UsageError if a path on the command line does not exist."""
    for path in workspace.wanted:
        if not path or any(tree.may_hold(path) for tree in trees):
            continue
        if not (workspace.git.directory / path).exists():
            raise UsageError(_("There is no file or folder %(path)s.") % {"path": path})


def _summary(report: Report, fixed: int) -> str:
    findings = [finding for found in report.values() for finding in found]
    counts = Counter(finding.severity.value for finding in findings)
    counts.update(pages=len(report), fixed=fixed, fixable=sum(bool(finding.fix) for finding in findings))
    parts = [_("Pages checked: %(pages)d. Errors: %(error)d, warnings: %(warning)d, style: %(style)d.")]
    if fixed:
        parts.append(_("Fixed: %(fixed)d."))
    if counts["fixable"]:
        parts.append(_("--fix can correct %(fixable)d."))
    return " ".join(parts) % counts
