import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfTime(BaseException):
    """No handler in a parser may catch this."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Counts processor time, so that a busy machine gives the same findings. An outer limit pauses."""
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
