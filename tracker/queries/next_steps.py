"""What a contributor should do next about each of their tasks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from tracker.models import Event, Person, PullRequest, Status, Task
from tracker.parsing.titles import title_for
from tracker.queries.advice import Note, advice_to_author, notes_on, rivals_of_claim
from tracker.queries.linking import LinkGuide
from tracker.queries.naming import prepare_names
from tracker.queries.open_pulls import cached_submissions_by_event
from tracker.queries.submissions import Submission
from tracker.queries.task_states import Participant, TaskState, task_states_by_event


@dataclass(frozen=True)
class Step:
    state: TaskState
    advice: str
    pull_title: str = ""  # when the step is to open a pull request
    is_over: bool = False
    pull: PullRequest | None = None
    notes: Sequence[Note] = ()
    is_reminded: bool = False
    pull_description: str = ""  # in place of the title, if the event has no prefix


def next_steps(events: Sequence[Event], person: Person) -> list[Step]:
    """Returns a step for each of the person's tasks in these events."""
    states = task_states_by_event(events, Task.objects.involving([person]))
    involved = [event for event in events if states[event.pk]]
    submissions_by_event = cached_submissions_by_event(involved)
    prepare_names(submission.event for own in submissions_by_event.values() for submission in own)
    guide = LinkGuide(involved, [state.task for event in involved for state in states[event.pk]])
    steps = []
    for event in involved:
        submissions = submissions_by_event[event.pk]
        own_by_task = {}
        for submission in submissions:
            if submission.pull.author == person:
                for task in submission.tasks:
                    own_by_task[task] = submission
        for state in states[event.pk]:
            if participant := state.participant_for(person):
                own = own_by_task.get(state.task)
                steps.append(next_step(event, state, participant, own, submissions, guide))
    return steps


def next_step(
    event: Event,
    state: TaskState,
    participant: Participant,
    own: Submission | None,
    submissions: Sequence[Submission],
    guide: LinkGuide | None = None,
) -> Step:
    """Returns the participant's step on one task. ``own`` is their open pull request for it, if any."""
    if state.status.is_settled:
        step = _step_when_settled(state, participant, own)
    elif own:
        step = Step(state, advice_to_author(own))
    else:
        step = _step_without_pull(event, state, participant, guide or LinkGuide([event], [state.task]))
    step = replace(step, is_reminded=participant.is_reminded and not step.is_over)
    if own:
        return replace(step, pull=own.pull, notes=notes_on(own))
    if step.is_over:
        return step
    return replace(step, notes=rivals_of_claim(state.task, participant.person, submissions))


def _step_without_pull(event: Event, state: TaskState, participant: Participant, guide: LinkGuide) -> Step:
    if participant.in_review_since:
        return Step(state, _("Wait for a reviewer."))
    if participant.status == Status.PROPOSAL_ACCEPTED:
        advice = _("Your proposal is accepted. Now open a pull request that implements it.")
    elif participant.status == Status.PARTLY_DONE:
        advice = _("Part of the work is merged. Open a pull request for the rest.")
    else:
        advice = _("Make the change and open a pull request.")
    if event.prefix:
        return Step(state, advice, title_for(event.prefix, [state.task.number]))
    how = guide.how_to_link(event, [state.task])
    return Step(state, f"{advice} {how.sentence}", pull_description=how.text)


def _step_when_settled(state: TaskState, participant: Participant, submission: Submission | None) -> Step:
    if state.status == Status.WITHDRAWN:
        advice = _("The organizers withdrew this task.")
    elif participant.status == Status.DONE:
        return Step(state, _("Done. Thank you!"), is_over=True)
    else:
        advice = _("Someone else finished this task.")
    if submission:
        advice += " " + _("Remove it from #%(number)d.") % {"number": submission.pull.number}
    return Step(state, advice, is_over=not submission)
