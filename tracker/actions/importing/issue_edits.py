"""Tells a maintainer's edit of the tracking issue from our own, and follows the work that it shows."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from tracker.actions.importing.row_edits import drop_erased_offers, follow_row_edits, offerable
from tracker.models import Activity, Event, Task, TrackingIssue, Write
from tracker.models.events import BEFORE_GITHUB
from tracker.parsing.task_lists.reader import stamp_of
from tracker.parsing.task_lists.results import ListedTask
from tracker.queries.issue_rows import TICK, open_offers, rows_by_task, rows_in

# How long someone may have had the editor open, if the issue has no stamp that tells.
_EDITING_TIME = timedelta(hours=1)


def follow_work(event: Event, issue: TrackingIssue, body: str, new_tasks: Collection[Task] = ()) -> None:
    """Follows the names, pull requests and ticks in which ``body`` differs from the issue as we knew it.

    Hold the event's lock. All that is in the rows of ``new_tasks`` is new.
    """
    tasks = list(event.tasks.all())
    after = rows_in(body)
    followed = rows_in(issue.followed_body or issue.body)
    is_held = bool(issue.rows_problem)

    def by_task(rows: Sequence[ListedTask]) -> dict[Task, ListedTask]:
        found = rows_by_task(tasks, rows, followed if is_held else after)
        return {task: row for task, row in found.items() if task not in new_tasks}

    known = by_task(followed)
    if issue.followed_body:
        known |= by_task(rows_in(issue.body))
    rows = rows_by_task(tasks, after, followed if is_held else after)
    if not followed:  # An earlier release could not read the issue, so we cannot tell what is new.
        known = by_task(after)
    if not issue.follows_work and after:
        _offer_earlier_edits(issue, known)
    others = [by_task(rows_in(version)) for version in _possible_starts(issue, body)]
    follow_row_edits(event, issue, rows, [known, *others])
    drop_erased_offers(issue, rows)
    issue.save(update_fields=["offers", "follows_work"])


def follow_overwritten_work(event: Event, issue: TrackingIssue, write: Write) -> None:
    """Follows the work in an edit that one of our writes overwrote. Hold the event's lock."""
    tasks = list(event.tasks.all())
    followed = rows_in(issue.followed_body or issue.body)
    lost = write.body_replaced or ""
    starts = [write.body_read]
    if stamp_of(lost) != stamp_of(write.body_read):
        starts += _possible_starts(issue, lost)
    earlier = [rows_by_task(tasks, rows_in(version), followed) for version in starts]
    follow_row_edits(event, issue, rows_by_task(tasks, rows_in(lost), followed), earlier)
    issue.save(update_fields=["offers"])


def _possible_starts(issue: TrackingIssue, body: str) -> set[str]:
    """Returns the versions of the issue, besides the last that we knew, from which ``body`` may come.

    Someone may save a text that they opened before our last write. And a write of ours may have arrived
    although its response did not.
    """
    stamp = stamp_of(body)
    has_same_stamp = stamp == stamp_of(issue.body)
    if body == issue.body or (stamp and has_same_stamp):
        return set()
    writes = Write.objects.filter(post__event=issue.event_id, kind=Write.Kind.BOARD).exclude(body_read="")
    if stamp:
        writes = writes.filter(Q(body_read__contains=stamp) | Q(body_written__contains=stamp))
    elif has_same_stamp:
        writes = writes.filter(at__gte=timezone.now() - _EDITING_TIME)
    else:
        writes = writes.exclude(body_read__contains=stamp_of(issue.body))
    versions = writes.order_by("-pk").values_list("body_read", "body_written")
    found = {
        text for pair in versions.iterator(chunk_size=20) for text in pair if text and stamp_of(text) == stamp
    }
    # If no such version is stored any more, the text is old, and none of its differences can be trusted.
    return found or ({body} if stamp else set())


def _offer_earlier_edits(issue: TrackingIssue, rows: dict[Task, ListedTask]) -> None:
    """Offers the names and ticks that an earlier release left in the rows without following them."""
    merges = Activity.objects.filter(event=issue.event_id, verb=Activity.Verb.MERGED)
    reverted = set(merges.filter(pull__is_reverted=True).values_list("task", flat=True))
    for task, row in rows.items():
        for mark in offerable(row):
            if mark != TICK or task.pk not in reverted:
                issue.offers.setdefault(task.number, {}).setdefault(mark, BEFORE_GITHUB.isoformat())
    issue.offers = {
        task.number: {mark: issue.offers[task.number][mark] for mark in marks}
        for task, marks in open_offers(issue).items()
    }
    issue.follows_work = True
