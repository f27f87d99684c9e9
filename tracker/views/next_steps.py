"""What a contributor should do next about each of their tasks."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tracker.models import Event, Person, PullRequest, Status
from tracker.models.queue import Submission, submissions
from tracker.models.tasks import TaskQuerySet
from tracker.models.work import Standing, Work, standings
from tracker.parsing.titles import title_for


@dataclass(frozen=True)
class Step:
    standing: Standing
    advice: str
    pull_title: str = ""  # when the step is to open a pull request
    is_over: bool = False


def next_steps(event: Event, person: Person, tasks: TaskQuerySet) -> list[Step]:
    mine = [(standing, work) for standing in standings(tasks) if (work := standing.work_of(person))]
    own_pulls = PullRequest.objects.open().linked_to(event).filter(author=person)
    open_for = (
        {task.pk: submission for submission in submissions(event, own_pulls) for task in submission.tasks}
        if mine
        else {}
    )
    return [next_step(event, standing, work, open_for.get(standing.task.pk)) for standing, work in mine]


def next_step(event: Event, standing: Standing, work: Work, submission: Submission | None) -> Step:
    if standing.status.is_settled:
        return _settled(standing, work, submission)
    if submission:
        return Step(standing, _about_pull(submission))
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


def _about_pull(submission: Submission) -> str:
    facts = {"number": submission.pull.number, "count": submission.errors}
    if submission.errors:
        message = ngettext(
            "Fix %(count)d error in #%(number)d and push again.",
            "Fix %(count)d errors in #%(number)d and push again.",
            submission.errors,
        )
    elif submission.pull.draft:
        message = _("Mark #%(number)d as ready for review when it is.")
    else:
        message = _("Wait for a reviewer to look at #%(number)d.")
    return message % facts
