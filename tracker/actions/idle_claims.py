"""Reminding idle holders, and freeing their tasks."""

from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from tracker import refusals
from tracker.actions.base import lock, log, mark_changed
from tracker.actions.claims import (
    add_claims,
    end_claims,
    forget_answered_reminders,
    restart_clock,
    why_not_claimable,
)
from tracker.actions.notices import notify
from tracker.actions.permissions import require_unblocked
from tracker.jobs.kinds import JobKind
from tracker.models import Activity, Claim, Event, Job, Notice, Person, Reminder, Task
from tracker.queries.idle_claims import Hold, idle_since
from tracker.queries.task_states import state_of
from tracker.rate_limits import limit_changes

# A reading that is older than this may have missed a push. Without a token, polls are this rare.
_FRESH = timedelta(hours=2)


@transaction.atomic
def run_clock(event: Event) -> None:
    event, now = lock(event), timezone.now()
    if event.phase != event.phase_at(now):
        Event.objects.filter(pk=event.pk).update(phase=event.phase_at(now))
        mark_changed(event)
    idle = idle_since(event) if event.remind_hours and not event.is_over(now) else {}
    forget_answered_reminders(event, idle)
    reminders = list(Reminder.objects.filter(task__event=event).select_related("task", "person", "notice"))
    reminded = {(reminder.task_id, reminder.person_id) for reminder in reminders}
    due = now - timedelta(hours=event.remind_hours)
    if new := {hold: since for hold, since in idle.items() if since <= due and hold not in reminded}:
        _remind(event, new, now)
    if event.release_hours and (waiting := [each for each in reminders if not each.is_released]):
        is_in_sync = _is_in_sync(event, now)
        for reminder in waiting:
            _follow_up(event, reminder, now, is_in_sync)


@transaction.atomic
def keep_working(*, task: Task, person: Person) -> None:
    limit_changes(person)
    event, now = lock(task.event), timezone.now()
    require_unblocked(person, event)
    state = state_of(event, task)
    if not (work := state.participant_for(person)) or not (work.has_claim or work.in_review_since):
        raise refusals.NOT_HELD()
    if not work.has_claim:  # It is held by a pull request, and only a claim can remember this.
        if refusal := why_not_claimable(event, state, person, now):
            raise refusal
        add_claims([task], person, source=Claim.Source.SITE, at=now, exclusive=False)
    restart_clock(person, [task.pk], now)
    log([task], Activity.Verb.STILL_WORKING, person, now)
    mark_changed(event)


def _remind(event: Event, holds: dict[Hold, datetime], now: datetime) -> None:
    tasks = event.tasks.in_bulk({task for task, _ in holds})
    people = Person.objects.in_bulk({person for _, person in holds})
    notices = notify(Notice.Kind.REMINDER, [(people[person], tasks[task]) for task, person in holds])
    Reminder.objects.bulk_create(
        Reminder(task=notice.task, person=notice.person, idle_since=since, notice=notice)
        for notice, since in zip(notices, holds.values(), strict=True)
    )
    Activity.objects.bulk_create(
        Activity(event=event, task=notice.task, person=notice.person, verb=Activity.Verb.REMINDED, at=now)
        for notice in notices
    )
    mark_changed(event)


def _follow_up(event: Event, reminder: Reminder, now: datetime, is_in_sync: bool) -> None:
    """However late a reminder was made or arrived, its person gets the whole time to answer."""
    task, person, notice = reminder.task, reminder.person, reminder.notice
    warned_by = now - timedelta(hours=event.release_hours - event.remind_hours)
    if notice.at > warned_by or reminder.idle_since > now - timedelta(hours=event.release_hours):
        return
    if is_in_sync and notice.delivered_at and notice.delivered_at <= warned_by:
        if end_claims(event, person, [task.number], end=Claim.End.EXPIRED, at=now):
            notify(Notice.Kind.EXPIRED, [(person, task)])
        reminder.is_released = True
    elif reminder.is_stale:
        return
    else:
        log([task], Activity.Verb.STALE, person, now)
    reminder.is_stale = True
    reminder.save()
    mark_changed(event)


def _is_in_sync(event: Event, now: datetime) -> bool:
    pulls = event.repositories.values("pulls")
    details = Job.objects.filter(kind=JobKind.DETAILS, subject__in=pulls).exclude(problem="")
    return not details.exists() and all(
        job.succeeded_at and not job.problem and now - job.succeeded_at < _FRESH
        for job in Job.objects.reading(event)
    )
