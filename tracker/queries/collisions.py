"""Open pull requests that overlap a claim, or each other."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from tracker.matching.files import TaskFiles
from tracker.models import Person, PullRequest
from tracker.queries.submissions import Collision, Submission
from tracker.queries.task_states import TaskState

# A longer list of rivals would not help anyone.
_MOST_RIVALS = 10


def note_collisions(
    submissions: Sequence[Submission], states: Mapping[int, TaskState], task_files: TaskFiles
) -> None:
    """Sets ``collisions`` on each submission, unless all its tasks are done or withdrawn."""
    active = [submission for submission in submissions if not submission.is_too_late]
    pages_of = {}
    by_task = defaultdict(list)
    by_page = defaultdict(list)
    for submission in active:
        pull = submission.pull
        pages_of[pull] = [path for path in submission.paths if task_files.is_target_page(path)]
        for task in submission.working_on:
            by_task[task].append(submission)
        for path in pages_of[pull]:
            by_page[pull.repository_id, path].append(submission)

    for submission in active:
        pull = submission.pull
        collisions: dict[PullRequest | Person | None, Collision] = {}
        for task in submission.working_on:
            rivals = _rivals(submission, by_task[task])
            for rival in rivals:
                collisions.setdefault(rival, Collision(rival.author, rival)).tasks.append(task)
            for person in _other_claimants(states[task.pk], [pull, *rivals]):
                collisions.setdefault(person, Collision(person, None)).tasks.append(task)
        for path in pages_of[pull]:
            for rival in _rivals(submission, by_page[pull.repository_id, path]):
                collisions.setdefault(rival, Collision(rival.author, rival)).paths.append(path)
        submission.collisions = list(collisions.values())


def _other_claimants(state: TaskState, pulls: list[PullRequest]) -> list[Person | None]:
    """Returns the people who have claimed the task, except the authors of these pull requests."""
    authors = {pull.author for pull in pulls}
    claimants = [participant.person for participant in state.participants if participant.has_claim]
    return [person for person in claimants if person not in authors]


def _rivals(submission: Submission, others: list[Submission]) -> list[PullRequest]:
    return [other.pull for other in others[: _MOST_RIVALS + 1] if _compete(submission, other)]


def _compete(one: Submission, other: Submission) -> bool:
    """Returns whether the two are rivals. They are not if one author split a task over both."""
    is_same_author = one.pull.author and one.pull.author == other.pull.author
    is_split = one.pull.partial or other.pull.partial or one.pull.repository_id != other.pull.repository_id
    return one is not other and not (is_same_author and is_split)
