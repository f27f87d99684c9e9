"""Pages are untrusted, so child processes read them: with no credentials, and limits on time and memory."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from tempfile import TemporaryFile
from threading import Timer
from typing import Any

from django.conf import settings

from tracker.models import Run

MEMORY_BYTES = 1_000_000_000


class ChildFailed(Exception):
    def __init__(self, failure: Run.Failure, stderr: str) -> None:
        self.failure, self.stderr = failure, stderr


def reading_options() -> list[str]:
    cache = settings.DATA_DIR / "cache"
    return ["--format=json", "--jobs=1", f"--memory-limit={MEMORY_BYTES}", f"--cache-dir={cache}"]


def run_child(
    module: list[str], *, seconds: float, stdin: str = "", on_progress: Callable[[int], None] | None = None
) -> Any:
    """Its answer is a line of JSON. Any line before that is a percentage."""
    environment = {"PATH": os.environ.get("PATH", os.defpath), "PYTHONPATH": str(settings.BASE_DIR)}
    command, answer = [sys.executable, "-P", "-m", *module], b""
    with TemporaryFile() as given, TemporaryFile() as errors:
        given.write(stdin.encode())
        given.seek(0)
        with subprocess.Popen(
            command, env=environment, stdin=given, stdout=subprocess.PIPE, stderr=errors
        ) as child:
            (timer := Timer(seconds, child.kill)).start()
            for answer in child.stdout or ():
                if on_progress and answer.strip().isdigit():
                    on_progress(int(answer))
        is_late = timer.finished.is_set()
        timer.cancel()
        errors.seek(0)
        stderr = errors.read()[-2000:].decode(errors="replace")
    if answer.startswith(b"{") and not is_late:
        return json.loads(answer)
    failure = Run.Failure.CONFIG if "[tool.docathon]" in stderr else Run.Failure.CRASH
    raise ChildFailed(Run.Failure.LIMIT if is_late else failure, stderr)
