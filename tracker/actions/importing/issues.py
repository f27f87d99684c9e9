"""Makes a task of each issue that has the event's label, and keeps the task like its issue."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import product
from string import ascii_uppercase

from django.utils import timezone

from tracker.actions.base import log
from tracker.actions.claims import end_claims
from tracker.actions.importing.tasks import TaskChanges, plan_task, save_tasks
from tracker.actions.people import identify
from tracker.github.snapshots import IssueSnapshot
from tracker.models import Activity, Claim, Event, Person, Task, TaskIssue
from tracker.models.status import IssueState
from tracker.parsing.ids import sort_key
from tracker.parsing.issues import difficulty_in, files_in, is_announcement, track_in
from tracker.parsing.task_lists.results import ListedProgress, ListedTask
from tracker.parsing.text import MAX_TEXT, one_line
from tracker.site_config import github_url

Place = tuple[str, int]  # a repository's name in lower case, and an issue's number
_TASK_FIELDS = ("title", "url", "track", "difficulty", "paths", "withdrawn")
_ISSUE_FIELDS = ("body", "has_label", "is_locked", "assignees", "comment_count", "updated_at")


@dataclass
class IssueChanges:
    tasks: TaskChanges = field(default_factory=TaskChanges)
    snapshots: list[tuple[Task, IssueSnapshot]] = field(default_factory=list)
    unlabelled: list[TaskIssue] = field(default_factory=list)
    announcements: list[IssueSnapshot] = field(default_factory=list)


def place_of(issue: IssueSnapshot | TaskIssue) -> Place:
    name = issue.repository if isinstance(issue, IssueSnapshot) else issue.repository.name
    return name.lower(), issue.number


def announces(snapshot: IssueSnapshot, label: str) -> bool:
    return is_announcement(snapshot.title, snapshot.body, snapshot.labels, label)


def plan_issues(
    event: Event, label: str, snapshots: Sequence[IssueSnapshot], unlabelled: Collection[Place]
) -> IssueChanges:
    """Returns what these issues would change. It saves nothing.

    ``unlabelled`` has the issues that have lost the label, or are gone.
    """
    tasks = {task.pk: task for task in event.tasks.with_status()}
    used_keys = {task.sort_key for task in tasks.values()}
    stored = {}
    for issue in TaskIssue.objects.filter(task__event=event).select_related("repository"):
        issue.task = tasks[issue.task_id]
        stored[place_of(issue)] = issue
    changes = IssueChanges()
    for snapshot in snapshots:
        known = stored.get(place_of(snapshot))
        if known and snapshot.changed_at < known.updated_at:
            continue
        if not known and announces(snapshot, label):
            changes.announcements.append(snapshot)
            continue
        task = known.task if known else _new_task(event, snapshot.number, used_keys)
        row = _row_of(snapshot, task.number, label, is_sample=event.is_sample)
        plan_task(task, row, _TASK_FIELDS, changes.tasks)
        changes.snapshots.append((task, snapshot))
    states = {task.pk: snapshot.state for task, snapshot in changes.snapshots if task.pk}
    for place in unlabelled:
        if (lost := stored.get(place)) and lost.has_label:
            changes.unlabelled.append(lost)
            # Finished work keeps its credit when someone tidies up the labels.
            if (
                states.get(lost.task_id, lost.task.issue_state) != IssueState.COMPLETED
                and not lost.task.withdrawn
            ):
                lost.task.withdrawn = True
                changes.tasks.dropped.append(lost.task)
    changes.tasks.listed.sort(key=lambda pair: pair[0].sort_key)
    return changes


def save_issues(event: Event, changes: IssueChanges, read_at: datetime) -> bool:
    """Saves the planned changes, and returns whether anything that people see has changed.

    Hold the event's lock from planning until now. ``read_at`` is a time before GitHub was asked.
    """
    save_tasks(event, changes.tasks)
    stored = {issue.task_id: issue for issue in TaskIssue.objects.filter(task__event=event)}
    repositories = {repository.name.lower(): repository for repository in event.repositories.all()}
    issues = []
    assignments = []
    has_changed = bool(changes.tasks.added or changes.tasks.updated or changes.unlabelled)
    for task, snapshot in changes.snapshots:
        issue = stored.get(task.pk) or TaskIssue(
            task=task, repository=repositories[snapshot.repository.lower()], number=snapshot.number
        )
        before = [getattr(issue, name) for name in _ISSUE_FIELDS]
        has_changed |= (issue.body, issue.is_locked) != (snapshot.body, snapshot.is_locked)
        # A reading from before our own write would look as if someone had undone that write.
        if not issue.assigned_at or issue.assigned_at < read_at:
            assignees = [account.id for account in snapshot.assignees]
            if snapshot.state == IssueState.OPEN and task.issue_closed_at:
                issue.assignees = [id_ for id_ in issue.assignees if id_ not in assignees]  # It is reopened.
            if assignees != issue.assignees:
                assignments.append((task, snapshot, issue.assignees))
            issue.assignees = assignees
        issue.body = snapshot.body
        issue.has_label = True
        issue.is_locked = snapshot.is_locked
        issue.comment_count = snapshot.comment_count
        issue.updated_at = snapshot.changed_at
        if [getattr(issue, name) for name in _ISSUE_FIELDS] != before:
            issues.append(issue)
    TaskIssue.objects.bulk_create(
        issues, batch_size=500, update_conflicts=True, unique_fields=["id"], update_fields=_ISSUE_FIELDS
    )
    TaskIssue.objects.filter(pk__in=[issue.pk for issue in changes.unlabelled]).update(has_label=False)
    _follow_assignees(event, assignments)
    has_new_states = _save_states(changes.snapshots)
    return has_changed or has_new_states or bool(assignments)


def _new_task(event: Event, issue_number: int, used_keys: set[str]) -> Task:
    """Returns an unsaved task, whose id is the issue's number. If that is taken, it gets a letter: B-12."""
    id_ = next(id_ for id_ in _possible_ids(issue_number) if sort_key(id_) not in used_keys)
    used_keys.add(sort_key(id_))
    return Task(event=event, number=id_, sort_key=sort_key(id_))


