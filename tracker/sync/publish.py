"""Making GitHub show what the plan says, one write a turn, and never the same thing twice."""

import logging
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from django.db import DatabaseError
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from tracker.actions.issue_rows import follow_issue
from tracker.actions.notices import mark_delivered
from tracker.actions.outbox import backoff
from tracker.actions.posts import (
    NotYet,
    begin_write,
    digest_of_body,
    next_slot,
    note_board,
    note_failure,
    note_success,
    update_post,
)
from tracker.github.errors import GitHubError, NotFound, RateLimited, Rejected
from tracker.github.writer import Writer
from tracker.lint.git import Git
from tracker.models import Event, Job, Post, Write
from tracker.parsing.authorship import marker
from tracker.publishing import plan
from tracker.publishing.board import Board, TooLong
from tracker.publishing.pulls import MOST_SUGGESTIONS
from tracker.sync.client import github
from tracker.sync.problems import problem_of
from tracker.sync.repositories import read_repository

# Bursts of claims become one edit of the issue. In a busy hour, answers get the writes that are left.
BOARD_GAP, BUSY_BOARD_GAP, BUSY_WRITES = timedelta(seconds=10), timedelta(minutes=5), 200
MOST_FAILURES = 10  # in one hurry
MAX_COMMENT = 65_000
IDLE_INTERVAL = timedelta(minutes=15)

logger = logging.getLogger(__name__)


def publish_turn(job: Job, event: Event, hurried_since: datetime | None = None) -> datetime:
    """Do what is owed, up to one write, and say when to come back.

    In a hurry, nothing waits for its time but what has failed since the hurry began.
    """
    now = timezone.now()
    if not event.publish_since:
        return now + IDLE_INTERVAL
    posts = {(post.repository_id, post.number, post.key): post for post in event.posts.all()}
    failed = [post for post in posts.values() if post.problem and post.failed_at]
    if (
        hurried_since
        and sum(post.failed_at >= hurried_since for post in failed if post.failed_at) >= MOST_FAILURES
    ):
        return now + backoff(0)
    # What is refused three times over lacks a permission, and trying the rest would use up everyone's writes.
    refusals = Counter(_sort_of(post) for post in failed if post.problem == Job.Problem.DENIED)
    waits = [now + (BOARD_GAP if Job.objects.first_readings(event).exists() else IDLE_INTERVAL)]
    with translation.override(event.published_language):
        items = {
            (item.repository.pk, item.number, item.key): item
            for item in plan.plan(event, event.publish_since)
        }
        for post in (post for place, post in posts.items() if post.problem and place not in items):
            update_post(post, problem="")  # It is no longer wanted.
        for place, item in items.items():
            post = posts.get(place) or Post(
                event=event, repository=item.repository, number=item.number, key=item.key
            )
            if post.version == item.version and not (post.is_unsure or _owed_repairs(item)):
                continue
            if refusals[_sort_of(post)] >= 3 and not post.problem:
                continue
            if (ready_at := _ready_at(item, post, hurried_since)) > now:
                waits.append(ready_at)
                continue
            try:
                if _Sending(job, item, post).attempt():
                    return next_slot()
            except NotYet as wait:
                return wait.until
    return min(waits)


def _sort_of(post: Post) -> tuple[int, str]:
    return post.repository_id, post.key.partition(":")[0]


def _ready_at(item: plan.Item, post: Post, hurried_since: datetime | None) -> datetime:
    now = timezone.now()
    if post.problem:
        has_just_failed = hurried_since and post.failed_at and post.failed_at >= hurried_since
        if has_just_failed:
            return max(post.retry_at, now + BOARD_GAP)
        return now - IDLE_INTERVAL if hurried_since else post.retry_at
    last = post.writes.order_by("pk").last() if isinstance(item, plan.IssueBody) and post.pk else None
    if last and not hurried_since:
        is_busy = Write.objects.filter(at__gt=now - timedelta(hours=1)).count() > BUSY_WRITES
        return last.at + (BUSY_BOARD_GAP if is_busy else BOARD_GAP)
    return now - IDLE_INTERVAL


def _owed_repairs(item: plan.Item) -> list[Write]:
    if not isinstance(item, plan.IssueBody):
        return []
    return list(Write.objects.filter(post__event=item.issue.event_id, owes_repair=True).order_by("pk"))


