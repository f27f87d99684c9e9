"""Reading who asks for what in each comment, within a limit on the work that one person can cause."""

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

# An ordinary sign-up weighs 1. Every ten tasks in it, and every 200 characters, weigh 1 more.
WEIGHT_PER_HOUR = 200
NOTHING = Request()

logger = logging.getLogger(__name__)


class SignUp(NamedTuple):
    comment: CommentSnapshot
    person: Person  # whom it is for
    request: Request


def weight_of(intents: Sized) -> int:
    return 1 + len(intents) // 10


def read_sign_ups(
    event: Event,
    comments: Sequence[CommentSnapshot],
    spent: dict[str, int],
    is_maintainer: Callable[[str], bool | None],
) -> Iterator[SignUp]:
    """The comments that ask for something, and those that did before they were edited.

    It adds their weights to ``spent``, which goes by hour and author.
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
    flooded, is_maintainer = {}, cache(is_maintainer)
    for comment in wanted:
        assert comment.author
        author = people[comment.author.id]
        key = f"{comment.updated_at:%Y-%m-%dT%H} {comment.author.id}"
        if not costs[comment.id]:
            yield SignUp(comment, author, NOTHING)
        elif spent.setdefault(key, 0) < WEIGHT_PER_HOUR:
            request = _request(comment)
            spent[key] += weight_of(request.intents) + costs[comment.id] // 200
            if request != NOTHING or comment.id in known:
                yield _for_whom(event, SignUp(comment, author, request), is_maintainer)
        else:
            flooded[key] = author, comment.updated_at
    for author, at in flooded.values():
        _note_flood(event, author, at)


def of_latest_hour(spent: dict[str, int]) -> dict[str, int]:
    hour = max(spent, default="").partition(" ")[0]
    return {key: weight for key, weight in spent.items() if key.startswith(hour)}


def _is_by_a_person(event: Event, comment: CommentSnapshot) -> bool:
    return bool(
        comment.author and not comment.author.is_bot and comment.author.login.lower() not in event.bots
    )


def _request(comment: CommentSnapshot) -> Request:
    try:
        return read_comment(comment.body)
    except Exception:  # One comment fails alone.
        logger.exception("Could not read comment %s", comment.id)
        return Request(unclear=True)


def _for_whom(event: Event, sign_up: SignUp, is_maintainer: Callable[[str], bool | None]) -> SignUp:
    """A maintainer may claim or release for someone else. In doubt, nobody gets the task."""
    comment, author, request = sign_up
    login = "" if request.for_login.lower() == author.login.lower() else request.for_login
    plain = Request(request.intents, request.unclear)
    if not (login or request.names_someone):
        return SignUp(comment, author, plain)
    may_assign = comment.is_maintainer or event.is_reviewed_by(author) or is_maintainer(author.login)
    if login and may_assign:
        person = people_named([login], event)[login.lower()]
        if not person.github_id:
            job_queue.request(JobKind.PEOPLE, [event.pk])
        return SignUp(comment, person, plain)
    return SignUp(comment, author, Request(unclear=True) if login or may_assign else plain)


@transaction.atomic
def _note_flood(event: Event, person: Person, at: datetime) -> None:
    """Once an hour."""
    lock(event)
    floods = event.activity.filter(verb=Activity.Verb.FLOODED, person=person)
    if not floods.filter(at__gt=at - timedelta(hours=1)).exists():
        event.activity.create(verb=Activity.Verb.FLOODED, person=person, at=at)
        mark_changed(event)
