"""Gathering all that is known about an event's pull requests, in a fixed number of queries."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from django.db.models import Count

from tracker.matching.files import TaskFiles
from tracker.models.events import Event, TrackingIssue
from tracker.models.people import Person
from tracker.models.pulls import Link, PullMention, PullQuerySet, PullRequest
from tracker.models.reviews import Remark
from tracker.models.runs import Finding, Run
from tracker.models.status import Status
from tracker.models.tasks import Task
from tracker.parsing.ids import sort_key
from tracker.parsing.titles import nearly_named_tasks
from tracker.queries.collisions import note_collisions
from tracker.queries.submissions import FinishedTask, Submission
from tracker.queries.task_states import TaskState, task_states
from tracker.queries.turns import Conversation


@dataclass(frozen=True)
class PullFacts:
    """What is known of one open pull request, whatever becomes of the others and of its tasks."""

    conversation: Conversation
    tasks: set[int]
    counts: Counter[str]
    chosen_reviewer: str | None
    is_first: bool
    closes_issue: bool


def submissions(event: Event) -> list[Submission]:
    """Every open pull request of the event at once, because each may collide with any other."""
    if not (found := pull_facts(event)):
        return []
    known = {each.task.pk: each for each in task_states(event)}
    return submissions_from(event, found, known, targets_of(known))


def pull_facts(event: Event, pks: Collection[int] | None = None) -> dict[int, PullFacts]:
    """For all the event's open pull requests, or those that have these keys."""
    pulls = list(PullRequest.objects.open().of_among(event, pks).select_related("repository", "author"))
    # Plain ids, because PostgreSQL plans nested subqueries very badly on rows that it has not analysed.
    among = [pull.pk for pull in pulls]
    runs = {run.pull_id: run for run in Run.objects.current().filter(pull__in=among)}
    counts, tasks_of, remarks = _counts(event, runs.values()), defaultdict(set), defaultdict(list)
    for task, pk in Link.objects.filter(pull__in=among).values_list("task", "pull"):
        tasks_of[pk].add(task)
    for remark in Remark.objects.by_people(event).filter(pull__in=among).select_related("person"):
        remarks[remark.pull_id].append(remark)
    team = set(event.reviewers().values_list("pk", flat=True))
    assignments = event.assignments.filter(pull__in=among).select_related("reviewer")
    chosen = {each.pull_id: _handle(each.reviewer) for each in assignments}

    merged = PullRequest.objects.filter(state=PullRequest.State.MERGED)
    regulars = set(
        merged.filter(author__in={pull.author_id for pull in pulls}).values_list("repository", "author")
    )

    def conversation(pull: PullRequest) -> Conversation:
        reviews, replies, unconfirmed = [], [], []
        for remark in remarks[pull.pk]:
            if remark.person_id == pull.author_id:
                replies.append(remark)
            elif remark.kind == Remark.Kind.ASIDE:
                continue
            elif remark.is_maintainer or remark.person_id in team:
                reviews.append(remark)
            elif remark.is_maintainer is None:
                unconfirmed.append(remark)
        return Conversation(pull, runs.get(pull.pk), reviews, replies, unconfirmed)

    issue = (
        TrackingIssue.objects.filter(event=event).select_related("repository").only("number", "repository")
    )
    tracked = {each.ref.lower() for each in issue} if any(pull.closes for pull in pulls) else set()

    return {
        pull.pk: PullFacts(
            conversation(pull),
            tasks_of[pull.pk],
            counts[pull.pk],
            chosen.get(pull.pk),
            is_first=not (pull.is_by_regular or (pull.repository_id, pull.author_id) in regulars),
            closes_issue=not tracked.isdisjoint(pull.closes),
        )
        for pull in pulls
    }


def targets_of(known: Mapping[int, TaskState]) -> TaskFiles:
    return TaskFiles(each.task for each in known.values() if not each.task.withdrawn)


