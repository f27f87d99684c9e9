"""Tasks, pull requests and results as JSON, for the export and the API."""

from collections.abc import Mapping
from decimal import Decimal

from tracker.models import Award, Event, Person, PullRequest, TaskIssue
from tracker.models.tasks import TaskQuerySet
from tracker.queries.open_pulls import open_submissions, past_submissions
from tracker.queries.scores import Score, awards_of, leaderboard
from tracker.queries.submissions import Submission
from tracker.queries.task_states import TaskState, task_states


def as_json(event: Event) -> dict[str, object]:
    submissions = open_submissions(event) + past_submissions(event, PullRequest.objects.linked_to(event))
    submissions.sort(key=lambda submission: (submission.pull.repository.name, submission.pull.number))
    states = task_states(event)
    refs = issue_refs(event.tasks.all())
    return {
        "event": {"slug": event.slug, "title": event.title, "prefix": event.prefix},
        "tasks": [task_json(state, refs) for state in states],
        "pulls": [pull_json(submission) for submission in submissions],
        "results": [score_json(score) for score in leaderboard(event, awards_of(event, states))],
    }


def issue_refs(tasks: TaskQuerySet) -> dict[int, str]:
    """Returns ``OWNER/NAME#N`` by primary key, for the tasks that are issues."""
    rows = TaskIssue.objects.filter(task__in=tasks).values_list("task", "repository__name", "number")
    return {task_pk: f"{name}#{number}" for task_pk, name, number in rows}


def task_json(state: TaskState, issue_refs: Mapping[int, str]) -> dict[str, object]:
    return {
        "id": state.task.number,
        "title": state.task.title,
        "track": state.task.track or None,
        "difficulty": state.task.difficulty or None,
        "reviewer": state.task.reviewer or None,
        "url": state.task.url or None,
        "issue": issue_refs.get(state.task.pk),
        "paths": state.task.known_paths,
        "status": state.status.slug,
        "done_by": _handle(state.done_by),
        "shares": {person.handle: percent for person, percent in state.shares.items()},
        "claims": [
            {
                "login": participant.person.handle,
                "status": participant.status.slug,
                "pulls": [pull.ref for pull in participant.pulls],
            }
            for participant in state.participants
            if participant.person
        ],
    }


def pull_json(submission: Submission) -> dict[str, object]:
    pull = submission.pull
    wait = submission.wait
    return {
        "ref": pull.ref,
        "title": pull.title,
        "author": _handle(pull.author),
        "state": pull.state,
        "tasks": [task.number for task in submission.tasks],
        "evidence": {task.number: grounds.evidence for task, grounds in submission.tasks_with_grounds},
        "partial": submission.is_partial,
        "turn": submission.turn,
        "reason": wait.reason if wait else None,
        "since": wait.since.isoformat() if wait else None,
        "reviewer": submission.reviewer or None,
        "finished_by": [winner.ref for winner in submission.winners] if wait else [],
        "collisions": [
            {
                "login": _handle(collision.person),
                "pull": collision.pull.ref if collision.pull else None,
                "tasks": [task.number for task in collision.tasks],
                "paths": collision.paths,
            }
            for collision in submission.collisions
        ],
        "unconfirmed_reviews": [
            {"login": verdict.person.handle, "verdict": verdict.kind}
            for verdict in submission.conversation.unconfirmed_verdicts
        ],
    }


def score_json(score: Score) -> dict[str, object]:
    return {
        "rank": score.rank,
        "login": score.person.handle,
        "points": plain_number(score.points),
        "awards": [_award_json(award) for award in score.awards],
    }


def plain_number(points: Decimal) -> int | float:
    return int(points) if points == int(points) else float(points)


def _award_json(award: Award) -> dict[str, object]:
    return {
        "task": award.task.number,
        "pull": award.pull.ref if award.pull else None,
        "rule": award.rule,
        "points": plain_number(award.points),
    }


def _handle(person: Person | None) -> str | None:
    return person.handle if person else None
