"""The rows of a checklist or a plain list, with their boxes, names and pull requests up to date."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set

from tracker.models import Activity, Claim, Link, Status, Task, TrackingIssue
from tracker.parsing import markdown
from tracker.parsing.task_lists.checklist_edits import RowStyle, Wanted, edited_row
from tracker.parsing.task_lists.reader import OUR_BLOCK
from tracker.parsing.task_lists.results import ListedTask, PullRef, RowPlace, digest_of
from tracker.publishing.cells import shown_participants
from tracker.queries.issue_rows import rows_in
from tracker.queries.task_states import TaskState
from tracker.site_config import github_url

PlacedRow = tuple[ListedTask, RowPlace, TaskState]


class Checklist:
    def __init__(self, issue: TrackingIssue, offers: Mapping[Task, Set[str]]) -> None:
        self.home = issue.repository.name
        self.offers = offers
        self.once_linked: dict[int | None, set[int]] = defaultdict(set)
        openings = Activity.objects.filter(event=issue.event_id, verb=Activity.Verb.OPENED).exclude(pull=None)
        self.ours: dict[int | None, set[str]] = defaultdict(set)  # the logins that we may have written
        for task_pk, number, login in openings.values_list("task", "pull__number", "person__login"):
            self.once_linked[task_pk].add(number)
            self.ours[task_pk].add((login or "").lower())
        claims = Claim.objects.filter(task__event=issue.event_id).exclude(source=Claim.Source.LIST)
        for task_pk, login in claims.values_list("task", "person__login"):
            self.ours[task_pk].add(login.lower())
        links = Link.objects.filter(task__event=issue.event_id, listed_status=Status.DONE)
        links = links.filter(task__pinned_status=None).exclude(pull__is_reverted=True)
        self.ticked_by_hand = set(links.values_list("task", flat=True))

    def updated(self, body: str, rows: Sequence[PlacedRow]) -> tuple[str, set[int]]:
        """Returns the body with its rows up to date, and the primary keys of the tasks that a row shows."""
        lines = markdown.lines_of(body)
        style = RowStyle(github_url("").rstrip("/"), self.home)
        style = style.learned_from(markdown.lines_of(OUR_BLOCK.sub("", body)))
        placed = set()
        for row, place, state in rows:
            if row.is_struck or state.status == Status.WITHDRAWN:
                continue
            if state.status != Status.DONE and state.task.pk in self.ticked_by_hand:
                continue  # Its pull request is not merged, but the maintainer may know better.
            is_ticked = any(progress.status == "done" for progress in row.work)
            has_nothing_to_add = is_ticked and state.status == Status.DONE and not state.done_by
            if has_nothing_to_add or (state.status == Status.OPEN and not row.work):
                placed.add(state.task.pk)
            elif place.line is not None and place.line < len(lines):
                line = edited_row(lines[place.line], place, self._wanted(row, state), style)
                lines[place.line] = line or lines[place.line]
                # A local account has no name on GitHub, so only our own block can show it.
                if line and not any(one.person and one.person.is_local for one in state.participants):
                    placed.add(state.task.pk)
        text = "".join(lines)
        if text != body and digest_of(rows_in(text)) != digest_of(rows_in(body)):
            return body, set()  # Writing must never change which tasks the issue lists.
        return text, placed

    def _wanted(self, row: ListedTask, state: TaskState) -> Wanted:
        is_done = state.status == Status.DONE
        participants = shown_participants(state)
        if is_done:  # Every name beside a tick reads as credit.
            participants = [one for one in participants if one.status == Status.DONE]
            participants = [one for one in participants if not state.shares or one.person in state.shares]
        people: dict[str, list[PullRef]] = {}
        for participant in participants:
            person = participant.person
            pulls = people.setdefault(person.login if person and not person.is_local else "", [])
            for pull in participant.pulls:
                is_home = pull.repository.lower() == self.home.lower()
                pulls.append(PullRef("" if is_home else pull.repository, pull.number))
        for login in sorted(self.offers.get(state.task, ())):
            people.setdefault(login, [])
        counted = {pull.number for one in state.participants for pull in one.pulls}
        shown = {pull.number for pulls in people.values() for pull in pulls}
        # Beside a tick, a closed pull request misleads nobody.
        old_pulls = (counted if is_done else self.once_linked[state.task.pk]) - shown
        typed = {progress.login.lower() for progress in row.work} - self.ours[state.task.pk]
        return Wanted(is_done, people, frozenset(old_pulls), frozenset(typed if is_done else ()))
