"""Says where the local git mirrors of each repository are, and deletes the unused ones."""

import shutil
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from filelock import FileLock, Timeout

from tracker.models import Repository
from tracker.sync.client import github

KEEP_UNUSED = timedelta(days=14)
KEEP_UNUSED_IF_BLOATED = timedelta(hours=1)
MOST_PACKS = 1000


def pages_mirror(repository: Repository) -> Path:
    return Path(settings.DATA_DIR, "mirrors", f"{repository.pk}.git")


def source_mirror(repository: Repository) -> Path:
    """Returns the path of the mirror of a library's source. It is separate because it is shallow."""
    return Path(settings.DATA_DIR, "mirrors", f"{repository.pk}-source.git")


def commits_mirror(repository: Repository) -> Path:
    """Returns the path of the mirror of commit messages. It is separate because it has no trees."""
    return Path(settings.DATA_DIR, "mirrors", f"{repository.pk}-commits.git")


def remote_of(repository: Repository) -> dict[str, str]:
    return {"clone_url": repository.clone_url, "token": github().token_for(repository.name)}


def prune_mirrors() -> None:
    """Deletes the mirrors that were not used for some time. They are fetched again when needed.

    Every fetch adds a pack, and many packs make git slow. So a mirror with many packs is deleted sooner.
    """
    for mirror in Path(settings.DATA_DIR, "mirrors").glob("*.git"):
        with suppress(Timeout, FileNotFoundError), FileLock(mirror.with_suffix(".lock"), timeout=0):
            unused_for = timedelta(seconds=time.time() - (mirror / "config").stat().st_mtime)
            is_bloated = sum(1 for _ in mirror.glob("objects/pack/*.pack")) > MOST_PACKS
            if unused_for > (KEEP_UNUSED_IF_BLOATED if is_bloated else KEEP_UNUSED):
                shutil.rmtree(mirror)
