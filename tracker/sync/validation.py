"""Validating a pull request. Its pages are untrusted, so a confined child process reads them."""

import json
import logging
import os
import subprocess
import sys
from pathlib import Path

from django.conf import settings

from tracker.actions.runs import store_run
from tracker.github.mirror import fetch_change, fetch_source
from tracker.lint.git import GitError
from tracker.models import Event, Finding, PullRequest, Run

SECONDS = 60
MEMORY_BYTES = 1_000_000_000
MAX_FINDINGS = 500
logger = logging.getLogger(__name__)


def validate(pull: PullRequest) -> None:
    """Fetch and check the head commit. A failed fetch is recorded, and raised so that it is tried again."""
    repository, mirrors = pull.repository, settings.DATA_DIR / "mirrors"
    events = Event.objects.filter(tasks__links__pull=pull).select_related("source_repository").order_by("pk")
    options = [f"--profile={event.profile}" for event in events if event.profile][:1]
    source = next((event.source_repository for event in events if event.source_repository), None)
    mirror = mirrors / f"{repository.pk}.git"
    try:
        fetch_change(
            mirror,
            clone_url=repository.clone_url,
            token=settings.GITHUB_TOKEN,
            number=pull.number,
            base=pull.base_sha,
            head=pull.head_sha,
        )
    except GitError:
        store_run(pull, failure=Run.Failure.FETCH)
        raise
    try:
        library = mirrors / f"{source and source.pk}-source.git"
        if source and fetch_source(library, clone_url=source.clone_url, token=settings.GITHUB_TOKEN):
            options.append(f"--source={library}")
    except GitError:
        check(pull, mirror, *options, lacking=Run.Failure.SOURCE)
        raise
    check(pull, mirror, *options)


def check(pull: PullRequest, git_directory: Path, *options: str, lacking: str = "") -> None:
    command = [sys.executable, "-P", "-m", "docathon", "lint", "--format=json", "--jobs=1", *options]
    command += [f"--memory-limit={MEMORY_BYTES}", f"--cache-dir={settings.DATA_DIR / 'cache'}"]
    command += [f"--repo={git_directory}", f"--base={pull.base_sha}", f"--head={pull.head_sha}"]
    without_credentials = {"PATH": os.environ.get("PATH", os.defpath), "PYTHONPATH": str(settings.BASE_DIR)}
    try:
        child = subprocess.run(
            command, env=without_credentials, capture_output=True, timeout=SECONDS, check=False
        )
        report = json.loads(child.stdout)
    except subprocess.TimeoutExpired:
        store_run(pull, failure=Run.Failure.LIMIT)
    except json.JSONDecodeError:
        logger.warning("Could not check %s: %r", pull.ref, child.stderr[-2000:])
        store_run(
            pull, failure=Run.Failure.CONFIG if b"[tool.docathon]" in child.stderr else Run.Failure.CRASH
        )
    else:
        gravest_first = sorted(
            report["findings"], key=lambda found: Finding.Severity.values.index(found["severity"])
        )
        store_run(pull, pages=report["pages"], findings=gravest_first[:MAX_FINDINGS], failure=lacking)
