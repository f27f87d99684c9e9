"""Makes one write to GitHub, and never the same write twice."""

import logging
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.db import DatabaseError
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.actions.github.issue_rows import follow_issue, follow_overwritten_edit
from tracker.actions.github.labels import note_assignee
from tracker.actions.github.posts import (
    NotYet,
    begin_write,
    digest_of_body,
    note_board,
    note_error,
    note_failure,
    note_issue_edit,
    note_success,
    update_post,
)
from tracker.actions.job_queue import backoff, request
from tracker.actions.notices import mark_delivered
from tracker.git import Git
from tracker.github.errors import GitHubError, NotFound, RateLimited, Rejected
from tracker.github.writer import Writer
from tracker.jobs.kinds import JobKind
from tracker.models import Event, Job, Post, TrackingIssue, Write
from tracker.parsing.writing import marker
from tracker.publishing import plan
from tracker.publishing.board import Board, TooLong
from tracker.publishing.pulls import MOST_SUGGESTIONS
from tracker.queries.problems import problem_of
from tracker.queries.write_budget import next_slot
from tracker.sync.client import github
from tracker.sync.repositories import read_repository

MAX_COMMENT = 65_000

logger = logging.getLogger(__name__)


def pending_repairs(item: plan.Item) -> list[Write]:
    """Returns our edits of the issue that overwrote someone's edit, which must still be put back."""
    if not isinstance(item, plan.IssueBody):
        return []
    return list(Write.objects.filter(post__event=item.issue.event_id, owes_repair=True).order_by("pk"))


