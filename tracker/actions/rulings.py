"""Makes and undoes rulings, which are an organizer's corrections.

Each ruling has a reason and is logged. A later sync or import does not overwrite it.
"""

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
from tracker.actions.permissions import require_not_closed, require_organizer, require_unblocked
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

_LISTED_FIELDS = ("listed_person_id", "listed_status", "listed_repository", "listed_number")


@dataclass(frozen=True)
class Corrections:
    """Applies one organizer's corrections, with one reason, in one transaction. See ``correcting``."""

    actor: Person
    event: Event
    reason: str
    attention_item: str  # the item of Needs attention that these rulings resolve, if any
    made: list[Ruling] = field(default_factory=list)

    def assign(self, task: Task, person: Person) -> None:
        """Gives the person a claim on the task. If claims are exclusive, all other claims on it end."""
        state = state_of(self.event, task)
        if state.status.is_settled:
            raise refusals.TASK_SETTLED(id=task.number)
        if not self.event.is_visible_to(person):
            raise refusals.INVITE_FIRST(name=person.handle)
        require_unblocked(person, self.event)
        has_claim = task.claims.live().filter(person=person).exists()
        if has_claim and self._reuse_last(Ruling.Kind.ASSIGN, task, person=person):
            return
        ruling = self._add_ruling(Ruling.Kind.ASSIGN, task=task, person=person)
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
        claims = task.claims.live().filter(person=person)
        if not claims.exists():
            raise refusals.NOTHING_TO_RELEASE(name=person.handle, id=task.number)
        ruling = self._add_ruling(Ruling.Kind.RELEASE, task=task, person=person)
        _revoke(ruling, claims)

    def link(self, tasks: Sequence[Task], pull: PullRequest) -> None:
        for task in tasks:
            is_linked = task.links.filter(pull=pull).exists()
            if is_linked and self._reuse_last(Ruling.Kind.LINK, task, pull=pull):
                continue
            self._add_ruling(Ruling.Kind.LINK, task=task, pull=pull)
        relink([self.event], [PullRequest.objects.get(pk=pull.pk)])

    def unlink(self, tasks: Sequence[Task], pull: PullRequest) -> None:
        for task in tasks:
            links = task.links.filter(pull=pull)
            if not links.exists():
                raise refusals.NOT_LINKED(number=pull.number, id=task.number)
            ruling = self._add_ruling(Ruling.Kind.UNLINK, task=task, pull=pull)
            _set_aside(ruling, links.listed())
        relink([self.event], [PullRequest.objects.get(pk=pull.pk)])

    def move(self, tasks: Sequence[Task], pull: PullRequest) -> None:
        """Links the pull request to these tasks, and unlinks it from all others."""
        linked = self.event.tasks.filter(links__pull=pull)
        others = list(linked.exclude(pk__in=[task.pk for task in tasks]).distinct())
        with self._undone_together():
            self.link(tasks, pull)
            self.unlink(others, pull)

    @contextmanager
    def _undone_together(self) -> Iterator[None]:
        """Groups the rulings made in this block, so that undoing the first one undoes them all."""
        start = len(self.made)
        yield
        for part in self.made[start + 1 :]:
            Ruling.objects.filter(pk=part.pk).update(parent=self.made[start])

    def set_status(self, task: Task, status: Status, credited: Person | None = None) -> None:
        """Sets the task's status by hand.

        If it is set to done, ``credited`` gets the credit. Without ``credited``, and if nobody has finished
        the task, the credit goes to its only participant.
        """
        state = state_of(self.event, task)
        if state.task.withdrawn and status != Status.WITHDRAWN:  # A ruling cannot change that column.
            raise refusals.RESTORE_FIRST(id=task.number)
        candidates = []
        if not state.finisher:
            candidates = [participant.person for participant in state.participants if participant.person]
        if credited and status != Status.DONE:
            raise refusals.PERSON_ONLY_IF_DONE()
        if status == Status.DONE and not credited and len(candidates) > 1:
            raise refusals.SAY_WHO_DID_IT(id=task.number)
        keeps_credit = (credited == state.done_by) if credited else not (state.shares and state.finisher)
        changes_nothing = state.status == status and keeps_credit
        if changes_nothing and self._reuse_last(Ruling.Kind.STATUS, task, status=status):
            return
        with self._undone_together():
            ruling = self._add_ruling(Ruling.Kind.STATUS, task=task, status=status)
            if status == Status.OPEN:
                self._free_task(task, ruling)
        if status == Status.DONE and (credited or candidates):
            ruling.shares.create(person=credited or candidates[0], percent=100)
        if status == Status.WITHDRAWN:
            tell_holders([task])
        _pin_status(task)

    def _free_task(self, task: Task, ruling: Ruling) -> None:
        """Ends the task's claims and removes its links. Its status then follows new work again."""
        _revoke(ruling, task.claims.live())
        _set_aside(ruling, task.links.filter(pull=None))
        counted = task.links.with_status().exclude(status=Status.OPEN)
        for pull in PullRequest.objects.filter(pk__in=counted.values("pull")):
            self.unlink([task], pull)

    def share_credit(self, task: Task, shares: Mapping[Person, int]) -> None:
        """Divides the credit for a done task. ``shares`` has each person's percentage."""
        if not are_valid_shares(shares.values()):
            raise refusals.BAD_SHARES()
        state = state_of(self.event, task)
        if state.status != Status.DONE:
            raise refusals.NO_CREDIT_YET(id=task.number)
        if state.shares == shares and self._reuse_last(Ruling.Kind.CREDIT, task):
            return
        finisher = state.finisher.person if state.finisher else None
        ruling = self._add_ruling(Ruling.Kind.CREDIT, task=task, finisher=finisher)
        Share.objects.bulk_create(
            Share(ruling=ruling, person=person, percent=percent) for person, percent in shares.items()
        )

    def ignore(self, task: Task | None, pull: PullRequest | None) -> None:
        """Hides the item from Needs attention."""
        if not self._reuse_last(Ruling.Kind.IGNORE, task, pull=pull):
            self._add_ruling(Ruling.Kind.IGNORE, task=task, pull=pull)

    def undo(self, ruling: Ruling) -> None:
        now = timezone.now()
        if not self.event.rulings.in_force().filter(pk=ruling.pk).update(undone_at=now):
            raise refusals.UNDONE_ALREADY()
        self._log(Activity.Verb.UNDONE, ruling)
        for part in ruling.parts.in_force():
            self.undo(part)
        task = ruling.task
        if not task:
            return
        ruling.granted_claims.live().update(ended_at=now, end=Claim.End.REVOKED)
        for claim in ruling.ended_claims.select_related("person"):
            self._restore_claim(task, claim)
        Link.objects.bulk_create(
            Link(task=task, **fields) for fields in ruling.set_aside.values(*_LISTED_FIELDS)
        )
        numbers = ruling.set_aside.values("listed_number")
        watched = PullRequest.objects.filter(repository__events=self.event)
        relink([self.event], list(watched.filter(Q(pk=ruling.pull_id) | Q(number__in=numbers))))
        _pin_status(task)

    def _restore_claim(self, task: Task, claim: Claim) -> None:
        """Restores a claim that an undone ruling had ended, unless that claim is no longer valid."""
        live = task.claims.live().exclude(ended_by=claim.ended_by)
        is_blocked = self.event.has_blocked(claim.person)
        is_held = live.filter(person=claim.person).exists()
        if is_blocked or is_held or (claim.granted_by and claim.granted_by.undone_at):
            return
        is_newer = Q(since__gte=claim.ended_at) | Q(ended_by__undone_at__gte=claim.ended_at)
        newer_claim = live.filter(is_newer).first()
        if self.event.exclusive and newer_claim:
            raise refusals.CLAIMED_SINCE(name=newer_claim.person.handle, id=task.number)
        Claim.objects.filter(pk=claim.pk).update(
            ended_at=None, end="", exclusive=False, active_at=timezone.now()
        )

    def _reuse_last(self, kind: Ruling.Kind, task: Task | None, **fields: Any) -> bool:
        """Returns whether the task's latest ruling is the same as this one. If so, adds it to ``made``.

        This makes it safe to send a request twice.
        """
        last = self.event.rulings.in_force().filter(task=task, parent=None).order_by("pk").last()
        wanted = {"kind": kind, "matter": self.attention_item} | fields
        if not last or any(getattr(last, name) != value for name, value in wanted.items()):
            return False
        self.made.append(last)
        return True

    def _add_ruling(self, kind: Ruling.Kind, **fields: Any) -> Ruling:
        ruling = self.event.rulings.create(kind=kind, matter=self.attention_item, **fields)
        self.made.append(ruling)
        verb = Activity.Verb.REVOKED if kind == Ruling.Kind.RELEASE else Activity.Verb(kind)
        self._log(verb, ruling)
        return ruling

    def _log(self, verb: Activity.Verb, ruling: Ruling) -> None:
        self.event.activity.create(
            task=ruling.task,
            person=ruling.person,
            pull=ruling.pull,
            ruling=ruling,
            verb=verb,
            at=timezone.now(),
            organizer=self.actor,
            reason=self.reason,
        )


