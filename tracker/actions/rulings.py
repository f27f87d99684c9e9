"""An organizer's corrections. Each has a reason, is logged, outlives sync and import, and can be undone."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from tracker import refusals
from tracker.actions import job_queue
from tracker.actions.base import lock, log, mark_changed
from tracker.actions.github.links import relink
from tracker.actions.notices import notify, tell_holders
from tracker.actions.permissions import require_organizer, require_running, require_unblocked
from tracker.forms.inputs import checked_reason
from tracker.jobs.kinds import JobKind
from tracker.models import (
    Activity,
    Claim,
    Event,
    Link,
    Notice,
    Person,
    PullRequest,
    Ruling,
    SetAsideLink,
    Share,
    Status,
    Task,
)
from tracker.models.claims import ClaimQuerySet
from tracker.models.pulls import LinkQuerySet
from tracker.models.rulings import are_valid_shares
from tracker.queries.task_states import state_of

_LISTED = ("listed_person_id", "listed_status", "listed_repository", "listed_number")


@dataclass(frozen=True)
class Corrections:
    """An organizer at work on a locked event, for one reason."""

    actor: Person
    event: Event
    reason: str
    attention_item: str  # what needed attention, and with this no longer does
    made: list[Ruling] = field(default_factory=list)

    def assign(self, task: Task, person: Person) -> None:
        """Where claims are exclusive, whoever held the task loses it."""
        state = state_of(self.event, task)
        if state.status.is_settled:
            raise refusals.TASK_SETTLED(id=task.number)
        if not self.event.is_visible_to(person):
            raise refusals.INVITE_FIRST(name=person.handle)
        require_unblocked(person, self.event)
        if task.claims.live().filter(person=person).exists() and self._repeats(
            Ruling.Kind.ASSIGN, task, person=person
        ):
            return
        ruling = self._rule(Ruling.Kind.ASSIGN, task=task, person=person)
        live = task.claims.live()
        _revoke(ruling, live if self.event.exclusive else live.filter(person=person))
        task.claims.create(
            person=person,
            source=Claim.Source.ORGANIZER,
            since=timezone.now(),
            exclusive=self.event.exclusive,
            granted_by=ruling,
        )
        task.reminders.filter(person=person).delete()
        if not (person.github_id or person.is_local):
            job_queue.request(JobKind.PEOPLE, [self.event.pk])
        notify(Notice.Kind.ASSIGNED, [(person, task)])

    def release(self, task: Task, person: Person) -> None:
        if not (claims := task.claims.live().filter(person=person)).exists():
            raise refusals.NOTHING_TO_RELEASE(name=person.handle, id=task.number)
        _revoke(self._rule(Ruling.Kind.RELEASE, task=task, person=person), claims)

    def link(self, tasks: Sequence[Task], pull: PullRequest) -> None:
        for task in tasks:
            if not (
                task.links.filter(pull=pull).exists() and self._repeats(Ruling.Kind.LINK, task, pull=pull)
            ):
                self._rule(Ruling.Kind.LINK, task=task, pull=pull)
        relink([self.event], [PullRequest.objects.get(pk=pull.pk)])

    def unlink(self, tasks: Sequence[Task], pull: PullRequest) -> None:
        for task in tasks:
            if not (links := task.links.filter(pull=pull)).exists():
                raise refusals.NOT_LINKED(number=pull.number, id=task.number)
            _set_aside(self._rule(Ruling.Kind.UNLINK, task=task, pull=pull), links.listed())
        relink([self.event], [PullRequest.objects.get(pk=pull.pk)])

    def move(self, tasks: Sequence[Task], pull: PullRequest) -> None:
        """Link it to these tasks, and to no other."""
        others = list(
            self.event.tasks.filter(links__pull=pull).exclude(pk__in=[t.pk for t in tasks]).distinct()
        )
        with self._as_one():
            self.link(tasks, pull)
            self.unlink(others, pull)

    @contextmanager
    def _as_one(self) -> Iterator[None]:
        """Undoing the first ruling that is made within undoes the others too."""
        start = len(self.made)
        yield
        for part in self.made[start + 1 :]:
            Ruling.objects.filter(pk=part.pk).update(parent=self.made[start])

    def set_status(self, task: Task, status: Status, credited: Person | None = None) -> None:
        """Where nothing was merged, a task that is set as done is credited to its only worker."""
        state = state_of(self.event, task)
        workers = [work.person for work in state.participants if work.person and not state.finisher]
        if credited and status != Status.DONE:
            raise refusals.PERSON_ONLY_IF_DONE()
        if status == Status.DONE and not credited and len(workers) > 1:
            raise refusals.SAY_WHO_DID_IT(id=task.number)
        keeps_credit = credited == state.done_by if credited else not (state.shares and state.finisher)
        if state.status == status and keeps_credit and self._repeats(Ruling.Kind.STATUS, task, status=status):
            return
        with self._as_one():
            ruling = self._rule(Ruling.Kind.STATUS, task=task, status=status)
            if status == Status.OPEN:
                self._free(task, ruling)
        if status == Status.DONE and (credited or workers):
            ruling.shares.create(person=credited or workers[0], percent=100)
        if status == Status.WITHDRAWN:
            tell_holders([task])
        _pin_status(task)

    def _free(self, task: Task, ruling: Ruling) -> None:
        """An open task is one that nobody holds. From here on, its status follows new work again."""
        _revoke(ruling, task.claims.live())
        _set_aside(ruling, task.links.filter(pull=None))
        counted = task.links.with_status().exclude(status=Status.OPEN)
        for pull in PullRequest.objects.filter(pk__in=counted.values("pull")):
            self.unlink([task], pull)

    def share_credit(self, task: Task, shares: Mapping[Person, int]) -> None:
        if not are_valid_shares(shares.values()):
            raise refusals.BAD_SHARES()
        if (state := state_of(self.event, task)).status != Status.DONE:
            raise refusals.NO_CREDIT_YET(id=task.number)
        if state.shares == shares and self._repeats(Ruling.Kind.CREDIT, task):
            return
        finisher = state.finisher and state.finisher.person
        ruling = self._rule(Ruling.Kind.CREDIT, task=task, finisher=finisher)
        Share.objects.bulk_create(Share(ruling=ruling, person=who, percent=n) for who, n in shares.items())

    def ignore(self, task: Task | None, pull: PullRequest | None) -> None:
        if not self._repeats(Ruling.Kind.IGNORE, task, pull=pull):
            self._rule(Ruling.Kind.IGNORE, task=task, pull=pull)

    def undo(self, ruling: Ruling) -> None:
        now = timezone.now()
        if not self.event.rulings.in_force().filter(pk=ruling.pk).update(undone_at=now):
            raise refusals.UNDONE_ALREADY()
        self._log(Activity.Verb.UNDONE, ruling)
        for part in ruling.parts.in_force():
            self.undo(part)
        if not (task := ruling.task):
            return
        ruling.granted_claims.live().update(ended_at=now, end=Claim.End.REVOKED)
        for claim in ruling.ended_claims.select_related("person"):
            self._revive(task, claim)
        Link.objects.bulk_create(Link(task=task, **facts) for facts in ruling.set_aside.values(*_LISTED))
        numbers = ruling.set_aside.values("listed_number")
        watched = PullRequest.objects.filter(repository__events=self.event)
        relink([self.event], list(watched.filter(Q(pk=ruling.pull_id) | Q(number__in=numbers))))
        _pin_status(task)

    def _revive(self, task: Task, claim: Claim) -> None:
        live = task.claims.live().exclude(ended_by=claim.ended_by)
        is_blocked = self.event.has_blocked(claim.person)
        is_held = live.filter(person=claim.person).exists()
        if is_blocked or is_held or (claim.granted_by and claim.granted_by.undone_at):
            return
        newcomer = live.filter(
            Q(since__gte=claim.ended_at) | Q(ended_by__undone_at__gte=claim.ended_at)
        ).first()
        if self.event.exclusive and newcomer:
            raise refusals.CLAIMED_SINCE(name=newcomer.person.handle, id=task.number)
        revived = {"ended_at": None, "end": "", "exclusive": False, "active_at": timezone.now()}
        Claim.objects.filter(pk=claim.pk).update(**revived)

    def _repeats(self, kind: Ruling.Kind, task: Task | None, **facts: Any) -> bool:
        """Whether the task's latest ruling is this very one, as when a request is sent twice."""
        last = self.event.rulings.in_force().filter(task=task, parent=None).order_by("pk").last()
        wanted = {"kind": kind, "matter": self.attention_item} | facts
        if not last or any(getattr(last, name) != value for name, value in wanted.items()):
            return False
        self.made.append(last)
        return True

    def _rule(self, kind: Ruling.Kind, **facts: Any) -> Ruling:
        ruling = self.event.rulings.create(kind=kind, matter=self.attention_item, **facts)
        self.made.append(ruling)
        self._log(Activity.Verb.REVOKED if kind == Ruling.Kind.RELEASE else Activity.Verb(kind), ruling)
        return ruling

    def _log(self, verb: Activity.Verb, ruling: Ruling) -> None:
        about = {"task": ruling.task, "person": ruling.person, "pull": ruling.pull, "ruling": ruling}
        self.event.activity.create(
            verb=verb, at=timezone.now(), organizer=self.actor, reason=self.reason, **about
        )


