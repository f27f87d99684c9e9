"""Polling a repository's pull requests: from the latest change back to where the last walk began.

A walk that runs downwards can meet an item twice but never skips one, and can stop at any page.
"""

from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

from django.db.models import Min

from tracker.actions.links import note_missing_pull, waiting_links
from tracker.actions.pulls import hide_repository, store_pulls, store_repository
from tracker.github.client import Client
from tracker.github.errors import GitHubError, NotFound, RateLimited
from tracker.models import Job, Repository

PAGES_PER_TURN = 10
LISTED_PULLS_PER_TURN = 5
OVERLAP_SECONDS = 120


@dataclass(frozen=True)
class Coverage:
    """Every change between these Unix times is stored, and the first page had this ETag."""

    start: float = 0
    end: float = 0
    etag: str = ""


@dataclass(frozen=True)
class Cursor:
    covered: Coverage = field(default_factory=Coverage)
    # The rest describes a walk that is under way.
    next_url: str = ""
    goal: Coverage = field(default_factory=Coverage)
    stop_at: float = 0
    reached: float = 0
    count: int = 0

    @classmethod
    def of(cls, repository: Repository) -> Self:
        spans: dict[str, Any] = {
            name: Coverage(**repository.cursor.get(name, {})) for name in ("covered", "goal")
        }
        return cls(**repository.cursor | spans)

    @property
    def fraction(self) -> float:
        """How far the walk has come, by the dates that it has passed."""
        return min(1, (self.goal.end - self.reached) / max(1, self.goal.end - self.stop_at))


def cursor_of(job: Job) -> Cursor:
    return Cursor.of(Repository.objects.get(pk=job.subject)) if job.kind == Job.Kind.PULLS else Cursor()


def read_pulls(client: Client, repository: Repository) -> bool:
    """Read some pages, and say whether that finished a walk."""
    cursor = Cursor.of(repository)
    if not cursor.next_url:
        read_repository(client, repository)
    for _ in range(PAGES_PER_TURN):
        cursor = _read_page(client, repository, cursor)
        if not cursor.next_url:
            _read_listed_pulls(client, repository)
            return True
    return False


def read_latest_pulls(client: Client, repository: Repository) -> None:
    """What changed a moment ago, ahead of the repository's own poll."""
    read_repository(client, repository)
    if page := client.pulls(repository.name, etag=Cursor.of(repository).covered.etag):
        store_pulls(repository, page.items)


def _read_listed_pulls(client: Client, repository: Repository) -> None:
    """Those that a list shows as under way, but that are older than the walk reaches."""
    numbers = waiting_links(repository).values_list("listed_number", flat=True).distinct()
    for number in filter(None, numbers[:LISTED_PULLS_PER_TURN]):
        try:
            store_pulls(repository, [client.pull(repository.name, number)])
        except NotFound:
            note_missing_pull(repository, number)
        except RateLimited:
            raise
        except GitHubError:
            continue  # The list's word stands until the next poll, and the repository is not failing.


def read_repository(client: Client, repository: Repository) -> None:
    try:
        snapshot, etag = client.repository(repository.name, repository.etag)
        if snapshot and repository.github_id not in (None, snapshot.id):
            # It was renamed, and another has taken its name.
            snapshot, etag = client.repository_by_id(repository.github_id or 0), ""
    except NotFound:
        hide_repository(repository)
        raise
    if snapshot:
        store_repository(repository, snapshot, etag)


def _read_page(client: Client, repository: Repository, cursor: Cursor) -> Cursor:
    if cursor.next_url:
        page = client.pulls(repository.name, cursor.next_url)
    else:
        since = repository.events.aggregate(since=Min("since"))["since"].timestamp()
        # An event that began earlier than the others needs a walk further back.
        covered = cursor.covered if 0 < cursor.covered.start <= since else Coverage(since, since)
        page = client.pulls(repository.name, etag=covered.etag)
        if page:
            latest = max((pull.updated_at.timestamp() for pull in page.items), default=covered.end)
            goal = Coverage(covered.start, latest, page.etag)
            cursor = Cursor(cursor.covered, goal=goal, stop_at=covered.end - OVERLAP_SECONDS)
    if not page:
        return cursor
    reached = min((pull.updated_at.timestamp() for pull in page.items), default=cursor.goal.end)
    if page.next_url and reached >= cursor.stop_at:
        cursor = replace(
            cursor, next_url=page.next_url, reached=reached, count=cursor.count + len(page.items)
        )
    else:
        cursor = Cursor(cursor.goal)
    store_pulls(repository, page.items, asdict(cursor))
    return cursor
