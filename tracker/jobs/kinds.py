"""The table of job kinds. Workers and ``docathon sync`` both run from it.

To add a kind, add a row here and its function in ``handlers.py``. Then call ``job_queue.request`` in the
action that causes the work. Every layer may import this module, so it imports none of them.
"""

from datetime import timedelta
from enum import Enum, StrEnum, auto
from typing import Self

SYNC_QUEUE = "sync"
VALIDATION_QUEUE = "validation"
HISTORY_INTERVAL = timedelta(hours=6)


class Subject(Enum):
    """The table whose primary key is in ``Job.subject``."""

    REPOSITORY = auto()
    EVENT = auto()
    PULL = auto()
    PERSON = auto()
    DRAFT = auto()
    SITE = auto()  # The key is 0.


class Uses(Enum):
    """What a job needs from GitHub."""

    API = auto()  # GitHub's API. If such a job fails, so does ``docathon sync``.
    GIT = auto()  # It is slow, so these jobs have a queue and threads of their own.
    NEITHER = auto()


class InSync(Enum):
    """Which jobs of a kind ``docathon sync`` runs."""

    ALL = auto()
    POLL = auto()  # all, each until it has read every page. Open pages show how such a job is doing.
    CHANGED = auto()  # those that were requested or have failed, and a few of the others
    DUE = auto()
    LAST = auto()  # all, when everything else is done
    NONE = auto()


class JobKind(StrEnum):
    """The kinds of job, in the order in which ``docathon sync`` runs them."""

    PULLS = "pulls", "poll_pulls", Subject.REPOSITORY, Uses.API, InSync.POLL
    COMMENTS = "comments", "poll_comments", Subject.EVENT, Uses.API, InSync.POLL
    PEOPLE = "people", "look_up_people", Subject.EVENT, Uses.API, InSync.ALL
    PATHS = "paths", "find_paths", Subject.EVENT, Uses.GIT, InSync.ALL
    INTAKE = "intake", "update_intake", Subject.REPOSITORY, Uses.NEITHER, InSync.ALL
    LINKS = "links", "follow_claims", Subject.EVENT, Uses.NEITHER, InSync.ALL
    FILES = "files", "read_changed_files", Subject.REPOSITORY, Uses.GIT, InSync.ALL
    DETAILS = "details", "read_details", Subject.PULL, Uses.API, InSync.CHANGED
    ENDING = "ending", "read_ending", Subject.PULL, Uses.GIT, InSync.ALL
    VALIDATE = "validate", "validate", Subject.PULL, Uses.GIT, InSync.ALL
    HISTORY = "history", "read_history", Subject.REPOSITORY, Uses.GIT, InSync.DUE
    RESCAN = "rescan", "rescan", Subject.EVENT, Uses.GIT, InSync.ALL
    CLOCK = "clock", "run_clock", Subject.EVENT, Uses.NEITHER, InSync.ALL
    EMAIL = "email", "send_email", Subject.PERSON, Uses.NEITHER, InSync.ALL
    PUBLISH = "publish", "publish", Subject.EVENT, Uses.API, InSync.LAST
    SCAN = "scan", "scan", Subject.DRAFT, Uses.GIT, InSync.NONE
    PRUNE = "prune", "prune", Subject.SITE, Uses.NEITHER, InSync.NONE
    PING = "ping", "ping", Subject.SITE, Uses.NEITHER, InSync.NONE
    HEAVY_PING = "heavy_ping", "ping", Subject.SITE, Uses.GIT, InSync.NONE

    handler: str  # the name of a function in handlers.py
    subject: Subject
    uses: Uses
    in_sync: InSync

    def __new__(cls, stored_name: str, handler: str, subject: Subject, uses: Uses, in_sync: InSync) -> Self:
        kind = str.__new__(cls, stored_name)
        kind._value_ = stored_name
        kind.handler = handler
        kind.subject = subject
        kind.uses = uses
        kind.in_sync = in_sync
        return kind

    @property
    def queue(self) -> str:
        return VALIDATION_QUEUE if self.uses == Uses.GIT else SYNC_QUEUE


POLLS = [kind for kind in JobKind if kind.in_sync == InSync.POLL]


def kinds_about(subject: Subject) -> list[JobKind]:
    return [kind for kind in JobKind if kind.subject == subject]
