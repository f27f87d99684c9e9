from pathlib import Path

from django.conf import settings

from tracker.models import Repository
from tracker.sync.client import github


def pages_mirror(repository: Repository) -> Path:
    return Path(settings.DATA_DIR, "mirrors", f"{repository.pk}.git")


def source_mirror(repository: Repository) -> Path:
    """Apart from the pages, because it is shallow."""
    return Path(settings.DATA_DIR, "mirrors", f"{repository.pk}-source.git")


def remote_of(repository: Repository) -> dict[str, str]:
    return {"clone_url": repository.clone_url, "token": github().token_for(repository.name)}
