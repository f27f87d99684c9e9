"""Polling a tracking issue's comments. Every page is asked for, since no list reports a deletion."""

from typing import Any

from tracker.actions.comments import remember_pages, store_comments
from tracker.github.client import PAGE_SIZE, Client
from tracker.github.snapshots import CommentSnapshot
from tracker.models import TrackingIssue
from tracker.sync.pulls import read_latest_pulls


def read_comments(client: Client, issue: TrackingIssue) -> None:
    repository = issue.repository.name
    known = {page["url"]: page for page in issue.comment_pages}
    pages: list[dict[str, Any]] = []
    comments: list[CommentSnapshot] = []
    url = ""
    while url or not pages:
        page = client.comments(repository, issue.number, url, known.get(url, {}).get("etag", ""))
        if page:
            comments += page.items
            # A full last page stays the same when a new page begins after it.
            etag = page.etag if page.next_url or len(page.items) < PAGE_SIZE else ""
            known[url] = {
                "url": url,
                "etag": etag,
                "next": page.next_url,
                "ids": [item.id for item in page.items],
            }
        pages.append(known[url])
        url = known[url]["next"]
    if pages == issue.comment_pages and not comments:
        return

    seen = {id_ for page_facts in pages for id_ in page_facts["ids"]}
    missing = set(issue.event.commands.values_list("comment_id", flat=True)) - seen
    # A deletion during the walk moves a comment onto a page already read, so absence proves nothing.
    deleted = [id_ for id_ in sorted(missing) if not client.comment_exists(repository, id_)]
    if comments:
        # Whether a task is free depends on pull requests that may have opened or closed just now.
        for watched in issue.event.repositories.all():
            read_latest_pulls(client, watched)
    store_comments(issue, comments, deleted)
    remember_pages(issue, pages)
