"""A task with several files is done when merged pull requests have changed them all."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import F, Q

from tracker.actions.base import mark_changed
from tracker.matching.files import changed_among, required_files
from tracker.models import Event, Link, PullRequest, Task
from tracker.models.pulls import Evidence


def update_coverage(events: Sequence[Event]) -> None:
    """Sets ``Link.leaves_files``. Hold the events' locks.

    A task with an issue is left out, because it is done when its issue closes.
    """
    events_by_pk = {event.pk: event for event in events}
    has_several = Q(task__paths__1__isnull=False) | Q(task__found_paths__1__isnull=False)
    links = Link.objects.filter(has_several | Q(leaves_files=True), task__event__in=events, task__issue=None)
    merged = links.filter(pull__state=PullRequest.State.MERGED, pull__is_reverted=False)
    in_order = merged.select_related("task", "pull").defer("pull__body").order_by("pull__closed_at", "pull")
    covered: dict[Task, set[str]] = defaultdict(set)
    changed = []
    for link in in_order:
        assert link.pull
        event = events_by_pk[link.task.event_id]
        if link.pull.repository_id == event.proposal_repository_id:
            continue
        required = required_files(link.task)
        own = changed_among(required, link.pull.changed_paths or ())
        covered[link.task] |= own
        # A title or an organizer may know better than the list which files the task needs.
        is_taken_on_trust = not own and not {Evidence.TITLE, Evidence.CORRECTION}.isdisjoint(link.evidence)
        is_exempt = is_taken_on_trust or not link.evidence or link.pull.created_at < event.reads_names_since
        leaves_files = len(required) > 1 and covered[link.task] != required and not is_exempt
        if link.leaves_files != leaves_files:
            changed.append(link)
    if changed:
        Link.objects.filter(pk__in=[link.pk for link in changed]).update(leaves_files=~F("leaves_files"))
        mark_changed({events_by_pk[link.task.event_id] for link in changed})
