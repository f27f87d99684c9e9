"""Notes on an open pull request, and advice to its author."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tracker.models import Person, PullRequest, Status, Task
from tracker.models.people import name_of
from tracker.parsing.ids import written_ids
from tracker.parsing.titles import title_for
from tracker.queries.submissions import Collision, Submission
from tracker.queries.turns import Reason, Turn

_PATHS_NAMED = 3


@dataclass(frozen=True)
class Note:
    text: str
    about: PullRequest | None = None  # another pull request that the text names


def notes_on(submission: Submission) -> list[Note]:
    """Returns what people should know about the pull request. There are no notes unless it is open."""
    if not submission.wait:
        return []
    notes = []
    if obstacle := _merge_obstacle(submission):
        notes.append(Note(str(obstacle.label)))
    notes += _settled_task_notes(submission)
    notes += [Note(_collision_text(collision), collision.pull) for collision in submission.collisions]
    notes += [Note(text) for text in _task_mismatches(submission)]
    if submission.closes_issue:
        text = _(
            "Merging this pull request will close the event's tracking issue. "
            "In the description, remove the keyword (such as “Fixes”) before the issue's number."
        )
        notes.append(Note(text))
    return notes


def rivals_of_claim(task: Task, person: Person | None, submissions: Iterable[Submission]) -> list[Note]:
    """Returns a note for each open pull request that someone else has for this task."""
    notes = []
    for submission in submissions:
        pull = submission.pull
        if submission.wait and pull.author != person and task in submission.working_on:
            notes.append(Note(_collision_text(Collision(pull.author, pull, [task])), pull))
    return notes


def corrected_title(submission: Submission) -> str:
    """Returns the title that the pull request should have, or an empty string if its title is right."""
    tasks = submission.suggested or submission.unsettled_tasks
    if not tasks or tasks == submission.tasks or not submission.needs_numbered_title:
        return ""
    title = title_for(submission.event.prefix, [task.number for task in tasks])
    if submission.pull.partial:
        title += " -part"
    return title


def advice_to_author(submission: Submission) -> str:
    """Returns what the author should do next, or an empty string if the pull request is not open."""
    wait = submission.wait
    if not wait:
        return ""
    is_with_reviewers = wait.turn in (Turn.REVIEWER, Turn.MERGE)
    if submission.is_too_late:
        advice = _advice_for(Reason.FINISHED, submission.errors)
    elif obstacle := _merge_obstacle(submission):
        advice = _advice_for(obstacle, submission.errors)
    elif is_with_reviewers and submission.finishes and not submission.needs_numbered_title:
        advice = _("Remove from #%(number)d the work on tasks that are already done.")
    elif is_with_reviewers and (submission.finishes or corrected_title(submission)):
        advice = _("Update the title and the files of #%(number)d to match the tasks that still need work.")
    else:
        advice = _advice_for(wait.reason, submission.errors)
    return advice % {"number": submission.pull.number, "count": submission.errors, "name": wait.by}


def _advice_for(reason: Reason, errors: int) -> str:
    """Returns the advice for this reason, with its placeholders not filled in yet."""
    if reason == Reason.ERRORS or (reason == Reason.DRAFT and errors):
        return ngettext(
            "Fix %(count)d error in #%(number)d and push again. If a check is wrong, say so in a comment.",
            "Fix %(count)d errors in #%(number)d and push again. If a check is wrong, say so in a comment.",
            errors,
        )
    by_reason = {
        Reason.FINISHED: _("Close #%(number)d, and choose an available task."),
        Reason.APPROVED: _("#%(number)d is approved. Wait for a maintainer to merge it."),
        Reason.DRAFT: _("When you have finished, mark #%(number)d as ready for review."),
        Reason.CONFLICT: _("Merge the base branch into #%(number)d, resolve the conflict and push."),
        Reason.CHANGES_REQUESTED: _(
            "Make the changes that %(name)s asked for in #%(number)d, or reply there."
        ),
        Reason.COMMENTED: _("Reply to %(name)s in #%(number)d, or push a new commit."),
    }
    return by_reason.get(reason, _("Wait for a reviewer to look at #%(number)d."))


def _merge_obstacle(submission: Submission) -> Reason | None:
    """Returns why an approved pull request cannot be merged yet, or None."""
    if submission.turn != Turn.MERGE:
        return None
    if submission.pull.draft:
        return Reason.DRAFT
    if submission.pull.conflict_since:
        return Reason.CONFLICT
    return None


def _settled_task_notes(submission: Submission) -> Iterator[Note]:
    """Yields notes on those of its tasks that are already done or withdrawn."""
    for winner in dict.fromkeys(finish.winner for finish in submission.finishes):
        ids = _ids(finish.task for finish in submission.finishes if finish.winner == winner)
        if winner:
            values = {"ids": ids, "number": winner.number, "name": name_of(winner.author)}
            yield Note(_("#%(number)d by %(name)s finished No.%(ids)s.") % values, winner)
        else:
            yield Note(_("The task list shows No.%(ids)s as done.") % {"ids": ids})
    withdrawn = [task for task in submission.tasks if task.status == Status.WITHDRAWN]
    if withdrawn:
        yield Note(_("The organizers withdrew No.%(ids)s.") % {"ids": _ids(withdrawn)})
    kept = submission.unsettled_tasks
    dropped = [task for task in submission.tasks if task not in kept]
    if kept and dropped:
        text = _("Remove %(dropped)s from this pull request and keep %(kept)s.")
        yield Note(text % {"dropped": _ids(dropped), "kept": _ids(kept)})


def _collision_text(collision: Collision) -> str:
    if not collision.pull:
        text = _("%(name)s has claimed No.%(ids)s.")
    elif collision.tasks:
        text = _("#%(number)d by %(name)s is also open for No.%(ids)s.")
    else:
        text = _("#%(number)d by %(name)s also changes %(paths)s.")
    return text % {
        "number": collision.pull.number if collision.pull else None,
        "name": name_of(collision.person),
        "ids": _ids(collision.tasks),
        "paths": _paths(collision.paths),
    }


def _task_mismatches(submission: Submission) -> Iterator[str]:
    """Yields a sentence for each way in which the title, the files and the claims do not agree."""
    if not submission.needs_numbered_title:
        if submission.unnamed:
            text = _("This pull request may be for No.%(ids)s, but it is not linked to that task.")
            yield f"{text % {'ids': _ids(submission.unnamed)}} {submission.how_to_link}".strip()
    elif submission.suggested:
        text = _("This pull request seems to be for No.%(ids)s, but its title does not say so.")
        yield text % {"ids": _ids(submission.suggested)}
    elif submission.unnamed:
        text = _("This pull request changes the page of No.%(ids)s, but its title does not name that task.")
        yield text % {"ids": _ids(submission.unnamed)}
    if submission.untouched:
        paths = [path for task in submission.untouched for path in task.files]
        if submission.needs_numbered_title:
            text = _("The title names No.%(ids)s, but this pull request does not change %(paths)s.")
        else:
            text = _("This pull request is linked to No.%(ids)s, but it does not change %(paths)s.")
        yield text % {"ids": _ids(submission.untouched), "paths": _paths(paths)}
    held = set(submission.held)
    not_held = [task for task in submission.unsettled_tasks if task not in held]
    if not_held:
        text = _(
            "This pull request does not hold No.%(ids)s, so others can still claim that work. "
            "Claim the tasks that you are working on."
        )
        yield text % {"ids": _ids(not_held)}
    if submission.far_paths:
        text = _("This pull request also changes files outside its tasks: %(paths)s.")
        yield text % {"paths": _paths(submission.far_paths)}


def _ids(tasks: Iterable[Task]) -> str:
    return written_ids(task.number for task in tasks)


def _paths(paths: list[str]) -> str:
    """Returns the first few paths, and how many more there are."""
    text = ", ".join(paths[:_PATHS_NAMED])
    if len(paths) > _PATHS_NAMED:
        text += f" (+{len(paths) - _PATHS_NAMED})"
    return text
