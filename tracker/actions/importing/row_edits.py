"""Follows the names, pull requests and ticks that a maintainer adds to rows of the issue, or takes back."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from django.utils import timezone

from tracker.actions import job_queue
from tracker.actions.claims import end_claims
from tracker.actions.github.holds import update_holds
from tracker.actions.github.links import relink
from tracker.actions.importing.participants import (
    ListedLink,
    NewLink,
    ParticipantChanges,
    Who,
    save_listed_work,
)
from tracker.actions.people import known_people
from tracker.jobs.kinds import JobKind
from tracker.models import Claim, Event, Link, Person, PullRequest, Status, Task, TrackingIssue
from tracker.parsing.task_lists.results import ListedTask, PullRef
from tracker.parsing.task_lists.row_changes import Marks, in_full, marks_of, row_changes
from tracker.queries.issue_rows import TICK
from tracker.queries.task_states import TaskState, task_states

RowsByTask = Mapping[Task, ListedTask]


@dataclass(frozen=True)
class _Edit:
    row: ListedTask
    added: Marks
    removed: Marks


def follow_row_edits(
    event: Event, issue: TrackingIssue, rows: RowsByTask, earlier: Sequence[RowsByTask]
) -> None:
    """Applies what the rows say and the ``earlier`` versions did not. Hold the event's lock.

    What is not followed goes into ``issue.offers``, which the caller saves.
    """
    edits = {}
    for task, row in rows.items():
        versions = [version[task].work for version in earlier if task in version]
        added, removed = row_changes(row.work, versions, issue.repository.name)
        if added or removed:
            edits[task] = _Edit(row, added, removed)
    if edits:
        _Follower(event, issue, edits).follow()


class _Follower:
    """Plans and saves the changes for the edited rows. Its queries do not grow with their number."""

    def __init__(self, event: Event, issue: TrackingIssue, edits: dict[Task, _Edit]) -> None:
        self.event = event
        self.issue = issue
        self.edits = edits
        self.home = issue.repository.name
        self.now = timezone.now()
        work = [progress for edit in edits.values() for progress in edit.row.work]
        self.spellings = {progress.login.lower(): progress.login for progress in work if progress.login}
        removed = [edit.removed for edit in edits.values()]
        self.people = known_people(
            [*self.spellings, *(name for marks in removed for name in marks.logins)], event
        )
        self.blocked = set(Person.objects.blocked_from(event).values_list("pk", flat=True))
        self.claims: dict[int, list[Claim]] = defaultdict(list)
        for claim in Claim.objects.filter(task__in=edits).select_related("person", "ended_by"):
            self.claims[claim.task_id].append(claim)
        numbers = {pull.number for progress in work for pull in progress.pulls}
        stored = PullRequest.objects.filter(repository__events=event, number__in=numbers)
        self.pulls = {
            PullRef(pull.repository.name.lower(), pull.number): pull
            for pull in stored.select_related("repository")
        }
        self.changes = ParticipantChanges()

    def follow(self) -> None:
        self._take_back([state for state in self._states() if self._may_change(state)])
        for state in self._states():
            edit = self.edits[state.task]
            if self._may_change(state):
                named = self._add_names(state, edit)
                self._add_pulls(state, edit, named)
                self._add_statuses(state, edit)
            else:
                self._offer(state.task, *edit.added.logins)
        involved = [who for _task, who in self.changes.claims] + [link.who for link in self.changes.added]
        self.changes.new_logins = {who: self.spellings[who] for who in involved if isinstance(who, str)}
        save_listed_work(self.event, self.changes, list(self.edits))
        if self.changes.new_logins:
            job_queue.request(JobKind.PEOPLE, [self.event.pk])
        if self.pulls:
            relink([self.event], list(self.pulls.values()))
        update_holds([self.event])

    def _states(self) -> list[TaskState]:
        return task_states(self.event, Task.objects.filter(pk__in=[task.pk for task in self.edits]))

    def _may_change(self, state: TaskState) -> bool:
        """Returns False if an organizer has settled the task or its credit, or has closed the event."""
        task = state.task
        return not (self.event.closed_at or task.withdrawn or state.shares) and task.pinned_status is None

    def _who(self, login: str) -> Who:
        return self.people[login].pk if login in self.people else login or None

    def _named_in(self, edit: _Edit) -> set[Who]:
        return {self._who(progress.login.lower()) for progress in edit.row.work if progress.login}

    def _offer(self, task: Task, *marks: str) -> None:
        for mark in marks:
            self.issue.offers.setdefault(task.number, {})[mark] = self.now.isoformat()

    def _own_claims(self, state: TaskState) -> list[Claim]:
        """Returns the live claims that did not come from the list, except the stale ones."""
        stale = [participant.person for participant in state.participants if participant.is_stale]
        claims = [claim for claim in self.claims[state.task.pk] if not claim.ended_at]
        return [claim for claim in claims if claim.source != Claim.Source.LIST and claim.person not in stale]

    def _take_back(self, states: list[TaskState]) -> None:
        released: dict[Person, list[str]] = defaultdict(list)
        gone: dict[int, set[Who]] = {}
        for state in states:
            edit = self.edits[state.task]
            erased = {self._who(login) for login in edit.removed.logins} - self._named_in(edit)
            for claim in self._own_claims(state):
                # A name that is typed over someone's own claim does not end it.
                if edit.added.logins or claim.source == Claim.Source.ORGANIZER:
                    erased.discard(claim.person_id)
            gone[state.task.pk] = erased
            for claim in self.claims[state.task.pk]:
                if claim.person_id in erased and not claim.ended_at:
                    released[claim.person].append(state.task.number)
                    claim.ended_at = self.now
        deleted, changed = [], []
        for link in Link.objects.listed().filter(task__in=gone).select_related("task"):
            before = link.listed_person_id, link.listed_status
            if not self._remains(link, self.edits[link.task], gone[link.task_id]):
                deleted.append(link.pk)
            elif before != (link.listed_person_id, link.listed_status):
                changed.append(link)
        Link.objects.filter(pk__in=deleted).delete()
        Link.objects.bulk_update(changed, ["listed_person", "listed_status"], batch_size=500)
        for person, ids in released.items():
            end_claims(self.event, person, ids, end=Claim.End.RELEASED, at=self.now)

    def _remains(self, link: Link, edit: _Edit, gone: set[Who]) -> bool:
        """Takes from the link what the row no longer says. Returns whether anything is left of it."""
        status = Status(link.listed_status or 0).slug
        taken_back = {(self._who(login), old) for login, old in edit.removed.statuses}
        still_said = {progress.status for progress in edit.row.work}
        # We may have written a name beside a tick that had none.
        is_unsaid = status not in still_said and any(old == status for _who, old in taken_back)
        is_taken_back = is_unsaid or (link.listed_person_id and (link.listed_person_id, status) in taken_back)
        if not link.listed_number:
            return not is_taken_back
        if PullRef(link.listed_repository.lower(), link.listed_number) in edit.removed.pulls:
            if is_taken_back or status != "done":
                return False
            # The tick stays, although its pull request is gone from the row.
            self.changes.added.append(
                NewLink(link.task.sort_key, link.listed_person_id, ListedLink(Status.DONE, "", None))
            )
            return False
        if is_taken_back:
            link.listed_status = Status.IN_REVIEW
        if link.listed_person_id in gone:
            link.listed_person = None
        return True

    def _add_names(self, state: TaskState, edit: _Edit) -> set[Who]:
        """Plans a claim for each new name, or offers it. Returns those in the row who work on the task."""
        in_row = self._named_in(edit)
        named = in_row & {one.person.pk for one in state.participants if one.person}
        claims = self.claims[state.task.pk]
        holders = {claim.person_id for claim in claims if not claim.ended_at}
        revoked = {claim.person_id for claim in claims if claim.ended_by and not claim.ended_by.undone_at}
        is_typed_over = any(claim.person_id not in in_row for claim in self._own_claims(state))
        has_finisher = state.done_by and state.done_by.pk in in_row
        for login in sorted(edit.added.logins):
            who = self._who(login)
            if who in holders or who in self.blocked or has_finisher:
                continue
            if who in revoked or (is_typed_over and self.event.exclusive):
                self._offer(state.task, login)
            elif (state.task.sort_key, who) not in self.changes.claims:
                self.changes.claims.append((state.task.sort_key, who))
                named.add(who)
        return named

    def _add_pulls(self, state: TaskState, edit: _Edit, named: set[Who]) -> None:
        known = {
            PullRef(pull.repository.lower(), pull.number) for one in state.participants for pull in one.pulls
        }
        for progress in edit.row.work:
            who = self._who(progress.login.lower())
            for pull in progress.pulls:
                if in_full(pull, self.home) in edit.added.pulls - known:
                    link = ListedLink(Status.IN_REVIEW, pull.repository or self.home, pull.number)
                    new = NewLink(state.task.sort_key, who if who in named else None, link)
                    if new not in self.changes.added:
                        self.changes.added.append(new)

    def _add_statuses(self, state: TaskState, edit: _Edit) -> None:
        reached = {one.person.pk if one.person else None: one.status for one in state.participants}
        for progress in edit.row.work:
            login = progress.login.lower()
            status = Status[progress.status.upper()]
            who = self._who(login)
            if (login, progress.status) not in edit.added.statuses:
                continue
            if who in self.blocked and status != Status.DONE:
                continue
            if status < Status.DONE and login in self.issue.offers.get(state.task.number, ()):
                continue
            so_far = reached.get(who, Status.OPEN) if isinstance(who, int) else Status.OPEN
            if (so_far if who else state.status) >= status:
                continue
            pulls = [in_full(pull, self.home) for pull in progress.pulls]
            if status == Status.DONE and not who:
                # Without a name, the credit is for work that has landed.
                landed = [one for one in state.participants if one.status == Status.PARTLY_DONE]
                who = next((one.person.pk for one in landed if one.person), None)
            elif (
                status == Status.DONE
                and state.finisher
                and state.done_by
                and state.done_by.pk in self._named_in(edit)
            ):
                # A second name beside the finisher's shares their work, and must not count as earlier.
                pulls = [PullRef(pull.repository.lower(), pull.number) for pull in state.finisher.pulls]
            self.changes.added.append(NewLink(state.task.sort_key, who, self._link(status, pulls)))

    def _link(self, status: Status, pulls: Sequence[PullRef]) -> ListedLink:
        """Returns a link with the status. It names only a merged pull request, which gives the date."""
        for pull in pulls:
            stored = self.pulls.get(pull)
            if stored and stored.state == PullRequest.State.MERGED and not stored.is_reverted:
                return ListedLink(status, stored.repository.name, stored.number)
        return ListedLink(status, "", None)


def drop_erased_offers(issue: TrackingIssue, rows: RowsByTask) -> None:
    """Removes the offers that their rows no longer show. The caller saves the issue."""
    for task, row in rows.items():
        if task.number in issue.offers:
            shown = offerable(row)
            kept = {mark: at for mark, at in issue.offers.pop(task.number).items() if mark in shown}
            if kept:
                issue.offers[task.number] = kept


def offerable(row: ListedTask) -> set[str]:
    """Returns the row's logins, and ``TICK`` if it says that the task is done."""
    marks = marks_of(row.work, "")
    return set(marks.logins) | {TICK for _login, status in marks.statuses if status == "done"}
