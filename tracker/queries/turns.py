"""Whose turn it is on an open pull request, why, and since when. Start at ``Conversation.wait``."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db import models
from django.utils.translation import gettext_lazy as _

from tracker.models import PullRequest, Remark, Run


class Turn(models.TextChoices):
    REVIEWER = "reviewer", _("Ready for review")
    MERGE = "merge", _("Ready to merge")
    AUTHOR = "author", _("Waiting for author")
    SUPERSEDED = "superseded", _("Already done")


class Reason(models.TextChoices):
    FINISHED = "finished", _("Its tasks are finished")
    APPROVED = "approved", _("Approved")
    DRAFT = "draft", _("It is a draft")
    CONFLICT = "conflict", _("It has a merge conflict")
    CHANGES_REQUESTED = "changes_requested", _("A reviewer asked for changes")
    COMMENTED = "commented", _("A reviewer commented")
    ERRORS = "errors", _("The checks found errors")
    OBJECTION = "objection", _("An earlier request for changes is not resolved")
    DISMISSED = "dismissed", _("Review dismissed")
    OPENED = "opened", _("Not reviewed yet")
    PUSHED = "pushed", _("The author pushed")
    REPLIED = "replied", _("The author replied")


@dataclass(frozen=True)
class Wait:
    turn: Turn
    reason: Reason
    since: datetime
    by: str = ""  # the reviewer who approved, commented or asked for changes


@dataclass(frozen=True)
class Conversation:
    """What the author and the reviewers have said, oldest first. Nobody else changes the turn."""

    pull: PullRequest
    run: Run | None = None
    reviews: Sequence[Remark] = ()
    replies: Sequence[Remark] = ()
    unconfirmed: Sequence[Remark] = ()  # from people who may or may not be reviewers

    @property
    def unconfirmed_verdicts(self) -> list[Remark]:
        verdicts = _latest_verdicts(self.unconfirmed)
        return [verdict for verdict in verdicts if verdict.kind != Remark.Kind.DISMISSED]

    @property
    def rounds(self) -> int:
        """Returns how many different commits were reviewed."""
        return len({remark.commit_sha for remark in self.reviews})

    def wait(self, errors: int) -> Wait:
        """Returns the first that applies: ready to merge, waiting for the author, ready for review."""
        return self._wait_for_merge() or self._wait_for_author(errors) or self._wait_for_reviewer(errors)

    def _wait_for_merge(self) -> Wait | None:
        if self._has_objection:
            return None
        approvals = [
            verdict
            for verdict in self._verdicts
            if verdict.kind == Remark.Kind.APPROVED and self._is_at_head(verdict)
        ]
        if not approvals:
            return None
        first = min(approvals, key=lambda approval: approval.at)
        return Wait(Turn.MERGE, Reason.APPROVED, first.at, first.person.handle)

    def _wait_for_author(self, errors: int) -> Wait | None:
        pull = self.pull
        if pull.draft:
            return Wait(Turn.AUTHOR, Reason.DRAFT, pull.draft_changed_at or pull.created_at)
        if pull.conflict_since:
            return Wait(Turn.AUTHOR, Reason.CONFLICT, pull.conflict_since)
        unanswered = [review for review in self._reviews_to_answer if not self._answer_to(review)]
        if unanswered:
            objections = [review for review in unanswered if review.kind == Remark.Kind.CHANGES_REQUESTED]
            shown = objections[0] if objections else unanswered[0]
            return Wait(Turn.AUTHOR, Reason(shown.kind), unanswered[0].at, shown.person.handle)
        # A reply gives the turn back to the reviewers, so that a false error never hides a pull request.
        if errors and self.run and not self._reply_to(self.run):
            return Wait(Turn.AUTHOR, Reason.ERRORS, self._pushed_at)
        return None

    def _wait_for_reviewer(self, errors: int) -> Wait:
        """Returns a wait since the author's first answer. A second push or reply does not restart it."""
        reason, since = self._after_reviews()
        if self.run and errors:
            reply = self._reply_to(self.run)
            if reply and reply.at >= since:
                reason, since = Reason.REPLIED, reply.at
        errors_cleared_at = self.run.errors_cleared_at if self.run else None
        for cleared_at in (errors_cleared_at, self.pull.conflict_cleared_at):
            if cleared_at and cleared_at > since:
                reason, since = Reason.PUSHED, cleared_at
        if self.pull.draft_changed_at:
            since = max(since, self.pull.draft_changed_at)
        return Wait(Turn.REVIEWER, reason, since)

    def _after_reviews(self) -> tuple[Reason, datetime]:
        """Returns why and since when the reviewers have the turn, judged only by reviews and answers."""
        reason, since = Reason.OPENED, self.pull.created_at
        for review in self.reviews:
            if review.kind != Remark.Kind.APPROVED:
                if answer := self._answer_to(review):
                    reason, since = answer
                elif self._has_objection:
                    reason, since = Reason.OBJECTION, review.at
                else:
                    reason, since = Reason.DISMISSED, review.at
            elif self._has_objection:
                reason = Reason.OBJECTION
            # An approval asks nothing of the author. A new wait begins only when a push outdates it.
            elif pushed_at := self._push_after(review):
                reason, since = Reason.PUSHED, pushed_at
        return reason, since

    @property
    def _verdicts(self) -> list[Remark]:
        return _latest_verdicts(self.reviews)

    @property
    def _has_objection(self) -> bool:
        return any(verdict.kind == Remark.Kind.CHANGES_REQUESTED for verdict in self._verdicts)

    @property
    def _reviews_to_answer(self) -> list[Remark]:
        kinds = (Remark.Kind.CHANGES_REQUESTED, Remark.Kind.COMMENTED)
        return [review for review in self.reviews if review.kind in kinds]

    def _answer_to(self, remark: Remark) -> tuple[Reason, datetime] | None:
        """Returns how and when the author first answered the remark, or None."""
        answers = []
        for reply in self.replies:
            if (reply.at, reply.pk) > (remark.at, remark.pk):
                answers.append((Reason.REPLIED, reply.at))
        if pushed_at := self._push_after(remark):
            answers.append((Reason.PUSHED, pushed_at))
        return min(answers, key=lambda answer: answer[1], default=None)

    def _push_after(self, remark: Remark) -> datetime | None:
        """Returns when the author pushed after the remark, or None."""
        if remark.next_push_at:
            return remark.next_push_at
        if self._is_at_head(remark):
            return None
        # A review that was begun before a push, and sent after it, is on the old commit but not answered.
        if self.pull.pushed_before and self.pull.pushed_before < remark.at:
            return None
        return max(self._pushed_at, remark.at)

    def _is_at_head(self, remark: Remark) -> bool:
        """Returns whether the remark is about the latest commit."""
        if remark.commit_sha != self.pull.head_sha:
            return False
        return remark.names_commit or remark.at >= self._pushed_at

    def _reply_to(self, run: Run) -> Remark | None:
        """Returns the author's first reply after the run, or None."""
        for reply in self.replies:
            if max(reply.at, reply.noticed_at) > run.finished_at:
                return reply
        return None

    @property
    def _pushed_at(self) -> datetime:
        """Returns the best guess for the time of the last push, which GitHub does not give.

        That is the commit's own time, if it lies between the readings before and after the push.
        """
        pull = self.pull
        earliest = pull.pushed_after or pull.created_at
        latest = pull.pushed_before or pull.updated_at
        committed_at = self.run.committed_at if self.run else None
        if committed_at and earliest < committed_at <= latest:
            return committed_at
        return pull.pushed_before or pull.created_at


def _latest_verdicts(remarks: Sequence[Remark]) -> list[Remark]:
    """Returns each person's latest verdict. An ordinary comment is not a verdict."""
    verdicts: dict[int, Remark] = {}
    for remark in remarks:
        if remark.kind == Remark.Kind.COMMENTED:
            continue
        if remark.source == Remark.Source.COMMENTS and remark.kind != Remark.Kind.APPROVED:
            # A comment that takes back an approval cancels all verdicts that were given in comments.
            verdicts = {
                person_pk: verdict
                for person_pk, verdict in verdicts.items()
                if verdict.source != Remark.Source.COMMENTS
            }
        verdicts[remark.person_id] = remark
    return list(verdicts.values())
