"""Notes on an open pull request, and advice to its author."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Protocol

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tracker.models import Person, PullRequest, Status, Task
from tracker.models.people import name_of
from tracker.parsing.titles import title_for
from tracker.queries.naming import named
from tracker.queries.submissions import Collision, Submission
from tracker.queries.turns import Reason, Turn

_PATHS_NAMED = 3


@dataclass(frozen=True)
class Note:
    text: str
    about: PullRequest | None = None  # another pull request that the text names
    tasks: Sequence[Task] = ()  # those that the text names


class Namer(Protocol):
    def __call__(self, tasks: Iterable[Task], *, is_bare: bool = False) -> str: ...


def notes_on(submission: Submission, name: Namer | None = None) -> list[Note]:
    """Returns what people should know about the pull request. There are no notes unless it is open."""
    if not submission.wait:
        return []
    name = name or partial(named, submission.event)
    notes = []
    if obstacle := _merge_obstacle(submission):
        notes.append(Note(str(obstacle.label)))
    notes += _settled_task_notes(submission, name)
    notes += [_collision_note(collision, name) for collision in submission.collisions]
    notes += _task_mismatches(submission, name)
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
            notes.append(
                _collision_note(Collision(pull.author, pull, [task]), partial(named, submission.event))
            )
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


def _settled_task_notes(submission: Submission, name: Namer) -> Iterator[Note]:
    """Yields notes on those of its tasks that are already done or withdrawn."""
    for winner in dict.fromkeys(finish.winner for finish in submission.finishes):
        tasks = [finish.task for finish in submission.finishes if finish.winner == winner]
        if winner:
            values = {"tasks": name(tasks), "number": winner.number, "name": name_of(winner.author)}
            yield Note(_("#%(number)d by %(name)s finished %(tasks)s.") % values, winner, tasks)
        elif any(task.issue_state for task in tasks):
            yield _about(tasks, name, _("Already done: %(tasks)s."))
        else:
            yield _about(tasks, name, _("The task list shows %(tasks)s as done."))
    withdrawn = [task for task in submission.tasks if task.status == Status.WITHDRAWN]
    if withdrawn:
        yield _about(withdrawn, name, _("The organizers withdrew %(tasks)s."))
    kept = submission.unsettled_tasks
    dropped = [task for task in submission.tasks if task not in kept]
    if kept and dropped:
        text = _("Remove %(dropped)s from this pull request and keep %(kept)s.")
        text %= {"dropped": name(dropped, is_bare=True), "kept": name(kept, is_bare=True)}
        yield Note(text, tasks=submission.tasks)


def _collision_note(collision: Collision, name: Namer) -> Note:
    if not collision.pull:
        text = _("%(name)s has claimed %(tasks)s.")
    elif collision.tasks:
        text = _("#%(number)d by %(name)s is also open for %(tasks)s.")
    else:
        text = _("#%(number)d by %(name)s also changes %(paths)s.")
    text %= {
        "number": collision.pull.number if collision.pull else None,
        "name": name_of(collision.person),
        "tasks": name(collision.tasks),
        "paths": _paths(collision.paths),
    }
    return Note(text, collision.pull, collision.tasks)


def _task_mismatches(submission: Submission, name: Namer) -> Iterator[Note]:
    """Yields a note for each way in which the title, the files and the claims do not agree."""
    if not submission.needs_numbered_title:
        if submission.unnamed:
            text = _("This pull request may be for %(tasks)s, but it is not linked to that task.")
            text %= {"tasks": name(submission.unnamed)}
            yield Note(f"{text} {submission.how_to_link}".strip(), tasks=submission.unnamed)
    elif submission.suggested:
        text = _("This pull request seems to be for %(tasks)s, but its title does not say so.")
        yield _about(submission.suggested, name, text)
    elif submission.unnamed:
        text = _("This pull request changes the page of %(tasks)s, but its title does not name that task.")
        yield _about(submission.unnamed, name, text)
    if submission.untouched:
        paths = [path for task in submission.untouched for path in task.files]
        if submission.needs_numbered_title:
            text = _("The title names %(tasks)s, but this pull request does not change %(paths)s.")
        else:
            text = _("This pull request is linked to %(tasks)s, but it does not change %(paths)s.")
        yield _about(submission.untouched, name, text, paths=_paths(paths))
    held = set(submission.held)
    not_held = [task for task in submission.unsettled_tasks if task not in held]
    if not_held:
        text = _(
            "This pull request does not hold %(tasks)s, so others can still claim that work. "
            "Claim the tasks that you are working on."
        )
        yield _about(not_held, name, text)
    if submission.far_paths:
        text = _("This pull request also changes files outside its tasks: %(paths)s.")
        yield Note(text % {"paths": _paths(submission.far_paths)})


def _about(tasks: Sequence[Task], name: Namer, text: str, **values: str) -> Note:
    return Note(text % {"tasks": name(tasks), **values}, tasks=tasks)


def _paths(paths: list[str]) -> str:
    """Returns the first few paths, and how many more there are."""
    text = ", ".join(paths[:_PATHS_NAMED])
    if len(paths) > _PATHS_NAMED:
        text += f" (+{len(paths) - _PATHS_NAMED})"
    return text