def submissions_from(
    event: Event, found: Mapping[int, PullFacts], known: Mapping[int, TaskState], targets: TaskFiles
) -> list[Submission]:
    waiting = []
    for _pk, each in sorted(found.items()):
        pull = each.conversation.pull
        tasks = sorted((known[pk].task for pk in each.tasks if pk in known), key=lambda task: task.sort_key)
        reviewer = _first_reviewer(pull, tasks) if each.chosen_reviewer is None else each.chosen_reviewer
        mention = PullMention(pull.repository.name, pull.number)
        held = [task for task in tasks if any(mention in work.pulls for work in known[task.pk].participants)]
        waiting.append(
            Submission(
                event,
                pull,
                tasks,
                each.conversation,
                each.counts,
                held=held,
                reviewer=reviewer,
                is_first=each.is_first,
                closes_issue=each.closes_issue,
            )
        )
    _relate(known, waiting, targets)
    return waiting


def past_submissions(event: Event, pulls: PullQuerySet) -> list[Submission]:
    """Those among these that are closed or merged."""
    ended = pulls.exclude(state=PullRequest.State.OPEN).filter(is_hidden=False)
    past = list(ended.select_related("repository", "author"))
    links = (
        Link.objects.filter(task__event=event, pull__in=past)
        .select_related("task")
        .order_by("task__sort_key")
    )
    tasks_of: dict[int | None, dict[int, Task]] = defaultdict(dict)
    for link in links:
        tasks_of[link.pull_id][link.task_id] = link.task
    return [Submission(event, pull, list(tasks_of[pull.pk].values()), Conversation(pull)) for pull in past]


def _counts(event: Event, runs: Iterable[Run]) -> dict[int, Counter[str]]:
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    findings = Finding.objects.not_dismissed(event.dismissals.all()).filter(run__in=list(runs)).order_by()
    for pull, severity, count in findings.values_list("run__pull", "severity").annotate(Count("pk")):
        counts[pull][severity] = count
    return counts


def _handle(person: Person | None) -> str:
    return person.handle if person else ""


def _first_reviewer(pull: PullRequest, tasks: list[Task]) -> str:
    logins = (*(task.reviewer for task in tasks), pull.requested_reviewer)
    return next((login for login in logins if login and login.lower() != _handle(pull.author).lower()), "")


def _relate(known: Mapping[int, TaskState], waiting: list[Submission], targets: TaskFiles) -> None:
    """What takes more than one pull request, or more than its own tasks, to see."""
    by_key = {each.task.sort_key: each.task for each in known.values()}
    for each in waiting:
        each.unnamed = [by_key[key] for key in sorted(_unnamed_keys(each, targets)) if key in by_key]
    winners = _winners(
        {task for each in waiting for task in (*each.tasks, *each.unnamed) if task.status == Status.DONE}
    )
    for each in waiting:
        each.finishes = [
            FinishedTask(task, winners[task]) for task in (*each.tasks, *each.unnamed) if task in winners
        ]
    note_collisions(waiting, known, targets)


def _unnamed_keys(submission: Submission, targets: TaskFiles) -> set[str]:
    """The tasks that it seems to be for, but does not name. Files are better evidence than a wrong title."""
    own = TaskFiles(submission.tasks)
    pages = (path for path in submission.paths if targets.is_target_page(path) and not own.of(path))
    by_files = {task.sort_key for task in targets.touched(pages)}
    by_title = () if submission.tasks else nearly_named_tasks(submission.pull.title, submission.event.prefix)
    return by_files or set(map(sort_key, by_title))


def _winners(done: set[Task]) -> dict[Task, PullRequest | None]:
    """The earliest merge that finished each task."""
    if not done:
        return {}
    finishing = Link.objects.with_status().filter(task__in=done, status=Status.DONE).exclude(pull=None)
    latest_first = finishing.select_related("pull__repository", "pull__author").order_by("-pull__closed_at")
    by_task = {link.task_id: link.pull for link in latest_first}
    return {task: by_task.get(task.pk) for task in done}
