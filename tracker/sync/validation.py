"""Validating a pull request. Its pages are untrusted, so confined child processes read them."""

import json
import logging
import os
import subprocess
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db.models import Q

from tracker.actions.runs import Result, store_run
from tracker.github.changes import read_change, read_pictures
from tracker.github.mirror import fetch_blobs, fetch_change, fetch_source
from tracker.lint.git import GitError
from tracker.models import Event, Finding, PullRequest, Repository, Run

SECONDS = 60
MEMORY_BYTES = 1_000_000_000
MAX_FINDINGS = 500
MAX_PREVIEWS = 30
logger = logging.getLogger(__name__)


class _ChildFailed(Exception):
    def __init__(self, failure: Run.Failure) -> None:
        self.failure = failure


def validate(pull: PullRequest) -> None:
    """Fetch and check the head commit. A failed fetch is recorded, and raised so that it is tried again."""
    repository, mirrors = pull.repository, settings.DATA_DIR / "mirrors"
    events = list(
        Event.objects.filter(Q(tasks__links__pull=pull) | Q(intake__pull=pull)).distinct().order_by("pk")
    )
    events = events or list(repository.events.exclude(paths=[]).order_by("pk"))
    options = [f"--profile={event.profile}" for event in events if event.profile][:1]
    mirror = mirrors / f"{repository.pk}.git"
    remote = {"clone_url": repository.clone_url, "token": settings.GITHUB_TOKEN}
    try:
        fetch_change(mirror, **remote, number=pull.number, base=pull.base_sha, head=pull.head_sha)
    except GitError:
        store_run(pull, Result(failure=Run.Failure.FETCH))
        raise
    fetch = partial(fetch_blobs, mirror, **remote, head=pull.head_sha)
    sources = (event.source_repository for event in events if event.source_repository)
    if source := next((source for source in sources if _may_be_quoted(source, repository)), None):
        library = mirrors / f"{source.pk}-source.git"
        try:
            if fetch_source(library, clone_url=source.clone_url, token=settings.GITHUB_TOKEN):
                options.append(f"--source={library}")
        except GitError:
            check(pull, mirror, options, fetch, lacking=Run.Failure.SOURCE)
            raise
    check(pull, mirror, options, fetch)


def _may_be_quoted(source: Repository, docs: Repository) -> bool:
    """Findings quote the source, and show in every event that has the pull request."""
    return not source.private or not docs.events.exclude(repositories=source).exists()


def check(
    pull: PullRequest,
    repo: Path,
    options: Collection[str] = (),
    fetch: Callable[[Collection[str]], None] = lambda blobs: None,
    lacking: str = "",
) -> None:
    change = read_change(repo, pull.base_sha, pull.head_sha)
    result = Result(lacking, change.paths, change.committed_at)
    lint = ["docathon", "lint", "--format=json", "--jobs=1", f"--memory-limit={MEMORY_BYTES}", *options]
    lint += [f"--repo={repo}", f"--base={pull.base_sha}", f"--head={pull.head_sha}"]
    try:
        report = _child(pull, [*lint, f"--cache-dir={settings.DATA_DIR / 'cache'}"])
        gravest_first = sorted(
            report["findings"], key=lambda found: Finding.Severity.values.index(found["severity"])
        )
        result.pages, result.findings = report["pages"], gravest_first[:MAX_FINDINGS]
    except _ChildFailed as failed:
        result.failure = failed.failure
    pages: dict[str, list[int]] = {path: [] for path in change.pages}
    for finding in result.findings:
        pages.setdefault(finding["path"], []).append(finding["line"])
    request = {"repo": str(repo), "start": change.start, "head": pull.head_sha, "memory": MEMORY_BYTES}
    # The findings stand without their previews, and those without their pictures.
    with suppress(_ChildFailed, GitError):
        if shown := dict(list(pages.items())[:MAX_PREVIEWS]):
            answer = _child(pull, ["tracker.preview"], json.dumps(request | {"pages": shown}))
            result.previews = answer["previews"]
            if answer["pictures"]:
                fetch(answer["pictures"])
                result.pictures = read_pictures(repo, answer["pictures"])
    store_run(pull, result)


def _child(pull: PullRequest, module: list[str], stdin: str = "") -> Any:
    without_credentials = {"PATH": os.environ.get("PATH", os.defpath), "PYTHONPATH": str(settings.BASE_DIR)}
    command = [sys.executable, "-P", "-m", *module]
    try:
        child = subprocess.run(
            command,
            input=stdin.encode(),
            env=without_credentials,
            capture_output=True,
            timeout=SECONDS,
            check=False,
        )
        return json.loads(child.stdout)
    except subprocess.TimeoutExpired:
        raise _ChildFailed(Run.Failure.LIMIT) from None
    except json.JSONDecodeError:
        logger.warning("%s failed on %s: %r", module[0], pull.ref, child.stderr[-2000:])
        raise _ChildFailed(
            Run.Failure.CONFIG if b"[tool.docathon]" in child.stderr else Run.Failure.CRASH
        ) from None
