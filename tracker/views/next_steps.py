"""What a contributor should do next about each of their tasks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.utils.translation import gettext as _

from tracker.models import Event, Person, PullRequest, Status
from tracker.models.advice import Note, advice_to_author, notes_on, rivals_of_claim
from tracker.models.cached import open_submissions
from tracker.models.standings import standings
from tracker.models.submissions import Submission
from tracker.models.tasks import TaskQuerySet
from tracker.models.work import Standing, Work
from tracker.parsing.titles import title_for


@dataclass(frozen=True)
class Step:
    standing: Standing
    advice: str
    pull_title: str = ""  # when the step is to open a pull request
    is_over: bool = False
    pull: PullRequest | None = None
    notes: Sequence[Note] = ()
    is_reminded: bool = False


def next_steps(event: Event, person: Person, tasks: TaskQuerySet) -> list[Step]:
    mine = [(standing, work) for standing in standings(event, tasks) if (work := standing.work_of(person))]
    waiting = open_submissions(event) if mine else []
    own = {task: each for each in waiting if each.pull.author == person for task in each.tasks}
    return [next_step(event, standing, work, own.get(standing.task), waiting) for standing, work in mine]


def next_step(
    event: Event, standing: Standing, work: Work, own: Submission | None, waiting: Sequence[Submission]
) -> Step:
    if standing.status.is_settled:
        step = _settled(standing, work, own)
    elif own:
        step = Step(standing, advice_to_author(own))
    else:
        step = _without_pull(event, standing, work)
    step = replace(step, is_reminded=work.is_reminded and not step.is_over)
    if own:
        return replace(step, pull=own.pull, notes=notes_on(own))
    return step if step.is_over else replace(step, notes=rivals_of_claim(standing.task, work.person, waiting))


def _without_pull(event: Event, standing: Standing, work: Work) -> Step:
    if work.in_review_since:
        return Step(standing, _("Wait for a reviewer."))
    advice = {
        Status.PROPOSAL_ACCEPTED: _("Your proposal is accepted. Open a pull request with the work itself."),
        Status.PARTLY_DONE: _("A part is merged. Open a pull request with the rest."),
    }.get(work.status, _("Make the change and open a pull request."))
    return Step(standing, advice, title_for(event.prefix, [standing.task.number]))


def _settled(standing: Standing, work: Work, submission: Submission | None) -> Step:
    if standing.status == Status.WITHDRAWN:
        advice = _("The organizers withdrew this task.")
    elif work.status == Status.DONE:
        return Step(standing, _("Done. Thank you!"), is_over=True)
    else:
        advice = _("Someone else finished this task.")
    if submission:
        advice += " " + _("Drop it from #%(number)d.") % {"number": submission.pull.number}
    return Step(standing, advice, is_over=not submission)
