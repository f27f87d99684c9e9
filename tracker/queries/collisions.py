"""Open pull requests that overlap a claim, or each other."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from tracker.matching.files import TaskFiles
from tracker.models.pulls import PullRequest
from tracker.queries.submissions import Collision, Submission
from tracker.queries.task_states import TaskState

# Past this, naming more rivals tells nobody anything.
_MOST_RIVALS = 10


def note_collisions(
    submissions: Sequence[Submission], states: Mapping[int, TaskState], targets: TaskFiles
) -> None:
    on_task, on_page = defaultdict(list), defaultdict(list)
    # Once its tasks are done, a pull request is nobody's rival.
    contenders = [each for each in submissions if not each.is_too_late]
    pages = {each.pull: list(filter(targets.is_target_page, each.paths)) for each in contenders}
    for each in contenders:
        for task in each.working_on:
            on_task[task].append(each)
        for path in pages[each.pull]:
            on_page[each.pull.repository_id, path].append(each)

    for each in contenders:
        found: dict[object, Collision] = {}
        for task in each.working_on:
            rivals = _rivals(each, on_task[task])
            for pull in rivals:
                found.setdefault(pull, Collision(pull.author, pull)).tasks.append(task)
            named = {each.pull.author, *(pull.author for pull in rivals)}
            holders = (work.person for work in states[task.pk].participants if work.has_claim)
            for person in (person for person in holders if person not in named):
                found.setdefault(person, Collision(person, None)).tasks.append(task)
        for path in pages[each.pull]:
            for pull in _rivals(each, on_page[each.pull.repository_id, path]):
                found.setdefault(pull, Collision(pull.author, pull)).paths.append(path)
        each.collisions = list(found.values())


def _rivals(submission: Submission, others: list[Submission]) -> list[PullRequest]:
    return [other.pull for other in others[: _MOST_RIVALS + 1] if _compete(submission, other)]


def _compete(one: Submission, other: Submission) -> bool:
    """One author may split a task into parts, or over repositories."""
    is_same_author = one.pull.author and one.pull.author == other.pull.author
    is_split = one.pull.partial or other.pull.partial or one.pull.repository_id != other.pull.repository_id
    return one is not other and not (is_same_author and is_split)
