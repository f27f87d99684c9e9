"""The filters of the board and the queue, for pages and the API alike."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from tracker.models import Event, Person, Status
from tracker.queries.submissions import Submission
from tracker.queries.task_states import TaskState, cached_task_states
from tracker.queries.turns import Turn

MAX_SEARCH = 200


def matching_tasks(event: Event, query: Mapping[str, Any], person: Person | None) -> list[TaskState]:
    """Returns the states of the tasks that pass the board's filters."""
    status = _parameter(query, "status").upper()
    track = _parameter(query, "track")
    search = _parameter(query, "q")
    states = cached_task_states(event)
    if status in Status.names:
        wanted = Status[status]
        states = [state for state in states if state.status == wanted]
    if track:
        states = [state for state in states if state.task.track == track]
    if query.get("mine") and person:
        states = [state for state in states if state.participant_for(person)]
    if search:
        hits = set(event.tasks.searched(search[:MAX_SEARCH]).order_by().values_list("pk", flat=True))
        states = [state for state in states if state.task.pk in hits]
    return states


def tracks_of(event: Event) -> list[str]:
    return list(dict.fromkeys(state.task.track for state in cached_task_states(event) if state.task.track))


def matching_pulls(
    submissions: list[Submission], query: Mapping[str, Any], person: Person | None
) -> list[Submission]:
    """Returns the submissions that pass the queue's filters, by turn and then with the longest wait first."""
    matching = [submission for submission in submissions if _matches(submission, query, person)]
    return sorted(matching, key=_place_in_queue)


def _parameter(query: Mapping[str, Any], name: str) -> str:
    return str(query.get(name) or "").replace("\0", "").strip()


def _place_in_queue(submission: Submission) -> tuple[int, datetime, int]:
    return Turn.values.index(submission.turn or ""), submission.since, submission.pull.pk


def _matches(submission: Submission, query: Mapping[str, Any], person: Person | None) -> bool:
    author = submission.pull.author.handle.lower() if submission.pull.author else ""
    reviewer = submission.reviewer.lower() or "-"
    if person and query.get("mine") and person.handle.lower() not in (author, reviewer):
        return False
    tracks = [task.track.lower() for task in submission.tasks]
    for name, values in (("track", tracks), ("reviewer", [reviewer]), ("author", [author])):
        wanted = query.get(name)
        if wanted and str(wanted).lower() not in values:
            return False
    return True
