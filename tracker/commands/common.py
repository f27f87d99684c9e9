"""What several commands share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex
from typing import IO

from tracker import refusals
from tracker.models import Event


def event_named(slug: str) -> Event:
    if event := Event.objects.filter(slug=slug).first():
        return event
    slugs = ", ".join(Event.objects.order_by("slug").values_list("slug", flat=True)) or "-"
    raise refusals.UNKNOWN_EVENT(slug=slug, slugs=slugs)


@contextmanager
def whole_file(path: Path, mode: int = 0o666) -> Iterator[IO[bytes]]:
    """Yields a temporary file to write. The file is renamed to ``path`` only when it is complete."""
    if path.exists() and not path.is_file():  # such as /dev/stdout
        with path.open("wb") as device:
            yield device
        return
    path = path.resolve()
    partial = path.with_name(f".docathon-{token_hex(4)}.part")
    if path.exists():
        mode = path.stat().st_mode
    try:
        with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
