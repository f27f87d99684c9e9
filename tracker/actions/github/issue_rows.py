"""Updates an event's tasks when its tracking issue is edited or moved."""

from django.db import transaction
from django.utils import translation

from tracker.actions.base import lock, mark_changed
from tracker.actions.events import configure_event
from tracker.actions.github.holds import update_holds
from tracker.actions.github.links import relink_all
from tracker.actions.importing.sources import tasks_in
from tracker.actions.importing.tasks import plan_tasks, save_tasks, without_statuses
from tracker.models import Repository, TrackingIssue
from tracker.parsing.ids import sort_key
from tracker.parsing.task_lists.results import digest_of
from tracker.refusals import Refused


@transaction.atomic
def follow_issue(issue: TrackingIssue, body: str, etag: str) -> None:
    """Updates the tasks from the issue's rows. If the rows cannot be read, no task changes.

    Status cells are ignored, because we may have written them ourselves.
    """
    event = lock(issue.event)
    issue.refresh_from_db()
    old_body = issue.body
    has_changed = body != old_body or issue.rows_problem != ""
    issue.body = body
    issue.etag = etag
    issue.rows_problem = ""
    try:
        with transaction.atomic(), translation.override(event.published_language):
            rows = tasks_in(body).tasks
            digest = digest_of(rows)
            if digest != issue.rows_digest:
                changes = plan_tasks(
                    event, without_statuses(event, rows), issue.repository.name, is_whole=True
                )
                save_tasks(event, changes)
                issue.rows_digest = digest
                has_changed = True
                if changes.added:
                    relink_all(event)
                update_holds([event])
            if body != old_body:
                note_typed_names(issue, old_body, body)
    except Refused as refusal:
        issue.rows_problem = refusal.message
    issue.save(update_fields=["body", "etag", "rows_digest", "rows_problem"])
    if has_changed:
        mark_changed(event)


def note_typed_names(issue: TrackingIssue, old_body: str, body: str) -> None:
    """Remembers the names that an edit put into rows, so that publishing does not erase them."""
    before = _names_in(issue, old_body)
    after = _names_in(issue, body)
    typed_names = {}
    for id_, logins in after.items():
        added = logins - before.get(id_, set())
        still_there = logins.intersection(issue.typed_names.get(id_, ()))
        if added or still_there:
            typed_names[id_] = sorted(added | still_there)
    issue.typed_names = typed_names
    issue.save(update_fields=["typed_names"])


@transaction.atomic
def follow_transfer(issue: TrackingIssue, repository: Repository, number: int) -> None:
    """Records that the issue has moved to another repository, and makes its event watch that one too."""
    event = lock(issue.event)
    issue.repository = repository
    issue.number = number
    issue.etag = ""
    issue.save(update_fields=["repository", "number", "etag"])
    configure_event(actor=None, event=event, settings={}, add_repositories=[repository.name])


def _names_in(issue: TrackingIssue, body: str) -> dict[str, set[str]]:
    """Returns the logins in each task's row, in lower case, by the task's id."""
    try:
        rows = [row for row in tasks_in(body).tasks if row.work]
    except Refused:
        return {}
    ids = {name: task.number for task in issue.event.tasks.all() for name in (task.title, task.sort_key)}
    logins = {}
    for row in rows:
        name = sort_key(row.id) if row.id else row.title
        if name in ids:
            logins[ids[name]] = {progress.login.lower() for progress in row.work if progress.login}
    return logins
