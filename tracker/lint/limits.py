"""Limits on time and memory, because pages are untrusted."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfTime(BaseException):
    """The time limit was reached. This is not an Exception, so that a parser cannot catch it."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise OutOfTime after this much processor time. An outer limit is paused meanwhile.

    With clock time, a busy machine would give different findings.
    """
    if sys.platform == "win32":
        yield
        return

    def stop(*_: object) -> None:
        raise OutOfTime

    signal.signal(signal.SIGVTALRM, stop)
    outer, _ = signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, outer)


def limit_memory(most_bytes: int) -> None:
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
