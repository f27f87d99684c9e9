"""Items about credit that is in doubt: a merge that is renamed, unproven, perhaps reverted, or missing."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext as _

from tracker.matching.pulls import keys_in_title, prefix_of
from tracker.models import Claim, Event, Link, Person, PullRequest, Status, Task
from tracker.models.people import name_of
from tracker.models.status import IssueState
from tracker.parsing.ids import sort_key, written_ids
from tracker.parsing.references import mentioned_numbers
from tracker.parsing.titles import is_partial, named_tasks
from tracker.queries.attention.items import (
    AttentionItem,
    AttentionKind,
    Button,
    done_button,
    ids_of,
    move_button,
    unlink_button,
)
from tracker.queries.naming import named, numbered
from tracker.queries.task_states import cached_task_states

# A maintainer who lands work by hand may close its pull request first, and then the issue.
_JUST_BEFORE = timedelta(hours=1)


def retitled_merges(event: Event, task_keys: set[str]) -> Iterator[AttentionItem]:
    """Yields an item for each pull request that was renamed after its merge, if that affects credit."""
    merged = PullRequest.objects.filter(
        repository__events=event, state=PullRequest.State.MERGED, created_at__gte=event.since
    )
    retitled = merged.filter(is_title_unsure=False).exclude(title=F("counted_title"), other_titles=[])
    for pull in retitled.select_related("repository", "author").order_by("pk"):
        button = _button_for_retitled(pull, prefix_of(event), task_keys)
        if not button:
            continue
        text = _("#%(number)d by %(name)s was merged as “%(old)s”, and then renamed to “%(new)s”.")
        text %= {
            "number": pull.number,
            "name": name_of(pull.author),
            "old": pull.counted_title,
            "new": pull.title,
        }
        subject = f"{pull.pk} {button.do} {button.tasks}"
        yield AttentionItem(AttentionKind.ENDING, subject, text, pull.updated_at, [button], url=pull.url)


def possible_landings(event: Event) -> Iterator[AttentionItem]:
    """Yields an item for each closed pull request that a commit or a label suggests was merged.

    Neither is proof: anyone who may triage can add a label, and any commit can name a pull request.
    """
    unfinished = event.tasks.with_status().filter(status__lt=Status.DONE)
    links = Link.objects.filter(task__in=unfinished.values("pk"), pull__state=PullRequest.State.CLOSED)
    for pull, tasks in _tasks_by_pull(links.exclude(pull__labels=[], pull__doubted_commit="")).items():
        if pull.doubted_commit:
            text = _(
                "#%(number)d is closed. Commit %(commit)s mentions it, but that commit may be someone "
                "else's work."
            )
        elif pull.has_label("merged", "landed"):
            text = _(
                "#%(number)d is closed and labelled as merged, but no commit on its base branch mentions it."
            )
        else:
            continue
        text %= {"number": pull.number, "commit": pull.doubted_commit[:7]}
        button = done_button(ids_of(tasks), named(event, tasks), pull.author)
        yield AttentionItem(AttentionKind.ENDING, str(pull.pk), text, pull.updated_at, [button], pull=pull)


def possible_reverts(event: Event) -> Iterator[AttentionItem]:
    """Yields an item for each merged pull request that may have been reverted.

    A revert is uncertain if its wording is unusual, or may have been added after its merge.
    """
    merged = PullRequest.objects.filter(
        repository__events=event, state=PullRequest.State.MERGED, is_reverted=False
    )
    reverts = merged.filter(Q(counted_title__icontains="revert") | Q(reverts__isnull=False))
    revert_of = {}  # by the repository and the number that it names
    for candidate in reverts.order_by("number"):
        for number in (candidate.reverts, *mentioned_numbers(candidate.counted_title)):
            revert_of[candidate.repository_id, number] = candidate
    numbers = [number for _repository_pk, number in revert_of if number]
    suspects = merged.filter(Q(number__in=numbers) | ~Q(doubted_commit=""))
    for pull, tasks in _tasks_by_pull(Link.objects.filter(task__event=event, pull__in=suspects)).items():
        revert = revert_of.get((pull.repository_id, pull.number))
        if pull.doubted_commit:
            by = pull.doubted_commit[:7]
        elif revert and revert != pull:
            by = f"#{revert.number}"
        else:
            continue
        text = _("#%(number)d may have been reverted by %(by)s.") % {"number": pull.number, "by": by}
        at = revert.updated_at if revert else pull.updated_at
        yield AttentionItem(
            AttentionKind.ENDING, f"{pull.pk} {by}", text, at, [unlink_button(pull, ids_of(tasks))], pull=pull
        )


def uncredited_issues(event: Event) -> Iterator[AttentionItem]:
    """Yields an item for each completed issue that credits nobody, if someone worked on it until then."""
    tasks = [
        state.task
        for state in cached_task_states(event)
        if state.task.issue_state == IssueState.COMPLETED
        and state.status == Status.DONE
        and not state.done_by
    ]
    workers = _last_workers(event) if tasks else {}
    for task in tasks:
        if task.pk not in workers or not task.issue_closed_at:
            continue
        text = _("%(tasks)s was closed as completed with no merged pull request, so nobody has the credit.")
        text %= {"tasks": named(event, [task])}
        buttons = [
            Button("credit", _("Credit %(name)s") % {"name": person.handle}, task.number, person)
            for person in workers[task.pk]
        ]
        yield AttentionItem(
            AttentionKind.ENDING, f"issue {task.pk}", text, task.issue_closed_at, buttons, task
        )


def _last_workers(event: Event) -> dict[int, list[Person]]:
    """Returns who had a claim or an open pull request when its issue closed, by a task's primary key."""
    of_completed = Q(task__event=event, task__issue_state=IssueState.COMPLETED)
    since = F("task__issue_closed_at") - _JUST_BEFORE
    claims = Claim.objects.filter(
        of_completed, Q(ended_at=None) | Q(ended_at__gte=F("task__issue_closed_at"))
    )
    is_open = Q(pull__state=PullRequest.State.OPEN)
    was_open = Q(pull__state=PullRequest.State.CLOSED, pull__closed_at__gte=since)
    links = Link.objects.filter(of_completed, is_open | was_open, pull__is_hidden=False)
    pairs = {*claims.values_list("task", "person"), *links.values_list("task", "pull__author")}
    unblocked = Person.objects.exclude(pk__in=Person.objects.blocked_from(event))
    people = {person.pk: person for person in unblocked.filter(pk__in={pk for _task, pk in pairs})}
    workers = defaultdict(list)
    for task_pk, person_pk in sorted(pair for pair in pairs if pair[1] in people):
        workers[task_pk].append(people[person_pk])
    return workers


