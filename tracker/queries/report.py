"""The report of an event so far: where its list or its issues differ from what is really happening."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.matching.rows import tasks_of_rows
from tracker.models import Claim, Event, Status, Task
from tracker.models.status import IssueState
from tracker.queries.attention.collect import doubts
from tracker.queries.issue_rows import rows_in
from tracker.queries.task_states import Participant, TaskState, cached_task_states

SILENT_AFTER = timedelta(days=14)
_IMPORT_TAKES = timedelta(seconds=30)


@dataclass(frozen=True)
class Row:
    task: Task | None
    text: str = ""


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    hint: str
    rows: list[Row]


def report_of(event: Event) -> list[Section]:
    states = cached_task_states(event)
    unsure = doubts(event)
    in_doubt = {item.task for item in unsure}
    return [
        Section(
            "free",
            _("Really free"),
            _("Nobody has claimed these tasks, and no pull request is open for them."),
            [
                Row(state.task)
                for state in states
                if state.status == Status.OPEN and state.task not in in_doubt
            ],
        ),
        Section(
            "unticked",
            _("Done, but not ticked"),
            _("Work on these tasks is merged, but the list or the issue does not say that they are done."),
            list(_unticked(event, states)),
        ),
        Section(
            "silent",
            _("Claimed, and silent"),
            _("These claims have had no pull request and no comment for %(days)d days.")
            % {"days": SILENT_AFTER.days},
            list(_silent(event, states)),
        ),
        Section(
            "collisions",
            _("In collision"),
            _("More than one person is working on each of these tasks."),
            list(_collisions(states)),
        ),
        Section(
            "unsure",
            _("Unsure"),
            _("These comments and pull requests changed nothing. You can decide them under Needs attention."),
            [Row(item.task, item.text) for item in unsure],
        ),
    ]


def _unticked(event: Event, states: list[TaskState]) -> Iterator[Row]:
    unticked = _with_unticked_row(event, [state.task for state in states])
    for state in states:
        task = state.task
        merged = [who for who in state.participants if who.status >= Status.PARTLY_DONE and who.pulls]
        if task.issue_state == IssueState.OPEN:
            is_behind = state.status in (Status.PARTLY_DONE, Status.DONE)
        else:
            is_behind = state.status == Status.DONE and task in unticked
        if merged and is_behind:
            yield Row(task, _people(merged))


def _with_unticked_row(event: Event, tasks: list[Task]) -> set[Task | None]:
    """Returns the tasks whose row in the tracking issue does not say "done"."""
    rows = rows_in(event.issue.body) if hasattr(event, "issue") else []
    pairs = zip(rows, tasks_of_rows(tasks, rows), strict=True)
    return {task for row, task in pairs if all(progress.status != "done" for progress in row.work)}


def _silent(event: Event, states: list[TaskState]) -> Iterator[Row]:
    last_signs = _last_signs(event)
    for state in states:
        if state.status != Status.CLAIMED:
            continue
        for person in (who.person for who in state.participants if who.person):
            at = last_signs.get((state.task.pk, person.pk))
            if at and timezone.now() - at > SILENT_AFTER:
                values = {"name": person.handle, "date": f"{at:%Y-%m-%d}"}
                yield Row(state.task, _("%(name)s, last heard from on %(date)s") % values)
            elif at is None:
                yield Row(
                    state.task, _("%(name)s is in the list, but has not commented") % {"name": person.handle}
                )


def _last_signs(event: Event) -> dict[tuple[int, int], datetime]:
    """Returns, by task and person, when they last showed that they work on it.

    Unlike the clock of idle claims, this looks back before the import. A name in a list has no date.
    """
    heard = event.issue.last_heard if hasattr(event, "issue") else {}
    claims = Claim.objects.live().filter(task__event=event).select_related("person")
    signs = {}
    for claim in claims:
        is_imported = claim.source == Claim.Source.LIST and claim.since < event.created_at + _IMPORT_TAKES
        times = [] if is_imported else [claim.since]
        if comment_at := heard.get(str(claim.person.github_id)):
            times.append(datetime.fromisoformat(comment_at))
        if times:
            signs[claim.task_id, claim.person_id] = max(times)
    return signs


def _collisions(states: list[TaskState]) -> Iterator[Row]:
    for state in states:
        holders = state.holders_besides(None, timezone.now())
        if len(holders) > 1 and not state.status.is_settled:
            yield Row(state.task, _people(holders))


def _people(participants: list[Participant]) -> str:
    """Returns a text such as "ann (#12), bob"."""
    texts = []
    for participant in participants:
        name = participant.person.handle if participant.person else ""
        pulls = ", ".join(f"#{pull.number}" for pull in participant.pulls)
        texts.append(f"{name} ({pulls})" if name and pulls else name or pulls)
    return ", ".join(texts)
