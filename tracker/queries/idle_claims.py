"""When each person who holds a task was last active on it."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from django.db.models.functions import Lower

from tracker.models import Claim, Event, Link, Person, PullRequest, Status, TrackingIssue
from tracker.queries.open_pulls import open_submissions
from tracker.queries.submissions import Submission
from tracker.queries.turns import Turn

# The primary keys of a task, and of a person who has claimed it or holds it with an open pull request.
Hold = tuple[int, int]
ActiveTimes = dict[Hold, list[datetime]]


def idle_since(event: Event) -> dict[Hold, datetime]:
    """Returns the time of the last activity for each hold.

    It leaves out tasks that are done or withdrawn, and holds that wait for a reviewer.
    """
    earliest = max(event.created_at, event.since)
    times: ActiveTimes = defaultdict(lambda: [earliest])
    claims = Claim.objects.live().filter(task__event=event)
    for task_pk, person_pk, active_at in claims.values_list("task", "person", "active_at"):
        times[task_pk, person_pk].append(active_at)

    paused = _holds_with_unread_pull(event)
    for hold, submission in _holds_with_open_pull(event):
        if submission.turn != Turn.AUTHOR:
            paused.add(hold)
        elif submission.held or hold in times:
            times[hold] += _active_times(submission)
    _add_ended_pulls(event, times)
    _add_comments(event, times)

    tasks = event.tasks.filter(pk__in={task_pk for task_pk, _person_pk in times}).with_status()
    unsettled = {pk for pk, status in tasks.values_list("pk", "status") if not Status(status).is_settled}
    last_active = {}
    for hold in times:
        task_pk, _person_pk = hold
        if task_pk in unsettled and hold not in paused:
            last_active[hold] = max(times[hold])
    return last_active


def _holds_with_unread_pull(event: Event) -> set[Hold]:
    """Returns the holds for which the list shows an open pull request that Docathon is about to read."""
    links = Link.objects.filter(task__event=event)
    listed = links.unconfirmed().filter(listed_status__in=[Status.PROPOSAL_OPEN, Status.IN_REVIEW])
    # A pull request in another repository is never read, so it would pause the timer for ever.
    watched = event.repositories.values(lowered=Lower("name"))
    unread = listed.alias(lowered=Lower("listed_repository")).filter(lowered__in=watched, looked_up=False)
    return set(unread.values_list("task", "listed_person"))


def _holds_with_open_pull(event: Event) -> Iterator[tuple[Hold, Submission]]:
    """Yields a hold for each task of each open pull request: for its author, and for whom the list names."""
    listed_people = defaultdict(set)
    listed = Link.objects.filter(task__event=event).listed()
    for task_pk, pull_pk, listed_person_pk in listed.values_list("task", "pull", "listed_person"):
        listed_people[task_pk, pull_pk].add(listed_person_pk)
    for submission in open_submissions(event):
        pull = submission.pull
        for task in submission.held or submission.unnamed:
            for person_pk in {pull.author_id, *listed_people[task.pk, pull.pk]}:
                if person_pk:
                    yield (task.pk, person_pk), submission


def _add_ended_pulls(event: Event, times: ActiveTimes) -> None:
    """Counts the merge or the close of a person's pull request as activity on its tasks."""
    links = Link.objects.filter(task__event=event)
    ended = links.exclude(pull=None).exclude(pull__state=PullRequest.State.OPEN)
    for task_pk, person_pk, closed_at in ended.values_list("task", "pull__author", "pull__closed_at"):
        if closed_at and (task_pk, person_pk) in times:
            times[task_pk, person_pk].append(closed_at)


def _add_comments(event: Event, times: ActiveTimes) -> None:
    """Counts a person's last comment on the tracking issue as activity on all their tasks."""
    last_heard = TrackingIssue.objects.filter(event=event).values_list("last_heard", flat=True).first() or {}
    people = Person.objects.filter(pk__in={person_pk for _task_pk, person_pk in times})
    github_ids = dict(people.values_list("pk", "github_id"))
    for task_pk, person_pk in times:
        if at := last_heard.get(str(github_ids[person_pk])):
            times[task_pk, person_pk].append(datetime.fromisoformat(at))


def _active_times(submission: Submission) -> list[datetime]:
    replies = (reply.at for reply in submission.conversation.replies)
    return [submission.since, submission.pull.pushed_before or submission.pull.created_at, *replies]
