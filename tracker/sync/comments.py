"""Polls a tracking issue. It asks for every page of comments, because GitHub does not report deletions."""

from contextlib import suppress
from hashlib import sha256
from typing import Any

from tracker.actions.github.comments import remember_pages, store_comments
from tracker.actions.github.issue_rows import follow_issue, follow_transfer
from tracker.actions.github.repositories import keep_private, repository_named
from tracker.github.client import PAGE_SIZE, Client
from tracker.github.errors import GitHubError, Gone, NotFound
from tracker.github.snapshots import CommentSnapshot, IssueSnapshot
from tracker.models import Event, TrackingIssue
from tracker.site_config import has_credentials
from tracker.sync.pulls import read_latest_pulls
from tracker.sync.repositories import read_repository


def read_comments(client: Client, issue: TrackingIssue) -> None:
    _read_issue(client, issue)
    repository = issue.repository.name
    pages, comments = _read_pages(client, issue)
    if pages == issue.comment_pages and not comments:
        return

    seen = {id_ for page in pages for id_ in page["ids"]}
    missing = set(issue.event.commands.values_list("comment_id", flat=True)) - seen
    # A deletion while we read can move another comment to a page that we already read. So ask about each.
    deleted = [id_ for id_ in sorted(missing) if not client.comment_exists(repository, id_)]
    if comments:
        catch_up_on_pulls(client, issue.event)
    store_comments(
        issue, comments, deleted, lambda login: has_credentials() and client.is_maintainer(repository, login)
    )
    remember_pages(issue, pages)


def catch_up_on_pulls(client: Client, event: Event) -> None:
    """Whether a task is free depends on pull requests that may have opened or closed just now."""
    for watched in event.repositories.all():
        with suppress(GitHubError):  # The repository's own poll reports the error.
            read_latest_pulls(client, watched)


def _read_pages(client: Client, issue: TrackingIssue) -> tuple[list[dict[str, Any]], list[CommentSnapshot]]:
    """Returns a summary of each page of comments, and the comments that are new or have changed."""
    old_pages = issue.comment_pages
    known_versions = {version for old_page in old_pages for version in old_page.get("versions", ())}
    pages: list[dict[str, Any]] = []
    comments: list[CommentSnapshot] = []
    while not pages or pages[-1]["has_more"]:
        index = len(pages)
        summary = old_pages[index] if index < len(old_pages) else {"etag": ""}
        page = client.comments(issue.repository.name, issue.number, index + 1, summary["etag"])
        if page:
            comments += [comment for comment in page.items if _version(comment) not in known_versions]
            summary = {
                "etag": page.etag,
                # A full last page does not change when a new page starts after it. So ask for that one too.
                "has_more": bool(page.next_url) or len(page.items) >= PAGE_SIZE,
                "ids": [comment.id for comment in page.items],
                "versions": [_version(comment) for comment in page.items],
            }
        pages.append(summary)
    return pages, comments


def _version(comment: CommentSnapshot) -> str:
    """Returns a digest of the comment. It includes the login, so that a renamed author counts as a change."""
    login = comment.author.login if comment.author else None
    fields = (comment.id, login, comment.updated_at.isoformat(), comment.body)
    return sha256(ascii(fields).encode()).hexdigest()[:12]


def _read_issue(client: Client, issue: TrackingIssue) -> None:
    try:
        snapshot, etag = client.issue(issue.repository.name, issue.number, issue.etag)
        if snapshot and snapshot.repository.lower() != issue.repository.name.lower():
            _follow_move(client, issue, snapshot)
    except Gone:
        raise
    except NotFound:  # The issue may have moved to a place that the public cannot read.
        keep_private(Event.objects.filter(pk=issue.event_id))
        raise
    if snapshot:
        follow_issue(issue, snapshot.body, etag)
    elif not (issue.follows_work or issue.rows_problem):
        follow_issue(issue, issue.body, issue.etag)


def _follow_move(client: Client, issue: TrackingIssue, snapshot: IssueSnapshot) -> None:
    """Follows an issue whose repository was renamed, or that was transferred to another repository."""
    read_repository(client, issue.repository)
    if snapshot.repository.lower() == issue.repository.name.lower():
        return  # Its repository was only renamed.
    destination = repository_named(snapshot.repository)
    read_repository(client, destination)
    # Only an administrator may use the site's credentials to read another private repository.
    if destination.private and not destination.events.filter(pk=issue.event_id).exists():
        raise NotFound("transferred to a private repository")
    follow_transfer(issue, destination, snapshot.number)
