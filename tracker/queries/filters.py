"""The filters of the board and the queue, for pages and the API alike."""

from collections.abc import Mapping
from typing import Any

from tracker.models.events import Event
from tracker.models.people import Person
from tracker.models.status import Status
from tracker.queries.submissions import Submission
from tracker.queries.task_states import TaskState, cached_task_states
from tracker.queries.turns import Turn

MAX_SEARCH = 200


def matching_tasks(event: Event, query: Mapping[str, Any], person: Person | None) -> list[TaskState]:
    track, search, status = (
        str(query.get(name) or "").replace("\0", "").strip() for name in ("track", "q", "status")
    )
    found = cached_task_states(event)
    if status.upper() in Status.names:
        wanted = Status[status.upper()]
        found = [each for each in found if each.status == wanted]
    if track:
        found = [each for each in found if each.task.track == track]
    if query.get("mine") and person:
        found = [each for each in found if each.participant_for(person)]
    if search:
        hits = set(event.tasks.searched(search[:MAX_SEARCH]).order_by().values_list("pk", flat=True))
        found = [each for each in found if each.task.pk in hits]
    return found


def tracks_of(event: Event) -> list[str]:
    return list(dict.fromkeys(state.task.track for state in cached_task_states(event) if state.task.track))


def matching_pulls(
    waiting: list[Submission], query: Mapping[str, Any], person: Person | None
) -> list[Submission]:
    """Filtered; then by turn, and the longest wait first."""
    kept = (submission for submission in waiting if _matches(submission, query, person))
    return sorted(kept, key=lambda each: (Turn.values.index(each.turn or ""), each.since, each.pull.pk))


def _matches(submission: Submission, query: Mapping[str, Any], person: Person | None) -> bool:
    author = submission.pull.author.handle if submission.pull.author else ""
    reviewer = submission.reviewer or "-"
    values = {"track": [task.track for task in submission.tasks], "reviewer": [reviewer], "author": [author]}
    wanted = {name: query[name] for name in values if query.get(name)}
    if person and query.get("mine") and person.handle.lower() not in (author.lower(), reviewer.lower()):
        return False
    return all(str(value).lower() in map(str.lower, values[name]) for name, value in wanted.items())
