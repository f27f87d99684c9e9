"""Open pull requests that name no task, but that an event should see. Hold the event's lock."""

import re
from collections.abc import Sequence

from django.db.models import Exists, OuterRef

from tracker.actions import outbox, touch
from tracker.lint.trees import is_within
from tracker.models import Claim, Event, Intake, Job, Link, PullRequest, Run
from tracker.models.targets import Targets
from tracker.parsing.titles import nearly_named_tasks

_NAME = re.compile(r"[A-Za-z_]\w{3,}", re.ASCII)


def take_in(event: Event, pulls: Sequence[PullRequest]) -> None:
    """Keep the intake true for these pull requests, and ask for the files of those that may belong."""
    known = set(event.intake.filter(pull__in=pulls).values_list("pull", flat=True))
    recent = [
        pull.pk for pull in pulls if pull.state == PullRequest.State.OPEN and pull.created_at >= event.since
    ]
    unlinked = PullRequest.objects.filter(pk__in=recent).exclude(
        Exists(Link.objects.filter(pull=OuterRef("pk")))
    )
    strays = list(unlinked) if recent else []
    belonging = _belonging(event, strays) if strays else set()
    if belonging != known:
        event.intake.filter(pull__in=known - belonging).delete()
        Intake.objects.bulk_create(Intake(event=event, pull_id=pk) for pk in belonging - known)
    if belonging or known:
        touch(event)
    request_details([pull for pull in strays if pull.pk in belonging])


def _belonging(event: Event, strays: list[PullRequest]) -> set[int]:
    tasks = list(event.tasks.filter(withdrawn=False))
    targets = Targets(tasks)
    names = {task.title.rpartition(".")[2] for task in tasks if re.fullmatch(r"\w+(\.\w+)+", task.title)}
    holders = set(Claim.objects.live().filter(task__event=event).values_list("person", flat=True))
    paths_of = dict(Run.objects.current().filter(pull__in=strays).values_list("pull", "paths"))
    belonging, unread = set(), []
    for pull in strays:
        paths, is_near = paths_of.get(pull.pk), bool(nearly_named_tasks(pull.title, event.prefix))
        # Fetching every pull request of a busy repository would be wasteful, so it takes a hint.
        has_hint = (
            event.paths or is_near or pull.author_id in holders or names & set(_NAME.findall(pull.title))
        )
        if paths is None and has_hint:
            unread.append(pull.pk)
        in_docs = any(is_within(path, folder) for path in paths or () for folder in event.paths)
        on_target = any(targets.of(path) and targets.is_target_page(path) for path in paths or ())
        # While a push is being fetched, it stays where it was.
        stays = paths is None and has_hint and event.intake.filter(pull=pull).exists()
        if is_near or in_docs or on_target or stays:
            belonging.add(pull.pk)
    if unread:
        outbox.request(Job.Kind.VALIDATE, unread)
    return belonging


def request_details(pulls: Sequence[PullRequest]) -> None:
    if stale := [pull.pk for pull in pulls if pull.details_of != pull.updated_at]:
        outbox.request(Job.Kind.DETAILS, stale)
