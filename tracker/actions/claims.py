"""Claims and releases tasks, for pages, the API and claim comments alike."""

from collections.abc import Mapping, Sequence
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
from tracker.forms.typed_tasks import ids_typed
from tracker.models import Activity, Claim, Event, Link, Notice, Person, PullRequest, Reminder, Status, Task
from tracker.parsing.ids import MAX_IDS, UnreadableIds, sort_key
from tracker.queries.cache import cached_is_public
from tracker.queries.idle_claims import idle_since
from tracker.queries.naming import named
from tracker.queries.task_states import Participant, TaskState, task_states, task_states_if_cached
from tracker.rate_limits import limit_changes
from tracker.refusals import Refused

_IS_OPEN_LINK = Q(pull=None) | Q(pull__state=PullRequest.State.OPEN)


@dataclass
class Outcome:
    claimed: list[str] = field(default_factory=list)
    refused: dict[str, Refused] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)  # about other people's pull requests for these tasks


def claim_tasks(*, event: Event, person: Person, typed: str) -> Outcome:
    """Claims the tasks typed like ``8、28-30`` or by name, if the rules allow. It is safe to repeat."""
    limit_changes(person)
    event = Event.objects.get(pk=event.pk)
    if not (cached_is_public(event) or event.is_visible_to(person)):
        raise refusals.NOT_INVITED_TO_EVENT()
    try:
        ids = ids_typed(event, typed)
    except UnreadableIds:
        raise refusals.UNREADABLE_IDS(most=MAX_IDS) from None
    # In a rush, most claims are for tasks that are gone. They change nothing, so they need no lock.
    if refused := _refusals_if_all_are_gone(event, person, ids):
        require_unblocked(person, event)
        return Outcome(refused=refused)
    with transaction.atomic():
        event = lock(event)
        require_unblocked(person, event)
        return claim_by_the_rules(event, person, ids, source=Claim.Source.SITE, at=timezone.now())


def _refusals_if_all_are_gone(event: Event, person: Person, ids: Sequence[str]) -> dict[str, Refused]:
    """Returns the refusal for each id, or nothing if one of the tasks needs a closer look."""
    states = {state.task.sort_key: state for state in task_states_if_cached(event)}
    refused = {}
    for id_ in ids:
        state = states.get(sort_key(id_))
        if not state or state.participant_for(person):
            return {}
        if not (refusal := why_not_claimable(event, state, person, timezone.now())):
            return {}
        refused[id_] = refusal
    return refused


@transaction.atomic
def release_task(*, task: Task, person: Person) -> None:
    limit_changes(person)
    lock(task.event)
    if not end_claims(task.event, person, [task.number], end=Claim.End.RELEASED, at=timezone.now()):
        raise refusals.NOT_HELD()


def claim_by_the_rules(
    event: Event, person: Person, ids: Sequence[str], *, source: Claim.Source, at: datetime, reason: str = ""
) -> Outcome:
    """Claims each task that the event's rules allow, in the order given. Hold the event's lock."""
    states = _current_states(event, ids)
    is_any_claimable = any(not why_not_claimable(event, state, person, at) for state in states.values())
    counted = _tasks_towards_limit(event, person) if event.claim_limit and is_any_claimable else 0
    outcome = Outcome()
    granted: list[Task] = []
    for id_ in ids:
        state = states.get(sort_key(id_))
        if not state:
            outcome.refused[id_] = refusals.TASK_UNKNOWN()
            continue
        participant = state.participant_for(person)
        if participant and participant.has_claim and not state.status.is_settled:
            outcome.claimed.append(state.task.number)
            restart_clock(person, [state.task.pk], timezone.now())
            if participant.is_reminded:
                mark_changed(event)
            continue
        refusal = why_not_claimable(event, state, person, at) or _over_limit(event, state, counted)
        if refusal:
            outcome.refused[id_] = refusal
            continue
        outcome.claimed.append(state.task.number)
        granted.append(state.task)
        outcome.warnings += _pulls_ahead(event, state, person)
        if _counts_towards_limit(state.status):
            counted += 1
        if event.exclusive:
            _take_over(event, state, person, at)
    if granted:
        add_claims(granted, person, source=source, at=at, exclusive=event.exclusive, reason=reason)
        mark_changed(event)
    return outcome


def restart_clock(person: Person, tasks: Sequence[int], at: datetime) -> None:
    """Records that the person was active on these tasks, and deletes older reminders."""
    person.claims.live().filter(task__in=tasks, active_at__lt=at).update(active_at=at)
    person.reminders.filter(task__in=tasks, idle_since__lt=at).delete()


def forget_answered_reminders(event: Event, idle: Mapping[tuple[int, int], datetime]) -> None:
    """Deletes the reminders of people who have been active since. Hold the event's lock."""
    reminders = Reminder.objects.filter(task__event=event).values_list("pk", "task", "person", "idle_since")
    answered = []
    for pk, task_pk, person_pk, since in reminders:
        hold = (task_pk, person_pk)
        if hold not in idle or idle[hold] > since:
            answered.append(pk)
    if answered:
        Reminder.objects.filter(pk__in=answered).delete()
        mark_changed(event)


