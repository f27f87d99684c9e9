import json
import sys
from argparse import Namespace

from django.utils.translation import gettext as _

from tracker.actions import Refused
from tracker.management.events import event_named
from tracker.models import Event, PullRequest
from tracker.models.queue import past_submissions, submissions
from tracker.models.submissions import Submission
from tracker.models.work import Standing, standings


def run(options: Namespace) -> None:
    content = json.dumps(as_json(event_named(options.slug)), ensure_ascii=False, indent=2).encode() + b"\n"
    if not options.output:
        sys.stdout.buffer.write(content)
        return
    try:
        options.output.write_bytes(content)
    except OSError as error:
        message = _("Cannot write %(name)s: %(reason)s.")
        raise Refused("no_file", message % {"name": options.output, "reason": error.strerror}) from None


def as_json(event: Event) -> dict[str, object]:
    pulls = submissions(event) + past_submissions(event, PullRequest.objects.linked_to(event))
    pulls.sort(key=lambda each: (each.pull.repository.name, each.pull.number))
    return {
        "event": {"slug": event.slug, "title": event.title, "prefix": event.prefix},
        "tasks": [_task(standing) for standing in standings(event.tasks.all())],
        "pulls": [_pull(submission) for submission in pulls],
    }


def _task(standing: Standing) -> dict[str, object]:
    return {
        "id": standing.task.number,
        "title": standing.task.title,
        "track": standing.task.track or None,
        "status": standing.status.slug,
        "done_by": standing.done_by and standing.done_by.handle,
        "claims": [
            {
                "login": work.person.handle,
                "status": work.status.slug,
                "pulls": [pull.ref for pull in work.pulls],
            }
            for work in standing.work
            if work.person
        ],
    }


def _pull(submission: Submission) -> dict[str, object]:
    pull = submission.pull
    return {
        "ref": pull.ref,
        "author": pull.author and pull.author.handle,
        "state": pull.state,
        "tasks": [task.number for task in submission.tasks],
        "partial": pull.partial,
        "turn": submission.turn,
        "reason": submission.wait and submission.wait.reason,
        "since": submission.wait and submission.wait.since.isoformat(),
        "reviewer": submission.reviewer or None,
        "finished_by": [winner.ref for winner in submission.winners] if submission.wait else [],
        "collisions": [
            {
                "login": collision.person and collision.person.handle,
                "pull": collision.pull and collision.pull.ref,
                "tasks": [task.number for task in collision.tasks],
                "paths": collision.paths,
            }
            for collision in submission.collisions
        ],
    }
