"""Applies the claim comments of a tracking issue when they are added, edited or deleted."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from tracker import refusals
from tracker.actions.base import lock, log, mark_changed
from tracker.actions.claims import add_claims, claim_by_the_rules, end_claims
from tracker.actions.github.claim_comments import (
    NO_REQUEST,
    ClaimComment,
    of_latest_hour,
    read_claim_comments,
    weight_of,
)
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
    """Applies new, edited and deleted comments. It is safe to repeat: only a changed request has an effect.

    ``is_maintainer`` asks GitHub about a login. It is never called within a transaction.
    """
    if deleted:
        with _command_writer(issue) as writer:
            for command in issue.event.commands.filter(comment_id__in=deleted):
                writer.change(command, NO_REQUEST, timezone.now())
    unique = {comment.id: comment for comment in comments}.values()
    in_order = sorted(unique, key=lambda comment: _asked_at(issue, comment))
    spent = dict(issue.weight_spent)
    batch = []
    weight = 0
    for claim_comment in read_claim_comments(issue.event, in_order, spent, is_maintainer):
        batch.append(claim_comment)
        weight += weight_of(claim_comment.request.intents)
        if weight >= WEIGHT_PER_BATCH:
            _store_batch(issue, batch)
            batch = []
            weight = 0
    if batch:
        _store_batch(issue, batch)
    TrackingIssue.objects.filter(pk=issue.pk).update(
        last_heard=_last_heard(issue, in_order), weight_spent=of_latest_hour(spent)
    )


def remember_pages(issue: TrackingIssue, pages: list[dict[str, object]]) -> None:
    TrackingIssue.objects.filter(pk=issue.pk).update(comment_pages=pages)


def _last_heard(issue: TrackingIssue, comments: Sequence[CommentSnapshot]) -> dict[str, str]:
    """Returns the time of each author's latest comment, by GitHub id."""
    last_heard = dict(issue.last_heard)
    for comment in comments:
        if comment.author:
            key = str(comment.author.id)
            last_heard[key] = max(last_heard.get(key, ""), comment.created_at.isoformat())
    return last_heard


def _asked_at(issue: TrackingIssue, comment: CommentSnapshot) -> datetime:
    """Returns when the request was made. After the first sync, that is the time of the last edit."""
    return comment.updated_at if issue.comment_pages else comment.created_at


def _store_batch(issue: TrackingIssue, batch: Sequence[ClaimComment]) -> None:
    with _command_writer(issue) as writer:
        comment_ids = [claim_comment.comment.id for claim_comment in batch]
        stored = issue.event.commands.filter(comment_id__in=comment_ids)
        known = {command.comment_id: command for command in stored.select_related("person")}
        blocked = set(Person.objects.blocked_from(issue.event))
        for comment, person, request in batch:
            old = known.get(comment.id)
            if person in blocked or (old and comment.updated_at < old.updated_at):
                continue
            if old and request.unclear and comment.updated_at == old.updated_at:
                continue  # The comment was not edited, so a change in our parser must not end a claim.
            if old and old.person != person:  # It is now for someone else.
                writer.change(old, NO_REQUEST, comment.updated_at)
                old = None
            if old and request != Request(old.intents, old.unclear):
                old.updated_at = comment.updated_at
                writer.change(old, request, comment.updated_at)
            elif not old and request != NO_REQUEST:
                new = Command(
                    event=issue.event, comment_id=comment.id, person=person, updated_at=comment.updated_at
                )
                writer.change(new, request, _asked_at(issue, comment))


@contextmanager
def _command_writer(issue: TrackingIssue) -> Iterator["_CommandWriter"]:
    """Locks the event and yields a ``_CommandWriter``, in one transaction."""
    with transaction.atomic():
        # GitHub's times are whole seconds. A comment from the same second as the import follows the rules.
        writer = _CommandWriter(lock(issue.event), history_until=issue.imported_at.replace(microsecond=0))
        yield writer
        if writer.changed:
            mark_changed(issue.event)


