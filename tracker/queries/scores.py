"""Points for finished tasks, and the leaderboard."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal

from tracker.models import Award, Event, Person, Status
from tracker.parsing.difficulty import level_of
from tracker.queries.cache import cached
from tracker.queries.task_states import Finish, TaskState, cached_task_states, task_states


@dataclass(frozen=True)
class Score:
    person: Person
    points: Decimal
    awards: list[Award]
    rank: int | None


def cached_scores(event: Event) -> list[Score]:
    def compute() -> list[Score]:
        states = None if event.closed_at else cached_task_states(event)
        return leaderboard(event, awards_of(event, states))

    return cached(event, "scores", compute)


def awards_of(event: Event, states: Iterable[TaskState] | None = None) -> list[Award]:
    """Returns the awards for these tasks, or for all. A closed event has the awards that were saved then."""
    if not event.closed_at:
        if states is None:
            states = task_states(event)
        return [award for state in states for award in _awards(event, state)]
    saved = Award.objects.filter(task__event=event).select_related("task", "person").order_by("pk")
    if states is not None:
        saved = saved.filter(task__in=[state.task.pk for state in states])
    for award in saved:
        award.task.event = event
    return list(saved)


def leaderboard(event: Event, awards: Iterable[Award]) -> list[Score]:
    """Returns each person's score, by rank and then by name. People with equal points share a rank."""
    awards_by: dict[Person, list[Award]] = defaultdict(list)
    totals: dict[Person, Decimal] = defaultdict(Decimal)
    for award in awards:
        awards_by[award.person].append(award)
        totals[award.person] += award.points
    ranks: dict[Decimal, int] = {}
    if event.is_ranked:
        for place, total in enumerate(sorted(totals.values(), reverse=True), 1):
            ranks.setdefault(total, place)
    scores = [Score(person, total, awards_by[person], ranks.get(total)) for person, total in totals.items()]
    return sorted(scores, key=lambda score: (score.rank or 0, score.person.login.lower()))


def _awards(event: Event, state: TaskState) -> Iterator[Award]:
    if state.status != Status.DONE or not state.done_by:
        return
    level = level_of(state.task.difficulty)
    shares: Mapping[Person, int | None] = state.shares or {state.done_by: None}
    for person, percent in shares.items():
        finish = _credited_finish(state, person)
        pull = finish.pull if finish else None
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


def _credited_finish(state: TaskState, person: Person) -> Finish | None:
    """Returns the person's own work that finished the task, or else the finisher's."""
    participant = state.participant_for(person)
    if participant and participant.finish:
        return participant.finish
    finisher = state.finisher
    return finisher.finish if finisher else None
