"""Reads who asks for what in each claim comment, and limits how much work one author can cause."""

import logging
from collections.abc import Callable, Iterator, Sequence, Sized
from datetime import datetime, timedelta
from functools import cache
from typing import NamedTuple

from django.db import transaction

from tracker.actions import job_queue
from tracker.actions.base import lock, mark_changed
from tracker.actions.people import identify, people_named
from tracker.github.snapshots import CommentSnapshot
from tracker.jobs.kinds import JobKind
from tracker.models import Activity, Event, Person
from tracker.parsing.comments import Request, read_comment, reading_cost

# An ordinary claim comment weighs 1. Every ten tasks in it, and every 200 characters, weigh 1 more.
WEIGHT_PER_HOUR = 200
NO_REQUEST = Request()

logger = logging.getLogger(__name__)


class ClaimComment(NamedTuple):
    comment: CommentSnapshot
    person: Person  # the author, or the person whom a maintainer names
    request: Request


def weight_of(intents: Sized) -> int:
    """Returns roughly how much work it is to apply a comment with these intents."""
    return 1 + len(intents) // 10


def read_claim_comments(
    event: Event,
    comments: Sequence[CommentSnapshot],
    spent: dict[str, int],
    is_maintainer: Callable[[str], bool | None],
) -> Iterator[ClaimComment]:
    """Yields the comments that ask for something, and those that did before they were edited.

    It adds their weights to ``spent``, whose keys are an hour and an author's id.
    """
    known = set(event.commands.values_list("comment_id", flat=True))
    costs = {
        comment.id: reading_cost(comment.body) if _is_by_a_person(event, comment) else 0
        for comment in comments
    }
    wanted = [
        comment for comment in comments if comment.author and (costs[comment.id] or comment.id in known)
    ]
    people = identify(comment.author for comment in wanted)
    is_maintainer = cache(is_maintainer)
    flooded = {}
    for comment in wanted:
        assert comment.author
        author = people[comment.author.id]
        key = f"{comment.updated_at:%Y-%m-%dT%H} {comment.author.id}"
        if not costs[comment.id]:
            yield ClaimComment(comment, author, NO_REQUEST)
            continue
        spent.setdefault(key, 0)
        if spent[key] < WEIGHT_PER_HOUR:
            request = _read_request(comment)
            spent[key] += weight_of(request.intents) + costs[comment.id] // 200
            if request != NO_REQUEST or comment.id in known:
                yield _for_whom(event, ClaimComment(comment, author, request), is_maintainer)
        else:
            flooded[key] = author, comment.updated_at
    for author, at in flooded.values():
        _note_flood(event, author, at)


def of_latest_hour(spent: dict[str, int]) -> dict[str, int]:
    """Returns only the entries of ``spent`` that are for its latest hour."""
    hour = max(spent, default="").partition(" ")[0]
    return {key: weight for key, weight in spent.items() if key.startswith(hour)}


def _is_by_a_person(event: Event, comment: CommentSnapshot) -> bool:
    author = comment.author
    if not author or author.is_bot:
        return False
    return author.login.lower() not in event.bots


def _read_request(comment: CommentSnapshot) -> Request:
    try:
        return read_comment(comment.body)
    except Exception:  # One bad comment must not stop the others.
        logger.exception("Could not read comment %s", comment.id)
        return Request(unclear=True)


def _for_whom(
    event: Event, claim_comment: ClaimComment, is_maintainer: Callable[[str], bool | None]
) -> ClaimComment:
    """Returns the claim comment with the person whom it is for.

    A maintainer may claim or release for someone else. If it is not clear who is meant, nobody gets the task.
    """
    comment, author, request = claim_comment
    login = "" if request.for_login.lower() == author.login.lower() else request.for_login
    plain = Request(request.intents, request.unclear)
    if not (login or request.names_someone):
        return ClaimComment(comment, author, plain)
    may_assign = comment.is_maintainer or event.is_reviewed_by(author) or is_maintainer(author.login)
    if login and may_assign:
        person = people_named([login], event)[login.lower()]
        if not person.github_id:
            job_queue.request(JobKind.PEOPLE, [event.pk])
        return ClaimComment(comment, person, plain)
    if login or may_assign:
        return ClaimComment(comment, author, Request(unclear=True))
    return ClaimComment(comment, author, plain)


@transaction.atomic
def _note_flood(event: Event, person: Person, at: datetime) -> None:
    """Logs that the person wrote too many comments, at most once an hour."""
    lock(event)
    floods = event.activity.filter(verb=Activity.Verb.FLOODED, person=person)
    if not floods.filter(at__gt=at - timedelta(hours=1)).exists():
        event.activity.create(verb=Activity.Verb.FLOODED, person=person, at=at)
        mark_changed(event)
