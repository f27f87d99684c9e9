"""Reads open pull requests as submissions, in the same queries for any number of events."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import chain

from django.db.models import Count, F

from tracker.matching.files import TaskFiles
from tracker.matching.pulls import prefix_of, unnamed_tasks
from tracker.models import (
    Assignment,
    Event,
    Finding,
    Intake,
    Link,
    PullRequest,
    Remark,
    Run,
    Status,
    Task,
    TrackingIssue,
)
from tracker.models.events import reviewers_by_event
from tracker.models.pulls import Evidence, PullMention, PullQuerySet, Suggestion
from tracker.queries.cache import cached_for_events
from tracker.queries.collisions import note_collisions
from tracker.queries.linking import LinkGuide
from tracker.queries.submissions import FinishedTask, Grounds, Submission
from tracker.queries.task_states import TaskState, cached_task_states_by_event, task_states_by_event
from tracker.queries.turns import Conversation

StatesReader = Callable[[list[Event]], dict[int, list[TaskState]]]
GroundsByTask = dict[int, Grounds]


def open_submissions(event: Event) -> list[Submission]:
    """Returns every open pull request of the event. They are read together, because they may collide."""
    return _read_submissions([event], task_states_by_event)[event.pk]


def cached_submissions(event: Event) -> list[Submission]:
    return cached_submissions_by_event([event])[event.pk]


def cached_submissions_by_event(events: Iterable[Event]) -> dict[int, list[Submission]]:
    return cached_for_events(
        events, "submissions", lambda outdated: _read_submissions(outdated, cached_task_states_by_event)
    )


def past_submissions(event: Event, pulls: PullQuerySet) -> list[Submission]:
    """Returns those of these pull requests that are closed or merged."""
    ended = pulls.exclude(state=PullRequest.State.OPEN).filter(is_hidden=False)
    past = list(ended.select_related("repository", "author"))
    links = Link.objects.filter(task__event=event, pull__in=past).order_by("task__sort_key")
    tasks_of: dict[int | None, dict[int, Task]] = defaultdict(dict)
    grounds_of: dict[int | None, GroundsByTask] = defaultdict(dict)
    for link in links.select_related("task"):
        tasks_of[link.pull_id][link.task_id] = link.task
        _add_grounds(grounds_of[link.pull_id], link.task_id, link.evidence, link.leaves_files)
    return [
        Submission(
            event, pull, list(tasks_of[pull.pk].values()), Conversation(pull), grounds=grounds_of[pull.pk]
        )
        for pull in past
    ]


def _add_grounds(
    by_task: GroundsByTask, task_pk: int, evidence: list[str], leaves_files: bool = False
) -> None:
    """Adds one link's evidence. A list and a pull request's own words can both link it to one task."""
    grounds = by_task.setdefault(task_pk, Grounds())
    found = {*grounds.evidence, *(evidence or [Evidence.LIST])}
    grounds.evidence = [name for name in Evidence.values if name in found]
    grounds.leaves_files |= leaves_files


def _read_submissions(events: list[Event], read_states: StatesReader) -> dict[int, list[Submission]]:
    by_event: dict[int, list[Submission]] = {event.pk: [] for event in events}
    linked_tasks = _linked_tasks(events)
    events = [event for event in events if event.pk in linked_tasks]
    if not events:
        return by_event
    rows = _Rows(events, {pull_pk for pulls in linked_tasks.values() for pull_pk in pulls})
    states_by_event = read_states(events)
    for event in events:
        states = {state.task.pk: state for state in states_by_event[event.pk]}
        by_event[event.pk] = _submissions_of(event, linked_tasks[event.pk], states, rows)
    _note_finished_tasks(list(chain(*by_event.values())), chain(*states_by_event.values()))
    return by_event


def _submissions_of(
    event: Event, task_pks_by_pull: dict[int, GroundsByTask], states: dict[int, TaskState], rows: "_Rows"
) -> list[Submission]:
    """Builds one event's submissions from rows that are already read."""
    task_files = TaskFiles(state.task for state in states.values() if not state.task.is_withdrawn)
    tasks_by_key = {state.task.sort_key: state.task for state in states.values()}
    submissions = []
    for pull_pk in sorted(task_pks_by_pull.keys() & rows.pulls.keys()):
        pull = rows.pulls[pull_pk]
        # A task may have been added after the states were cached.
        linked = [states[pk] for pk in task_pks_by_pull[pull_pk] if pk in states]
        linked.sort(key=lambda state: state.task.sort_key)
        submission = rows.submission(event, pull, linked)
        submission.grounds = task_pks_by_pull[pull_pk]
        submission.unnamed = unnamed_tasks(
            pull.title, submission.paths, submission.tasks, prefix_of(event), task_files, tasks_by_key
        ) or [states[pk].task for pk in rows.suggested_by_files[event.pk, pull_pk] if pk in states]
        if submission.unnamed and not event.prefix:
            submission.how_to_link = rows.guide.how_to_link(event, submission.unnamed).sentence
        submissions.append(submission)
    note_collisions(submissions, states, task_files)
    return submissions


