"""``docathon lint``."""

import json
import os
import sys
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path, PurePosixPath

from tracker.language import LANGUAGE
from tracker.language import gettext as _
from tracker.lint.engine import new_findings
from tracker.lint.findings import Finding, Severity
from tracker.lint.profiles import PROFILES, suggested_profile
from tracker.lint.trees import Git, GitError


def run(options: Namespace) -> int:
    if options.memory_limit:
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (options.memory_limit, options.memory_limit))
    try:
        before, after = _pages(options)
    except GitError as error:
        print(_("git could not read the repository: %(reason)s") % {"reason": error}, file=sys.stderr)
        return 2
    profile = PROFILES.get(options.profile) if options.profile else suggested_profile(after)
    findings = list(new_findings(before, after, profile))
    if options.format == "json":
        print(json.dumps({"findings": [_as_json(finding) for finding in findings]}))
    else:
        for finding in findings:
            print("{path}:{line}: {severity}: {message} ({rule})".format(**_as_json(finding)))
    return int(any(finding.severity == Severity.ERROR for finding in findings))


def _pages(options: Namespace) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """The pages to compare with, and the pages to check."""
    # A partial clone would otherwise fetch what it lacks.
    offline = os.environ | {"GIT_ALLOW_PROTOCOL": ""}
    git = Git(options.repo, offline)
    root = (
        options.repo if options.head else Path(os.fsdecode(git.run("rev-parse", "--show-toplevel")).strip())
    )
    git = Git(root, offline)
    if not options.head:
        before = git.read(git.pages(git.merge_base(options.base, "HEAD"))) if options.base else {}
        after = {path: content for path, content in git.work_tree().items() if before.get(path) != content}
    elif options.base:
        before, after = map(git.read, git.changed_pages(options.base, options.head))
    else:
        before, after = {}, git.read(git.pages(options.head))
    wanted = [os.path.relpath((options.repo / path).resolve(), root.resolve()) for path in options.paths] or [
        "."
    ]
    return before, {
        path: page for path, page in after.items() if any(map(PurePosixPath(path).is_relative_to, wanted))
    }


def _as_json(finding: Finding) -> dict[str, object]:
    message = finding.message.zh_hans if LANGUAGE == "zh-hans" else finding.message.en
    return asdict(finding) | {"message": message, "messages": asdict(finding.message), "fix": None}