@contextmanager
def correcting(
    event: Event, *, actor: Person, reason: str, attention_item: str = ""
) -> Iterator[Corrections]:
    """One transaction, so that a refusal takes back all that was ruled within it."""
    with transaction.atomic():
        require_organizer(actor, event)
        event = lock(event)
        require_running(event)
        yield Corrections(actor, event, checked_reason(reason), attention_item)
        mark_changed(event)


def _revoke(ruling: Ruling, claims: ClaimQuerySet) -> None:
    ended = list(claims.select_related("person", "task"))
    claims.update(ended_at=timezone.now(), end=Claim.End.REVOKED, ended_by=ruling)
    losers = [each for each in ended if ruling.kind == Ruling.Kind.RELEASE or each.person != ruling.person]
    listed = Link.objects.unconfirmed().filter(task=ruling.task)
    _set_aside(ruling, listed.filter(listed_person__in=[claim.person for claim in losers]))
    notify(Notice.Kind.REVOKED, [(claim.person, claim.task) for claim in losers])
    if ruling.kind != Ruling.Kind.RELEASE:  # That one is in the log as such.
        for claim in losers:
            log([claim.task], Activity.Verb.REVOKED, claim.person, timezone.now())


def _set_aside(ruling: Ruling, links: LinkQuerySet) -> None:
    SetAsideLink.objects.bulk_create(SetAsideLink(ruling=ruling, **facts) for facts in links.values(*_LISTED))
    links.delete()


def _pin_status(task: Task) -> None:
    latest = task.rulings.in_force().filter(kind=Ruling.Kind.STATUS).order_by("pk").last()
    pinned = latest.status if latest and latest.status != Status.OPEN else None
    Task.objects.filter(pk=task.pk).update(pinned_status=pinned)
