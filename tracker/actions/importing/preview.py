"""Describes what an import would do to each task, and to the people who work on them."""

from collections.abc import Iterator

from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.actions.importing.tasks import TaskChanges
from tracker.forms.tasks import TaskForm
from tracker.models import Event, Status, Task
from tracker.queries.losses import claims_in, described_losses, points_in
from tracker.queries.task_states import TaskState, task_states

_MOST_NAMED = 20


def change_labels(event: Event, changes: TaskChanges) -> dict[str, str]:
    """Returns a label by sort key for each new, changed or withdrawn task. Call it before saving."""
    marks = {task.sort_key: _("New") for task in changes.added}
    with_changed_work = _states_of(event, changes.work.tasks)
    for task in changes.updated:
        old_values = changes.old_values.get(task.sort_key, {})
        parts = [_old_value(name, old) for name, old in old_values.items()]
        if task.sort_key in with_changed_work:
            parts.append(_old_work(with_changed_work[task.sort_key]))
        marks[task.sort_key] = _("Changed: %(what)s") % {"what": "; ".join(parts)}
    return marks | {task.sort_key: _("Will be withdrawn") for task in changes.withdrawn_tasks()}


def warnings_about(event: Event, changes: TaskChanges) -> list[str]:
    """Returns warnings about lost claims, lost credit and second holders. Call it before saving."""
    withdrawn = {task.sort_key for task in changes.withdrawn_tasks()}
    before = _states_of(event, withdrawn | changes.work.tasks)
    claims = claims_in(state for key, state in before.items() if key in withdrawn)
    uncredited = withdrawn | set(_with_another_finisher(changes, before))
    points = {} if event.closed_at else points_in(event, [before[key] for key in uncredited])
    warnings = described_losses(event, claims, points)
    crowded = list(_second_holders(changes, before)) if event.exclusive else []
    if crowded:
        names = "; ".join(crowded[:_MOST_NAMED])
        if len(crowded) > _MOST_NAMED:
            names += "; …"
        warnings.append(
            _("More than one person will be working on these tasks: %(names)s") % {"names": names}
        )
    return warnings


def _states_of(event: Event, keys: set[str]) -> dict[str, TaskState]:
    if not keys:
        return {}
    return {state.task.sort_key: state for state in task_states(event) if state.task.sort_key in keys}


def _old_work(state: TaskState) -> str:
    people = ", ".join(participant.person.handle for participant in state.participants if participant.person)
    value = f"{state.status.label} ({people})" if people else state.status.label
    return _("%(name)s was “%(value)s”") % {"name": _("Status"), "value": value}


def _old_value(name: str, old: object) -> str:
    if name == "withdrawn":
        return _("it was withdrawn")
    field = TaskForm.base_fields.get(name)
    value = " ".join(old) if isinstance(old, list) else old
    return _("%(name)s was “%(value)s”") % {"name": field.label if field else name, "value": value}


def _with_another_finisher(changes: TaskChanges, before: dict[str, TaskState]) -> Iterator[str]:
    """Yields the sort keys of done tasks that the list no longer calls done, or gives to someone else."""
    finishes = [link for link in changes.work.added if link.entry.status == Status.DONE]
    finishers = {(link.task, link.who) for link in finishes}
    # Work that only a list shows counts as the earliest.
    displaced = {link.task for link in finishes if link.who and not link.entry.number}
    taken_back = {
        (link.task.sort_key, link.listed_person_id)
        for link in changes.work.outdated
        if link.listed_status == Status.DONE
    }
    for key, state in before.items():
        finisher = state.finisher
        if not finisher or not finisher.person:
            continue
        place = (key, finisher.person.pk)
        if place in finishers:
            continue
        is_displaced = key in displaced and finisher.pulls and not state.shares
        if place in taken_back or is_displaced:
            yield key


def _second_holders(changes: TaskChanges, before: dict[str, TaskState]) -> Iterator[str]:
    """Yields the id and the people of each unfinished task that would get more than one holder."""
    now = timezone.now()
    with_new_claim = {task for task, _who in changes.work.claims}
    for task, row in changes.listed:
        if task.sort_key not in with_new_claim or _is_settled(task):
            continue
        if any(progress.status == "done" for progress in row.work):
            continue
        holders = before[task.sort_key].holders_besides(None, now) if task.sort_key in before else []
        names = [holder.person.handle for holder in holders if holder.person]
        names += [progress.login for progress in row.work]
        people = {name.lower(): name for name in names if name}
        if len(people) > 1:
            yield f"No.{task.number} ({', '.join(people.values())})"


def _is_settled(task: Task) -> bool:
    return task.is_withdrawn or bool(task.pk and Status(task.status).is_settled)
