"""Rulings as an organizer types them, on a page or through the API. ``do`` names the ruling."""

import re
from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from tracker.actions.blocks import block
from tracker.actions.people import person_named
from tracker.actions.reviews import set_reviewer
from tracker.actions.rulings import Corrections, correcting
from tracker.actions.team import add_member
from tracker.forms.inputs import tasks_typed
from tracker.models import Event, Membership, Person, PullRequest, Ruling, Status, Task
from tracker.parsing.cells import REPOSITORY
from tracker.parsing.ids import plain
from tracker.parsing.markdown import one_line
from tracker.queries.queue import submissions
from tracker.refusals import Refused

_PULL = re.compile(rf"(?:(?:https?://[^/]+/)?({REPOSITORY})(?:#|/pull/)|#)?([0-9]{{1,9}})(?:[/?#]\S*)?")


def rule_as_typed(*, actor: Person, event: Event, form: Mapping[str, Any]) -> list[Ruling]:
    """The rulings that this made: one for each task."""
    with correcting(
        event, actor=actor, reason=form.get("reason", ""), attention_item=field(form, "item")
    ) as corrections:
        _carry_out(corrections, form)
    return corrections.made


def _carry_out(corrections: Corrections, form: Mapping[str, Any]) -> None:
    event, do, who = corrections.event, form.get("do"), field(form, "person")

    def tasks() -> list[Task]:
        return tasks_typed(event, field(form, "tasks"))

    match do:
        case "assign":
            for task in tasks():
                corrections.assign(task, person_named(who, event))
        case "release":
            for task in tasks():
                corrections.release(task, person_named(who, event))
        case "link" | "move":
            pull = _pull(event, field(form, "pull"))
            is_instead = do == "move" or tasks() == _suggested_for(event, pull)
            (corrections.move if is_instead else corrections.link)(tasks(), pull)
        case "unlink":
            corrections.unlink(tasks(), _pull(event, field(form, "pull")))
        case "block":
            block(actor=corrections.actor, event=event, person=person_named(who, event))
        case "reviewer":
            add_member(actor=corrections.actor, event=event, name=who, role=Membership.Role.REVIEWER)
        case "status" if (status := field(form, "status").upper()) in Status.names:
            for task in tasks():
                corrections.set_status(task, Status[status], person_named(who, event) if who else None)
        case "credit":
            for task in tasks():
                corrections.share_credit(task, _shares(event, field(form, "shares")))
        case "done":
            for task in tasks():
                corrections.set_status(task, Status.DONE, person_named(who, event) if who else None)
        case "withdraw":
            for task in tasks():
                corrections.set_status(task, Status.WITHDRAWN)
        case "take":
            set_reviewer(
                actor=corrections.actor,
                event=event,
                pull=_pull(event, field(form, "pull")),
                reviewer=corrections.actor,
            )
        case "ignore" if corrections.attention_item:
            about = _pull(event, field(form, "pull")) if form.get("pull") else None
            corrections.ignore(tasks()[0] if form.get("tasks") else None, about)
        case "undo" if re.fullmatch(r"[0-9]{1,9}", pk := field(form, "ruling")) and (
            ruling := event.rulings.filter(pk=pk).first()
        ):
            corrections.undo(ruling)
        case _:
            raise Refused("unknown_ruling", _("There is no such ruling, or a part of it is missing."))


def field(form: Mapping[str, Any], name: str) -> str:
    return one_line(str(form.get(name, "")))[:3000]


def _suggested_for(event: Event, pull: PullRequest) -> list[Task]:
    """The tasks that it should name in place of those that it does."""
    return next((each.suggested for each in submissions(event) if each.pull == pull), [])


def _pull(event: Event, typed: str) -> PullRequest:
    match, found = _PULL.fullmatch(plain(typed)), []
    if match:
        pulls = PullRequest.objects.filter(repository__events=event, number=match[2]).select_related(
            "repository"
        )
        found = list(pulls.filter(repository__name__iexact=match[1]) if match[1] else pulls)
    if len(found) != 1:
        message = (
            _("Pull request %(name)s has not been read from this event's repositories. Check its number.")
            if match and not found
            else _("Write the pull request “%(name)s” as OWNER/NAME#123.")
        )
        raise Refused("unknown_pull", message % {"name": typed})
    return found[0]


def _shares(event: Event, typed: str) -> dict[Person, int]:
    """From ``ann 70, bob 30``. Those with no figure divide what is left."""
    given: dict[Person, int | None] = {}
    for word in re.findall(r"[^\s,、;=%]+", plain(typed)):
        if not re.fullmatch(r"-?[0-9]*\.?[0-9]+", word):
            if (person := person_named(word, event)) in given:
                raise Refused("bad_shares", _("Name each person once."))
            given[person] = None
        elif given and given[last := list(given)[-1]] is None and re.fullmatch(r"[0-9]{1,3}", word):
            given[last] = int(word)
        else:
            raise Refused("bad_shares", _("After each name, give one whole percentage or none."))
    left = 100 - sum(filter(None, given.values()))
    for person in reversed([who for who, percent in given.items() if percent is None]):
        given[person] = left // (list(given.values()).count(None))
        left -= given[person] or 0
    return {person: percent or 0 for person, percent in given.items()}
