"""Whose turn it is on an open pull request, why, and since when. The first match wins."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db import models
from django.utils.translation import gettext_lazy as _

from tracker.models.pulls import PullRequest
from tracker.models.reviews import Remark
from tracker.models.runs import Run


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
    by: str = ""  # the reviewer whose word it is


@dataclass(frozen=True)
class Conversation:
    """What the author and the reviewers have said, oldest first. Nobody else moves the turn."""

    pull: PullRequest
    run: Run | None = None
    reviews: Sequence[Remark] = ()
    replies: Sequence[Remark] = ()
    unconfirmed: Sequence[Remark] = ()  # from people who may or may not be reviewers

    @property
    def unconfirmed_verdicts(self) -> list[Remark]:
        return [each for each in _latest_verdicts(self.unconfirmed) if each.kind != Remark.Kind.DISMISSED]

    @property
    def rounds(self) -> int:
        return len({remark.commit_sha for remark in self.reviews})

    def wait(self, errors: int) -> Wait:
        return self._approval() or self._with_author(errors) or self._with_reviewer(errors)

    def _approval(self) -> Wait | None:
        if self._has_objection:
            return None
        approvals = (
            each for each in self._verdicts if each.kind == Remark.Kind.APPROVED and self._is_at_head(each)
        )
        first = min(approvals, key=lambda approval: approval.at, default=None)
        return Wait(Turn.MERGE, Reason.APPROVED, first.at, first.person.handle) if first else None

    def _with_author(self, errors: int) -> Wait | None:
        pull, run = self.pull, self.run
        if pull.draft:
            return Wait(Turn.AUTHOR, Reason.DRAFT, pull.draft_changed_at or pull.created_at)
        if pull.conflict_since:
            return Wait(Turn.AUTHOR, Reason.CONFLICT, pull.conflict_since)
        if unanswered := [remark for remark in self._asks if not self._answer_to(remark)]:
            weightiest = max(unanswered, key=lambda remark: remark.kind == Remark.Kind.CHANGES_REQUESTED)
            return Wait(Turn.AUTHOR, Reason(weightiest.kind), unanswered[0].at, weightiest.person.handle)
        # A reply brings it back, so that a false error never hides work.
        if errors and run and not self._reply_to(run):
            return Wait(Turn.AUTHOR, Reason.ERRORS, self._pushed_at)
        return None

    def _with_reviewer(self, errors: int) -> Wait:
        """The wait began with the author's first answer, so a second push or a reminder does not reset it."""
        reason, since = Reason.OPENED, self.pull.created_at
        for review in self.reviews:
            if review.kind != Remark.Kind.APPROVED:
                unanswered = (Reason.OBJECTION if self._has_objection else Reason.DISMISSED, review.at)
                reason, since = self._answer_to(review) or unanswered
            elif self._has_objection:
                reason = Reason.OBJECTION
            # An approval asks nothing of the author. A new wait begins only when a push outdates it.
            elif pushed_at := self._push_after(review):
                reason, since = Reason.PUSHED, pushed_at
        if self.run and errors and (reply := self._reply_to(self.run)) and reply.at >= since:
            reason, since = Reason.REPLIED, reply.at
        for cleared in (self.run and self.run.errors_cleared_at, self.pull.conflict_cleared_at):
            if cleared and cleared > since:
                reason, since = Reason.PUSHED, cleared
        return Wait(Turn.REVIEWER, reason, max(since, self.pull.draft_changed_at or since))

    @property
    def _verdicts(self) -> list[Remark]:
        return _latest_verdicts(self.reviews)

    @property
    def _has_objection(self) -> bool:
        return any(verdict.kind == Remark.Kind.CHANGES_REQUESTED for verdict in self._verdicts)

    @property
    def _asks(self) -> list[Remark]:
        return [r for r in self.reviews if r.kind in (Remark.Kind.CHANGES_REQUESTED, Remark.Kind.COMMENTED)]

    def _answer_to(self, remark: Remark) -> tuple[Reason, datetime] | None:
        answers = [(Reason.REPLIED, r.at) for r in self.replies if (r.at, r.pk) > (remark.at, remark.pk)]
        if pushed_at := self._push_after(remark):
            answers.append((Reason.PUSHED, pushed_at))
        return min(answers, key=lambda answer: answer[1], default=None)

    def _push_after(self, remark: Remark) -> datetime | None:
        # A review that was begun before a push, and sent after it, is on the old commit but not answered.
        came_late = self.pull.pushed_before and self.pull.pushed_before < remark.at
        if remark.next_push_at or not (self._is_at_head(remark) or came_late):
            return remark.next_push_at or max(self._pushed_at, remark.at)
        return None

    def _is_at_head(self, remark: Remark) -> bool:
        return remark.commit_sha == self.pull.head_sha and (
            remark.names_commit or remark.at >= self._pushed_at
        )

    def _reply_to(self, run: Run) -> Remark | None:
        return next((r for r in self.replies if max(r.at, r.noticed_at) > run.finished_at), None)

    @property
    def _pushed_at(self) -> datetime:
        """GitHub gives no time for a push. The commit's own will do, if it lies between two readings."""
        pull = self.pull
        earliest, latest = pull.pushed_after or pull.created_at, pull.pushed_before or pull.updated_at
        committed = self.run and self.run.committed_at
        return (
            committed
            if committed and earliest < committed <= latest
            else pull.pushed_before or pull.created_at
        )


def _latest_verdicts(remarks: Sequence[Remark]) -> list[Remark]:
    """One for each person. A comment is no verdict, and a command takes back anyone's approval command."""
    verdicts: dict[int, Remark] = {}
    for each in (each for each in remarks if each.kind != Remark.Kind.COMMENTED):
        if each.source == Remark.Source.COMMENTS and each.kind != Remark.Kind.APPROVED:
            verdicts = {who: v for who, v in verdicts.items() if v.source != Remark.Source.COMMENTS}
        verdicts[each.person_id] = each
    return list(verdicts.values())