class _CommandWriter:
    """Saves claim comments, and claims or releases the tasks that they name."""

    def __init__(self, event: Event, history_until: datetime) -> None:
        self.event = event
        self.history_until = history_until
        self.changed = False
        self._names = TaskNames(event)

    def change(self, command: Command, request: Request, at: datetime) -> None:
        """Gives the command this request, and applies the difference from its old one.

        A task that the same person names in a later comment is left alone.
        """
        before = self._names.by_id(command.intents)
        after = self._names.by_id(request.intents)
        earlier, later = self._other_comments(command)
        new_intents = {
            id_: intent for id_, intent in after.items() if before.get(id_) != intent and id_ not in later
        }
        # Removing a claim ends it. Removing a release claims nothing, because someone else may have the task.
        retracted = [
            id_
            for id_ in _ids_with(before, Intent.CLAIM)
            if id_ not in after and id_ not in later and earlier.get(id_) != Intent.CLAIM
        ]
        if retracted:
            end_claims(self.event, command.person, retracted, end=Claim.End.RETRACTED, at=at)
        command.refusals = {
            id_: code for id_, code in command.refusals.items() if id_ in after and id_ not in new_intents
        }
        if to_release := _ids_with(new_intents, Intent.RELEASE):
            command.refusals |= self._release(command.person, to_release, at)
        if to_claim := _ids_with(new_intents, Intent.CLAIM):
            command.refusals |= self._claim(command.person, to_claim, at)
        command.accepted = {id_: intent for id_, intent in after.items() if id_ not in command.refusals}
        command.intents = request.intents
        command.unclear = request.unclear
        if request == NO_REQUEST:
            command.delete()
        else:
            command.save()
        self.changed = True

    def _release(self, person: Person, ids: list[str], at: datetime) -> dict[str, str]:
        """Releases the tasks, and returns the refusal code for each id that is refused."""
        ended = end_claims(self.event, person, ids, end=Claim.End.RELEASED, at=at)
        ended_keys = {task.sort_key for task in ended}
        codes = {id_: refusals.NOT_HELD.code for id_ in ids if sort_key(id_) not in ended_keys}
        numbers = [id_ for id_ in ids if single_id(id_)]
        for state in task_states(self.event, self.event.tasks.with_ids(*numbers)):
            if state.pulls_that_hold(person):
                typed_id = next(id_ for id_ in ids if sort_key(id_) == state.task.sort_key)
                codes[typed_id] = refusals.HELD_BY_PULL.code
        return codes

    def _claim(self, person: Person, ids: list[str], at: datetime) -> dict[str, str]:
        """Claims the tasks, and returns the refusal code for each id that is refused.

        Comments from before the import skip the claim rules.
        """
        numbers = list(filter(single_id, ids))
        tasks = list(self.event.tasks.with_ids(*numbers))
        known = {task.sort_key for task in tasks}
        codes = {
            id_: refusals.TASK_UNKNOWN.code for id_ in ids if not single_id(id_) or sort_key(id_) not in known
        }
        if at < self.history_until:
            held = set(person.claims.live().values_list("task", flat=True))
            new = [task for task in tasks if task.pk not in held]
            add_claims(new, person, source=Claim.Source.COMMENT, at=at, exclusive=False)
            return codes
        refused = claim_by_the_rules(self.event, person, numbers, source=Claim.Source.COMMENT, at=at).refused
        if refused:
            codes |= {id_: refusal.code for id_, refusal in refused.items()}
            log(self._not_refused_before(person, list(refused)), Activity.Verb.REFUSED, person, at)
        return codes

    def _not_refused_before(self, person: Person, ids: list[str]) -> list[Task]:
        """Returns the tasks that were not refused to the person before, so repeats cannot fill the log."""
        earlier = person.activity.filter(event=self.event, verb=Activity.Verb.REFUSED)
        return list(self.event.tasks.with_ids(*ids).exclude(pk__in=earlier.values("task")))

    def _other_comments(self, command: Command) -> tuple[dict[str, str], dict[str, str]]:
        """Returns the person's latest intent for each task: before this comment, and after it."""
        earlier: dict[str, str] = {}
        later: dict[str, str] = {}
        others = Command.objects.filter(event=self.event, person=command.person).order_by("comment_id")
        for comment_id, intents in others.exclude(intents={}).values_list("comment_id", "intents"):
            if comment_id < command.comment_id:
                earlier.update(self._names.by_id(intents))
            elif comment_id > command.comment_id:
                later.update(self._names.by_id(intents))
        return earlier, later


def _ids_with(intents: Mapping[str, str], intent: Intent) -> list[str]:
    return [id_ for id_, asked in intents.items() if asked == intent]
