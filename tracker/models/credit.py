"""Points, each with the task, the pull request and the rule that it comes from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from tracker.models.events import Event
from tracker.models.people import Person
from tracker.models.standings import standings
from tracker.models.status import Status
from tracker.models.tasks import Task
from tracker.models.work import PullMention, Standing
from tracker.parsing.difficulty import level_of


class Award(models.Model):
    """Worked out afresh while an event runs, and stored only to freeze its results."""

    class Level(models.TextChoices):
        UNRATED = "", gettext_lazy("No difficulty")
        EASY = "easy", gettext_lazy("Easy")
        MEDIUM = "medium", gettext_lazy("Medium")
        HARD = "hard", gettext_lazy("Hard")

    task = models.ForeignKey(Task, models.CASCADE, related_name="awards")
    person = models.ForeignKey(Person, models.CASCADE, related_name="awards")
    repository = models.TextField(default="")
    number = models.PositiveIntegerField(null=True)
    level = models.TextField(choices=Level)
    full_points = models.PositiveIntegerField()
    percent = models.PositiveSmallIntegerField(null=True)  # where an organizer ruled
    is_late = models.BooleanField()

    @property
    def points(self) -> Decimal:
        return Decimal(0 if self.is_late else self.full_points * (self.percent or 100)) / 100

    @property
    def pull(self) -> PullMention | None:
        return PullMention(self.repository, self.number, self.task.event.is_sample) if self.number else None

    @property
    def rule(self) -> str:
        if self.is_late:
            return _("Opened after the deadline")
        rule = _("%(level)s: %(points)d") % {
            "level": self.Level(self.level).label,
            "points": self.full_points,
        }
        ruled = _("%(rule)s × %(percent)d%%, by an organizer's ruling")
        return ruled % {"rule": rule, "percent": self.percent} if self.percent else rule


@dataclass(frozen=True)
class Score:
    person: Person
    points: Decimal
    awards: list[Award]
    rank: int | None


def awards_of(event: Event, known: Iterable[Standing] | None = None) -> list[Award]:
    """Of all its tasks, or of those whose standings are known."""
    if not event.closed_at:
        found = standings(event) if known is None else known
        return [award for standing in found for award in _awards(event, standing)]
    frozen = Award.objects.filter(task__event=event).select_related("task", "person").order_by("pk")
    if known is not None:
        frozen = frozen.filter(task__in=[standing.task.pk for standing in known])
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


def _awards(event: Event, standing: Standing) -> Iterator[Award]:
    finisher = standing.finisher
    if standing.status != Status.DONE or not standing.done_by:
        return
    level = level_of(standing.task.difficulty)
    shares: dict[Person, int | None] = {**standing.shares} or {standing.done_by: None}
    for person, percent in shares.items():
        work = standing.work_of(person)
        finish = (work and work.finish) or (finisher and finisher.finish)
        pull = finish and finish.pull
        yield Award(
            task=standing.task,
            person=person,
            repository=pull.repository if pull else "",
            number=pull.number if pull else None,
            level=level,
            full_points=getattr(event, f"{level or 'easy'}_points"),
            percent=percent,
            is_late=bool(event.until and finish and not percent and finish.opened_at > event.until),
        )
