"""Gathers everything that an organizer has to look at, and compares tasks with their latest scan."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from tracker.models import Event, Notice, Person, PullRequest, Status
from tracker.queries.attention import comments, credit, event_wide, labels, pulls, tasks
from tracker.queries.attention.items import (
    AttentionItem,
    AttentionKind,
    Button,
    unlink_button,
)
from tracker.queries.naming import notice_text
from tracker.queries.open_pulls import cached_submissions
from tracker.queries.task_states import TaskState, cached_task_states

_DOUBTS = (AttentionKind.ENDING, AttentionKind.UNMATCHED, AttentionKind.UNKNOWN, AttentionKind.UNCLEAR)


def attention_items(event: Event, organizer: Person | None) -> list[AttentionItem]:
    """Returns the items that are not marked as resolved. A closed event has only its sync failures.

    It is not cached: it also depends on the clock, on other events, and on pull requests that are not linked.
    """
    items = event_wide.sync_failures(event)
    if not event.closed_at:
        resolved_keys = set(event.rulings.in_force().exclude(matter="").values_list("matter", flat=True))
        items += [item for item in _all_items(event, organizer) if item.key not in resolved_keys]
    return items


def doubts(event: Event) -> list[AttentionItem]:
    """Returns the items about comments and pull requests that could not be read with certainty."""
    return [item for item in attention_items(event, None) if item.kind in _DOUBTS]


def scan_disagreement(state: TaskState) -> Notice.Kind | None:
    """Returns how the task's status and its latest scan disagree, or None if they agree."""
    task = state.task
    if task.is_fixed and not state.status.is_settled and state.status != Status.PARTLY_DONE:
        return Notice.Kind.FIXED_ELSEWHERE
    is_merged = state.status == Status.DONE and task.pinned_status is None
    if task.is_fixed is False and is_merged:
        finish = state.finisher.finish if state.finisher else None
        if finish and task.rescanned_at and finish.at <= task.rescanned_at:
            return Notice.Kind.NOT_FIXED
    return None


def _all_items(event: Event, organizer: Person | None) -> list[AttentionItem]:
    submissions = cached_submissions(event)
    task_keys = {state.task.sort_key for state in cached_task_states(event)}
    return [
        *event_wide.unreadable_task_list(event),
        *tasks.typed_names(event),
        *labels.held_back_issues(event),
        *event_wide.kept_private(event),
        *event_wide.unknown_members(event),
        *comments.floods(event),
        *credit.retitled_merges(event, task_keys),
        *credit.possible_landings(event),
        *credit.possible_reverts(event),
        *credit.uncredited_issues(event),
        *pulls.authors_with_many_tasks(event),
        *pulls.unconfirmed_reviewers(submissions),
        *pulls.mistyped_titles(submissions),
        *tasks.stale_claims(event),
        *pulls.collisions(submissions),
        *pulls.unmatched_titles(event, submissions, task_keys),
        *comments.failed_claim_comments(event, task_keys),
        *tasks.flags(event),
        *_scan_disagreements(event),
        *tasks.outdated_statuses(event),
        *(pulls.overdue_reviews(submissions, organizer) if organizer else ()),
    ]


def _scan_disagreements(event: Event) -> Iterator[AttentionItem]:
    for state in cached_task_states(event):
        task = state.task
        if not task.rescanned_at:
            continue
        disagreement = scan_disagreement(state)
        if not disagreement:
            continue
        if disagreement == Notice.Kind.NOT_FIXED:
            merged = PullRequest.objects.filter(links__task=task, state=PullRequest.State.MERGED).distinct()
            buttons = [unlink_button(pull, task.number) for pull in merged]
        else:
            buttons = [Button("withdraw", _("Withdraw the task"), task.number)]
        text = notice_text(Notice(task=task, kind=disagreement))
        yield AttentionItem(
            AttentionKind.SCAN, f"{disagreement} {task.pk}", text, task.rescanned_at, buttons, task
        )
