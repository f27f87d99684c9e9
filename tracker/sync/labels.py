"""Polls the issues that have an event's label. ``issue_comments.py`` reads their comments."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from django.utils import timezone

from tracker.actions.github.labels import follow_moved_issue, note_held_back, save_cursor, store_issues
from tracker.actions.importing.issues import Place, place_of
from tracker.github.client import Client
from tracker.github.errors import GitHubError, NotFound, RateLimited
from tracker.github.snapshots import IssueSnapshot
from tracker.models import Repository, TaskIssue, TrackingLabel
from tracker.models.status import IssueState
from tracker.sync.issue_comments import FeedCursor, read_issue_comments
from tracker.sync.repositories import read_repository

MOST_PAGES = 50
# If more issues than this leave at once, and fewer stay, the label was probably renamed.
MANY_ISSUES = 10


@dataclass(frozen=True)
class Listing:
    """The issues with a label in one repository, and the ETag of each page."""

    issues: list[IssueSnapshot] = field(default_factory=list)
    etags: list[str] = field(default_factory=list)
    is_whole: bool = True


def list_issues(client: Client, repository: str, label: str) -> Listing:
    issues: dict[int, IssueSnapshot] = {}
    etags: list[str] = []
    has_more = True
    while has_more and len(etags) < MOST_PAGES:
        page = client.labelled_issues(repository, label, len(etags) + 1)
        assert page, "only a conditional request goes unanswered"
        for issue in page.items:
            if issue.has_label(label) and not issue.is_pull:
                issues.setdefault(issue.number, replace(issue, repository=repository))
        etags.append(page.etag)
        has_more = bool(page.next_url)
    return Listing([issues[number] for number in sorted(issues)], etags, not has_more)


def read_label(client: Client, label: TrackingLabel) -> None:
    """Reads every repository. If one fails, the others are still read, and then its error is raised."""
    repositories = list(label.event.repositories.order_by("pk"))
    read_at = timezone.now()
    listings: dict[Repository, Listing | None] = {}
    unlabelled: list[Place] = []
    failure = None
    for repository in repositories:
        try:
            listing = _changed_listing(client, label, repository)
            if listing:
                unlabelled += _follow_missing(client, label, repository, listing, repositories)
            listings[repository] = listing
        except RateLimited:
            raise
        except GitHubError as error:
            failure = error
    removed = TaskIssue.objects.filter(task__event=label.event, has_label=True)
    unlabelled += map(place_of, removed.exclude(repository__in=repositories).select_related("repository"))
    snapshots = [issue for listing in listings.values() if listing for issue in listing.issues]
    if snapshots or unlabelled:
        store_issues(label, snapshots, unlabelled, read_at)
    for repository, listing in listings.items():
        if listing:
            save_cursor(label, repository, _cursor(label, repository) | {"etags": listing.etags})
    feeds = {repository: FeedCursor(**_cursor(label, repository).get("feed", {})) for repository in listings}
    for repository, feed in read_issue_comments(client, label, feeds).items():
        save_cursor(label, repository, _cursor(label, repository) | {"feed": asdict(feed)})
    if failure:
        raise failure


def _cursor(label: TrackingLabel, repository: Repository) -> dict[str, Any]:
    return dict(label.cursors.get(str(repository.pk), {}))


def _changed_listing(client: Client, label: TrackingLabel, repository: Repository) -> Listing | None:
    """Returns the issues, or None if nothing has changed.

    Two pages tell that: an issue that changes moves to the first, and one that leaves shortens the last.
    """
    if etags := _cursor(label, repository).get("etags"):
        pages = sorted({1, len(etags)})
        if not any(client.labelled_issues(repository.name, label.name, n, etags[n - 1]) for n in pages):
            return None
    read_repository(client, repository)  # It may have become private, or have a new name.
    return list_issues(client, repository.name, label.name)


def _follow_missing(
    client: Client,
    label: TrackingLabel,
    repository: Repository,
    listing: Listing,
    watched: Sequence[Repository],
) -> list[Place]:
    """Returns the tasks' issues that have lost the label or are gone. It follows those that have moved.

    It asks about each one, because an issue can also slip between two pages while they are read.
    """
    known = TaskIssue.objects.filter(task__event=label.event, repository=repository, has_label=True)
    listed = {issue.number for issue in listing.issues}
    missing_numbers = set(known.values_list("number", flat=True)) - listed if listing.is_whole else set()
    is_too_many = len(missing_numbers) > max(MANY_ISSUES, len(listed))
    note_held_back(label, repository, len(missing_numbers) if is_too_many else 0)
    if is_too_many:
        return []
    by_name = {other.name.lower(): other for other in watched}
    unlabelled = []
    for issue in known.filter(number__in=missing_numbers).select_related("repository", "task__event"):
        try:
            snapshot, _etag = client.issue(repository.name, issue.number)
        except NotFound:
            snapshot = None
        home = by_name.get(snapshot.repository.lower()) if snapshot else None
        if not (snapshot and home and snapshot.has_label(label.name)):
            unlabelled.append(place_of(issue))
            if snapshot and home == repository and snapshot.state == IssueState.COMPLETED:
                listing.issues.append(snapshot)  # It was finished before it lost the label.
        elif home != repository:
            follow_moved_issue(issue, home, snapshot.number)
    return unlabelled