@dataclass
class WriteAttempt:
    job: Job
    item: plan.Item
    post: Post
    has_called_github: bool = False

    def attempt(self) -> bool:
        """Writes the item, and returns whether GitHub was called. An error is recorded on this post alone."""
        post = self.post
        started_at = timezone.now()
        try:
            self._send()
        except (RateLimited, NotYet, DatabaseError):
            raise
        except Exception as error:
            if not isinstance(error, GitHubError):
                logger.exception("Could not publish %s on %s", post.key, post.ref)
            note_failure(post, error, problem_of(error), timezone.now() + backoff(post.failures), started_at)
        else:
            note_success(post, self.item.version)
        return self.has_called_github

    def _writer(self) -> Writer:
        """Returns a writer for the item. Raises NotYet if the event may not write now."""
        if (slot := next_slot(self.post.event_id)) > timezone.now():
            raise NotYet(slot)
        self.has_called_github = True
        client = github()
        read_repository(client, self.item.repository)  # It may have been renamed, or made public.
        if not Event.objects.get(pk=self.post.event_id).may_write_to(self.item.repository):
            raise NotYet(timezone.now())
        earlier = Write.objects.filter(post__event=self.post.event).exclude(login="")
        return Writer(
            client, self.item.repository.name, self.item.number, set(earlier.values_list("login", flat=True))
        )

    def _begin(self, kind: Write.Kind, **fields: str) -> None:
        begin_write(self.job, self.post, kind, **fields)

    def _send(self) -> None:
        match item := self.item:
            case plan.Comment():
                self._comment(self._writer(), item.key, item.text(), item.since)
                mark_delivered(item.notices)
            case plan.Reaction():
                writer = self._writer()
                self._begin(Write.Kind.REACTION)
                with suppress(NotFound):  # The claim comment was deleted.
                    writer.react(item.comment_id)
            case plan.Assignee():
                writer = self._writer()
                self._begin(Write.Kind.ASSIGNEE)
                answer = writer.set_assignee(item.assignee.login, is_assigned=item.is_assigned)
                note_assignee(item.issue, item.assignee, answer, is_assigned=item.is_assigned)
            case plan.CommitStatus():
                writer = self._writer()
                if not (self.post.is_unsure and writer.has_status(item.commit, item.status)):
                    self._begin(Write.Kind.STATUS)
                    writer.set_status(item.commit, item.status)
            case plan.Suggestions():
                self._suggest(item)
            case plan.IssueBody():
                self._update_board(item)

    def _comment(self, writer: Writer, key: str, text: str, since: datetime, **fields: str) -> None:
        """Creates the comment, or edits it if it already exists."""
        post = self.post
        mark = marker(key)
        body = f"{mark}\n\n{text}"[:MAX_COMMENT]
        if not post.comment_id:
            # An earlier try may have posted it. Look an hour further back, as GitHub's clock may be behind.
            existing = writer.find_comment(mark, since - timedelta(hours=1))
            if existing:
                comment_id, existing_body = existing
                update_post(post, comment_id=comment_id)
                if existing_body == body:
                    return
        if not post.comment_id:
            self._begin(Write.Kind.COMMENT, login=writer.login, **fields)
            update_post(post, comment_id=writer.comment(body))
            return
        self._begin(Write.Kind.EDIT, **fields)
        try:
            writer.edit_comment(post.comment_id, body)
        except NotFound:  # Someone deleted it, and there is something new to say.
            update_post(post, comment_id=None)
            raise NotYet(next_slot(self.post.event_id)) from None

    def _suggest(self, item: plan.Suggestions) -> None:
        if not (comments := list(item.comments())):
            return
        writer = self._writer()
        # The first line of each suggestion is its marker.
        posted_markers = {body.partition("\n")[0].strip() for body in writer.line_comments()}
        new = [
            comment
            for comment in comments[:MOST_SUGGESTIONS]
            if comment["body"].partition("\n")[0] not in posted_markers
        ]
        if new:
            started_at = timezone.now()
            self._begin(Write.Kind.SUGGESTIONS, login=writer.login)
            text = _("These fixes are safe to apply as they are.")
            try:
                writer.review(item.commit, f"{marker('fixes')}\n\n{text}", new)
            except Rejected as error:  # Trying again would not help, and the comment lists the findings.
                note_error(self.post, error, started_at)

    def _update_board(self, item: plan.IssueBody) -> None:
        """Writes the board into the issue's body, or else into a comment.

        The body is used only if the board fits, and if we could restore an edit that our write overwrites.
        """
        issue = item.issue
        with suppress(TooLong):
            has_nothing_pending = not (pending_repairs(item) or self.post.is_unsure or self.post.comment_id)
            if has_nothing_pending and Board(issue).updated(issue.body) == issue.body:
                return
        writer = self._writer()
        has_history = _find_overwritten_edits(writer, issue)  # also after a write that got no response
        try:
            if has_history or settings.WEBHOOK_SECRET:
                self._edit_issue(writer, item, has_history=has_history)
                self._retire_board_comment(writer)
                return
        except TooLong:
            pass
        text = Board(issue).as_comment(MAX_COMMENT - 100)
        last = self.post.writes.order_by("pk").last() if self.post.pk else None
        if self.post.is_unsure or not last or last.digest_written != digest_of_body(text):
            self._comment(
                writer, "board-comment", text, issue.imported_at, digest_written=digest_of_body(text)
            )

    def _edit_issue(self, writer: Writer, item: plan.IssueBody, *, has_history: bool) -> None:
        issue = item.issue
        login = writer.login
        repairs = pending_repairs(item)
        fresh, _etag = writer.client.issue(writer.repository, writer.number)
        assert fresh
        if fresh.repository.lower() != writer.repository.lower():  # The poll handles the move.
            request(JobKind.COMMENTS, [issue.event_id])
            raise NotFound("transferred")
        # The tasks must follow an edit before their rows are written.
        if fresh.body != issue.body or not issue.follows_work:
            follow_issue(issue, fresh.body, "")
        if issue.rows_problem:
            return
        for write in repairs:
            follow_overwritten_edit(issue, write)
        board = Board(issue)
        body = board.updated(fresh.body)
        for write in repairs:
            body = _merged(body, board.updated(write.body_read), board.updated(write.body_replaced or ""))
        is_new = digest_of_body(body) != digest_of_body(fresh.body)
        if is_new:
            self._begin(
                Write.Kind.BOARD,
                login=login,
                body_read=fresh.body,
                body_written=body,
                digest_written=digest_of_body(body),
            )
            writer.edit_issue(body)
        if repairs:  # The edit that is put back may have changed the tasks.
            follow_issue(issue, body, "")
        note_board(issue, body, repairs)
        if is_new and has_history:
            _find_overwritten_edits(writer, issue)

    def _retire_board_comment(self, writer: Writer) -> None:
        if self.post.comment_id:
            self._begin(Write.Kind.EDIT)
            with suppress(NotFound):
                text = _("The statuses are now in the issue's description.")
                writer.edit_comment(self.post.comment_id, f"{marker('board-comment')}\n\n{text}")
            update_post(self.post, comment_id=None)


def _find_overwritten_edits(writer: Writer, issue: TrackingIssue) -> bool:
    """Records each edit that our writes overwrote. Returns whether GitHub shows the edit history."""
    if (versions := writer.issue_versions()) is None:
        return False
    for (_saved_at, old), (at, new) in pairwise(versions):
        if old is not None and new is not None:
            note_issue_edit(issue, login=writer.login, at=at, old=old.replace("\0", ""), new=new)
    return True


def _merged(current: str, base: str, lost: str) -> str:
    """Returns ``current`` with the changes from ``base`` to ``lost``. In a conflict, ``current`` wins."""
    texts = {"current": current, "base": base, "lost": lost}
    with TemporaryDirectory() as folder:
        for name, text in texts.items():
            Path(folder, name).write_bytes(text.replace("\r\n", "\n").rstrip().encode() + b"\n")
        merged = Git.offline(Path(folder)).run("merge-file", "--stdout", "--ours", *texts).decode().rstrip()
    return merged.replace("\n", "\r\n") if "\r\n" in lost else merged
