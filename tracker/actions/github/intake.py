"""Pull requests that name no task, but that an event should see. Hold the event's lock."""

import re
from collections.abc import Sequence

from django.db.models import Exists, OuterRef

from tracker.actions import job_queue
from tracker.actions.base import touch_only
from tracker.lint.trees import is_within
from tracker.matching.files import TaskFiles
from tracker.models import Claim, Event, Intake, Job, Link, Person, PullRequest, Run
from tracker.parsing.titles import nearly_named_tasks

_NAME = re.compile(r"[A-Za-z_]\w{3,}", re.ASCII)


def without_spam(event: Event, pulls: Sequence[PullRequest]) -> list[PullRequest]:
    """A merge is a maintainer's word, and counts whoever the author is."""
    blocked = set(Person.objects.blocked_from(event).values_list("pk", flat=True))
    return [
        pull
        for pull in pulls
        if pull.state == PullRequest.State.MERGED
        or not (pull.author_id in blocked or pull.has_label("spam", "invalid"))
    ]


def update_intake(event: Event, pulls: Sequence[PullRequest]) -> None:
    """Keep the intake true for these pull requests, and ask for the files of those that may belong."""
    known = set(event.intake.filter(pull__in=pulls).values_list("pull", flat=True))
    recent = [
        pull.pk
        for pull in without_spam(event, pulls)
        if pull.created_at >= event.since and _may_count(event, pull, known)
    ]
    unlinked = PullRequest.objects.filter(pk__in=recent).exclude(
        Exists(Link.objects.filter(pull=OuterRef("pk")))
    )
    strays = list(unlinked) if recent else []
    belonging, unread = _sort_out(event, strays, known) if strays else (set(), set())
    # One that is taken in is checked with this event's settings from now on.
    if unchecked := unread | {pull.pk for pull in strays if pull.pk in belonging and not pull.closed_at}:
        job_queue.request(Job.Kind.VALIDATE, unchecked)
    if belonging != known:
        event.intake.filter(pull__in=known - belonging).delete()
        Intake.objects.bulk_create(Intake(event=event, pull_id=pk) for pk in belonging - known)
    if belonging or known:
        touch_only(event, pulls=belonging | known)
    request_details([pull for pull in strays if pull.pk in belonging and not pull.closed_at])


def _may_count(event: Event, pull: PullRequest, known: set[int]) -> bool:
    """One that was merged under a wrong title still has credit to earn."""
    if pull.state == PullRequest.State.MERGED:
        return pull.pk in known or bool(nearly_named_tasks(pull.title, event.prefix))
    return pull.state == PullRequest.State.OPEN


def _sort_out(event: Event, strays: list[PullRequest], known: set[int]) -> tuple[set[int], set[int]]:
    """Those that belong, and those whose files are worth fetching to find out."""
    tasks = list(event.tasks.filter(withdrawn=False))
    targets = TaskFiles(tasks)
    names = {task.title.rpartition(".")[2] for task in tasks if re.fullmatch(r"\w+(\.\w+)+", task.title)}
    holders = set(Claim.objects.live().filter(task__event=event).values_list("person", flat=True))
    runs = {run.pull_id: run for run in Run.objects.current().filter(pull__in=strays)}
    belonging, unread = set(), set()
    for pull in strays:
        run, is_near = runs.get(pull.pk), bool(nearly_named_tasks(pull.title, event.prefix))
        # Fetching every pull request of a busy repository would be wasteful, so it takes a hint.
        is_hinted = is_near or pull.author_id in holders or not names.isdisjoint(_NAME.findall(pull.title))
        if not (run or pull.closed_at) and (event.paths or is_hinted or pull.pk in known):
            unread.add(pull.pk)
        if run and run.failure != Run.Failure.FETCH:
            in_docs = any(is_within(path, folder) for path in run.paths for folder in event.paths)
            has_our_files = in_docs or bool(targets.touched(filter(targets.is_target_page, run.paths)))
        else:
            has_our_files = pull.pk in known  # It stays where it was until its files are known.
        if is_near or has_our_files:
            belonging.add(pull.pk)
    return belonging, unread


def request_details(pulls: Sequence[PullRequest]) -> None:
    if stale := [pull.pk for pull in pulls if pull.details_of != pull.updated_at]:
        job_queue.request(Job.Kind.DETAILS, stale)
