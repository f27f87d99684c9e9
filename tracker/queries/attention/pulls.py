"""Items about pull requests: their reviews, their collisions, and titles that match no task."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from django.db.models import Count, Exists, Max, OuterRef
from django.utils.translation import gettext as _

from tracker.matching.pulls import prefix_of, unknown_ids
from tracker.models import Event, Link, Person, PullRequest, Remark, Ruling, Status
from tracker.models.people import name_of
from tracker.models.pulls import Evidence, Suggestion
from tracker.parsing.ids import sort_key, written_ids
from tracker.parsing.titles import named_tasks, nearly_named_tasks
from tracker.queries.attention.items import (
    AttentionItem,
    AttentionKind,
    Button,
    ids_of,
    move_button,
    unlink_button,
)
from tracker.queries.cache import cached
from tracker.queries.linking import why_not_linked
from tracker.queries.naming import named, numbered
from tracker.queries.submissions import Collision, Submission
from tracker.queries.task_states import cached_task_states

MANY_TASKS = 20


def overdue_reviews(submissions: Sequence[Submission], organizer: Person) -> Iterator[AttentionItem]:
    for submission in submissions:
        if not submission.is_overdue:
            continue
        pull = submission.pull
        text = _("#%(number)d has waited too long for a review.") % {"number": pull.number}
        if submission.reviewer:
            text += f" ({submission.reviewer})"
        buttons = []
        if organizer != pull.author and organizer.handle.lower() != submission.reviewer.lower():
            buttons.append(Button("take", _("Assign to me"), pull=pull))
        subject = f"{pull.pk}:{submission.since.timestamp():.0f}"
        yield AttentionItem(AttentionKind.OVERDUE, subject, text, submission.since, buttons, pull=pull)


def unconfirmed_reviewers(submissions: Sequence[Submission]) -> Iterator[AttentionItem]:
    """Yields one item for each person who gave a verdict, but is not known to be a reviewer."""
    verdicts = {}
    for submission in submissions:
        for verdict in submission.conversation.unconfirmed_verdicts:
            verdicts[verdict.person] = (submission.pull, verdict)
    for person, (pull, verdict) in verdicts.items():
        if verdict.kind == Remark.Kind.APPROVED:
            text = _("%(name)s approved #%(number)d. GitHub did not confirm that this person is a reviewer.")
        else:
            text = _(
                "%(name)s asked for changes in #%(number)d. "
                "GitHub did not confirm that this person is a reviewer."
            )
        text %= {"name": person.handle, "number": pull.number}
        button = Button("reviewer", _("Confirm as a reviewer"), person=person)
        yield AttentionItem(AttentionKind.REVIEWER, str(person.pk), text, verdict.at, [button], pull=pull)


def authors_with_many_tasks(event: Event) -> Iterator[AttentionItem]:
    """Yields an item for each author whose open pull requests hold many tasks.

    The claim limit does not stop this: a pull request that changes every task's file holds them all.
    """
    held = Link.objects.filter(task__event=event, pull__state=PullRequest.State.OPEN, holds=True)
    counts = held.values("pull__author").annotate(
        count=Count("task", distinct=True), at=Max("pull__created_at")
    )
    for row in counts.filter(count__gt=MANY_TASKS, pull__author__isnull=False).order_by("pull__author"):
        person = Person.objects.get(pk=row["pull__author"])
        text = _("The open pull requests of %(name)s hold %(count)d tasks.")
        text %= {"name": person.handle, "count": row["count"]}
        button = Button("block", _("Block"), person=person)
        yield AttentionItem(AttentionKind.PEOPLE, f"holds {person.pk}", text, row["at"], [button])


def collisions(submissions: Sequence[Submission]) -> Iterator[AttentionItem]:
    """Yields one item for each collision. If two pull requests collide, it is about the later one."""
    for submission in submissions:
        pull = submission.pull
        for collision in submission.collisions:
            other = collision.pull
            if other and (other.created_at, other.pk) > (pull.created_at, pull.pk):
                continue
            yield _collision_item(submission, collision)


def mistyped_titles(submissions: Sequence[Submission]) -> Iterator[AttentionItem]:
    """Yields an item for each open pull request that names one task, but changes the files of another."""
    for submission in submissions:
        if submission.tasks and submission.suggested:
            pull = submission.pull
            ids = ids_of(submission.suggested)
            names = named(submission.event, submission.suggested)
            text = _("#%(number)d names %(named)s, but it changes the files of %(tasks)s.")
            text %= {
                "number": pull.number,
                "named": named(submission.event, submission.tasks),
                "tasks": names,
            }
            button = move_button(pull, ids, names)
            yield AttentionItem(
                AttentionKind.UNMATCHED, f"{pull.pk} {ids}", text, pull.created_at, [button], pull=pull
            )


def unmatched_titles(
    event: Event, submissions: Sequence[Submission], task_keys: set[str]
) -> Iterator[AttentionItem]:
    """Yields an item for each open or merged pull request with a suggestion, an unknown task or no task."""
    suggestions = _suggestions_by_pull(event)
    prefix = prefix_of(event)
    unknown_by_pull = cached(event, "unknown ids", partial(_unknown_ids_by_pull, event, task_keys))
    has_link = Exists(Link.objects.filter(pull=OuterRef("pull")))
    unlinked_pks = set(event.intake.exclude(has_link).values_list("pull", flat=True))
    ruled_pks = set(event.rulings.in_force().exclude(kind=Ruling.Kind.IGNORE).values_list("pull", flat=True))
    pulls = PullRequest.objects.filter(pk__in=unlinked_pks.union(unknown_by_pull, suggestions) - ruled_pks)
    submissions_by_pull = {submission.pull.pk: submission for submission in submissions}
    for pull in pulls.exclude(state=PullRequest.State.CLOSED).select_related("repository").order_by("pk"):
        if len(pull.titles) > 1 and any(named_tasks(title, prefix) for title in pull.titles):
            continue  # It was renamed after its merge. See retitled_merges in credit.py.
        if pull.pk in unknown_by_pull:
            yield _unknown_task_item(pull, unknown_by_pull[pull.pk])
            continue
        if pull.pk in suggestions:
            yield _suggestion_item(event, pull, suggestions[pull.pk])
            continue
        submission = submissions_by_pull.get(pull.pk)
        if submission and submission.suggested:
            ids, names = ids_of(submission.suggested), named(event, submission.suggested)
        else:
            nearly_named = nearly_named_tasks(pull.title, prefix)
            ids = written_ids(task_id for task_id in nearly_named if sort_key(task_id) in task_keys)
            names = numbered(ids)
        yield _no_task_item(pull, ids, names)


def _suggestions_by_pull(event: Event) -> dict[int, list[Suggestion]]:
    """Returns each pull request's best suggestions. It has none if only another event links it."""
    links = Link.objects.filter(pull=OuterRef("pull"))
    rows = event.suggestions.filter(~Exists(links) | Exists(links.filter(task__event=event)))
    settled = {state.task.pk for state in cached_task_states(event) if state.status >= Status.DONE}
    by_pull = defaultdict(list)
    for row in rows.exclude(task=None).select_related("task").order_by("task__sort_key"):
        # If the task is done, its author's other pull requests were for something else.
        if row.task_id not in settled or not {Evidence.CLAIM, Evidence.REFERENCE}.issuperset(row.evidence):
            by_pull[row.pull_id].append(row)
    best = {}
    for pull_pk, own in by_pull.items():
        most = max(len(row.evidence) for row in own)
        best[pull_pk] = [row for row in own if len(row.evidence) == most]
    return best