def _button_for_retitled(pull: PullRequest, prefix: str, task_keys: set[str]) -> Button | None:
    """Returns the button that gives the credit which a title asks for, or None if it has that credit."""
    counted_keys = keys_in_title(pull, prefix)
    wanted = _ids_by_key(pull.title, prefix, task_keys)
    if counted_keys.issuperset(wanted):
        # The new title adds no task, but it may have dropped one.
        wanted = _ids_by_key(pull.counted_title, prefix, task_keys)
    ids = written_ids(wanted.values())
    if not counted_keys.issuperset(wanted):
        return move_button(pull, ids, numbered(ids))
    if ids and pull.partial and not is_partial(pull.title):
        return done_button(ids, numbered(ids), pull.author)
    return None


def _ids_by_key(title: str, prefix: str, task_keys: set[str]) -> dict[str, str]:
    """Returns the ids in the title that the event has, in order, by their sort keys."""
    named = {sort_key(task_id): task_id for task_id in named_tasks(title, prefix)}
    return {key: named[key] for key in sorted(named.keys() & task_keys)}


def _tasks_by_pull(links: QuerySet[Link]) -> dict[PullRequest, list[Task]]:
    tasks_of = defaultdict(list)
    in_order = links.order_by("pull", "task__sort_key")
    for link in in_order.select_related("task", "pull__repository", "pull__author"):
        assert link.pull
        tasks_of[link.pull].append(link.task)
    return {pull: list(dict.fromkeys(tasks)) for pull, tasks in tasks_of.items()}
