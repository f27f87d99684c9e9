"""Polling a tracking issue. Every page of comments is asked for, since no list reports a deletion."""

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
    pages: list[dict[str, Any]] = []
    comments: list[CommentSnapshot] = []  # that are new or have changed
    versions = {version for page_facts in issue.comment_pages for version in page_facts.get("versions", ())}
    # A full last page stays the same when a new page begins after it, so the one after it is asked for too.
    while not pages or pages[-1]["has_more"]:
        known = next(iter(issue.comment_pages[len(pages) :]), {"etag": ""})
        if page := client.comments(repository, issue.number, len(pages) + 1, known["etag"]):
            comments += [item for item in page.items if _version(item) not in versions]
            has_more = bool(page.next_url) or len(page.items) >= PAGE_SIZE
            known = {
                "etag": page.etag,
                "has_more": has_more,
                "ids": [item.id for item in page.items],
                "versions": list(map(_version, page.items)),
            }
        pages.append(known)
    if pages == issue.comment_pages and not comments:
        return

    seen = {id_ for page_facts in pages for id_ in page_facts["ids"]}
    missing = set(issue.event.commands.values_list("comment_id", flat=True)) - seen
    # A deletion during the walk moves a comment onto a page already read, so absence proves nothing.
    deleted = [id_ for id_ in sorted(missing) if not client.comment_exists(repository, id_)]
    if comments:
        # Whether a task is free depends on pull requests that may have opened or closed just now.
        for watched in issue.event.repositories.all():
            with suppress(GitHubError):  # Its own poll reports that.
                read_latest_pulls(client, watched)
    store_comments(
        issue, comments, deleted, lambda login: has_credentials() and client.is_maintainer(repository, login)
    )
    remember_pages(issue, pages)


def _version(comment: CommentSnapshot) -> str:
    """The login is in it, so that a renaming is seen."""
    facts = (
        comment.id,
        comment.author and comment.author.login,
        comment.updated_at.isoformat(),
        comment.body,
    )
    return sha256(ascii(facts).encode()).hexdigest()[:12]


def _read_issue(client: Client, issue: TrackingIssue) -> None:
    try:
        snapshot, etag = client.issue(issue.repository.name, issue.number, issue.etag)
        if snapshot and snapshot.repository.lower() != issue.repository.name.lower():
            _follow_move(client, issue, snapshot)
    except Gone:
        raise
    except NotFound:  # It is where the public cannot read it.
        keep_private(Event.objects.filter(pk=issue.event_id))
        raise
    if snapshot:
        follow_issue(issue, snapshot.body, etag)


def _follow_move(client: Client, issue: TrackingIssue, snapshot: IssueSnapshot) -> None:
    """Only an administrator may point the site's credentials at another private repository."""
    read_repository(client, issue.repository)
    if snapshot.repository.lower() == issue.repository.name.lower():
        return  # Its repository was only renamed.
    read_repository(client, home := repository_named(snapshot.repository))
    if home.private and not home.events.filter(pk=issue.event_id).exists():
        raise NotFound("transferred to a private repository")
    follow_transfer(issue, home, snapshot.number)
