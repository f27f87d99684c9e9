"""Polls a repository's pull requests.

A "walk" reads the pages from the latest change back to where the previous walk began. In that direction it
may see a pull request twice, but it never skips one, and it can stop at any page.
"""

from dataclasses import asdict, replace

from django.db.models import Min, Q

from tracker.actions import job_queue
from tracker.actions.github.links import note_missing_pull, waiting_links
from tracker.actions.github.pulls import hide_pull, store_pulls
from tracker.github.client import Client, Page
from tracker.github.errors import GitHubError, NotFound, RateLimited
from tracker.github.snapshots import PullSnapshot
from tracker.jobs.kinds import JobKind
from tracker.models import PullRequest, Repository
from tracker.queries.polling import Coverage, Cursor
from tracker.sync.repositories import read_repository

PAGES_PER_RUN = 10
LISTED_PULLS_PER_RUN = 5
OVERLAP_SECONDS = 120


def read_pulls(client: Client, repository: Repository) -> bool:
    """Reads some pages. Returns whether that finished a walk."""
    cursor = Cursor.of(repository)
    if not cursor.next_url:
        read_repository(client, repository)
    for _ in range(PAGES_PER_RUN):
        cursor = _read_page(client, repository, cursor)
        if not cursor.next_url:
            _read_listed_pulls(client, repository)
            return True
    return False


def read_latest_pulls(client: Client, repository: Repository) -> None:
    """Reads the most recent changes now, without waiting for the repository's own poll."""
    read_repository(client, repository)
    if page := client.pulls(repository.name, etag=Cursor.of(repository).covered.etag):
        store_pulls(repository, page.items)


def hide_if_gone(client: Client, pull: PullRequest) -> None:
    try:
        client.pull(pull.repository.name, pull.number)
    except NotFound:
        follow_missing_pull(client, pull)


def follow_missing_pull(client: Client, pull: PullRequest) -> None:
    read_repository(client, pull.repository)  # This raises if the whole repository cannot be read.
    hide_pull(pull)


def _read_listed_pulls(client: Client, repository: Repository) -> None:
    """Reads the pull requests that a task list links, but that are too old for the walk to reach."""
    numbers = waiting_links(repository).values_list("listed_number", flat=True).distinct()
    for number in filter(None, numbers[:LISTED_PULLS_PER_RUN]):
        try:
            store_pulls(repository, [client.pull(repository.name, number)])
        except NotFound:
            note_missing_pull(repository, number)
        except RateLimited:
            raise
        except GitHubError:
            continue  # Keep the list's status until the next poll. The repository is not failing.


def _read_page(client: Client, repository: Repository, cursor: Cursor) -> Cursor:
    """Reads and saves one page. Returns the cursor for the next page."""
    if cursor.next_url:
        page = client.pulls(repository.name, cursor.next_url)
    else:
        since = repository.events.aggregate(since=Min("since"))["since"].timestamp()
        # An event that began earlier than the others needs a walk further back.
        is_far_enough = 0 < cursor.covered.start <= since
        covered = cursor.covered if is_far_enough else Coverage(since, since)
        page = client.pulls(repository.name, etag=covered.etag)
        if page:
            _ask_about_missing_pulls(client, repository, page)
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


def _ask_about_missing_pulls(client: Client, repository: Repository, first_page: Page[PullSnapshot]) -> None:
    """Checks the pull requests that should be on the first page but are not. They may be hidden."""
    missing = repository.pulls.filter(is_hidden=False).exclude(state=PullRequest.State.MERGED)
    missing = missing.exclude(number__in=[pull.number for pull in first_page.items])
    if first_page.next_url and first_page.items:
        missing = missing.filter(updated_at__gt=first_page.items[-1].updated_at)
    is_shown = Q(links__isnull=False) | Q(intake__isnull=False)
    for pull in missing.filter(is_shown).distinct():
        if pull.state == PullRequest.State.OPEN:
            job_queue.request(JobKind.DETAILS, [pull.pk])
        else:
            hide_if_gone(client, pull)
