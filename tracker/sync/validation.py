"""Validating a pull request. Its pages are untrusted, so confined child processes read them."""

import json
import logging
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import BoundedSemaphore
from typing import Any

from tracker.actions.github.runs import RunResult, store_run
from tracker.git import GitError
from tracker.github.mirror import fetch_blobs, fetch_pull, fetch_python_code
from tracker.github.mirror_reading import read_pictures, read_pull_diff
from tracker.lint.cli.common import cores
from tracker.models import Event, Finding, PullRequest, Repository, Run
from tracker.sync.child_processes import MEMORY_BYTES, ChildFailed, reading_options, run_child
from tracker.sync.mirrors import pages_mirror, prune_mirrors, remote_of, source_mirror

SECONDS = 60
MAX_FINDINGS = 500
MAX_PREVIEWS = 30
MAX_PLACES = 5000  # that fit in one argument of a command
# More at once would use up their time limits in waiting for a core.
_cores = BoundedSemaphore(max(2, cores()))
logger = logging.getLogger(__name__)


def validate(pull: PullRequest) -> None:
    """Fetch and check the head commit, unless its last check still stands.

    A failed fetch is recorded, and raised so that it is tried again.
    """
    repository = pull.repository
    events = (
        list(Event.objects.filter(tasks__links__pull=pull).distinct().order_by("pk"))
        or list(Event.objects.filter(intake__pull=pull).order_by("pk"))
        or list(repository.events.exclude(paths=[]).order_by("pk"))
    )
    options = [f"--profile={event.profile}" for event in events if event.profile][:1]
    sources = (event.source_repository for event in events if event.source_repository)
    source = next((source for source in sources if _may_be_quoted(source, repository)), None)
    basis = " ".join([pull.base_ref, *options, str(source.pk) if source else ""])
    runs = Run.objects.current().filter(pull=pull, basis=basis)
    if runs.exclude(failure__in=[Run.Failure.FETCH, Run.Failure.SOURCE]).exists():
        return
    prune_mirrors()  # Each worker has its own.
    mirror, remote = pages_mirror(repository), remote_of(repository)
    try:
        fetch_pull(mirror, **remote, number=pull.number, base=pull.base_sha, head=pull.head_sha)
    except GitError:
        store_run(pull, RunResult(failure=Run.Failure.FETCH))
        raise
    fetch = partial(fetch_blobs, mirror, **remote, head=pull.head_sha)
    if source:
        library = source_mirror(source)
        try:
            if fetch_python_code(library, **remote_of(source)):
                options.append(f"--source={library}")
        except GitError:
            check(pull, mirror, options, fetch, lacking=Run.Failure.SOURCE)
            raise
    check(pull, mirror, options, fetch, basis=basis)


def _may_be_quoted(source: Repository, docs: Repository) -> bool:
    """Findings quote the source, and show in every event that has the pull request."""
    is_unread = not source.github_id  # It cannot be fetched yet, so the check will be made again.
    return is_unread or not source.private or not docs.events.exclude(repositories=source).exists()


def check(
    pull: PullRequest,
    repo: Path,
    options: Collection[str] = (),
    fetch: Callable[[Collection[str]], None] = lambda blobs: None,
    lacking: str = "",
    basis: str = "",
) -> None:
    change = read_pull_diff(repo, pull.base_sha, pull.head_sha)
    result = RunResult(lacking, change.paths, change.committed_at, basis=basis)
    if not change.paths:
        store_run(pull, result)
        return
    lint = ["docathon", "lint", *reading_options(), *options]
    lint += [f"--repo={repo}", f"--base={pull.base_sha}", f"--head={pull.head_sha}"]
    dismissed = {place for places in pull.dismissals.values_list("places", flat=True) for place in places}
    lint.append(f"--apart={' '.join(sorted(dismissed)[:MAX_PLACES])}")
    try:
        report = _child(pull, lint)
        gravest_first = sorted(
            report["findings"], key=lambda found: Finding.Severity.values.index(found["severity"])
        )
        result.pages, result.findings = report["pages"], gravest_first[:MAX_FINDINGS]
        result.findings_left_out = len(gravest_first) - len(result.findings)
    except ChildFailed as failed:
        result.failure = failed.failure
    pages: dict[str, list[int]] = {path: [] for path in change.pages}
    for finding in result.findings:
        pages.setdefault(finding["path"], []).append(finding["line"])
    request = {"repo": str(repo), "start": change.start, "head": pull.head_sha, "memory": MEMORY_BYTES}
    # The findings stand without their previews, and those without their pictures.
    with suppress(ChildFailed, GitError):
        if shown := dict(list(pages.items())[:MAX_PREVIEWS]):
            request |= {"pages": shown, "former_paths": change.former_paths}
            answer = _child(pull, ["tracker.preview"], json.dumps(request))
            result.previews = answer["previews"]
            if answer["pictures"]:
                fetch(answer["pictures"])
                result.pictures = read_pictures(repo, answer["pictures"])
    store_run(pull, result)


def _child(pull: PullRequest, module: list[str], stdin: str = "") -> Any:
    try:
        with _cores:
            return run_child(module, stdin=stdin, seconds=SECONDS)
    except ChildFailed as failed:
        logger.warning("%s failed on %s: %r", module[0], pull.ref, failed.stderr)
        raise
