"""Reads the comments on tasks' own issues.

Each repository has one list of its latest comments. That list does not show deletions, and it can be too long
to read. So an issue is read by itself if GitHub counts another number of comments than we have seen.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from tracker.actions.github.comments import store_comments
from tracker.actions.github.labels import note_read_comments
from tracker.github.client import MAX_PAGES, Client
from tracker.github.errors import NotFound
from tracker.github.snapshots import CommentSnapshot
from tracker.models import Repository, TaskIssue, TrackingLabel
from tracker.models.status import IssueState
from tracker.site_config import has_credentials
from tracker.sync.comments import catch_up_on_pulls
from tracker.sync.pulls import OVERLAP_SECONDS

FEED_PAGES = 10


@dataclass(frozen=True)
class FeedCursor:
    etag: str = ""
    newest: float = 0  # the Unix time of the latest change that was read


def read_issue_comments(
    client: Client, label: TrackingLabel, cursors: Mapping[Repository, FeedCursor]
) -> dict[Repository, FeedCursor]:
    """Applies the new, edited and deleted comments in these repositories. Returns their new cursors."""
    issues = TaskIssue.objects.filter(task__event=label.event, repository__in=cursors, has_label=True)
    by_place = {
        (issue.repository_id, issue.number): issue
        for issue in issues.select_related("task", "repository").defer("body")
    }
    seen: dict[TaskIssue, list[CommentSnapshot]] = defaultdict(list)
    new_cursors = {}
    for repository, cursor in cursors.items():
        comments, new_cursors[repository] = _read_feed(client, repository, cursor, label)
        for comment in comments:
            if issue := by_place.get((repository.pk, comment.issue_number)):
                seen[issue].append(comment)
    ids = {issue: sorted({*issue.comment_ids, *(comment.id for comment in seen[issue])}) for issue in seen}
    miscounted = [
        issue for issue in by_place.values() if len(ids.get(issue, issue.comment_ids)) != issue.comment_count
    ]
    for issue in miscounted:
        ids.pop(issue, None)
    whole = []
    try:
        for issue in miscounted:
            seen[issue] = _all_comments(client, issue)
            ids[issue] = sorted(comment.id for comment in seen[issue])
            whole.append(issue)
    finally:  # After a rate limit, the next poll goes on from here.
        _apply(client, label, {issue: seen[issue] for issue in ids}, ids, cursors)
        note_read_comments(ids, whole)
    return new_cursors


def _read_feed(
    client: Client, repository: Repository, cursor: FeedCursor, label: TrackingLabel
) -> tuple[list[CommentSnapshot], FeedCursor]:
    stop_at = max(cursor.newest - OVERLAP_SECONDS, label.event.since.timestamp())
    comments: list[CommentSnapshot] = []
    etag = cursor.etag
    for number in range(1, FEED_PAGES + 1):
        page = client.latest_comments(repository.name, number, etag if number == 1 else "")
        if not page:
            break
        comments += page.items
        if number == 1:
            etag = page.etag
        if not page.next_url or any(comment.updated_at.timestamp() < stop_at for comment in page.items):
            break
    newest = max([cursor.newest, *(comment.updated_at.timestamp() for comment in comments)])
    return comments, FeedCursor(etag, newest)


def _all_comments(client: Client, issue: TaskIssue) -> list[CommentSnapshot]:
    comments: list[CommentSnapshot] = []
    for number in range(1, MAX_PAGES + 1):
        try:
            page = client.comments(issue.repository.name, issue.number, number)
        except NotFound:  # The poll of the issues follows that.
            break
        assert page, "only a conditional request goes unanswered"
        comments += page.items
        if not page.next_url:
            break
    return comments


def _apply(
    client: Client,
    label: TrackingLabel,
    seen: Mapping[TaskIssue, list[CommentSnapshot]],
    ids: Mapping[TaskIssue, list[int]],
    cursors: Mapping[Repository, FeedCursor],
) -> None:
    comments = []
    issues_by_comment = {}
    deleted: list[int] = []
    for issue, issue_comments in seen.items():
        name = issue.repository.name
        missing = set(issue.comment_ids) - set(ids[issue])
        deleted += [id_ for id_ in sorted(missing) if not client.comment_exists(name, id_)]
        for comment in _news(client, label, issue, issue_comments, cursors[issue.repository]):
            comments.append(comment)
            issues_by_comment[comment.id] = issue
    if not (comments or deleted):
        return
    catch_up_on_pulls(client, label.event)
    homes = {c.author.login: issues_by_comment[c.id].repository.name for c in comments if c.author}

    def is_maintainer(login: str) -> bool | None:
        return has_credentials() and client.is_maintainer(homes[login], login)

    tasks = {id_: issue.task for id_, issue in issues_by_comment.items()}
    store_comments(label, comments, deleted, is_maintainer, tasks)


def _news(
    client: Client,
    label: TrackingLabel,
    issue: TaskIssue,
    comments: list[CommentSnapshot],
    cursor: FeedCursor,
) -> list[CommentSnapshot]:
    """Returns the comments that are new or edited, and that still count."""
    imported_at = label.imported_at.replace(microsecond=0)
    recent = []
    history = []
    for comment in comments:
        is_known = comment.id in issue.comment_ids
        if comment.updated_at < label.event.since:
            continue
        if comment.updated_at >= imported_at:
            if not is_known or comment.updated_at.timestamp() >= cursor.newest:
                recent.append(comment)
        elif not is_known:
            history.append(comment)
    # Old comments count only at the first reading, and only where the maintainers have not decided since.
    is_decided = bool(issue.assignees) or issue.task.issue_state != IssueState.OPEN
    if not history or cursor.etag or is_decided:
        return recent
    unassigned_at = client.last_unassignment(issue.repository.name, issue.number)
    return recent + [
        comment for comment in history if not unassigned_at or comment.created_at > unassigned_at
    ]
