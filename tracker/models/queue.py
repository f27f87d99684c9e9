"""Gathering all that is known about an event's pull requests, in a fixed number of queries."""

from collections import Counter, defaultdict

from django.db.models import Count, Exists, OuterRef, Q

from tracker.models.claims import Claim
from tracker.models.collisions import note_collisions
from tracker.models.events import Event
from tracker.models.people import Person
from tracker.models.pulls import Link, PullQuerySet, PullRequest
from tracker.models.reviews import Remark
from tracker.models.runs import Finding, Run
from tracker.models.status import Status
from tracker.models.submissions import Finish, Submission
from tracker.models.targets import Targets
from tracker.models.tasks import Task
from tracker.models.turns import Conversation
from tracker.parsing.ids import sort_key
from tracker.parsing.titles import nearly_named_tasks


def submissions(event: Event, also: PullQuerySet | None = None) -> list[Submission]:
    """Every open pull request of the event, as each may collide with any other, and those in ``also``."""
    waiting = PullRequest.objects.open().of(event).values("pk")
    extra = PullRequest.objects.none() if also is None else also
    among = PullRequest.objects.filter(Q(pk__in=waiting) | Q(pk__in=extra.values("pk")))
    merged_before = PullRequest.objects.filter(
        author=OuterRef("author"), repository=OuterRef("repository"), state=PullRequest.State.MERGED
    )
    pulls = list(
        among.select_related("repository", "author").annotate(has_merged=Exists(merged_before)).order_by("pk")
    )
    tasks_of = _tasks(event, among)
    winners = _winners(event, among)
    runs = {run.pull_id: run for run in Run.objects.current().filter(pull__in=among.values("pk"))}
    counts = _counts(among.open())
    remarks = defaultdict(list)
    for remark in Remark.objects.filter(pull__in=waiting).select_related("person"):
        remarks[remark.pull_id].append(remark)
    is_reviewer = _Reviewers(event)
    chosen = {
        each.pull_id: each.reviewer
        for each in event.assignments.filter(pull__in=waiting).select_related("reviewer")
    }

    found = []
    for pull in pulls:
        tasks, said = tasks_of[pull.pk], remarks[pull.pk]
        conversation = Conversation(
            pull,
            runs.get(pull.pk),
            reviews=[remark for remark in said if remark.person_id != pull.author_id and is_reviewer(remark)],
            replies=[remark for remark in said if remark.person_id == pull.author_id],
        )
        found.append(
            Submission(
                event,
                pull,
                tasks,
                conversation,
                counts[pull.pk],
                finishes=[Finish(task, winners.get(task.pk)) for task in tasks if task.status == Status.DONE],
                reviewer=_handle(chosen[pull.pk]) if pull.pk in chosen else _first_reviewer(pull, tasks),
                is_first=not (pull.has_merged or pull.is_by_regular),
            )
        )
    _relate(event, [each for each in found if each.wait])
    return found


class _Reviewers:
    def __init__(self, event: Event) -> None:
        self._team = set(event.reviewers().values_list("pk", flat=True))
        listed = event.tasks.exclude(reviewer="").order_by().values_list("reviewer", flat=True).distinct()
        self._listed = {login.lower() for login in listed}

    def __call__(self, remark: Remark) -> bool:
        return (
            remark.is_maintainer
            or remark.person_id in self._team
            or remark.person.login.lower() in self._listed
        )


def _tasks(event: Event, pulls: PullQuerySet) -> dict[int, list[Task]]:
    links = Link.objects.filter(task__event=event, pull__in=pulls.values("pk"))
    pulls_of = defaultdict(set)
    tasks_of: dict[int, list[Task]] = defaultdict(list)
    for task_pk, pull_pk in links.values_list("task", "pull"):
        pulls_of[task_pk].add(pull_pk)
    for task in event.tasks.filter(pk__in=links.values("task")).with_status():
        for pull_pk in pulls_of[task.pk]:
            tasks_of[pull_pk].append(task)
    return tasks_of


def _winners(event: Event, pulls: PullQuerySet) -> dict[int, PullRequest | None]:
    """The earliest merge that finished each task for which a pull request is still open."""
    contested = Link.objects.filter(task__event=event, pull__in=pulls.open().values("pk")).values("task")
    finishing = Link.objects.with_status().filter(task__in=contested, status=Status.DONE).exclude(pull=None)
    latest_first = finishing.select_related("pull__repository", "pull__author").order_by("-pull__closed_at")
    return {link.task_id: link.pull for link in latest_first}


def _counts(pulls: PullQuerySet) -> dict[int, Counter[str]]:
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    standing = Finding.objects.standing().filter(
        run__in=Run.objects.current().filter(pull__in=pulls.values("pk"))
    )
    for pull, severity, count in (
        standing.order_by().values_list("run__pull", "severity").annotate(Count("pk"))
    ):
        counts[pull][severity] = count
    return counts


def _handle(person: Person | None) -> str:
    return person.handle if person else ""


def _first_reviewer(pull: PullRequest, tasks: list[Task]) -> str:
    logins = (*(task.reviewer for task in tasks), pull.requested_reviewer)
    return next((login for login in logins if login and login.lower() != _handle(pull.author).lower()), "")


def _relate(event: Event, waiting: list[Submission]) -> None:
    targets = Targets(event.tasks.filter(withdrawn=False))
    strays = [(each, _suggested_keys(each, targets)) for each in waiting if not each.tasks]
    tasks = event.tasks.filter(sort_key__in={key for _, keys in strays for key in keys}).with_status()
    for each, keys in strays:
        each.suggested = [task for task in tasks if task.sort_key in keys]
    claims = Claim.objects.live().filter(task__event=event).select_related("person").order_by("since", "pk")
    note_collisions(waiting, list(claims), targets)


def _suggested_keys(stray: Submission, targets: Targets) -> set[str]:
    """The files are better evidence than a title that is already wrong."""
    by_files = {task.sort_key for task in targets.touched(filter(targets.is_target_page, stray.paths))}
    return by_files or set(map(sort_key, nearly_named_tasks(stray.pull.title, stray.event.prefix)))