@dataclass
class _Sending:
    job: Job
    item: plan.Item
    post: Post
    has_asked: bool = False

    def attempt(self) -> bool:
        """Whether GitHub was asked anything. One item fails alone."""
        post, started_at = self.post, timezone.now()
        try:
            self._send()
        except (RateLimited, NotYet, DatabaseError):
            raise
        except Exception as error:
            if not isinstance(error, GitHubError | TooLong):
                logger.exception("Could not publish %s on %s", post.key, post.ref)
            problem = Job.Problem.TOO_LONG if isinstance(error, TooLong) else problem_of(error)
            note_failure(post, error, problem, timezone.now() + backoff(post.failures), started_at)
        else:
            note_success(post, self.item.version)
        return self.has_asked

    def _writer(self) -> Writer:
        if (slot := next_slot()) > timezone.now():
            raise NotYet(slot)
        self.has_asked, client = True, github()
        read_repository(client, self.item.repository)  # It may have been renamed, or made public.
        if not Event.objects.get(pk=self.post.event_id).may_write_to(self.item.repository):
            raise NotYet(timezone.now())
        earlier = Write.objects.filter(post__event=self.post.event).exclude(login="")
        return Writer(
            client, self.item.repository.name, self.item.number, set(earlier.values_list("login", flat=True))
        )

    def _begin(self, kind: Write.Kind, **facts: str) -> None:
        begin_write(self.job, self.post, kind, **facts)

    def _send(self) -> None:
        match item := self.item:
            case plan.Comment():
                self._comment(item)
                mark_delivered(item.notices)
            case plan.Reaction():
                writer = self._writer()
                self._begin(Write.Kind.REACTION)
                with suppress(NotFound):  # The sign-up was deleted.
                    writer.react(item.comment_id)
            case plan.CommitStatus():
                writer = self._writer()
                if not (self.post.is_unsure and writer.has_status(item.commit, item.status)):
                    self._begin(Write.Kind.STATUS)
                    writer.set_status(item.commit, item.status)
            case plan.Suggestions():
                self._suggest(item)
            case plan.IssueBody():
                self._update_board(item)

    def _comment(self, item: plan.Comment) -> None:
        writer, post, mark = self._writer(), self.post, marker(item.key)
        body = f"{mark}\n\n{item.text()}"[:MAX_COMMENT]
        # GitHub's clock may be behind ours.
        if not post.comment_id and (found := writer.find_comment(mark, item.since - timedelta(hours=1))):
            update_post(post, comment_id=found[0])
            if found[1] == body:
                return
        if not post.comment_id:
            self._begin(Write.Kind.COMMENT, login=writer.login)
            update_post(post, comment_id=writer.comment(body))
            return
        self._begin(Write.Kind.EDIT)
        try:
            writer.edit_comment(post.comment_id, body)
        except NotFound:  # Someone deleted it, and there is something new to say.
            update_post(post, comment_id=None)
            raise NotYet(next_slot()) from None

    def _suggest(self, item: plan.Suggestions) -> None:
        if not (comments := list(item.comments())):
            return
        writer = self._writer()
        made = {body.partition("\n")[0].strip() for body in writer.line_comments()}
        if new := [
            each for each in comments[:MOST_SUGGESTIONS] if each["body"].partition("\n")[0] not in made
        ]:
            self._begin(Write.Kind.SUGGESTIONS, login=writer.login)
            text = _("These fixes are safe to apply as they are.")
            with suppress(Rejected):  # The lines have moved, and the comment lists the findings anyway.
                writer.review(item.commit, f"{marker('fixes')}\n\n{text}", new)

    def _update_board(self, item: plan.IssueBody) -> None:
        issue, repairs = item.issue, _owed_repairs(item)
        if not (repairs or self.post.is_unsure) and Board(issue).updated(issue.body) == issue.body:
            return
        writer = self._writer()
        login = writer.login
        fresh, _etag = writer.client.issue(writer.repository, writer.number)
        assert fresh
        if fresh.body != issue.body:  # The tasks must follow an edit before their cells are written.
            follow_issue(issue, fresh.body, "")
        board = Board(issue)
        body = board.updated(fresh.body)
        for write in repairs:
            body = _merged(body, board.updated(write.body_read), board.updated(write.body_replaced or ""))
        if digest_of_body(body) != digest_of_body(fresh.body):
            self._begin(
                Write.Kind.BOARD, login=login, body_read=fresh.body, digest_written=digest_of_body(body)
            )
            writer.edit_issue(body)
        note_board(issue, body, repairs)


def _merged(current: str, base: str, lost: str) -> str:
    """The current text, with what the lost one had changed. Where both changed a line, the later stands."""
    texts = {"current": current, "base": base, "lost": lost}
    with TemporaryDirectory() as folder:
        for name, text in texts.items():
            Path(folder, name).write_bytes(text.replace("\r\n", "\n").rstrip().encode() + b"\n")
        merged = Git.offline(Path(folder)).run("merge-file", "--stdout", "--ours", *texts).decode().rstrip()
    return merged.replace("\n", "\r\n") if "\r\n" in lost else merged