def _possible_ids(number: int) -> Iterator[str]:
    yield str(number)
    for letter in ascii_uppercase[1:]:
        yield f"{letter}-{number}"
    for first, second in product(ascii_uppercase, repeat=2):
        yield f"{first}{second}-{number}"


def _row_of(snapshot: IssueSnapshot, id_: str, label: str, *, is_sample: bool) -> ListedTask:
    """Returns the issue as a row of a list. Its ``work`` is only for the import's preview."""
    if snapshot.state == IssueState.COMPLETED:
        work = [ListedProgress("", "done")]
    else:
        work = [ListedProgress(account.login, "claimed") for account in snapshot.assignees]
    return ListedTask(
        id=id_,
        title=one_line(snapshot.title)[:MAX_TEXT] or id_,
        url="" if is_sample else github_url(f"{snapshot.repository}/issues/{snapshot.number}"),
        track=one_line(track_in(snapshot.labels, label)),
        difficulty=difficulty_in(snapshot.labels),
        paths=files_in(snapshot.title, snapshot.body, snapshot.repository),
        withdrawn=snapshot.state == IssueState.NOT_PLANNED,
        work=tuple(work),
    )


def _save_states(snapshots: Sequence[tuple[Task, IssueSnapshot]]) -> bool:
    """Stores whether each task's issue is open. Returns whether that changed for one of them."""
    changed = []
    for task, snapshot in snapshots:
        if (task.issue_state, task.issue_closed_at) == (snapshot.state, snapshot.closed_at):
            continue
        if snapshot.state == IssueState.COMPLETED:
            log([task], Activity.Verb.ISSUE_CLOSED, None, snapshot.closed_at or snapshot.changed_at)
        elif task.issue_state == IssueState.COMPLETED and snapshot.state == IssueState.OPEN:
            log([task], Activity.Verb.ISSUE_REOPENED, None, snapshot.changed_at)
        task.issue_state = snapshot.state
        task.issue_closed_at = snapshot.closed_at
        changed.append(task)
    Task.objects.bulk_update(changed, ["issue_state", "issue_closed_at"], batch_size=200)
    return bool(changed)


def _follow_assignees(event: Event, assignments: Sequence[tuple[Task, IssueSnapshot, list[int]]]) -> None:
    """Gives each new assignee a claim, whatever the rules say, and ends the claim of each one who left.

    Each assignment has a task, its issue now, and the GitHub ids of its assignees before.
    """
    if not assignments:
        return
    now = timezone.now()
    people = identify(account for _task, snapshot, _old in assignments for account in snapshot.assignees)
    blocked = set(Person.objects.blocked_from(event))
    held = set(Claim.objects.live().filter(task__event=event).values_list("task", "person"))
    claims = []
    for task, snapshot, old_ids in assignments:
        new_ids = [account.id for account in snapshot.assignees]
        if removed := set(old_ids) - set(new_ids):
            for person in Person.objects.filter(github_id__in=removed):
                end_claims(event, person, [task.number], end=Claim.End.RELEASED, at=now)
        for person in {people[id_] for id_ in new_ids if id_ not in old_ids} - blocked:
            if snapshot.state == IssueState.OPEN and (task.pk, person.pk) not in held:
                since = min(now, snapshot.changed_at)
                claims.append(Claim(task=task, person=person, source=Claim.Source.ASSIGNEE, since=since))
    Claim.objects.bulk_create(claims, batch_size=1000)
    verb = Activity.Verb.ASSIGNEE
    rows = [Activity(event=event, task=c.task, person=c.person, verb=verb, at=c.since) for c in claims]
    Activity.objects.bulk_create(rows, batch_size=1000)
