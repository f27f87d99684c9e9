"""Reads who asks for what in each claim comment, and limits how much work one author can cause."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cache, cached_property

from django.db import transaction

from tracker.actions import job_queue
from tracker.actions.base import lock, mark_changed
from tracker.actions.people import identify, people_named
from tracker.github.snapshots import CommentSnapshot
from tracker.jobs.kinds import JobKind
from tracker.matching.comments import TaskNames
from tracker.models import Activity, Event, Membership, Person, Task, TrackingIssue, TrackingLabel
from tracker.parsing.comment_text import reading_cost
from tracker.parsing.comments import Intent, Request
from tracker.parsing.prose.reading import Reading, doubted

# An ordinary claim comment weighs 1. Every ten tasks in it, and every 200 characters, weigh 1 more.
# A comment that asks for nothing weighs only by its length.
WEIGHT_PER_HOUR = 200
MAINTAINERS_WEIGHT_PER_HOUR = 10 * WEIGHT_PER_HOUR
NO_REQUEST = Request()

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ClaimComment:
    comment: CommentSnapshot
    person: Person  # the author, or the person whom a maintainer names
    request: Request  # what is applied
    reading: Reading = field(default_factory=Reading)  # what it says in plain words
    is_late: bool = False

    @property
    def may_release(self) -> bool:
        intents = [*self.request.intents.values(), *self.reading.candidates.values()]
        return self.reading.gives_up or Intent.RELEASE in intents


def weight_of(intents: Sized) -> int:
    """Returns roughly how much work it is to apply a comment with these intents."""
    return 1 + len(intents) // 10


class CommentReader:
    """Reads one pass of comments. ``is_maintainer`` asks GitHub about a login."""

    def __init__(
        self,
        source: TrackingIssue | TrackingLabel,
        is_maintainer: Callable[[str], bool | None],
        tasks: Mapping[int, Task],
    ) -> None:
        self._source = source
        self._event = source.event
        self._is_maintainer = cache(is_maintainer)
        self._tasks = tasks
        self._names = TaskNames(source.event)
        self._spent: dict[str, int] = dict(source.weight_spent)  # by an hour and an author's id

    def read(self, comments: Sequence[CommentSnapshot]) -> Iterator[ClaimComment]:
        """Yields the comments that ask for something, and those that did before they were edited."""
        known = set(self._event.commands.values_list("comment_id", flat=True)) if comments else set()
        wanted = []
        flooded = {}
        for comment in comments:
            if not comment.author:
                continue
            found = self._read_within_limit(comment)
            if found is None:
                if not self._is_before_upgrade(comment):
                    flooded[self._hour_of(comment)] = comment
            elif found[0] != NO_REQUEST or not found[1].is_empty or comment.id in known:
                wanted.append((comment, comment.author.id, *found))
        people = identify(comment.author for comment in [*(found[0] for found in wanted), *flooded.values()])
        for comment, author_id, request, reading in wanted:
            claim_comment = ClaimComment(comment, people[author_id], request, reading)
            yield self._for_whom(self._in_time(claim_comment, is_stored=comment.id in known))
        for comment in flooded.values():
            assert comment.author
            _note_flood(self._event, people[comment.author.id], comment.updated_at)

    @property
    def weight_spent(self) -> dict[str, int]:
        """Returns what each author has spent in the latest hour."""
        hour = max(self._spent, default="").partition(" ")[0]
        return {key: weight for key, weight in self._spent.items() if key.startswith(hour)}

    def _read_within_limit(self, comment: CommentSnapshot) -> tuple[Request, Reading] | None:
        """Returns None if the author has written too much in that hour."""
        author = comment.author
        assert author
        cost = reading_cost(comment.body)
        if not cost or author.is_bot or author.login.lower() in self._event.bots:
            return NO_REQUEST, Reading()
        hour = self._hour_of(comment)
        spent = self._spent.get(hour, 0)
        if spent >= MAINTAINERS_WEIGHT_PER_HOUR or (
            spent >= WEIGHT_PER_HOUR and not self._may_assign(comment)
        ):
            return None
        task = self._tasks.get(comment.id)
        try:
            request, reading = self._names.read(
                comment.body,
                author.login,
                is_by_maintainer=self._is_by_team(comment),
                own_task=task.number if task else "",
            )
        except Exception:  # One bad comment must not stop the others.
            logger.exception("Could not read comment %s", comment.id)
            request, reading = Request(unclear=True), Reading()
        weight = cost // 200
        if request != NO_REQUEST or not reading.is_empty:
            weight += weight_of(request.intents | reading.intents)
        if weight:
            self._spent[hour] = spent + weight
        return request, reading

    def _hour_of(self, comment: CommentSnapshot) -> str:
        """Returns the key for the author's limit. Comments that an upgrade reads again have their own."""
        assert comment.author
        again = " again" if self._is_before_upgrade(comment) else ""
        return f"{comment.updated_at:%Y-%m-%dT%H} {comment.author.id}{again}"

    def _in_time(self, claim_comment: ClaimComment, *, is_stored: bool) -> ClaimComment:
        """Returns the comment with its words applied, or only offered if it is too late for them."""
        comment, request, reading = claim_comment.comment, claim_comment.request, claim_comment.reading
        is_before_upgrade = self._is_before_upgrade(comment)
        is_read_again = not is_stored and self._was_read(comment)
        if not (is_before_upgrade or is_read_again):
            return replace(claim_comment, request=self._names.joined(request, reading))
        if is_before_upgrade and is_read_again:  # It did nothing then, perhaps as part of a flood.
            request = NO_REQUEST
        if request == NO_REQUEST:
            request = Request(for_login=reading.for_login)
        elif request.for_login != reading.for_login:
            reading = Reading()
        commanded = self._names.by_id(request.intents)
        new = {id_: intent for id_, intent in doubted(reading).candidates.items() if id_ not in commanded}
        offer = replace(reading, intents={}, candidates=new)
        return replace(claim_comment, request=request, reading=offer, is_late=True)

    def _is_before_upgrade(self, comment: CommentSnapshot) -> bool:
        # GitHub's times are whole seconds.
        return comment.updated_at < self._event.reads_names_since.replace(microsecond=0)

    def _was_read(self, comment: CommentSnapshot) -> bool:
        """Returns whether an earlier pass saw the comment, and it was not edited since."""
        if comment.id not in self._seen_ids:
            return False
        return comment.updated_at == comment.created_at or comment.updated_at.isoformat() < self._last_seen

    @cached_property
    def _seen_ids(self) -> set[int]:
        if isinstance(self._source, TrackingLabel):
            return set()
        return {id_ for page in self._source.comment_pages for id_ in page["ids"]}

    @cached_property
    def _last_seen(self) -> str:
        if isinstance(self._source, TrackingLabel):
            return ""
        return str(max(self._source.last_heard.values(), default=""))

    def _for_whom(self, claim_comment: ClaimComment) -> ClaimComment:
        """Returns the claim comment with the person whom it is for.

        A maintainer may ask for someone else. If it is not clear who is meant, nobody gets the task.
        """
        comment, request, reading = claim_comment.comment, claim_comment.request, claim_comment.reading
        login = "" if request.for_login.lower() == claim_comment.person.login.lower() else request.for_login
        plain = replace(claim_comment, request=Request(request.intents, request.unclear))
        if not (login or request.names_someone or reading.may_be_for_others):
            return plain
        may_assign = self._may_assign(comment) or self._event.is_reviewed_by(claim_comment.person)
        if login and may_assign:
            person = people_named([login], self._event)[login.lower()]
            if not person.github_id:
                job_queue.request(JobKind.PEOPLE, [self._event.pk])
            return replace(plain, person=person)
        if not (login or may_assign):
            return plain
        is_only_talk = not (reading.is_empty or reading.has_command)
        is_unclear = bool(request.intents or request.unclear) and not is_only_talk
        return replace(plain, request=Request(unclear=is_unclear), reading=Reading())

    def _may_assign(self, comment: CommentSnapshot) -> bool:
        assert comment.author
        return self._is_by_team(comment) or bool(self._is_maintainer(comment.author.login))

    def _is_by_team(self, comment: CommentSnapshot) -> bool:
        """Returns whether the author is known to be a maintainer, without asking GitHub."""
        assert comment.author
        return bool(comment.is_maintainer) or comment.author.id in self._team

    @cached_property
    def _team(self) -> set[int | None]:
        return set(
            self._event.memberships.exclude(role=Membership.Role.CONTRIBUTOR).values_list(
                "person__github_id", flat=True
            )
        )


@transaction.atomic
def _note_flood(event: Event, person: Person, at: datetime) -> None:
    """Logs that the person wrote too many comments, at most once an hour."""
    lock(event)
    floods = event.activity.filter(verb=Activity.Verb.FLOODED, person=person)
    if not floods.filter(at__gt=at - timedelta(hours=1)).exists():
        event.activity.create(verb=Activity.Verb.FLOODED, person=person, at=at)
        mark_changed(event)
