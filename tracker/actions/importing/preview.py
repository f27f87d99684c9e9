"""What an import would do to each task, and to the people who work on them."""

from collections.abc import Iterator

from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.actions.importing.tasks import TaskChanges
from tracker.forms.tasks import TaskForm
from tracker.models import Event, Status, Task
from tracker.queries.losses import claims_in, described_losses, points_in
from tracker.queries.task_states import TaskState, task_states

_MOST_NAMED = 20


def marks_of(event: Event, changes: TaskChanges) -> dict[str, str]:
    """By sort key: whether a task is new, withdrawn, or changed and from what. Ask before they are saved."""
    marks = {task.sort_key: _("New") for task in changes.added}
    restaffed = _states_of(event, changes.work.tasks)
    for task in changes.updated:
        old_values = changes.old_values.get(task.sort_key, {})
        parts = [_old_value(name, old) for name, old in old_values.items()]
        if task.sort_key in restaffed:
            parts.append(_old_work(restaffed[task.sort_key]))
        marks[task.sort_key] = _("Changed: %(what)s") % {"what": "; ".join(parts)}
    return marks | {task.sort_key: _("Will be withdrawn") for task in changes.whose_withdrawal_is(True)}


def _states_of(event: Event, keys: set[str]) -> dict[str, TaskState]:
    return (
        {each.task.sort_key: each for each in task_states(event) if each.task.sort_key in keys}
        if keys
        else {}
    )


def _old_work(state: TaskState) -> str:
    people = ", ".join(work.person.handle for work in state.participants if work.person)
    value = f"{state.status.label} ({people})" if people else state.status.label
    return _("%(name)s was “%(value)s”") % {"name": _("Status"), "value": value}


def _old_value(name: str, old: object) -> str:
    if name == "withdrawn":
        return _("it was withdrawn")
    field = TaskForm.base_fields.get(name)
    value = " ".join(old) if isinstance(old, list) else old
    return _("%(name)s was “%(value)s”") % {"name": field.label if field else name, "value": value}


def warnings_about(event: Event, changes: TaskChanges) -> list[str]:
    """Claims and credit that would be lost, and second holders. Ask before the changes are saved."""
    withdrawn = {task.sort_key for task in changes.whose_withdrawal_is(True)}
    before = _states_of(event, withdrawn | changes.work.tasks)
    claims = claims_in(each for key, each in before.items() if key in withdrawn)
    uncredited = withdrawn | set(_with_another_finisher(changes, before))
    points = {} if event.closed_at else points_in(event, [before[key] for key in uncredited])
    warnings = described_losses(claims, points)
    if event.exclusive and (crowded := list(_second_holders(changes, before))):
        names = "; ".join([*crowded[:_MOST_NAMED], "…"] if len(crowded) > _MOST_NAMED else crowded)
        warnings.append(
            _("More than one person will be working on these tasks: %(names)s") % {"names": names}
        )
    return warnings


def _with_another_finisher(changes: TaskChanges, before: dict[str, TaskState]) -> Iterator[str]:
    """The done tasks of which the list takes back its "done", or gives it to someone else."""
    finishes = [link for link in changes.work.added if link.entry[0] == Status.DONE]
    finishers = {(link.task, link.who) for link in finishes}
    # Work that only a list shows counts as the earliest.
    displaced = {link.task for link in finishes if link.who and not link.entry[2]}
    taken_back = {
        (link.task.sort_key, link.listed_person_id)
        for link in changes.work.outdated
        if link.listed_status == Status.DONE
    }
    for key, state in before.items():
        if not (finisher := state.finisher) or not finisher.person or (key, finisher.person.pk) in finishers:
            continue
        if (key, finisher.person.pk) in taken_back or (
            key in displaced and finisher.pulls and not state.shares
        ):
            yield key


def _second_holders(changes: TaskChanges, before: dict[str, TaskState]) -> Iterator[str]:
    joined, now = {task for task, _who in changes.work.claims}, timezone.now()
    for task, row in changes.listed:
        if (
            task.sort_key not in joined
            or _is_settled(task)
            or any(work.status == "done" for work in row.work)
        ):
            continue
        holders = before[task.sort_key].holders_besides(None, now) if task.sort_key in before else []
        names = [*(work.person.handle for work in holders if work.person), *(work.login for work in row.work)]
        if len(people := {name.lower(): name for name in names if name}) > 1:
            yield f"No.{task.number} ({', '.join(people.values())})"


def _is_settled(task: Task) -> bool:
    return task.is_withdrawn or bool(task.pk and Status(task.status).is_settled)
