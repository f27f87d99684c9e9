"""Keeps the intake: pull requests that name no task, but that an event should still see."""

from collections import defaultdict
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef

from tracker.actions import job_queue
from tracker.actions.base import mark_changed
from tracker.jobs.kinds import JobKind
from tracker.lint.files.trees import is_within
from tracker.matching.files import TaskFiles
from tracker.matching.pulls import prefix_of
from tracker.models import Block, Event, Intake, Link, PullRequest, Repository, Run, Task
from tracker.models.pulls import Suggestion
from tracker.parsing.titles import nearly_named_tasks

Candidate = tuple[Event, PullRequest]


class SpamFilter:
    """Knows which pull requests count for nothing: those of blocked people, and those labelled as spam."""

    def __init__(self, pulls: Sequence[PullRequest]) -> None:
        blocks = Block.objects.filter(person__in={pull.author_id for pull in pulls})
        self._blocks: set[tuple[int | None, int | None]] = set(blocks.values_list("event", "person"))

    def is_spam(self, event_pk: int, pull: PullRequest) -> bool:
        if pull.state == PullRequest.State.MERGED:
            return False  # A maintainer has accepted it, so it counts whoever its author is.
        is_blocked = (event_pk, pull.author_id) in self._blocks or (None, pull.author_id) in self._blocks
        return is_blocked or pull.has_label("spam", "invalid")


def update_intake(events: Sequence[Event], pulls: Sequence[PullRequest], spam: SpamFilter) -> None:
    """Decides which events take in which of these pull requests. Hold the events' locks.

    A pull request that any event links is taken in by none.
    """
    rows = Intake.objects.filter(event__in=events, pull__in=pulls)
    stored = {(event_pk, pull_pk): pk for event_pk, pull_pk, pk in rows.values_list("event", "pull", "pk")}
    linked = set(Link.objects.filter(pull__in=pulls).values_list("pull", flat=True))
    suggested = set(Suggestion.objects.filter(event__in=events, pull__in=pulls).values_list("event", "pull"))
    candidates = []
    for pull in pulls:
        if pull.pk in linked:
            continue
        for event in events:
            is_taken_in = (event.pk, pull.pk) in stored or (event.pk, pull.pk) in suggested
            if _may_count(event, pull, is_taken_in) and not spam.is_spam(event.pk, pull):
                candidates.append((event, pull))
    runs = Run.objects.current().filter(pull__in={pull for _event, pull in candidates})
    runs_by_pull = {run.pull_id: run for run in runs}
    belonging = _belonging(candidates, runs_by_pull, set(stored), suggested)
    wanted = {(event.pk, pull.pk) for event, pull in belonging}
    Intake.objects.filter(pk__in=[pk for pair, pk in stored.items() if pair not in wanted]).delete()
    Intake.objects.bulk_create(
        Intake(event_id=event_pk, pull_id=pull_pk) for event_pk, pull_pk in sorted(wanted - stored.keys())
    )
    concerned = {event_pk for event_pk, _pull_pk in wanted | stored.keys()}
    mark_changed(event for event in events if event.pk in concerned)

    # From now on, a pull request that is taken in is checked with its event's settings.
    taken_in = list({pull for _event, pull in belonging if not pull.closed_at})
    unread = [(event, pull) for event, pull in candidates if not (pull.pk in runs_by_pull or pull.closed_at)]
    maybe_in_docs = {pull.pk for event, pull in unread if event.paths}
    job_queue.request(JobKind.VALIDATE, {pull.pk for pull in taken_in} | maybe_in_docs)
    request_details(taken_in)


@transaction.atomic
def update_intake_of(repository: Repository) -> None:
    """Updates the open pull requests in all events' intakes, after one event has linked or unlinked some.

    A merged one stays, because it could not be taken in again. Needs attention hides it while it is linked.
    """
    events = repository.events.lock()
    is_linked = Exists(Link.objects.filter(pull=OuterRef("pk")))
    is_taken_in = Exists(Intake.objects.filter(pull=OuterRef("pk")))
    pulls = list(repository.pulls.open().filter((is_linked & is_taken_in) | (~is_linked & ~is_taken_in)))
    update_intake(events, pulls, SpamFilter(pulls))


def request_details(pulls: Sequence[PullRequest]) -> None:
    """Requests a job to read the details of each pull request that changed since they were last read."""
    job_queue.request(JobKind.DETAILS, [pull.pk for pull in pulls if pull.details_of != pull.updated_at])


def _may_count(event: Event, pull: PullRequest, is_taken_in: bool) -> bool:
    if pull.created_at < event.since:
        return False
    if pull.state == PullRequest.State.MERGED:
        # A pull request that was merged under a wrong title can still earn credit.
        return is_taken_in or bool(nearly_named_tasks(pull.title, prefix_of(event)))
    return pull.state == PullRequest.State.OPEN


def _belonging(
    candidates: list[Candidate],
    runs: dict[int, Run],
    stored: set[tuple[int, int]],
    suggested: set[tuple[int, int]],
) -> list[Candidate]:
    """Returns the candidates with a suggestion, a title that nearly names a task, or the event's files."""
    changed_paths = {pk: run.paths for pk, run in runs.items() if run.failure != Run.Failure.FETCH}
    files = _task_files({event for event, pull in candidates if pull.pk in changed_paths})
    belonging = []
    for event, pull in candidates:
        if pull.pk in changed_paths:
            paths = changed_paths[pull.pk]
            is_in_docs = any(is_within(path, folder) for path in paths for folder in event.paths)
            has_our_files = is_in_docs or bool(files[event].with_changed_page(paths))
        else:
            has_our_files = (event.pk, pull.pk) in stored  # It stays where it was until its files are known.
        is_suggested = (event.pk, pull.pk) in suggested
        if is_suggested or has_our_files or nearly_named_tasks(pull.title, prefix_of(event)):
            belonging.append((event, pull))
    return belonging


def _task_files(events: set[Event]) -> dict[Event, TaskFiles]:
    events_by_pk = {event.pk: event for event in events}
    tasks_of: dict[Event, list[Task]] = defaultdict(list)
    for task in Task.objects.not_withdrawn().filter(event__in=events):
        task.event = events_by_pk[task.event_id]
        tasks_of[task.event].append(task)
    return {event: TaskFiles(tasks_of[event]) for event in events}
