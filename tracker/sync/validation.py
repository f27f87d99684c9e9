"""Validating a pull request. Its pages are untrusted, so a confined child process reads them."""

import json
import logging
import os
import subprocess
import sys
from pathlib import Path

from django.conf import settings

from tracker.actions.runs import store_run
from tracker.github.mirror import fetch_change
from tracker.lint.trees import GitError
from tracker.models import Event, PullRequest, Run

SECONDS = 60
MEMORY_BYTES = 1_000_000_000
MAX_FINDINGS = 500
logger = logging.getLogger(__name__)


def validate(pull: PullRequest) -> None:
    """Fetch and check the head commit. A failed fetch is recorded, and raised so that it is tried again."""
    repository = pull.repository
    mirror = settings.DATA_DIR / "mirrors" / f"{repository.pk}.git"
    try:
        pages = fetch_change(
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
    check(pull, mirror, pages)


def check(pull: PullRequest, git_directory: Path, pages: int) -> None:
    events = Event.objects.filter(tasks__links__pull=pull).exclude(profile="").order_by("pk")
    command = [sys.executable, "-P", "-m", "docathon", "lint"]
    command += ["--format=json", f"--memory-limit={MEMORY_BYTES}"]
    command += [f"--repo={git_directory}", f"--base={pull.base_sha}", f"--head={pull.head_sha}"]
    command += [f"--profile={profile}" for profile in events.values_list("profile", flat=True)[:1]]
    without_credentials = {"PATH": os.environ.get("PATH", os.defpath), "PYTHONPATH": str(settings.BASE_DIR)}
    try:
        child = subprocess.run(
            command, env=without_credentials, capture_output=True, timeout=SECONDS, check=False
        )
        findings = json.loads(child.stdout)["findings"]
    except subprocess.TimeoutExpired:
        store_run(pull, failure=Run.Failure.LIMIT)
    except json.JSONDecodeError:
        logger.warning("Could not check %s: %r", pull.ref, child.stderr[-2000:])
        store_run(pull, failure=Run.Failure.CRASH)
    else:
        errors_first = sorted(findings, key=lambda finding: finding["severity"] != "error")
        store_run(pull, pages=pages, findings=errors_first[:MAX_FINDINGS])