def _suggestion_item(event: Event, pull: PullRequest, suggestions: list[Suggestion]) -> AttentionItem:
    tasks = [row.task for row in suggestions if row.task]
    evidence = [name for name in Evidence.values if any(name in row.evidence for row in suggestions)]
    text = _("#%(number)d (%(title)s) may be for %(tasks)s. Evidence: %(evidence)s.")
    text %= {
        "number": pull.number,
        "title": pull.title,
        "tasks": named(event, tasks),
        "evidence": Evidence.written(evidence),
    }
    if len(tasks) > 1 and {Evidence.CLAIM, Evidence.REFERENCE}.issuperset(evidence):
        button = Button("link", _("Link"), pull=pull)  # It is for one of the author's claims, not for all.
    else:
        button = _link_button(pull, ids_of(tasks), named(event, tasks))
    task = tasks[0] if len(tasks) == 1 else None
    return AttentionItem(
        AttentionKind.UNMATCHED,
        str(pull.pk),
        text,
        pull.created_at,
        [button],
        task,
        pull,
        hint=why_not_linked(pull, tasks),
    )


def _collision_item(submission: Submission, collision: Collision) -> AttentionItem:
    pull = submission.pull
    name = name_of(collision.person)
    ids = ids_of(collision.tasks)
    buttons = []
    if collision.pull:
        subject = f"{pull.pk}:{collision.pull.pk}"
        text = _("#%(number)d by %(author)s and #%(other)d by %(name)s are both for %(what)s.")
    else:
        subject = f"{pull.pk}:{name}"
        text = _("#%(number)d by %(author)s is for %(what)s, which %(name)s has claimed.")
        buttons.append(
            Button("release", _("Release %(name)s's claim") % {"name": name}, ids, collision.person)
        )
    text %= {
        "number": pull.number,
        "author": name_of(pull.author),
        "other": collision.pull.number if collision.pull else None,
        "name": name,
        "what": named(submission.event, collision.tasks) if ids else collision.paths[0],
    }
    linked_ids = ids_of(task for task in collision.tasks if task in submission.tasks)
    if linked_ids:
        buttons.append(unlink_button(pull, linked_ids))
    return AttentionItem(AttentionKind.COLLISION, subject, text, pull.created_at, buttons, pull=pull)


def _unknown_task_item(pull: PullRequest, unknown: list[str]) -> AttentionItem:
    text = _("#%(number)d names No.%(ids)s, which this event does not have.")
    text %= {"number": pull.number, "ids": written_ids(unknown)}
    button = Button("link", _("Link"), pull=pull)
    return AttentionItem(AttentionKind.UNKNOWN, f"pull {pull.pk}", text, pull.created_at, [button], pull=pull)


def _no_task_item(pull: PullRequest, likely_ids: str, names: str) -> AttentionItem:
    text = _("#%(number)d names no task: %(title)s") % {"number": pull.number, "title": pull.title}
    button = _link_button(pull, likely_ids, names)
    return AttentionItem(AttentionKind.UNMATCHED, str(pull.pk), text, pull.created_at, [button], pull=pull)


def _link_button(pull: PullRequest, ids: str, names: str) -> Button:
    return Button("link", _("Link to %(tasks)s") % {"tasks": names} if ids else _("Link"), ids, pull=pull)


def _unknown_ids_by_pull(event: Event, task_keys: set[str]) -> dict[int, list[str]]:
    unknown_by_pull = {}
    for pull_pk, title in PullRequest.objects.of(event).values_list("pk", "title"):
        if unknown := unknown_ids(title, prefix_of(event), task_keys):
            unknown_by_pull[pull_pk] = unknown
    return unknown_by_pull
