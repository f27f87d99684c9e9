"""What a change takes away from people: claims, credit and privacy."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tracker.models.events import Event
from tracker.models.status import Status
from tracker.queries.scores import awards_of
from tracker.queries.task_states import TaskState, task_states

_MOST_NAMED = 8
Place = tuple[str, str]  # a task's id and a person's handle


@dataclass(frozen=True)
class Holdings:
    claims: set[Place]
    finishes: set[Place]
    points: dict[Place, Decimal]
    is_public: bool

    @classmethod
    def of(cls, event: Event) -> Self:
        """As the event is now, in this transaction."""
        event = Event.objects.get(pk=event.pk)
        tasks = task_states(event)
        finishes = {
            (each.task.number, person.handle)
            for each in tasks
            for person in (each.done_by, *each.shares)
            if person and each.status == Status.DONE
        }
        return cls(claims_in(tasks), finishes, points_in(event, tasks), event.is_public)

    def losses(self, after: "Holdings") -> list[str]:
        """A sentence for each kind of thing that is lost between this and ``after``."""
        claims = self.claims - after.claims - after.finishes
        points = {
            place: had - after.points.get(place, 0)
            for place, had in self.points.items()
            if after.points.get(place, -1) < had
        }
        sentences = described_losses(claims, points)
        if after.is_public and not self.is_public:
            sentences.append(_("Anyone will be able to see this event, with its tasks, people and history."))
        if self.is_public and not after.is_public and after.claims:
            message = _(
                "Only the team will see this event. "
                "Invite the people who are working on its tasks: %(names)s."
            )
            sentences.append(message % {"names": _named(after.claims)})
        return sentences


def claims_in(tasks: Iterable[TaskState]) -> set[Place]:
    return {
        (each.task.number, work.person.handle)
        for each in tasks
        for work in each.participants
        if work.has_claim and work.person and not each.status.is_settled
    }


def points_in(event: Event, tasks: Sequence[TaskState]) -> dict[Place, Decimal]:
    return {(award.task.number, award.person.handle): award.points for award in awards_of(event, tasks)}


def described_losses(claims: set[Place], points: dict[Place, Decimal]) -> list[str]:
    sentences = []
    if claims:
        message = ngettext(
            "%(count)d claim will be released: %(names)s.",
            "%(count)d claims will be released: %(names)s.",
            len(claims),
        )
        sentences.append(message % {"count": len(claims), "names": _named(claims)})
    if points:
        count = len({task for task, _person in points})
        message = ngettext(
            "Credit for %(count)d task will be removed (points: %(points)s): %(names)s.",
            "Credit for %(count)d tasks will be removed (points: %(points)s): %(names)s.",
            count,
        )
        total = f"{sum(points.values(), Decimal()).normalize():f}"
        sentences.append(message % {"count": count, "points": total, "names": _named(points)})
    return sentences


def _named(places: Collection[Place]) -> str:
    in_order = sorted(places, key=lambda place: (len(place[0]), place))
    names = [f"{person} (No.{task})" for task, person in in_order[:_MOST_NAMED]]
    return ", ".join([*names, "…"] if len(places) > _MOST_NAMED else names)
