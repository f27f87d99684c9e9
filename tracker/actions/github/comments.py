"""Following the comments of a tracking issue: new, edited and deleted."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from tracker import refusals
from tracker.actions.base import lock, log, mark_changed
from tracker.actions.claims import add_claims, claim_by_the_rules, end_claims
from tracker.actions.github.sign_ups import NOTHING, SignUp, of_latest_hour, read_sign_ups, weight_of
from tracker.github.snapshots import CommentSnapshot
from tracker.matching.comments import TaskNames
from tracker.models import Activity, Claim, Command, Event, Person, Task, TrackingIssue
from tracker.parsing.comments import Intent, Request
from tracker.parsing.ids import single_id, sort_key
from tracker.queries.task_states import task_states

# Claims on the site wait while a batch holds the event's lock.
WEIGHT_PER_BATCH = 50


def store_comments(
    issue: TrackingIssue,
    comments: Sequence[CommentSnapshot],
    deleted: Sequence[int] = (),
    is_maintainer: Callable[[str], bool | None] = lambda login: None,
) -> None:
    """Safe to repeat: only a difference from what a comment asked before has any effect.

    ``is_maintainer`` asks GitHub about a login. It is never called within a transaction.
    """
    if deleted:
        with _signups(issue) as signups:
            for command in issue.event.commands.filter(comment_id__in=deleted):
                signups.change(command, NOTHING, timezone.now())
    unique = {comment.id: comment for comment in comments}.values()
    in_order = sorted(unique, key=lambda comment: _asked_at(issue, comment))
    batch, weight, spent = [], 0, dict(issue.weight_spent)
    for sign_up in read_sign_ups(issue.event, in_order, spent, is_maintainer):
        batch.append(sign_up)
        if (weight := weight + weight_of(sign_up.request.intents)) >= WEIGHT_PER_BATCH:
            _store_batch(issue, batch)
            batch, weight = [], 0
    if batch:
        _store_batch(issue, batch)
    heard = dict(issue.last_heard)
    for comment in (comment for comment in in_order if comment.author):
        key = str(comment.author and comment.author.id)
        heard[key] = max(heard.get(key, ""), comment.created_at.isoformat())
    TrackingIssue.objects.filter(pk=issue.pk).update(last_heard=heard, weight_spent=of_latest_hour(spent))


def remember_pages(issue: TrackingIssue, pages: list[dict[str, object]]) -> None:
    TrackingIssue.objects.filter(pk=issue.pk).update(comment_pages=pages)


def _asked_at(issue: TrackingIssue, comment: CommentSnapshot) -> datetime:
    """After the first reading, whatever is new in an old comment was edited into it."""
    return comment.updated_at if issue.comment_pages else comment.created_at


def _store_batch(issue: TrackingIssue, batch: Sequence[SignUp]) -> None:
    with _signups(issue) as signups:
        stored = issue.event.commands.filter(comment_id__in=[each.comment.id for each in batch])
        known = {command.comment_id: command for command in stored.select_related("person")}
        blocked = set(Person.objects.blocked_from(issue.event))
        for comment, person, request in batch:
            old = known.get(comment.id)
            if person in blocked or (old and comment.updated_at < old.updated_at):
                continue
            if old and request.unclear and comment.updated_at == old.updated_at:
                continue  # It was not edited, so a new doubt of ours must not end a claim.
            if old and old.person != person:  # It is now for someone else.
                signups.change(old, NOTHING, comment.updated_at)
                old = None
            if old and request != Request(old.intents, old.unclear):
                old.updated_at = comment.updated_at
                signups.change(old, request, comment.updated_at)
            elif not old and request != NOTHING:
                new = Command(
                    event=issue.event, comment_id=comment.id, person=person, updated_at=comment.updated_at
                )
                signups.change(new, request, _asked_at(issue, comment))


@contextmanager
def _signups(issue: TrackingIssue) -> Iterator["_Signups"]:
    with transaction.atomic():
        # GitHub's times are whole seconds, and the import's own second is not history.
        signups = _Signups(lock(issue.event), history_until=issue.imported_at.replace(microsecond=0))
        yield signups
        if signups.changed:
            mark_changed(issue.event)


class _Signups:
    def __init__(self, event: Event, history_until: datetime) -> None:
        self.event = event
        self.history_until = history_until
        self.changed = False
        self._names = TaskNames(event)

    def change(self, command: Command, request: Request, at: datetime) -> None:
        """Make the command ask for this. Where its author's other comments speak later, they govern."""
        before, after = self._names.by_id(command.intents), self._names.by_id(request.intents)
        earlier, later = self._other_comments(command)
        fresh = {
            id_: intent for id_, intent in after.items() if before.get(id_) != intent and id_ not in later
        }
        # Taking back a release claims nothing: the task may be someone else's by now.
        retracted = [
            id_
            for id_ in _asking(before, Intent.CLAIM)
            if id_ not in after and id_ not in later and earlier.get(id_) != Intent.CLAIM
        ]
        if retracted:
            end_claims(self.event, command.person, retracted, end=Claim.End.RETRACTED, at=at)
        command.refusals = {
            id_: code for id_, code in command.refusals.items() if id_ in after and id_ not in fresh
        }
        if given_up := _asking(fresh, Intent.RELEASE):
            ended = end_claims(self.event, command.person, given_up, end=Claim.End.RELEASED, at=at)
            keys = {task.sort_key for task in ended}
            command.refusals |= {id_: refusals.NOT_HELD.code for id_ in given_up if sort_key(id_) not in keys}
            for each in task_states(self.event, self.event.tasks.with_ids(*filter(single_id, given_up))):
                if each.pulls_that_hold(command.person):
                    id_ = next(id_ for id_ in given_up if sort_key(id_) == each.task.sort_key)
                    command.refusals[id_] = refusals.HELD_BY_PULL.code
        if wanted := _asking(fresh, Intent.CLAIM):
            command.refusals |= self._claim(command.person, wanted, at)
        command.accepted = {id_: intent for id_, intent in after.items() if id_ not in command.refusals}
        command.intents, command.unclear = request.intents, request.unclear
        if request == NOTHING:
            command.delete()
        else:
            command.save()
        self.changed = True

    def _claim(self, person: Person, ids: list[str], at: datetime) -> dict[str, str]:
        """The code of each refusal. Comments from before the import skip the claim rules."""
        numbers = list(filter(single_id, ids))
        tasks = list(self.event.tasks.with_ids(*numbers))
        known = {task.sort_key for task in tasks}
        refusals = {
            id_: refusals.TASK_UNKNOWN.code for id_ in ids if not single_id(id_) or sort_key(id_) not in known
        }
        if at < self.history_until:
            held = set(person.claims.live().values_list("task", flat=True))
            new = [task for task in tasks if task.pk not in held]
            add_claims(new, person, source=Claim.Source.COMMENT, at=at, exclusive=False)
        elif refused := claim_by_the_rules(
            self.event, person, numbers, source=Claim.Source.COMMENT, at=at
        ).refused:
            refusals |= {id_: refusal.code for id_, refusal in refused.items()}
            log(self._not_refused_before(person, list(refused)), Activity.Verb.REFUSED, person, at)
        return refusals

    def _not_refused_before(self, person: Person, ids: list[str]) -> list[Task]:
        """So that repeating a sign-up cannot fill the log."""
        earlier = person.activity.filter(event=self.event, verb=Activity.Verb.REFUSED)
        return list(self.event.tasks.with_ids(*ids).exclude(pk__in=earlier.values("task")))

    def _other_comments(self, command: Command) -> tuple[dict[str, str], dict[str, str]]:
        """What its author last asked about each task before this comment, and after it."""
        earlier: dict[str, str] = {}
        later: dict[str, str] = {}
        others = Command.objects.filter(event=self.event, person=command.person).order_by("comment_id")
        for comment_id, intents in others.exclude(intents={}).values_list("comment_id", "intents"):
            if comment_id != command.comment_id:
                (earlier if comment_id < command.comment_id else later).update(self._names.by_id(intents))
        return earlier, later


def _asking(intents: Mapping[str, str], intent: Intent) -> list[str]:
    return [id_ for id_, asked in intents.items() if asked == intent]
