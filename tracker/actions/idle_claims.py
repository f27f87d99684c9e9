"""Reminds people whose claims are idle, and later frees their tasks."""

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

# A sync that is older than this may have missed a push. Without a token, polls can be this far apart.
_MAX_SYNC_AGE = timedelta(hours=2)


@transaction.atomic
def run_clock(event: Event) -> None:
    """Does what depends on the time: updates the event's phase, sends reminders and releases claims."""
    event = lock(event)
    now = timezone.now()
    if event.phase != event.phase_at(now):
        Event.objects.filter(pk=event.pk).update(phase=event.phase_at(now))
        mark_changed(event)

    idle = idle_since(event) if event.remind_hours and not event.is_over(now) else {}
    forget_answered_reminders(event, idle)
    reminders = list(Reminder.objects.filter(task__event=event).select_related("task", "person", "notice"))
    reminded = {(reminder.task_id, reminder.person_id) for reminder in reminders}
    due = now - timedelta(hours=event.remind_hours)
    to_remind = {hold: since for hold, since in idle.items() if since <= due and hold not in reminded}
    if to_remind:
        _remind(event, to_remind, now)

    unreleased = [reminder for reminder in reminders if not reminder.is_released]
    if event.release_hours and unreleased:
        is_in_sync = _is_in_sync(event, now)
        for reminder in unreleased:
            _release_or_mark_stale(event, reminder, now, is_in_sync)


@transaction.atomic
def keep_working(*, task: Task, person: Person) -> None:
    """Records that the person is still working on the task, which restarts the idle time."""
    limit_changes(person)
    event = lock(task.event)
    now = timezone.now()
    require_unblocked(person, event)
    state = state_of(event, task)
    participant = state.participant_for(person)
    if not participant or not (participant.has_claim or participant.in_review_since):
        raise refusals.NOT_HELD()
    if not participant.has_claim:
        # Their pull request holds the task, but only a claim can store when they were last active.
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


def _release_or_mark_stale(event: Event, reminder: Reminder, now: datetime, is_in_sync: bool) -> None:
    """Releases the claim when its time is up. If that is not safe, it only marks the claim as stale.

    The person always gets the full time to answer, even if the reminder was made or delivered late.
    """
    task = reminder.task
    person = reminder.person
    notice = reminder.notice
    warned_by = now - timedelta(hours=event.release_hours - event.remind_hours)
    if notice.at > warned_by or reminder.idle_since > now - timedelta(hours=event.release_hours):
        return
    if is_in_sync and notice.delivered_at and notice.delivered_at <= warned_by:
        if end_claims(event, person, [task.number], end=Claim.End.EXPIRED, at=now):
            # One time for all, so that a person gets one comment on GitHub.
            notify(Notice.Kind.EXPIRED, [(person, task)], at=now)
        reminder.is_released = True
    elif reminder.is_stale:
        return
    else:
        log([task], Activity.Verb.STALE, person, now)
    reminder.is_stale = True
    reminder.save()
    mark_changed(event)


def _is_in_sync(event: Event, now: datetime) -> bool:
    """Returns whether everything that the event needs was read from GitHub lately, without an error."""
    pulls = event.repositories.values("pulls")
    if Job.objects.filter(kind=JobKind.DETAILS, subject__in=pulls).exclude(problem="").exists():
        return False
    for job in Job.objects.reading(event):
        if job.problem or not job.succeeded_at or now - job.succeeded_at >= _MAX_SYNC_AGE:
            return False
    return True
