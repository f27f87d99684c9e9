"""What a contributor does with a task: claim it, release it, keep it or flag it."""

from collections import defaultdict

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from tracker.actions.claims import Outcome, claim_tasks, release_task
from tracker.actions.idle_claims import keep_working
from tracker.actions.tasks import flag_task
from tracker.matching.names import name_to_show
from tracker.models import Event, Person, Task
from tracker.parsing.ids import sort_key
from tracker.parsing.titles import title_for
from tracker.queries.linking import LinkGuide
from tracker.queries.naming import cached_shows_numbers, named, quoted, short_list
from tracker.queries.task_states import cached_task_states, free_tasks, state_of
from tracker.views.helpers.common import go_back, reporting_refusal, signed_in, visible_event

IDS_SHOWN = 12


@require_POST
@signed_in
def claim(request: HttpRequest, person: Person, slug: str) -> HttpResponse:
    event = visible_event(request, slug)
    with reporting_refusal(request):
        outcome = claim_tasks(event=event, person=person, typed=request.POST.get("tasks", ""))
        if claimed := outcome.claimed:
            messages.success(request, _success_message(event, claimed))
            for warning in outcome.warnings[:IDS_SHOWN]:
                messages.warning(request, warning)
        if outcome.refused:
            messages.error(request, _refusal_message(event, outcome))
    return go_back(request, event)


@require_POST
@signed_in
def release(request: HttpRequest, person: Person, slug: str, number: str) -> HttpResponse:
    event = visible_event(request, slug)
    task = get_object_or_404(event.tasks.numbered(number))
    with reporting_refusal(request):
        release_task(task=task, person=person)
        name = named(event, [task], is_bare=True)
        if pulls := state_of(event, task).pulls_that_hold(person):
            if event.prefix:
                message = _(
                    "Your claim is released, but %(pull)s still holds task %(id)s. "
                    "To make the task available, close that pull request or remove the number from its title."
                )
            else:
                message = _(
                    "Your claim is released, but %(pull)s still holds task %(id)s. "
                    "To make the task available, close that pull request."
                )
            messages.warning(request, message % {"pull": pulls[-1].ref, "id": name})
        else:
            messages.success(request, _("You released task %(id)s.") % {"id": name})
    return go_back(request, event)


@require_POST
@signed_in
def still_working(request: HttpRequest, person: Person, slug: str, number: str) -> HttpResponse:
    event = visible_event(request, slug)
    with reporting_refusal(request):
        keep_working(task=get_object_or_404(event.tasks.numbered(number)), person=person)
        messages.success(request, _("Thank you. The task stays yours."))
    return go_back(request, event)


@require_POST
@signed_in
def flag(request: HttpRequest, person: Person, slug: str, number: str) -> HttpResponse:
    event = visible_event(request, slug)
    task = get_object_or_404(event.tasks.numbered(number))
    with reporting_refusal(request):
        flag_task(task=task, person=person, reason=request.POST.get("reason", ""))
        messages.success(request, _("Thank you. The organizers have been notified."))
    return go_back(request, event)


def _success_message(event: Event, claimed: list[str]) -> str:
    """Returns which tasks are now theirs, and how to make a pull request count for them."""
    ids = _listed(event, claimed)
    if event.prefix:
        message = ngettext(
            "Task %(ids)s is yours. Use this pull request title: %(title)s",
            "Tasks %(ids)s are yours. To submit them in one pull request, use this title: %(title)s",
            len(claimed),
        )
        return message % {"ids": ids, "title": title_for(event.prefix, claimed)}
    tasks = list(_tasks_by_id(event, claimed[:IDS_SHOWN]).values())
    message = ngettext("Task %(ids)s is yours.", "Tasks %(ids)s are yours.", len(claimed)) % {"ids": ids}
    return f"{message} {LinkGuide([event], tasks).how_to_link(event, tasks).sentence}"


def _refusal_message(event: Event, outcome: Outcome) -> str:
    """Returns a line for each reason, and then a line with the tasks that are still available."""
    ids_by_reason = defaultdict(list)
    for id_, refusal in outcome.refused.items():
        ids_by_reason[refusal.message].append(id_)
    lines = [
        _("Could not claim %(ids)s. %(reason)s") % {"ids": _listed(event, ids), "reason": reason}
        for reason, ids in ids_by_reason.items()
    ]
    if free := free_tasks(event, besides={*outcome.claimed, *outcome.refused}):
        lines.append(_("Still available: %(ids)s.") % {"ids": _listed(event, free)})
    return "\n".join(lines)


def _listed(event: Event, ids: list[str]) -> str:
    if not cached_shows_numbers(event):
        tasks = _tasks_by_id(event, ids)
        return short_list([quoted(name_to_show(tasks[id_]) if id_ in tasks else id_) for id_ in ids])
    return ", ".join(ids[:IDS_SHOWN]) + ("…" if len(ids) > IDS_SHOWN else "")


def _tasks_by_id(event: Event, ids: list[str]) -> dict[str, Task]:
    tasks = {state.task.sort_key: state.task for state in cached_task_states(event)}
    return {id_: tasks[sort_key(id_)] for id_ in ids if sort_key(id_) in tasks}
