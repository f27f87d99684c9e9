"""Applies claim comments when they are added, edited or deleted: on a tracking issue, or on a task's own."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from hashlib import sha256

from django.db import transaction
from django.utils import timezone

from tracker.actions.base import lock, mark_changed
from tracker.actions.claims import restart_clock
from tracker.actions.github.claim_comments import NO_REQUEST, ClaimComment, CommentReader, weight_of
from tracker.actions.github.command_writer import CommandWriter
from tracker.github.snapshots import CommentSnapshot
from tracker.models import Claim, Command, Person, Status, Task, TrackingIssue, TrackingLabel
from tracker.parsing.comments import Intent, Request

Source = TrackingIssue | TrackingLabel

# Claims on the site wait while a batch holds the event's lock.
WEIGHT_PER_BATCH = 50


def store_comments(
    source: Source,
    comments: Sequence[CommentSnapshot],
    deleted: Sequence[int] = (),
    is_maintainer: Callable[[str], bool | None] = lambda login: None,
    tasks: Mapping[int, Task] = {},
) -> None:
    """Applies new, edited and deleted comments. It is safe to repeat: only a changed request has an effect.

    ``is_maintainer`` asks GitHub about a login. It is never called within a transaction.
    ``tasks`` has the task on whose issue a comment stands, by the comment's id.
    """
    if deleted:
        with _command_writer(source) as writer:
            for command in source.event.commands.filter(comment_id__in=deleted):
                writer.remove(command, timezone.now())
    unique = {comment.id: comment for comment in comments}.values()
    in_order = sorted(unique, key=lambda comment: (_asked_at(source, comment), comment.id))
    reader = CommentReader(source, is_maintainer, tasks)
    releases = set()
    batch = []
    weight = 0
    for claim_comment in reader.read(in_order):
        if claim_comment.may_release:
            releases.add(claim_comment.comment.id)
        batch.append(claim_comment)
        weight += weight_of(claim_comment.request.intents)
        if weight >= WEIGHT_PER_BATCH:
            _store_batch(source, batch, tasks)
            batch = []
            weight = 0
    if batch:
        _store_batch(source, batch, tasks)
    signs_of_life = [comment for comment in in_order if comment.id not in releases]
    if isinstance(source, TrackingIssue):
        TrackingIssue.objects.filter(pk=source.pk).update(
            last_heard=_last_heard(source, signs_of_life), weight_spent=reader.weight_spent
        )
    else:
        _restart_clocks(source, signs_of_life, tasks)
        TrackingLabel.objects.filter(pk=source.pk).update(weight_spent=reader.weight_spent)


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


def _restart_clocks(
    label: TrackingLabel, comments: Sequence[CommentSnapshot], tasks: Mapping[int, Task]
) -> None:
    """Counts a holder's comment on a task's issue as activity on that task."""
    heard = {
        (tasks[comment.id].pk, comment.author.id): comment.created_at
        for comment in sorted(comments, key=lambda comment: comment.created_at)
        if comment.author and comment.id in tasks
    }
    claims = Claim.objects.live().filter(task__in={task_pk for task_pk, _author in heard})
    for claim in claims.select_related("person"):
        at = heard.get((claim.task_id, claim.person.github_id or 0))
        if at and at > claim.active_at:
            with transaction.atomic():
                lock(label.event)
                restart_clock(claim.person, [claim.task_id], at)
                mark_changed(label.event)


def _asked_at(source: Source, comment: CommentSnapshot) -> datetime:
    """Returns when the request was made. After the first sync, that is the time of the last edit."""
    if isinstance(source, TrackingLabel):
        is_history = comment.updated_at < _end_of_history(source)
    else:
        is_history = not source.comment_pages
    return comment.created_at if is_history else comment.updated_at


def _end_of_history(source: Source) -> datetime:
    # GitHub's times are whole seconds. A comment from the same second as the import follows the rules.
    return source.imported_at.replace(microsecond=0)


def _store_batch(source: Source, batch: Sequence[ClaimComment], tasks: Mapping[int, Task]) -> None:
    event = source.event
    with _command_writer(source) as writer:
        stored = event.commands.filter(comment_id__in=[claim_comment.comment.id for claim_comment in batch])
        known = {command.comment_id: command for command in stored.select_related("person")}
        blocked = set(Person.objects.blocked_from(event))
        for claim_comment in batch:
            comment, person = claim_comment.comment, claim_comment.person
            old = known.get(comment.id)
            if person in blocked or (old and _is_unedited(old, claim_comment)):
                continue
            if old and claim_comment.is_late and comment.body and comment.updated_at == old.updated_at:
                # An earlier release applied it. Only what its words would now give is new.
                claim_comment = replace(claim_comment, request=Request(old.intents, old.unclear))
            elif old and old.person != person:  # It is now for someone else.
                writer.remove(old, comment.updated_at)
                old = None
            command = old or Command(
                event=event, comment_id=comment.id, person=person, task=tasks.get(comment.id)
            )
            at = comment.updated_at if old else _asked_at(source, comment)
            _store(writer, command, _with_held_task(command, claim_comment, at), at)


def _is_unedited(command: Command, claim_comment: ClaimComment) -> bool:
    """Returns whether the comment says what it said before. Then a new task or parser changes nothing."""
    comment = claim_comment.comment
    if comment.updated_at < command.updated_at or command.digest == _digest(comment):
        return True
    return bool(command.digest) and claim_comment.request.unclear and comment.updated_at == command.updated_at


def _digest(comment: CommentSnapshot) -> str:
    return sha256(ascii(comment.body).encode()).hexdigest()[:16]


def _with_held_task(command: Command, claim_comment: ClaimComment, at: datetime) -> ClaimComment:
    """Returns the comment with the task that "I can't continue" gives up. Of several, it asks which."""
    request, reading = claim_comment.request, claim_comment.reading
    if not reading.gives_up or (reading.has_command and request.intents):
        return claim_comment
    # After an edit, it still means the task that it gave up.
    ids = [id_ for id_, intent in command.intents.items() if intent == Intent.RELEASE]
    if not ids:
        claims = command.person.claims.live().filter(since__lte=at + timedelta(seconds=1))
        held = command.event.tasks.filter(pk__in=claims.values("task")).with_status()
        ids = [id_ for id_, status in held.values_list("number", "status") if not Status(status).is_settled]
    releases = dict.fromkeys(ids, Intent.RELEASE)
    if len(ids) > 1 or claim_comment.is_late:
        reading = replace(reading, candidates=reading.candidates | releases)
        request = replace(request, unclear=request.unclear or not claim_comment.is_late)
    else:
        reading = replace(reading, intents=releases | reading.intents)
        # A bare "/unclaim" is unclear only until its task is known.
        is_answered = bool(ids) and reading.has_command and not reading.candidates
        request = replace(
            request, intents=releases | request.intents, unclear=request.unclear and not is_answered
        )
    return replace(claim_comment, request=request, reading=reading)


def _store(writer: CommandWriter, command: Command, claim_comment: ClaimComment, at: datetime) -> None:
    request, reading = claim_comment.request, claim_comment.reading
    if request == NO_REQUEST and not reading.candidates:
        if command.pk:
            writer.remove(command, at)
        return
    if not command.pk or request != Request(command.intents, command.unclear):
        command.updated_at = claim_comment.comment.updated_at
    command.digest = _digest(claim_comment.comment)
    command.words = reading.words
    command.candidates = reading.candidates
    command.is_one_of = reading.is_one_of
    command.is_late = claim_comment.is_late
    writer.change(command, request, at, in_words=() if reading.has_command else reading.intents)


@contextmanager
def _command_writer(source: Source) -> Iterator[CommandWriter]:
    """Locks the event and yields a ``CommandWriter``, in one transaction."""
    with transaction.atomic():
        writer = CommandWriter(lock(source.event), history_until=_end_of_history(source))
        yield writer
        if writer.changed:
            mark_changed(source.event)
