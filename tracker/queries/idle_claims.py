"""Since when each holder of a task has given no sign of life."""

from collections import defaultdict
from datetime import datetime

from django.db.models.functions import Lower

from tracker.models.claims import Claim
from tracker.models.events import Event, TrackingIssue
from tracker.models.people import Person
from tracker.models.pulls import Link, PullRequest
from tracker.models.status import Status
from tracker.queries.open_pulls import open_submissions
from tracker.queries.submissions import Submission
from tracker.queries.turns import Turn

Hold = tuple[int, int]  # a task, and a person who holds it by a claim or with an open pull request


def idle_since(event: Event) -> dict[Hold, datetime]:
    """Leaves out settled tasks, and holds whose clock is stopped because a reviewer has the turn."""
    signs: dict[Hold, list[datetime]] = defaultdict(lambda: [max(event.created_at, event.since)])
    claims = Claim.objects.live().filter(task__event=event)
    for task, person, active_at in claims.values_list("task", "person", "active_at"):
        signs[task, person].append(active_at)

    links = Link.objects.filter(task__event=event)
    listed = links.unconfirmed().filter(listed_status__in=[Status.PROPOSAL_OPEN, Status.IN_REVIEW])
    # Such a pull request is about to be read. One that never will be cannot stop a clock for ever.
    watched = event.repositories.values(lowered=Lower("name"))
    unread = listed.alias(lowered=Lower("listed_repository")).filter(lowered__in=watched, looked_up=False)
    stopped: set[Hold] = set(unread.values_list("task", "listed_person"))
    stand_ins = defaultdict(set)  # whom the list names for another's pull request
    for task, pull, person in links.listed().values_list("task", "pull", "listed_person"):
        stand_ins[task, pull].add(person)
    for each in open_submissions(event):
        for task in (task.pk for task in each.held or each.unnamed):
            for person in filter(None, {each.pull.author_id, *stand_ins[task, each.pull.pk]}):
                if each.turn != Turn.AUTHOR:
                    stopped.add((task, person))
                elif each.held or (task, person) in signs:
                    signs[task, person] += _signs_of_life(each)

    ended = links.exclude(pull=None).exclude(pull__state=PullRequest.State.OPEN)
    for task, person, closed_at in ended.values_list("task", "pull__author", "pull__closed_at"):
        if closed_at and (task, person) in signs:
            signs[task, person].append(closed_at)

    heard = TrackingIssue.objects.filter(event=event).values_list("last_heard", flat=True).first() or {}
    github_ids = dict(Person.objects.filter(pk__in={pk for _, pk in signs}).values_list("pk", "github_id"))
    for (_, person), times in signs.items():
        if at := heard.get(str(github_ids[person])):
            times.append(datetime.fromisoformat(at))

    held = event.tasks.filter(pk__in={task for task, _ in signs}).with_status()
    unsettled = {pk for pk, status in held.values_list("pk", "status") if not Status(status).is_settled}
    return {hold: max(times) for hold, times in signs.items() if hold[0] in unsettled and hold not in stopped}


def _signs_of_life(submission: Submission) -> list[datetime]:
    replies = (reply.at for reply in submission.conversation.replies)
    return [submission.since, submission.pull.pushed_before or submission.pull.created_at, *replies]
