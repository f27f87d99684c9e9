"""Claiming and releasing. Pages, the API and comments all come through here."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker import refusals
from tracker.actions.base import lock, log, mark_changed
from tracker.actions.notices import notify
from tracker.actions.permissions import require_unblocked
from tracker.models import Activity, Claim, Event, Link, Notice, Person, PullRequest, Reminder, Status, Task
from tracker.parsing.ids import MAX_IDS, UnreadableIds, read_ids, sort_key
from tracker.queries.idle_claims import idle_since
from tracker.queries.task_states import TaskState, task_states
from tracker.rate_limits import limit_changes
from tracker.refusals import Refused

SUGGESTIONS = 5
_OPEN_WORK = Q(pull=None) | Q(pull__state=PullRequest.State.OPEN)


@dataclass
class Outcome:
    claimed: list[str] = field(default_factory=list)
    refused: dict[str, Refused] = field(default_factory=dict)
    free: list[str] = field(default_factory=list)  # what to try instead
    warnings: list[str] = field(default_factory=list)  # in an open race, who is ahead


@transaction.atomic
def claim_tasks(*, event: Event, person: Person, typed: str) -> Outcome:
    """Claim what can be claimed of ids typed like ``8、28-30``. Asking twice changes nothing."""
    limit_changes(person)
    try:
        ids = read_ids(typed)
    except UnreadableIds:
        raise refusals.UNREADABLE_IDS(most=MAX_IDS) from None
    if not event.is_visible_to(person):
        raise refusals.NOT_INVITED_TO_EVENT()
    event = lock(event)
    require_unblocked(person, event)
    outcome = claim_by_the_rules(event, person, ids, source=Claim.Source.SITE, at=timezone.now())
    if outcome.refused:
        outcome.free = free_tasks(event, besides=outcome.refused)
    return outcome


@transaction.atomic
def release_task(*, task: Task, person: Person) -> None:
    limit_changes(person)
    lock(task.event)
    if not end_claims(task.event, person, [task.number], end=Claim.End.RELEASED, at=timezone.now()):
        raise refusals.NOT_HELD()


def free_tasks(event: Event, besides: Collection[str] = ()) -> list[str]:
    free = event.tasks.with_status().filter(status=Status.OPEN).exclude(number__in=besides)
    return list(free.values_list("number", flat=True)[:SUGGESTIONS])


def _pulls_ahead(state: TaskState, person: Person) -> list[str]:
    return [
        _("#%(number)d by %(name)s is also open for No.%(ids)s.")
        % {"number": work.pulls[-1].number, "name": work.person.handle, "ids": state.task.number}
        for work in state.participants
        if work.person and work.person != person and work.in_review_since and work.pulls
    ]


def claim_by_the_rules(
    event: Event, person: Person, ids: Sequence[str], *, source: Claim.Source, at: datetime
) -> Outcome:
    """Apply the event's rules to each id in turn. Hold the event's lock."""
    asked_for = task_states(event, event.tasks.with_ids(*ids))
    if any(work.is_stale for state in asked_for for work in state.participants):
        forget_answered_reminders(event, idle_since(event))
        asked_for = task_states(event, event.tasks.with_ids(*ids))
    found = {state.task.sort_key: state for state in asked_for}
    load = _load(event, person) if event.claim_limit else 0
    outcome = Outcome()
    granted: list[Task] = []
    for id_ in ids:
        if not (state := found.get(sort_key(id_))):
            outcome.refused[id_] = refusals.TASK_UNKNOWN()
            continue
        mine = state.participant_for(person)
        if mine and mine.has_claim and not state.status.is_settled:
            outcome.claimed.append(state.task.number)
            restart_clock(person, [state.task.pk], timezone.now())
            if mine.is_reminded:
                mark_changed(event)
        elif refusal := why_not_claimable(event, state, person, at) or _over_limit(event, state, load):
            outcome.refused[id_] = refusal
        else:
            outcome.claimed.append(state.task.number)
            granted.append(state.task)
            outcome.warnings += _pulls_ahead(state, person)
            load += _counts(state.status)
            _take_over(event, state, person, at)
    if granted:
        add_claims(granted, person, source=source, at=at, exclusive=event.exclusive)
        mark_changed(event)
    return outcome


def _take_over(event: Event, state: TaskState, person: Person, at: datetime) -> None:
    for work in state.participants if event.exclusive else ():
        if work.is_stale and work.person == person:
            restart_clock(person, [state.task.pk], at)
        elif work.is_stale and work.person:
            end_claims(event, work.person, [state.task.number], end=Claim.End.TAKEN_OVER, at=at)
            if work.person.reminders.filter(task=state.task, is_released=False).update(is_released=True):
                notify(Notice.Kind.TAKEN_OVER, [(work.person, state.task)])


def restart_clock(person: Person, tasks: Sequence[int], at: datetime) -> None:
    person.claims.live().filter(task__in=tasks, active_at__lt=at).update(active_at=at)
    person.reminders.filter(task__in=tasks, idle_since__lt=at).delete()


def forget_answered_reminders(event: Event, idle: Mapping[tuple[int, int], datetime]) -> None:
    """Hold the event's lock."""
    reminders = Reminder.objects.filter(task__event=event).values_list("pk", "task", "person", "idle_since")
    if answered := [
        pk
        for pk, task, person, since in reminders
        if (task, person) not in idle or idle[task, person] > since
    ]:
        Reminder.objects.filter(pk__in=answered).delete()
        mark_changed(event)


