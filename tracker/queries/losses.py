"""What a change takes away from people: claims, credit and privacy."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tracker.models import Event, Status
from tracker.queries.naming import named, numbered
from tracker.queries.scores import awards_of
from tracker.queries.task_states import TaskState, task_states

_MOST_NAMED = 8
Place = tuple[str, str]  # a task's id and a person's handle


@dataclass(frozen=True)
class Holdings:
    """What people have in an event at one moment. Compare two to see what a change takes away."""

    event: Event
    claims: set[Place]
    finishes: set[Place]
    points: dict[Place, Decimal]
    is_public: bool

    @classmethod
    def of(cls, event: Event) -> Self:
        """Reads the event again, so the result has the changes of the current transaction."""
        event = Event.objects.get(pk=event.pk)
        states = task_states(event)
        return cls(event, claims_in(states), _finishes_in(states), points_in(event, states), event.is_public)

    def losses(self, after: "Holdings") -> list[str]:
        """Returns a sentence for each kind of thing that is lost between this moment and ``after``."""
        claims = self.claims - after.claims - after.finishes
        points = {}
        for place, before in self.points.items():
            if place not in after.points:
                points[place] = before
            elif after.points[place] < before:
                points[place] = before - after.points[place]
        sentences = described_losses(self.event, claims, points)
        if after.is_public and not self.is_public:
            sentences.append(_("Anyone will be able to see this event, with its tasks, people and history."))
        if self.is_public and not after.is_public and after.claims:
            message = _(
                "Only the team will see this event. "
                "Invite the people who are working on its tasks: %(names)s."
            )
            sentences.append(message % {"names": _named(self.event, after.claims)})
        return sentences


def claims_in(states: Iterable[TaskState]) -> set[Place]:
    """Returns the claims on tasks that are neither done nor withdrawn."""
    claims = set()
    for state in states:
        for participant in state.participants:
            if participant.has_claim and participant.person and not state.status.is_settled:
                claims.add((state.task.number, participant.person.handle))
    return claims


def points_in(event: Event, states: Sequence[TaskState]) -> dict[Place, Decimal]:
    return {(award.task.number, award.person.handle): award.points for award in awards_of(event, states)}


def described_losses(event: Event, claims: set[Place], points: dict[Place, Decimal]) -> list[str]:
    """Returns a sentence on the lost claims and one on the lost points, where there are any."""
    sentences = []
    if claims:
        message = ngettext(
            "%(count)d claim will be released: %(names)s.",
            "%(count)d claims will be released: %(names)s.",
            len(claims),
        )
        sentences.append(message % {"count": len(claims), "names": _named(event, claims)})
    if points:
        count = len({task for task, _person in points})
        message = ngettext(
            "Credit for %(count)d task will be removed (points: %(points)s): %(names)s.",
            "Credit for %(count)d tasks will be removed (points: %(points)s): %(names)s.",
            count,
        )
        total = f"{sum(points.values(), Decimal()).normalize():f}"
        sentences.append(message % {"count": count, "points": total, "names": _named(event, points)})
    return sentences


def _finishes_in(states: Iterable[TaskState]) -> set[Place]:
    """Returns each task that is done, with each person who has credit for it."""
    finishes = set()
    for state in states:
        if state.status == Status.DONE:
            for person in (state.done_by, *state.shares):
                if person:
                    finishes.add((state.task.number, person.handle))
    return finishes


def _named(event: Event, places: Collection[Place]) -> str:
    # Shorter ids come first, so that 9 is before 10.
    in_order = sorted(places, key=lambda place: (len(place[0]), place))
    shown = in_order[:_MOST_NAMED]
    tasks = event.tasks.with_ids(*(id_ for id_, _person in shown))
    task_names = {task.number: named(event, [task]) for task in tasks}
    names = [f"{person} ({task_names.get(id_) or numbered(id_)})" for id_, person in shown]
    if len(places) > _MOST_NAMED:
        names.append("…")
    return ", ".join(names)
