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

# A line may need a fix from several rules, and gets one a pass.
_MOST_PASSES = 20


def run(options: Namespace) -> int:
    return run_command(_run, options)


def _run(options: Namespace, cache: Cache) -> int:
    report, fixed = _lint(options, cache)
    print(OUTPUT_FORMATS[options.format](report), end="", flush=True)
    if options.format == "text":
        print(_summary(report, fixed), file=sys.stderr)
    return int(
        any(finding.severity == Severity.ERROR for findings in report.values() for finding in findings)
    )


def _lint(options: Namespace, cache: Cache) -> tuple[Report, int]:
    if options.fix and options.head:
        raise UsageError(_("--fix changes the work tree, so it cannot go with --head."))
    workspace = find_workspace(options.repo, options.paths)
    git, blobs = workspace.git, dict[str, bytes]()
    tree = open_tree(workspace, options.head, blobs)
    # A change may not choose the rules that it is judged by.
    configured = Commit(git, options.base, blobs) if options.base else tree
    config = read_config(configured, options.profile, tree.files, cache)
    loader = Loader(cache, options.jobs or cores())
    library = open_library(options.source, cache) if options.source else None
    previous = None
    if options.base:
        before = Commit(git, git.merge_base(options.base, options.head or "HEAD"), blobs)
        previous = Project(before, config, loader, library)
    _require_paths(workspace, tree, previous.tree if previous else tree)

    def checked() -> Report:
        return check(Project(tree, config, loader, library, previous), workspace.wants, set(options.apart))

    report, fixed = checked(), 0
    for _pass in range(_MOST_PASSES if options.fix else 0):
        if not (count := sum(apply_fixes(git.directory / path, found) for path, found in report.items())):
            break
        report, fixed = checked(), fixed + count
    return report, fixed


def _require_paths(workspace: Workspace, *trees: Tree) -> None:
    for path in filter(None, workspace.wanted):
        if not (any(tree.may_hold(path) for tree in trees) or (workspace.git.directory / path).exists()):
            raise UsageError(_("There is no file or folder %(path)s.") % {"path": path})


def _summary(report: Report, fixed: int) -> str:
    findings = [finding for found in report.values() for finding in found]
    counts = Counter(finding.severity.value for finding in findings)
    counts.update(pages=len(report), fixed=fixed, fixable=sum(bool(finding.fix) for finding in findings))
    parts = [_("Pages checked: %(pages)d. Errors: %(error)d, warnings: %(warning)d, style: %(style)d.")]
    parts += [_("Fixed: %(fixed)d.")] if fixed else []
    parts += [_("--fix can correct %(fixable)d.")] if counts["fixable"] else []
    return " ".join(parts) % counts
