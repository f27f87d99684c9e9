"""Following the rows of a tracking issue, but never its status cells: those may be our own."""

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
    """An edit that cannot be read changes no task."""
    event = lock(issue.event)
    issue.refresh_from_db()
    is_news = (issue.body, issue.rows_problem) != (body, "")
    old_body, issue.body, issue.etag, issue.rows_problem = issue.body, body, etag, ""
    try:
        with transaction.atomic(), translation.override(event.published_language):
            rows = tasks_in(body).tasks
            if (digest := digest_of(rows)) != issue.rows_digest:
                changes = plan_tasks(
                    event, without_statuses(event, rows), issue.repository.name, is_whole=True
                )
                save_tasks(event, changes)
                issue.rows_digest, is_news = digest, True
                if changes.added:
                    relink_all(event)
                update_holds([event])
            if body != old_body:
                note_typed_names(issue, old_body, body)
    except Refused as refusal:
        issue.rows_problem = refusal.message
    issue.save(update_fields=["body", "etag", "rows_digest", "rows_problem"])
    if is_news:
        mark_changed(event)


def note_typed_names(issue: TrackingIssue, old_body: str, body: str) -> None:
    """Remember the names that an edit put into rows, so that publishing does not erase them."""
    before, after = _names_in(issue, old_body), _names_in(issue, body)
    typed = {
        id_: sorted(
            login
            for login in logins
            if login not in before.get(id_, ()) or login in issue.typed_names.get(id_, ())
        )
        for id_, logins in after.items()
    }
    issue.typed_names = {id_: logins for id_, logins in typed.items() if logins}
    issue.save(update_fields=["typed_names"])


def _names_in(issue: TrackingIssue, body: str) -> dict[str, set[str]]:
    """The logins in each task's row, in lower case, by the task's id."""
    try:
        rows = [row for row in tasks_in(body).tasks if row.work]
    except Refused:
        return {}
    ids = {name: task.number for task in issue.event.tasks.all() for name in (task.title, task.sort_key)}
    return {
        ids[name]: {work.login.lower() for work in row.work if work.login}
        for row in rows
        if (name := sort_key(row.id) if row.id else row.title) in ids
    }


@transaction.atomic
def follow_transfer(issue: TrackingIssue, repository: Repository, number: int) -> None:
    """The issue has moved to another repository, which its event now watches too."""
    event = lock(issue.event)
    issue.repository, issue.number, issue.etag = repository, number, ""
    issue.save(update_fields=["repository", "number", "etag"])
    configure_event(actor=None, event=event, settings={}, add_repositories=[repository.name])
