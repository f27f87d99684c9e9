"""Updates an event's tasks, and the work on them, when its tracking issue is edited or moved."""

from django.db import transaction
from django.utils import translation

from tracker import refusals
from tracker.actions.base import lock, mark_changed, request_paths
from tracker.actions.events import configure_event
from tracker.actions.github.holds import update_holds
from tracker.actions.github.links import relink_all
from tracker.actions.importing.issue_edits import follow_overwritten_work, follow_work
from tracker.actions.importing.sources import tasks_in
from tracker.actions.importing.tasks import plan_tasks, save_tasks, without_statuses
from tracker.models import Event, Repository, Task, TrackingIssue, Write
from tracker.parsing.ids import written_ids
from tracker.parsing.task_lists.results import digest_of
from tracker.queries.issue_rows import rows_in
from tracker.refusals import Refused

# An edit waits for an organizer if it withdraws more than ten tasks, or at least three that are a quarter.
_ALWAYS_MANY = 11
_NEVER_MANY = 2
_MANY_SHARE = 0.25
_MOST_NAMED = 10


@transaction.atomic
def follow_issue(issue: TrackingIssue, body: str, etag: str) -> None:
    """Updates the tasks and their work from the issue's rows. If they cannot be read, no task changes."""
    event = lock(issue.event)
    issue.refresh_from_db()
    has_changed = body != issue.body or issue.rows_problem != "" or not issue.follows_work
    followed_body = issue.followed_body if issue.rows_problem else issue.body
    new_tasks: list[Task] = []
    issue.rows_problem = ""
    try:
        with transaction.atomic(), translation.override(event.published_language):
            if has_changed:
                new_tasks = _follow_rows(event, issue, body, followed_body)
    except Refused as refusal:
        issue.rows_problem = refusal.message
    if not issue.follows_work:  # This is the first reading since an upgrade.
        request_paths(event)
    if has_changed:
        follow_work(event, issue, body, set(new_tasks))
        mark_changed(event)
    issue.body = body
    issue.followed_body = followed_body if issue.rows_problem else ""
    issue.etag = etag
    issue.save(update_fields=["body", "followed_body", "etag", "rows_digest", "rows_problem"])


@transaction.atomic
def follow_overwritten_edit(issue: TrackingIssue, write: Write) -> None:
    """Follows the names, pull requests and ticks of an edit that this write overwrote."""
    event = lock(issue.event)
    issue.refresh_from_db()
    follow_overwritten_work(event, issue, write)
    mark_changed(event)


@transaction.atomic
def follow_transfer(issue: TrackingIssue, repository: Repository, number: int) -> None:
    """Records that the issue has moved to another repository, and makes its event watch that one too."""
    event = lock(issue.event)
    issue.repository = repository
    issue.number = number
    issue.etag = ""
    issue.save(update_fields=["repository", "number", "etag"])
    configure_event(actor=None, event=event, settings={}, add_repositories=[repository.name])


def _follow_rows(event: Event, issue: TrackingIssue, body: str, followed_body: str) -> list[Task]:
    """Adds, changes and withdraws tasks as the rows say. Returns the new tasks."""
    rows = tasks_in(body).tasks
    followed = rows_in(followed_body)
    digest, followed_digest = digest_of(rows), digest_of(followed)
    if digest in (issue.rows_digest, followed_digest):
        return []
    # If the stored digest is another, an earlier release read that same text differently.
    earlier = followed if followed_digest != issue.rows_digest else []
    changes = plan_tasks(
        event, without_statuses(event, rows), issue.repository.name, is_whole=True, earlier=earlier
    )
    _refuse_many_withdrawals(event, changes.withdrawn_tasks(), removed_rows=len(followed) - len(rows))
    save_tasks(event, changes)
    if not earlier:
        issue.rows_digest = digest
    if changes.added:
        relink_all(event)
    update_holds([event])
    return changes.added


def _refuse_many_withdrawals(event: Event, withdrawn: list[Task], removed_rows: int) -> None:
    count = len(withdrawn)
    if count <= _NEVER_MANY:
        return
    lost = max(count, removed_rows)  # A removed row with work on it withdraws nothing, but shows a mistake.
    if lost < _ALWAYS_MANY and lost < _MANY_SHARE * event.tasks.not_withdrawn().count():
        return
    withdrawn = sorted(withdrawn, key=lambda task: task.sort_key)
    titles = [task.title[:60] for task in withdrawn[:_MOST_NAMED]] + (["…"] if count > _MOST_NAMED else [])
    ids = written_ids(task.number for task in withdrawn)
    raise refusals.MANY_WITHDRAWN(count=count, ids=ids, titles="; ".join(titles))
