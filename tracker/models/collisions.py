"""Open pull requests that overlap a claim, or each other."""

from collections import defaultdict
from collections.abc import Sequence

from tracker.models.claims import Claim
from tracker.models.submissions import Collision, Submission
from tracker.models.targets import Targets

# Past this, naming more rivals tells nobody anything.
_MOST_RIVALS = 10


def note_collisions(submissions: Sequence[Submission], claims: Sequence[Claim], targets: Targets) -> None:
    holders, on_task, on_page = defaultdict(list), defaultdict(list), defaultdict(list)
    for claim in claims:
        holders[claim.task_id].append(claim.person)
    for each in submissions:
        for task in each.working_on:
            on_task[task].append(each)
        # Once its tasks are done, a pull request is nobody's rival.
        for path in filter(
            targets.is_target_page, each.paths if each.standing_tasks or not each.tasks else ()
        ):
            on_page[each.pull.repository_id, path].append(each)

    for each in submissions:
        found: dict[object, Collision] = {}
        for task in each.working_on:
            rivals = [other for other in on_task[task][: _MOST_RIVALS + 1] if _compete(each, other)]
            for other in rivals:
                found.setdefault(other.pull, Collision(other.pull.author, other.pull)).tasks.append(task)
            named = {each.pull.author, *(other.pull.author for other in rivals)}
            for person in (person for person in holders[task.pk] if person not in named):
                found.setdefault(person, Collision(person, None)).tasks.append(task)
        for path in each.paths:
            sharing = on_page.get((each.pull.repository_id, path), [])
            for other in sharing[: _MOST_RIVALS + 1] if any(other is each for other in sharing) else ():
                if other is not each:
                    found.setdefault(other.pull, Collision(other.pull.author, other.pull)).paths.append(path)
        each.collisions = list(found.values())


def _compete(one: Submission, other: Submission) -> bool:
    """One author may split a task into parts, or over repositories."""
    if one.pull.author_id != other.pull.author_id:
        return True
    is_split = one.pull.partial or other.pull.partial or one.pull.repository_id != other.pull.repository_id
    return one is not other and not is_split
