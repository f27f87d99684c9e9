"""Everything that an event should have on GitHub, the most urgent first."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache, partial
from hashlib import sha256

from django.db.models import F, Q
from django.utils.translation import get_language

from tracker.github.snapshots import Json
from tracker.models import (
    Claim,
    Command,
    Event,
    Finding,
    Job,
    Notice,
    Person,
    Post,
    PullRequest,
    Reminder,
    Repository,
    TaskIssue,
    TrackingIssue,
)
from tracker.models.status import IssueState
from tracker.publishing import pulls, replies
from tracker.queries.cache import cached
from tracker.queries.open_pulls import open_submissions
from tracker.queries.submissions import Submission
from tracker.queries.write_budget import REPLIES_PER_PERSON

Thread = TrackingIssue | TaskIssue
# Gives the issue on which to write about the task with this primary key.
ThreadFinder = Callable[[int | None], Thread | None]

REACTIONS_PER_PERSON = 10
_TOLD_ON_GITHUB = (Notice.Kind.REMINDER, Notice.Kind.EXPIRED, Notice.Kind.TAKEN_OVER)


@dataclass(frozen=True)
class Item:
    repository: Repository
    number: int
    key: str
    version: str  # The item is written again only when this changes.
    person: int | None = field(default=None, kw_only=True)  # the primary key of the person it is for


@dataclass(frozen=True)
class Comment(Item):
    text: Callable[[], str]
    since: datetime  # If the comment is already on GitHub, it was posted after this time.
    notices: Sequence[Notice] = field(default_factory=list)


@dataclass(frozen=True)
class Reaction(Item):
    comment_id: int


@dataclass(frozen=True)
class CommitStatus(Item):
    commit: str
    status: Json


@dataclass(frozen=True)
class Suggestions(Item):
    commit: str
    comments: Callable[[], Iterator[Json]]


@dataclass(frozen=True)
class Assignee(Item):
    issue: TaskIssue
    assignee: Person
    is_assigned: bool


@dataclass(frozen=True)
class IssueBody(Item):
    issue: TrackingIssue


def plan(event: Event, since: datetime) -> list[Item]:
    """Returns all that should be on GitHub. Nothing that happened before ``since`` is answered."""
    issue = TrackingIssue.objects.filter(event=event).select_related("repository").first()
    is_reading = Job.objects.first_readings(event).exists()
    # A comment on a pull request has a part for each event that links it.
    neighbours = Event.objects.filter(repositories__events=event).exclude(publish_since=None)
    versions = set(neighbours.values_list("pk", "version"))
    items = cached(
        event,
        ("comments", since == event.publish_since, get_language()),
        lambda: _comments(event, issue, since, is_reading=is_reading),
        also=(versions, is_reading),
    )
    # During the first sync the board is incomplete, and would erase statuses that the issue shows.
    if issue and not (issue.rows_problem or is_reading) and event.may_write_to(issue.repository):
        return [*items, IssueBody(issue.repository, issue.number, "board", str(event.version), issue)]
    return items


def _comments(event: Event, issue: TrackingIssue | None, since: datetime, *, is_reading: bool) -> list[Item]:
    """Returns all items except the tracking issue's body."""
    watched = TaskIssue.objects.filter(task__event=event, repository__events=event)
    task_issues = {own.task_id: own for own in watched.select_related("task", "repository").defer("body")}

    def thread_of(task_pk: int | None) -> Thread | None:
        own = task_issues.get(task_pk or 0)
        if not own:
            return issue
        return None if own.is_locked else own

    items: list[Item] = []
    if issue or task_issues:
        posted = set(event.posts.values_list("key", flat=True))
        items += [*_answers(event, thread_of, since, posted), *_notices(event, thread_of, since)]
    if task_issues and not is_reading:
        items += _assignees(event, task_issues)
    items += _for_pulls(event, since)
    if not is_reading:  # Until the first sync ends, a closed pull request may turn out to have landed.
        items += _for_ended_pulls(event)
    may_write_to = cache(event.may_write_to)
    numbers = {item.number for item in items}
    locked = PullRequest.objects.filter(repository__events=event, is_locked=True, number__in=numbers)
    locked_places = set(locked.values_list("repository", "number"))
    allowed = []
    for item in items:
        is_locked = (item.repository.pk, item.number) in locked_places
        # A locked pull request takes no comments, but it still takes a commit status.
        if may_write_to(item.repository) and (not is_locked or isinstance(item, CommitStatus)):
            allowed.append(item)
    return allowed


def _assignees(event: Event, issues: Mapping[int, TaskIssue]) -> Iterator[Item]:
    """Yields the changes that make each open issue's assignees follow its claims.

    An assignee who never had a claim here, such as a blocked person, is left alone.
    """
    claims = Claim.objects.filter(task__event=event, task__issue_state=IssueState.OPEN)
    claims = claims.filter(task__in=event.tasks.not_withdrawn()).select_related("person")
    # A live claim comes last, and so wins over the same person's ended ones.
    in_order = claims.order_by(F("ended_at").asc(nulls_last=True), "pk")
    latest = {(claim.task_id, claim.person_id): claim for claim in in_order}.values()
    holders = Counter(claim.task_id for claim in latest if claim.ended_at is None)
    for claim in latest:
        issue = issues.get(claim.task_id)
        person = claim.person
        is_live = claim.ended_at is None
        if issue and not person.is_local:
            is_assigned = person.github_id in issue.assignees
            place = (issue.repository, issue.number)
            version = f"{claim.pk} {is_live}"
            # Comments from before the import may overlap, and then a maintainer has to choose.
            is_disputed = is_live and claim.since < event.created_at and holders[claim.task_id] > 1
            if is_live != is_assigned and not is_disputed:
                key = f"assignee:{person.pk}"
                yield Assignee(*place, key, version, issue, person, is_live, person=person.pk)