def add_claims(
    tasks: Sequence[Task],
    person: Person,
    *,
    source: Claim.Source,
    at: datetime,
    exclusive: bool,
    reason: str = "",
) -> None:
    Claim.objects.bulk_create(
        Claim(task=task, person=person, source=source, exclusive=exclusive, since=at) for task in tasks
    )
    log(tasks, Activity.Verb.CLAIMED, person, at, reason=reason)


def end_claims(
    event: Event, person: Person, ids: Sequence[str], *, end: Claim.End, at: datetime, reason: str = ""
) -> list[Task]:
    """Ends the person's claims on these tasks. Returns the tasks that had one. Hold the event's lock."""
    claims = person.claims.live().filter(task__in=event.tasks.with_ids(*ids))
    if end == Claim.End.RETRACTED:
        claims = claims.exclude(source__in=[Claim.Source.SITE, Claim.Source.ORGANIZER, Claim.Source.ASSIGNEE])
    # A release from before the import does not end work that the imported list still showed.
    claims = claims.exclude(since__gt=at + timedelta(seconds=1), task__in=person.listed_links.values("task"))
    tasks = [claim.task for claim in claims.select_related("task")]
    if tasks:
        claims.update(ended_at=at, end=end)
        # These links come only from a list, so no change on GitHub would ever remove them.
        person.listed_links.unconfirmed().filter(task__in=tasks).delete()
        log(tasks, Activity.Verb(end), person, at, reason=reason)
        mark_changed(event)
    return tasks


def why_not_claimable(event: Event, state: TaskState, person: Person | None, at: datetime) -> Refused | None:
    """Returns the reason why the task cannot be claimed, or None. It does not check the claim limit."""
    if event.is_over(at):
        return refusals.EVENT_OVER()
    if at < event.since:
        return refusals.EVENT_NOT_BEGUN()
    if state.status == Status.WITHDRAWN:
        return refusals.TASK_WITHDRAWN()
    if state.status == Status.DONE:
        return refusals.TASK_DONE()
    if event.exclusive and (holders := state.holders_besides(person, at)):
        return refusals.TASK_TAKEN(names=_holder_names(holders) or _("someone else"))
    return None


def _pulls_ahead(event: Event, state: TaskState, person: Person) -> list[str]:
    """Returns a warning for each other person who has a pull request open for the task."""
    warnings = []
    for other in state.participants:
        if other.person and other.person != person and other.in_review_since and other.pulls:
            message = _("#%(number)d by %(name)s is also open for %(tasks)s.")
            values = {
                "number": other.pulls[-1].number,
                "name": other.person.handle,
                "tasks": named(event, [state.task]),
            }
            warnings.append(message % values)
    return warnings


def _holder_names(holders: Sequence[Participant]) -> str:
    """Returns their names as one text. A holder who is not known is named by their pull requests."""
    names = []
    for holder in holders:
        if holder.person:
            names.append(holder.person.handle)
        else:
            names.extend(pull.ref for pull in holder.pulls)
    return ", ".join(name for name in names if name)


def _current_states(event: Event, ids: Sequence[str]) -> dict[str, TaskState]:
    """Returns the states of these tasks, by sort key."""
    states = task_states(event, event.tasks.with_ids(*ids))
    if any(participant.is_stale for state in states for participant in state.participants):
        # A stale holder may have become active again since the clock last ran.
        forget_answered_reminders(event, idle_since(event))
        states = task_states(event, event.tasks.with_ids(*ids))
    return {state.task.sort_key: state for state in states}


def _take_over(event: Event, state: TaskState, person: Person, at: datetime) -> None:
    """Ends other people's stale claims on the task. If the person is stale, their clock restarts."""
    for participant in state.participants:
        holder = participant.person
        if not (participant.is_stale and holder):
            continue
        if holder == person:
            restart_clock(person, [state.task.pk], at)
            continue
        end_claims(event, holder, [state.task.number], end=Claim.End.TAKEN_OVER, at=at)
        released = holder.reminders.filter(task=state.task, is_released=False).update(is_released=True)
        if released:
            notify(Notice.Kind.TAKEN_OVER, [(holder, state.task)])


def _over_limit(event: Event, state: TaskState, counted: int) -> Refused | None:
    """Returns a refusal if this claim would leave the person over the claim limit."""
    if _counts_towards_limit(state.status):
        counted += 1
    # Someone who is already over the limit is refused even a task in review.
    # Otherwise they could collect every task by changing the title of one pull request.
    if 0 < event.claim_limit < counted:
        return refusals.CLAIM_LIMIT(limit=event.claim_limit)
    return None


def _counts_towards_limit(status: Status) -> bool:
    return not (status.is_settled or status.awaits_review)


def _tasks_towards_limit(event: Event, person: Person) -> int:
    """Returns how many of the person's claims count towards the claim limit.

    A task in review still counts, unless its pull request would hold it without the claim.
    """
    claimed = list(person.claims.live().filter(task__event=event).values_list("task", flat=True))
    if not claimed:
        return 0
    is_held_by_pull = Exists(Link.objects.filter(_IS_OPEN_LINK, task=OuterRef("pk"), holds=True))
    tasks = Task.objects.filter(pk__in=claimed).with_status()
    count = 0
    for value, is_held in tasks.values_list("status", is_held_by_pull):
        status = Status(value)
        if _counts_towards_limit(status) or (status.awaits_review and not is_held):
            count += 1
    return count