def _linked_tasks(events: Sequence[Event]) -> dict[int, dict[int, GroundsByTask]]:
    """Returns the tasks of each open pull request of each event. All three are primary keys."""
    tasks: dict[int, dict[int, GroundsByTask]] = defaultdict(lambda: defaultdict(dict))
    intake = Intake.objects.filter(event__in=events, pull__state=PullRequest.State.OPEN)
    for event_pk, pull_pk in intake.values_list("event", "pull"):
        tasks[event_pk][pull_pk] = {}
    links = Link.objects.filter(task__event__in=events, pull__state=PullRequest.State.OPEN)
    for event_pk, pull_pk, task_pk, evidence in links.values_list("task__event", "pull", "task", "evidence"):
        _add_grounds(tasks[event_pk][pull_pk], task_pk, evidence)
    return tasks


class _Rows:
    """The rows of the other tables that belong to these pull requests."""

    def __init__(self, events: Sequence[Event], pull_pks: set[int]) -> None:
        # These filter by key, because PostgreSQL plans subqueries badly on rows that it has not analysed.
        pulls = PullRequest.objects.open().filter(pk__in=pull_pks).select_related("repository", "author")
        self.pulls = {pull.pk: pull for pull in pulls}
        self._runs = {run.pull_id: run for run in Run.objects.current().filter(pull__in=pull_pks)}
        self._reviewers = reviewers_by_event(events)
        self._remarks: dict[int, list[Remark]] = defaultdict(list)
        for remark in Remark.objects.filter(pull__in=pull_pks).select_related("person"):
            self._remarks[remark.pull_id].append(remark)
        assignments = Assignment.objects.filter(event__in=events, pull__in=pull_pks)
        self._assignments = {
            (row.event_id, row.pull_id): row for row in assignments.select_related("reviewer")
        }
        authors = {pull.author_id for pull in self.pulls.values()}
        merged = PullRequest.objects.filter(state=PullRequest.State.MERGED, author__in=authors)
        self._merged_authors = set(merged.values_list("repository", "author").distinct())
        issues = TrackingIssue.objects.filter(event__in=events).select_related("repository")
        self._issue_refs = {
            issue.event_id: issue.ref for issue in issues.only("event", "number", "repository")
        }
        self._read_finding_counts(events)
        self.guide = LinkGuide(events)
        self.suggested_by_files: dict[tuple[int, int], list[int]] = defaultdict(list)  # by event and pull
        suggestions = Suggestion.objects.filter(event__in=events, pull__in=pull_pks)
        for row in suggestions.order_by("task__sort_key"):
            if row.task_id and Evidence.FILES in row.evidence:
                self.suggested_by_files[row.event_id, row.pull_id].append(row.task_id)

    def _read_finding_counts(self, events: Sequence[Event]) -> None:
        """Counts by severity: all findings of each pull request, and those that each event has dismissed."""
        findings = Finding.objects.filter(run__in=self._runs.values()).order_by()
        self._finding_counts: dict[int, Counter[str]] = defaultdict(Counter)
        for pull_pk, severity, count in findings.values_list("run__pull", "severity").annotate(Count("pk")):
            self._finding_counts[pull_pk][severity] = count
        dismissed = findings.filter(
            run__pull__dismissals__event__in=events, run__pull__dismissals__fingerprint=F("fingerprint")
        ).values_list("run__pull__dismissals__event", "run__pull", "severity")
        self._dismissed_counts: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
        for event_pk, pull_pk, severity in dismissed:
            self._dismissed_counts[event_pk, pull_pk][severity] += 1

    def submission(self, event: Event, pull: PullRequest, linked: list[TaskState]) -> Submission:
        tasks = [state.task for state in linked]
        has_merged_work = (pull.repository_id, pull.author_id) in self._merged_authors
        return Submission(
            event,
            pull,
            tasks,
            self._conversation(event, pull),
            counts=self._finding_counts[pull.pk] - self._dismissed_counts[event.pk, pull.pk],
            held=_held_tasks(pull, linked),
            reviewer=self._reviewer(event, pull, tasks),
            is_first=not (pull.is_by_regular or has_merged_work),
            closes_issue=self._issue_refs.get(event.pk, "").lower() in pull.closes,
        )

    def _conversation(self, event: Event, pull: PullRequest) -> Conversation:
        reviews = []
        replies = []
        unconfirmed = []
        for remark in self._remarks[pull.pk]:
            if remark.person.login.lower() in event.bots:
                continue
            if remark.person_id == pull.author_id:
                replies.append(remark)
            elif remark.kind == Remark.Kind.ASIDE:
                continue
            elif remark.is_maintainer or remark.person_id in self._reviewers[event.pk]:
                reviews.append(remark)
            elif remark.is_maintainer is None:
                unconfirmed.append(remark)
        return Conversation(pull, self._runs.get(pull.pk), reviews, replies, unconfirmed)

    def _reviewer(self, event: Event, pull: PullRequest, tasks: list[Task]) -> str:
        """Returns whoever was chosen on the site, else on the task list, else on GitHub. It may be empty."""
        if assignment := self._assignments.get((event.pk, pull.pk)):
            return assignment.reviewer.handle if assignment.reviewer else ""
        author = pull.author.handle.lower() if pull.author else ""
        for login in (*(task.reviewer for task in tasks), pull.requested_reviewer):
            if login and login.lower() != author:
                return login
        return ""


def _held_tasks(pull: PullRequest, linked: list[TaskState]) -> list[Task]:
    """Returns those of its linked tasks that the pull request holds."""
    mention = PullMention(pull.repository.name, pull.number)
    held = []
    for state in linked:
        if any(mention in participant.pulls for participant in state.participants):
            held.append(state.task)
    return held


def _note_finished_tasks(submissions: list[Submission], states: Iterable[TaskState]) -> None:
    """Tells each submission which of its tasks are done already, and by which pull request."""
    states_by_pk = {state.task.pk: state for state in states}
    winner_pks: dict[Task, int | None] = {}
    for submission in submissions:
        for task in (*submission.tasks, *submission.unnamed):
            if task.status == Status.DONE:
                winner_pks[task] = states_by_pk[task.pk].finishing_pull_pk
    pulls = PullRequest.objects.select_related("repository", "author")
    winners = pulls.in_bulk([pk for pk in winner_pks.values() if pk])
    for submission in submissions:
        submission.finishes = [
            FinishedTask(task, winners.get(winner_pks[task]))
            for task in (*submission.tasks, *submission.unnamed)
            if task in winner_pks
        ]
