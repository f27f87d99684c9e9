"""What there is to say about an open pull request, to anyone and to its author."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tracker.models.people import Person, name_of
from tracker.models.pulls import PullRequest
from tracker.models.status import Status
from tracker.models.tasks import Task
from tracker.parsing.ids import written_ids
from tracker.parsing.titles import title_for
from tracker.queries.submissions import Collision, Submission
from tracker.queries.turns import Reason, Turn

_PATHS_NAMED = 3


@dataclass(frozen=True)
class Note:
    text: str
    about: PullRequest | None = None  # another one


def notes_on(submission: Submission) -> list[Note]:
    if not submission.wait:
        return []
    collisions = (Note(_collision(collision), collision.pull) for collision in submission.collisions)
    obstacles = [Note(str(obstacle.label))] if (obstacle := _obstacle(submission)) else []
    faults = map(Note, [*_against_tasks(submission), *_closing_keyword(submission)])
    return [*obstacles, *_settled_tasks(submission), *collisions, *faults]


def rivals_of_claim(task: Task, person: Person | None, waiting: Iterable[Submission]) -> list[Note]:
    others = (
        each.pull for each in waiting if each.wait and each.pull.author != person and task in each.working_on
    )
    return [Note(_collision(Collision(pull.author, pull, [task])), pull) for pull in others]


def corrected_title(submission: Submission) -> str:
    """Empty if the title is right as it is."""
    tasks = submission.suggested or submission.unsettled_tasks
    if not tasks or tasks == submission.tasks:
        return ""
    return (
        title_for(submission.event.prefix, [task.number for task in tasks])
        + " -part" * submission.pull.partial
    )


def advice_to_author(submission: Submission) -> str:
    if not (wait := submission.wait):
        return ""
    errors = ngettext(
        "Fix %(count)d error in #%(number)d and push again. If a check is wrong, say so in a comment.",
        "Fix %(count)d errors in #%(number)d and push again. If a check is wrong, say so in a comment.",
        submission.errors,
    )
    by_reason = {
        Reason.FINISHED: _("Close #%(number)d, and choose an available task."),
        Reason.APPROVED: _("#%(number)d is approved. Wait for a maintainer to merge it."),
        Reason.DRAFT: errors
        if submission.errors
        else _("When you have finished, mark #%(number)d as ready for review."),
        Reason.CONFLICT: _("Merge the base branch into #%(number)d, resolve the conflict and push."),
        Reason.CHANGES_REQUESTED: _(
            "Make the changes that %(name)s asked for in #%(number)d, or reply there."
        ),
        Reason.COMMENTED: _("Reply to %(name)s in #%(number)d, or push a new commit."),
        Reason.ERRORS: errors,
    }
    advice = by_reason.get(
        _obstacle(submission) or wait.reason, _("Wait for a reviewer to look at #%(number)d.")
    )
    if submission.is_too_late:
        advice = by_reason[Reason.FINISHED]
    elif (
        wait.turn in (Turn.REVIEWER, Turn.MERGE)
        and not _obstacle(submission)
        and (submission.finishes or corrected_title(submission))
    ):
        advice = _("Update the title and the files of #%(number)d to match the tasks that still need work.")
    return advice % {"number": submission.pull.number, "count": submission.errors, "name": wait.by}


def _obstacle(submission: Submission) -> Reason | None:
    """What an approval outranks in the queue, but what still stops the merge."""
    pull, is_approved = submission.pull, submission.turn == Turn.MERGE
    return (
        (Reason.DRAFT if pull.draft else Reason.CONFLICT)
        if is_approved and (pull.draft or pull.conflict_since)
        else None
    )


def _settled_tasks(submission: Submission) -> Iterator[Note]:
    for winner in dict.fromkeys(finish.winner for finish in submission.finishes):
        ids = _ids(finish.task for finish in submission.finishes if finish.winner == winner)
        if winner:
            facts = {"ids": ids, "number": winner.number, "name": name_of(winner.author)}
            yield Note(_("#%(number)d by %(name)s finished No.%(ids)s.") % facts, winner)
        else:
            yield Note(_("The task list shows No.%(ids)s as done.") % {"ids": ids})
    if withdrawn := _ids(task for task in submission.tasks if task.status == Status.WITHDRAWN):
        yield Note(_("The organizers withdrew No.%(ids)s.") % {"ids": withdrawn})
    kept = submission.unsettled_tasks
    if kept and (dropped := _ids(task for task in submission.tasks if task not in kept)):
        yield Note(
            _("Remove %(dropped)s from this pull request and keep %(kept)s.")
            % {"dropped": dropped, "kept": _ids(kept)}
        )


def _collision(collision: Collision) -> str:
    facts = {
        "ids": _ids(collision.tasks),
        "name": name_of(collision.person),
        "paths": _paths(collision.paths),
    }
    if not collision.pull:
        return _("%(name)s has claimed No.%(ids)s.") % facts
    if collision.tasks:
        return _("#%(number)d by %(name)s is also open for No.%(ids)s.") % (
            facts | {"number": collision.pull.number}
        )
    return _("#%(number)d by %(name)s also changes %(paths)s.") % (facts | {"number": collision.pull.number})


def _against_tasks(submission: Submission) -> Iterator[str]:
    if submission.suggested:
        yield _("This pull request seems to be for No.%(ids)s, but its title does not say so.") % {
            "ids": _ids(submission.suggested)
        }
    elif submission.unnamed:
        yield _(
            "This pull request changes the page of No.%(ids)s, but its title does not name that task."
        ) % {"ids": _ids(submission.unnamed)}
    if untouched := submission.untouched:
        facts = {"ids": _ids(untouched), "paths": _paths([path for task in untouched for path in task.files])}
        yield _("The title names No.%(ids)s, but this pull request does not change %(paths)s.") % facts
    held = set(submission.held)
    if unheld := _ids(task for task in submission.unsettled_tasks if task not in held):
        message = _(
            "This pull request does not hold No.%(ids)s, so others can still claim that work. "
            "Claim the tasks that you are working on."
        )
        yield message % {"ids": unheld}
    if submission.far_paths:
        yield _("This pull request also changes files outside its tasks: %(paths)s.") % {
            "paths": _paths(submission.far_paths)
        }


def _closing_keyword(submission: Submission) -> Iterator[str]:
    if submission.closes_issue:
        yield _(
            "Merging this pull request will close the event's tracking issue. "
            "In the description, remove the keyword (such as “Fixes”) before the issue's number."
        )


def _ids(tasks: Iterable[Task]) -> str:
    return written_ids(task.number for task in tasks)


def _paths(paths: list[str]) -> str:
    return ", ".join(paths[:_PATHS_NAMED]) + f" (+{len(paths) - _PATHS_NAMED})" * (len(paths) > _PATHS_NAMED)
