"""Keeping the links between pull requests and tasks true."""

from collections.abc import Collection, Iterator, Sequence

from django.db import transaction
from django.db.models import Exists, F, OuterRef

from tracker.actions import job_queue
from tracker.actions.base import touch_all, touch_only
from tracker.actions.github.holds import update_holds
from tracker.actions.github.intake import request_details, update_intake, without_spam
from tracker.models import Activity, Event, Job, Link, PullRequest, Repository, Ruling
from tracker.models.pulls import LinkQuerySet
from tracker.parsing.references import reverted_in_title
from tracker.parsing.titles import named_tasks

RELINK_BATCH = 2000
Pair = tuple[int, int]  # a task and a pull request
_VERBS = {"open": Activity.Verb.REOPENED, "closed": Activity.Verb.CLOSED, "merged": Activity.Verb.MERGED}


@transaction.atomic
def note_missing_pull(repository: Repository, number: int) -> None:
    """A list's number is no pull request: an issue, perhaps. Whoever it names can still release the task."""
    repository.events.lock()
    links = waiting_links(repository).filter(listed_number=number)
    links.filter(listed_person=None).delete()
    links.update(looked_up=True)
    touch_all(repository.events.all())


def waiting_links(repository: Repository) -> LinkQuerySet:
    return Link.objects.unconfirmed().filter(
        task__event__repositories=repository, listed_repository__iexact=repository.name, looked_up=False
    )


def relink(event: Event, pulls: Sequence[PullRequest]) -> None:
    """Link these pull requests as their titles and the imported list say. Hold the event's lock."""
    by_pk = {pull.pk: pull for pull in pulls}
    links = list(Link.objects.filter(task__event=event, pull__in=by_pk))
    before = {(link.task_id, link.pull_id) for link in links if link.pull_id}
    stored = {(link.task_id, link.pull_id): link for link in links if link.listed_status is None}
    ruled_in, ruled_out = _ruled(event, by_pk)
    wanted = without_spam(event, pulls)
    named = {*_named(event, wanted), *ruled_in} - ruled_out
    if outdated := [link.pk for pair, link in stored.items() if pair not in named]:
        Link.objects.filter(pk__in=outdated).delete()
    Link.objects.bulk_create(
        Link(task_id=task, pull_id=pull) for task, pull in sorted(named) if (task, pull) not in stored
    )

    if named:
        # A list that only said "in review" gives way to its person's real pull request.
        real = Link.objects.named().filter(task=OuterRef("task"), pull__author=OuterRef("listed_person"))
        vague = Link.objects.unconfirmed().filter(task__in={task for task, _ in named}, listed_number=None)
        vague.filter(Exists(real)).delete()

    listed = [link for link in links if link.listed_status is not None] + _attach_listed(event, pulls)
    if barred := [link.pk for link in listed if (link.task_id, link.pull_id) in ruled_out]:
        Link.objects.filter(pk__in=barred).delete()
    counted = {pull.pk for pull in wanted}
    if flipped := [link.pk for link in listed if link.holds != (link.pull_id in counted)]:
        Link.objects.filter(pk__in=flipped).update(holds=~F("holds"))
    after = named | {(link.task_id, link.pull_id) for link in listed if link.pull_id} - ruled_out
    if before or after:
        Activity.objects.bulk_create(_link_activity(event, before - ruled_out, after, by_pk))
        waiting = {pk for _, pk in after if by_pk[pk].state == PullRequest.State.OPEN}
        if waiting:  # Its job finds out whether the last check still stands.
            job_queue.request(Job.Kind.VALIDATE, waiting)
        update_holds(event, [by_pk[pk] for pk in {pk for _, pk in before | after}])
        request_details([by_pk[pk] for pk in waiting])
        tasks = {task for task, _ in before | after} | {link.task_id for link in listed}
        touch_only(event, tasks=tasks, pulls={pull for _, pull in before | after})
    _request_endings(event, pulls, {pk for _, pk in after})
    update_intake(event, pulls)


def _ruled(event: Event, pulls: Collection[int]) -> tuple[set[Pair], set[Pair]]:
    """What organizers have linked, and unlinked. Their latest word on a pair counts."""
    rulings = event.rulings.in_force().filter(pull__in=pulls).exclude(kind=Ruling.Kind.IGNORE).order_by("pk")
    latest = {(task, pull): kind for task, pull, kind in rulings.values_list("task", "pull", "kind")}
    linked = {pair for pair, kind in latest.items() if kind == Ruling.Kind.LINK}
    return linked, latest.keys() - linked


def _attach_listed(event: Event, pulls: Sequence[PullRequest]) -> list[Link]:
    """Give listed links the pull requests that they have been waiting for."""
    by_ref = {(pull.repository.name.lower(), pull.number): pull for pull in pulls}
    waiting = Link.objects.filter(
        task__event=event, pull=None, listed_number__in={pull.number for pull in pulls}
    )
    attached = []
    for link in waiting:
        if pull := by_ref.get((link.listed_repository.lower(), link.listed_number or 0)):
            link.pull = pull
            attached.append(link)
    Link.objects.bulk_update(attached, ["pull"], batch_size=500)
    return attached


def _request_endings(event: Event, pulls: Sequence[PullRequest], linked: set[int]) -> None:
    """Finding out how a pull request ended takes requests, so it is done only for those that may count."""

    def may_count(pull: PullRequest) -> bool:
        is_relevant = named_tasks(pull.title, event.prefix) or (
            reverted_in_title(pull.title) and (pull.may_have_landed or not pull.counted_title)
        )
        return pull.pk in linked or (pull.created_at >= event.since and bool(is_relevant))

    unsure = [pull.pk for pull in pulls if (pull.is_title_unsure or pull.may_have_landed) and may_count(pull)]
    if unsure and not event.is_sample:
        job_queue.request(Job.Kind.ENDING, unsure)


def relink_all(event: Event) -> None:
    """For when the event's tasks, prefix or repositories have changed. Hold the event's lock."""
    for repository in event.repositories.all():
        pulls = list(repository.pulls.order_by("pk"))
        for start in range(0, len(pulls), RELINK_BATCH):
            relink(event, pulls[start : start + RELINK_BATCH])


def _named(event: Event, pulls: Sequence[PullRequest]) -> Iterator[Pair]:
    titles = [
        (key, pull.pk)
        for pull in pulls
        if pull.created_at >= event.since
        for key in pull.counted_ids(event.prefix)
    ]
    tasks = dict(event.tasks.filter(sort_key__in={key for key, _ in titles}).values_list("sort_key", "pk"))
    return ((tasks[key], pull) for key, pull in titles if key in tasks)


def state_activity(event: int, task: int, pull: PullRequest) -> Activity:
    at = pull.closed_at or pull.updated_at
    return Activity(
        event_id=event,
        task_id=task,
        verb=_VERBS[pull.state],
        person_id=pull.author_id,
        pull_id=pull.pk,
        at=at,
    )


def _link_activity(
    event: Event, before: set[Pair], after: set[Pair], pulls: dict[int, PullRequest]
) -> Iterator[Activity]:
    for task, pk in sorted(before ^ after):
        pull = pulls[pk]
        facts = {"event": event, "task_id": task, "person_id": pull.author_id, "pull": pull}
        if (task, pk) in before:
            yield Activity(verb=Activity.Verb.UNLINKED, at=pull.updated_at, **facts)
            continue
        yield Activity(verb=Activity.Verb.OPENED, at=pull.created_at, **facts)
        if pull.state != PullRequest.State.OPEN:
            yield state_activity(event.pk, task, pull)
