"""Runs code that reads untrusted pages in a child process, without credentials and with limited resources."""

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
        self.failure = failure
        self.stderr = stderr


def reading_options() -> list[str]:
    """Returns the options that the site always passes to ``docathon lint`` and ``docathon scan``."""
    cache = settings.DATA_DIR / "cache"
    return ["--format=json", "--jobs=1", f"--memory-limit={MEMORY_BYTES}", f"--cache-dir={cache}"]


def run_child(
    module: list[str], *, seconds: float, stdin: str = "", on_progress: Callable[[int], None] | None = None
) -> Any:
    """Runs a Python module and returns its answer, or raises ChildFailed.

    The child's last line of output is the answer, as JSON. Any line before that is a percentage of progress.
    """
    environment = {"PATH": os.environ.get("PATH", os.defpath), "PYTHONPATH": str(settings.BASE_DIR)}
    command = [sys.executable, "-P", "-m", *module]
    last_line = b""
    with TemporaryFile() as input_file, TemporaryFile() as errors:
        input_file.write(stdin.encode())
        input_file.seek(0)
        with subprocess.Popen(
            command, env=environment, stdin=input_file, stdout=subprocess.PIPE, stderr=errors
        ) as child:
            timer = Timer(seconds, child.kill)
            timer.start()
            for line in child.stdout or ():
                last_line = line
                if on_progress and line.strip().isdigit():
                    on_progress(int(line))
        timed_out = timer.finished.is_set()
        timer.cancel()
        errors.seek(0)
        stderr = errors.read()[-2000:].decode(errors="replace")
    if timed_out:
        raise ChildFailed(Run.Failure.LIMIT, stderr)
    if last_line.startswith(b"{"):
        return json.loads(last_line)
    raise ChildFailed(Run.Failure.CONFIG if "[tool.docathon]" in stderr else Run.Failure.CRASH, stderr)
