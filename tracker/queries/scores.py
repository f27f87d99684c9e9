from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from tracker.models.awards import Award
from tracker.models.events import Event
from tracker.models.people import Person
from tracker.models.status import Status
from tracker.parsing.difficulty import level_of
from tracker.queries.cache import cached
from tracker.queries.task_states import (
    TaskState,
    cached_task_states,
    task_states,
)


@dataclass(frozen=True)
class Score:
    person: Person
    points: Decimal
    awards: list[Award]
    rank: int | None


def awards_of(event: Event, known: Iterable[TaskState] | None = None) -> list[Award]:
    """Of all its tasks, or of those whose standings are known."""
    if not event.closed_at:
        found = task_states(event) if known is None else known
        return [award for state in found for award in _awards(event, state)]
    frozen = Award.objects.filter(task__event=event).select_related("task", "person").order_by("pk")
    if known is not None:
        frozen = frozen.filter(task__in=[state.task.pk for state in known])
    for award in frozen:
        award.task.event = event
    return list(frozen)


def leaderboard(event: Event, awards: Iterable[Award]) -> list[Score]:
    """Equal points share a rank. Unranked, it goes by name."""
    awards_by: dict[Person, list[Award]] = defaultdict(list)
    for award in awards:
        awards_by[award.person].append(award)
    totals = {
        person: sum((each.points for each in theirs), Decimal()) for person, theirs in awards_by.items()
    }
    ranks: dict[Decimal, int] = {}
    for place, total in enumerate(sorted(totals.values(), reverse=True) if event.is_ranked else (), 1):
        ranks.setdefault(total, place)
    scores = (Score(person, total, awards_by[person], ranks.get(total)) for person, total in totals.items())
    return sorted(scores, key=lambda score: (score.rank or 0, score.person.login.lower()))


def _awards(event: Event, state: TaskState) -> Iterator[Award]:
    finisher = state.finisher
    if state.status != Status.DONE or not state.done_by:
        return
    level = level_of(state.task.difficulty)
    shares: dict[Person, int | None] = {**state.shares} or {state.done_by: None}
    for person, percent in shares.items():
        work = state.participant_for(person)
        finish = (work and work.finish) or (finisher and finisher.finish)
        pull = finish and finish.pull
        yield Award(
            task=state.task,
            person=person,
            repository=pull.repository if pull else "",
            number=pull.number if pull else None,
            level=level,
            full_points=getattr(event, f"{level or 'easy'}_points"),
            percent=percent,
            is_late=bool(event.until and finish and not percent and finish.opened_at > event.until),
        )


def cached_scores(event: Event) -> list[Score]:
    def compute() -> list[Score]:
        return leaderboard(event, awards_of(event, None if event.closed_at else cached_task_states(event)))

    return cached(event, "scores", compute)