@contextmanager
def correcting(
    event: Event, *, actor: Person, reason: str, attention_item: str = ""
) -> Iterator[Corrections]:
    """Locks the event and yields a ``Corrections``. A refusal in the block rolls back all its rulings."""
    with transaction.atomic():
        require_organizer(actor, event)
        event = lock(event)
        require_not_closed(event)
        yield Corrections(actor, event, checked_reason(reason), attention_item)
        mark_changed(event)


def _revoke(ruling: Ruling, claims: ClaimQuerySet) -> None:
    """Ends these claims because of the ruling, and tells the people who lose the task."""
    ended = list(claims.select_related("person", "task"))
    claims.update(ended_at=timezone.now(), end=Claim.End.REVOKED, ended_by=ruling)
    is_release = ruling.kind == Ruling.Kind.RELEASE
    # Someone who is assigned a task that they had claimed loses nothing.
    lost = [claim for claim in ended if is_release or claim.person != ruling.person]
    listed = Link.objects.unconfirmed().filter(task=ruling.task)
    _set_aside(ruling, listed.filter(listed_person__in=[claim.person for claim in lost]))
    notify(Notice.Kind.REVOKED, [(claim.person, claim.task) for claim in lost])
    if not is_release:  # A release was already logged as "revoked".
        for claim in lost:
            log([claim.task], Activity.Verb.REVOKED, claim.person, timezone.now())


def _set_aside(ruling: Ruling, links: LinkQuerySet) -> None:
    """Deletes these listed links, and keeps a copy with the ruling so that it can be undone."""
    SetAsideLink.objects.bulk_create(
        SetAsideLink(ruling=ruling, **fields) for fields in links.values(*_LISTED_FIELDS)
    )
    links.delete()


def _pin_status(task: Task) -> None:
    """Copies the status of the task's latest status ruling to the task. "Open" pins nothing."""
    latest = task.rulings.in_force().filter(kind=Ruling.Kind.STATUS).order_by("pk").last()
    pinned = latest.status if latest and latest.status != Status.OPEN else None
    Task.objects.filter(pk=task.pk).update(pinned_status=pinned)
