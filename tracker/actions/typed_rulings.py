"""Carries out what an organizer asked for: a typed ruling, or a button on Needs attention."""

from tracker import refusals
from tracker.actions.blocks import block
from tracker.actions.people import person_named
from tracker.actions.reviews import set_reviewer
from tracker.actions.rulings import Corrections, correcting
from tracker.actions.team import add_member
from tracker.forms.rulings import TypedRuling
from tracker.models import Event, Membership, Person, PullRequest, Ruling, Task
from tracker.queries.open_pulls import open_submissions


def apply_ruling(*, actor: Person, event: Event, typed: TypedRuling) -> list[Ruling]:
    """Carries out the request, and returns the rulings that it made: one for each task."""
    with correcting(
        event, actor=actor, reason=typed.reason, attention_item=typed.attention_item
    ) as corrections:
        _carry_out(corrections, typed)
    return corrections.made


def _carry_out(corrections: Corrections, typed: TypedRuling) -> None:
    actor = corrections.actor
    event = corrections.event
    match typed.do:
        case "assign":
            for task in typed.tasks():
                corrections.assign(task, person_named(typed.person, event))
        case "release":
            for task in typed.tasks():
                corrections.release(task, person_named(typed.person, event))
        case "link" | "move":
            pull = typed.pull()
            tasks = typed.tasks()
            if typed.do == "move" or tasks == _suggested_for(event, pull):
                corrections.move(tasks, pull)
            else:
                corrections.link(tasks, pull)
        case "unlink":
            corrections.unlink(typed.tasks(), typed.pull())
        case "status" | "done" | "withdraw":
            status = typed.status()
            for task in typed.tasks():
                credited = None
                if typed.person and typed.do != "withdraw":
                    credited = person_named(typed.person, event)
                corrections.set_status(task, status, credited)
        case "credit":
            for task in typed.tasks():
                corrections.share_credit(task, _shares(event, typed))
        case "undo":
            corrections.undo(typed.ruling())
        case "ignore" if typed.attention_item:
            ignored_task = typed.tasks()[0] if typed.has("tasks") else None
            ignored_pull = typed.pull() if typed.has("pull") else None
            corrections.ignore(ignored_task, ignored_pull)
        case "block":
            block(actor=actor, event=event, person=person_named(typed.person, event))
        case "reviewer":
            add_member(actor=actor, event=event, name=typed.person, role=Membership.Role.REVIEWER)
        case "take":
            set_reviewer(actor=actor, event=event, pull=typed.pull(), reviewer=actor)
        case _:
            raise refusals.UNKNOWN_RULING()


def _suggested_for(event: Event, pull: PullRequest) -> list[Task]:
    """Returns the tasks that the pull request should name, in place of those that it does name."""
    for submission in open_submissions(event):
        if submission.pull == pull:
            return submission.suggested
    return []


def _shares(event: Event, typed: TypedRuling) -> dict[Person, int]:
    named = typed.shares()
    shares = {person_named(name, event): percent for name, percent in named}
    if len(shares) < len(named):
        raise refusals.PERSON_NAMED_TWICE()
    return shares