def add_claims(
    tasks: Sequence[Task], person: Person, *, source: Claim.Source, at: datetime, exclusive: bool
) -> None:
    Claim.objects.bulk_create(
        Claim(task=task, person=person, source=source, exclusive=exclusive, since=at) for task in tasks
    )
    log(tasks, Activity.Verb.CLAIMED, person, at)


def end_claims(
    event: Event, person: Person, ids: Sequence[str], *, end: Claim.End, at: datetime
) -> list[Task]:
    """End the person's claims on these tasks, and say which there were. Hold the event's lock."""
    claims = person.claims.live().filter(task__in=event.tasks.with_ids(*ids))
    if end == Claim.End.RETRACTED:
        claims = claims.exclude(source__in=[Claim.Source.SITE, Claim.Source.ORGANIZER])
    # Work that the list showed at the import is newer than any release before it.
    claims = claims.exclude(since__gt=at + timedelta(seconds=1), task__in=person.listed_links.values("task"))
    tasks = [claim.task for claim in claims.select_related("task")]
    if tasks:
        claims.update(ended_at=at, end=end)
        # Nothing else would ever take back a list's word about work that GitHub does not show.
        person.listed_links.unconfirmed().filter(task__in=tasks).delete()
        log(tasks, Activity.Verb(end), person, at)
        mark_changed(event)
    return tasks


def why_not_claimable(event: Event, state: TaskState, person: Person | None, at: datetime) -> Refused | None:
    """Why the task itself cannot be claimed, whatever else the person holds."""
    if event.is_over(at):
        return refusals.EVENT_OVER()
    if at < event.since:
        return refusals.EVENT_NOT_BEGUN()
    if state.status == Status.WITHDRAWN:
        return refusals.TASK_WITHDRAWN()
    if state.status == Status.DONE:
        return refusals.TASK_DONE()
    if event.exclusive and (holders := state.holders_besides(person, at)):
        names = [
            work.person.handle if work.person else ", ".join(pull.ref for pull in work.pulls)
            for work in holders
        ]
        return refusals.TASK_TAKEN(names=", ".join(filter(None, names)) or _("someone else"))
    return None


def _over_limit(event: Event, state: TaskState, load: int) -> Refused | None:
    # Past the limit, even a task in review is refused: retitling a pull request could gather them all.
    if 0 < event.claim_limit < load + _counts(state.status):
        return refusals.CLAIM_LIMIT(limit=event.claim_limit)
    return None


def _counts(status: Status) -> bool:
    """Whether a claim on such a task counts towards the limit."""
    return not (status.is_settled or status.awaits_review)


def _load(event: Event, person: Person) -> int:
    """A pull request makes room for more claims only where it would hold the task without the claim."""
    claimed = list(person.claims.live().filter(task__event=event).values_list("task", flat=True))
    if not claimed:
        return 0
    is_held_by_pull = Exists(Link.objects.filter(_OPEN_WORK, task=OuterRef("pk"), holds=True))
    tasks = Task.objects.filter(pk__in=claimed).with_status()
    return sum(
        _counts(Status(status)) or (Status(status).awaits_review and not is_held)
        for status, is_held in tasks.values_list("status", is_held_by_pull)
    )
