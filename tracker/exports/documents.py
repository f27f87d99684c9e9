"""What the JSON export says of each thing."""

from decimal import Decimal

from tracker.models import Event, PullRequest
from tracker.models.awards import Award
from tracker.queries.open_pulls import open_submissions, past_submissions
from tracker.queries.scores import Score, awards_of, leaderboard
from tracker.queries.submissions import Submission
from tracker.queries.task_states import TaskState, task_states


def as_json(event: Event) -> dict[str, object]:
    pulls = open_submissions(event) + past_submissions(event, PullRequest.objects.linked_to(event))
    pulls.sort(key=lambda each: (each.pull.repository.name, each.pull.number))
    tasks = task_states(event)
    return {
        "event": {"slug": event.slug, "title": event.title, "prefix": event.prefix},
        "tasks": [task_json(state) for state in tasks],
        "pulls": [pull_json(submission) for submission in pulls],
        "results": [score_json(score) for score in leaderboard(event, awards_of(event, tasks))],
    }


def task_json(state: TaskState) -> dict[str, object]:
    return {
        "id": state.task.number,
        "title": state.task.title,
        "track": state.task.track or None,
        "difficulty": state.task.difficulty or None,
        "reviewer": state.task.reviewer or None,
        "url": state.task.url or None,
        "paths": state.task.paths,
        "status": state.status.slug,
        "done_by": state.done_by and state.done_by.handle,
        "shares": {person.handle: percent for person, percent in state.shares.items()},
        "claims": [
            {
                "login": work.person.handle,
                "status": work.status.slug,
                "pulls": [pull.ref for pull in work.pulls],
            }
            for work in state.participants
            if work.person
        ],
    }


def pull_json(submission: Submission) -> dict[str, object]:
    pull = submission.pull
    return {
        "ref": pull.ref,
        "title": pull.title,
        "author": pull.author and pull.author.handle,
        "state": pull.state,
        "tasks": [task.number for task in submission.tasks],
        "partial": pull.partial,
        "turn": submission.turn,
        "reason": submission.wait and submission.wait.reason,
        "since": submission.wait and submission.wait.since.isoformat(),
        "reviewer": submission.reviewer or None,
        "finished_by": [winner.ref for winner in submission.winners] if submission.wait else [],
        "collisions": [
            {
                "login": collision.person and collision.person.handle,
                "pull": collision.pull and collision.pull.ref,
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
        "pull": award.pull and award.pull.ref,
        "rule": award.rule,
        "points": plain_number(award.points),
    }
