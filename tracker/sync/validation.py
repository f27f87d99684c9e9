"""Checks the pages of a pull request. They are untrusted, so restricted child processes read them."""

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
from tracker.github.mirror_reading import PullDiff, read_pictures, read_pull_diff
from tracker.lint.cli.common import cores
from tracker.models import Event, Finding, PullRequest, Repository, Run
from tracker.sync.child_processes import MEMORY_BYTES, ChildFailed, reading_options, run_child
from tracker.sync.mirrors import pages_mirror, prune_mirrors, remote_of, source_mirror

SECONDS = 60
MAX_FINDINGS = 500
MAX_PREVIEWS = 30
MAX_PLACES = 5000  # that fit in one argument of a command
# With more child processes at once, they would use up their time limit while waiting for a core.
_cores = BoundedSemaphore(max(2, cores()))
logger = logging.getLogger(__name__)


def validate(pull: PullRequest) -> None:
    """Fetches and checks the head commit, unless its last run is still valid.

    A failed fetch is recorded, and the error is raised so that the job is retried.
    """
    repository = pull.repository
    events = _events_of(pull)
    profiles = [event.profile for event in events if event.profile]
    options = [f"--profile={profiles[0]}"] if profiles else []
    source = _library_source(events, repository)
    basis = " ".join([pull.base_ref, *options, str(source.pk) if source else ""])
    runs = Run.objects.current().filter(pull=pull, basis=basis)
    if runs.exclude(failure__in=[Run.Failure.FETCH, Run.Failure.SOURCE]).exists():
        return
    prune_mirrors()  # Each worker has its own mirrors, and the prune job reaches only one worker.
    mirror = pages_mirror(repository)
    remote = remote_of(repository)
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


def check(
    pull: PullRequest,
    repo: Path,
    options: Collection[str] = (),
    fetch: Callable[[Collection[str]], None] = lambda blobs: None,
    lacking: str = "",
    basis: str = "",
) -> None:
    """Checks a pull request that is already fetched into ``repo``, and saves the run.

    ``fetch`` downloads the pictures of the previews. ``lacking`` is a failure to record even if the check
    works.
    """
    change = read_pull_diff(repo, pull.base_sha, pull.head_sha)
    result = RunResult(lacking, change.paths, change.committed_at, basis=basis)
    if not change.paths:
        store_run(pull, result)
        return
    _add_findings(result, pull, repo, options)
    # If the previews fail, keep the findings. If the pictures fail, keep the previews.
    with suppress(ChildFailed, GitError):
        _add_previews(result, pull, repo, change, fetch)
    store_run(pull, result)


def _events_of(pull: PullRequest) -> list[Event]:
    """Returns the events whose settings decide how the pull request is checked, oldest first."""
    if linking := list(Event.objects.filter(tasks__links__pull=pull).distinct().order_by("pk")):
        return linking
    if with_intake := list(Event.objects.filter(intake__pull=pull).order_by("pk")):
        return with_intake
    return list(pull.repository.events.exclude(paths=[]).order_by("pk"))


def _library_source(events: list[Event], docs: Repository) -> Repository | None:
    for event in events:
        if event.source_repository and _may_be_quoted(event.source_repository, docs):
            return event.source_repository
    return None


def _add_findings(result: RunResult, pull: PullRequest, repo: Path, options: Collection[str]) -> None:
    lint = ["docathon", "lint", *reading_options(), *options]
    lint += [f"--repo={repo}", f"--base={pull.base_sha}", f"--head={pull.head_sha}"]
    dismissed = {place for places in pull.dismissals.values_list("places", flat=True) for place in places}
    lint.append(f"--apart={' '.join(sorted(dismissed)[:MAX_PLACES])}")
    try:
        report = _child(pull, lint)
    except ChildFailed as failed:
        result.failure = failed.failure
        return
    severities = Finding.Severity.values
    most_severe_first = sorted(report["findings"], key=lambda finding: severities.index(finding["severity"]))
    result.pages = report["pages"]
    result.findings = most_severe_first[:MAX_FINDINGS]
    result.findings_left_out = len(most_severe_first) - len(result.findings)


def _add_previews(
    result: RunResult,
    pull: PullRequest,
    repo: Path,
    change: PullDiff,
    fetch: Callable[[Collection[str]], None],
) -> None:
    finding_lines: dict[str, list[int]] = {path: [] for path in change.pages}
    for finding in result.findings:
        finding_lines.setdefault(finding["path"], []).append(finding["line"])
    if not finding_lines:
        return
    request = {
        "repo": str(repo),
        "start": change.start,
        "head": pull.head_sha,
        "memory": MEMORY_BYTES,
        "pages": dict(list(finding_lines.items())[:MAX_PREVIEWS]),
        "former_paths": change.former_paths,
    }
    answer = _child(pull, ["tracker.preview"], json.dumps(request))
    result.previews = answer["previews"]
    if answer["pictures"]:
        fetch(answer["pictures"])
        result.pictures = read_pictures(repo, answer["pictures"])


def _child(pull: PullRequest, module: list[str], stdin: str = "") -> Any:
    try:
        with _cores:
            return run_child(module, stdin=stdin, seconds=SECONDS)
    except ChildFailed as failed:
        logger.warning("%s failed on %s: %r", module[0], pull.ref, failed.stderr)
        raise


def _may_be_quoted(source: Repository, docs: Repository) -> bool:
    """Returns whether findings may quote the library's source. Every event of ``docs`` shows them."""
    is_unread = not source.github_id  # It cannot be fetched yet, so the check will be made again.
    return is_unread or not source.private or not docs.events.exclude(repositories=source).exists()