def _answers(event: Event, thread_of: ThreadFinder, since: datetime, posted: set[str]) -> Iterator[Item]:
    """Yields replies and reactions to each person's latest claim comments. So a flood leaves no backlog."""
    recent = event.commands.filter(updated_at__gte=since).exclude(
        person__in=Person.objects.blocked_from(event)
    )
    commands = list(recent.select_related("person").order_by("comment_id"))
    replied = _latest([command for command in commands if command.needs_reply], REPLIES_PER_PERSON)
    reacted = _latest([command for command in commands if command.accepted], REACTIONS_PER_PERSON)
    for command in commands:
        if not (issue := thread_of(command.task_id)):
            continue
        id_ = command.comment_id
        place = (issue.repository, issue.number)
        person = command.person_id
        if command in replied or f"reply:{id_}" in posted:
            version = _digest(command.reply_subject)
            text = partial(replies.reply_to, event, command)
            yield Comment(*place, f"reply:{id_}", version, text, event.created_at, person=person)
        if command in reacted:
            yield Reaction(*place, f"reaction:{id_}", "+1", id_, person=person)


def _latest(commands: list[Command], count: int) -> set[Command]:
    """Returns the last ``count`` claim comments of each person."""
    by_person = defaultdict(list)
    for command in commands:
        by_person[command.person_id].append(command)
    return {command for own_commands in by_person.values() for command in own_commands[-count:]}


def _notices(event: Event, thread_of: ThreadFinder, since: datetime) -> Iterator[Item]:
    """Yields one comment for the notices of the same issue, kind, person and time."""
    unanswered = Q(pk__in=Reminder.objects.filter(task__event=event).values("notice"))
    notices = Notice.objects.filter(task__event=event, kind__in=_TOLD_ON_GITHUB, at__gte=since)
    groups = defaultdict(list)
    notices = notices.filter(unanswered | ~Q(kind=Notice.Kind.REMINDER))
    for notice in notices.select_related("person", "task").order_by("pk"):
        thread = thread_of(notice.task_id)
        if thread and not notice.person.is_local:
            groups[thread, f"{notice.kind}:{notice.person_id}:{notice.at.timestamp():.0f}"].append(notice)
    for (issue, key), group in groups.items():
        yield Comment(
            issue.repository,
            issue.number,
            key,
            "told",
            partial(replies.notice_for, group),
            group[0].at,
            group,
        )


def _for_pulls(event: Event, since: datetime) -> Iterator[Item]:
    """Yields the items for open pull requests. If several events link one, the oldest event writes."""
    own = {submission.pull: submission for submission in open_submissions(event) if submission.tasks}
    others = (
        Event.objects.exclude(publish_since=None)
        .exclude(pk=event.pk)
        .filter(tasks__links__pull__in=list(own))
    )
    shared: dict[PullRequest, list[Submission]] = defaultdict(list)
    for other in others.distinct().order_by("pk"):
        for submission in open_submissions(other):
            if submission.tasks and submission.pull in own and other.may_write_to(submission.pull.repository):
                shared[submission.pull].append(submission)
    runs = [submission.run for submission in own.values() if submission.run]
    findings = defaultdict(list)
    for finding in Finding.objects.not_dismissed(event.dismissals.all()).filter(run__in=runs):
        findings[finding.run_id].append(finding)
    for pull, submission in own.items():
        is_oldest_event = all(other.event.pk > event.pk for other in shared[pull])
        if submission.run and pull.updated_at >= since and is_oldest_event:
            yield from _for_pull(submission, findings[submission.run.pk], shared[pull])


def _for_pull(submission: Submission, findings: list[Finding], others: list[Submission]) -> Iterator[Item]:
    pull = submission.pull
    place = (submission.pull.repository, submission.pull.number)
    sections = [pulls.section(submission, findings), *(pulls.section(other, []) for other in others)]
    text = "\n\n---\n\n".join(sections)
    author = pull.author_id
    yield Comment(*place, "pull", _digest(text), lambda: text, pull.created_at, person=author)
    status = pulls.status(submission)
    yield CommitStatus(
        *place, "status", _digest([pull.head_sha, status]), pull.head_sha, status, person=author
    )
    fixable = sorted(finding.fingerprint for finding in findings if finding.fix)
    if submission.run and fixable:
        comments = partial(pulls.suggestions, submission.run, findings)
        version = _digest([pull.head_sha, fixable])
        yield Suggestions(*place, "suggestions", version, pull.head_sha, comments, person=author)


def _for_ended_pulls(event: Event) -> Iterator[Item]:
    """Yields a last text for pull requests that are closed or unlinked, to replace our old advice."""
    posts = Post.objects.filter(event=event, key="pull").exclude(comment_id=None, is_unsure=False)
    places = set(posts.values_list("repository", "number"))
    numbers = {number for _, number in places}
    commented = PullRequest.objects.filter(repository__events=event, number__in=numbers, is_hidden=False)
    still_linked = set(commented.open().filter(links__task__event__publish_since__isnull=False))
    for pull in commented.select_related("repository"):
        if (pull.repository_id, pull.number) in places and pull not in still_linked:
            place = pull.repository, pull.number
            text = partial(pulls.closing_text, pull)
            yield Comment(*place, "pull", pull.state, text, pull.created_at, person=pull.author_id)
            if pull.state == PullRequest.State.OPEN:
                status = {"state": "success", "description": pulls.closing_text(pull)}
                yield CommitStatus(*place, "status", "unlinked", pull.head_sha, status, person=pull.author_id)


def _digest(content: object) -> str:
    return sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
