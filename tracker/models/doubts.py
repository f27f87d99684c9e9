"""What Docathon cannot decide about a pull request, and so asks an organizer."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.db.models import F
from django.utils.translation import gettext as _

from tracker.models.events import Event
from tracker.models.matters import Kind, Matter, Remedy
from tracker.models.people import name_of
from tracker.models.pulls import Link, PullRequest
from tracker.models.reviews import Remark
from tracker.models.status import Status
from tracker.models.submissions import Submission
from tracker.parsing.ids import sort_key, written_ids
from tracker.parsing.titles import is_partial, named_tasks


def retitled_merges(event: Event, keys: set[str]) -> Iterator[Matter]:
    """``keys`` has the sort keys of the event's tasks."""

    def ids_in(title: str) -> dict[str, str]:
        named = {sort_key(id_): id_ for id_ in named_tasks(title, event.prefix)}
        return {key: named[key] for key in sorted(named.keys() & keys)}

    merged = PullRequest.objects.filter(
        repository__events=event, state=PullRequest.State.MERGED, created_at__gte=event.since
    )
    retitled = merged.filter(is_title_unsure=False).exclude(title=F("counted_title"), later_titles=[])
    for pull in retitled.select_related("repository", "author").order_by("pk"):
        wanted = ids_in(pull.title)
        if wanted.keys() <= (counted := pull.counted_ids(event.prefix)):
            wanted = ids_in(pull.counted_title)  # It gains nothing, but the edit may have cost it credit.
        ids = written_ids(wanted.values())
        if not wanted.keys() <= counted:
            remedy = Remedy("move", _("Count it for No.%(ids)s") % {"ids": ids}, ids, pull=pull)
        elif ids and pull.partial and not is_partial(pull.title):
            remedy = _done_remedy(ids, pull)
        else:
            continue
        text = _("#%(number)d by %(name)s was merged as “%(old)s”, and then renamed to “%(new)s”.")
        text %= {
            "number": pull.number,
            "name": name_of(pull.author),
            "old": pull.counted_title,
            "new": pull.title,
        }
        subject = f"{pull.pk} {remedy.do} {remedy.tasks}"
        yield Matter(Kind.ENDING, subject, text, pull.updated_at, [remedy], url=pull.url)


def labelled_as_merged(event: Event) -> Iterator[Matter]:
    """Those for which no commit was found. Anyone who may triage can add a label."""
    closed = Link.objects.filter(task__event=event, pull__state=PullRequest.State.CLOSED).exclude(
        pull__labels=[]
    )
    unfinished = event.tasks.with_status().filter(status__lt=Status.DONE)
    links = closed.filter(task__in=unfinished.values("pk")).order_by("pull", "task__sort_key")
    ids_of = defaultdict(list)
    for link in links.select_related("task", "pull__repository", "pull__author"):
        if link.pull and link.pull.has_label("merged", "landed"):
            ids_of[link.pull].append(link.task.number)
    for pull, ids in ids_of.items():
        text = _("#%(number)d is closed and labelled as merged, but no commit on its base branch names it.")
        remedy = _done_remedy(written_ids(dict.fromkeys(ids)), pull)
        yield Matter(
            Kind.ENDING, str(pull.pk), text % {"number": pull.number}, pull.updated_at, [remedy], pull=pull
        )


def _done_remedy(ids: str, pull: PullRequest) -> Remedy:
    return Remedy("done", _("Set No.%(ids)s as done") % {"ids": ids}, ids, pull.author)


def mistyped_titles(waiting: Sequence[Submission]) -> Iterator[Matter]:
    for each in waiting:
        if each.tasks and each.suggested:
            pull, ids = each.pull, written_ids(task.number for task in each.suggested)
            text = _("#%(number)d names No.%(named)s, but its files are those of No.%(ids)s.")
            text %= {
                "number": pull.number,
                "named": written_ids(task.number for task in each.tasks),
                "ids": ids,
            }
            remedy = Remedy("move", _("Count it for No.%(ids)s") % {"ids": ids}, ids, pull=pull)
            yield Matter(Kind.UNMATCHED, f"{pull.pk} {ids}", text, pull.created_at, [remedy], pull=pull)


def unconfirmed_reviewers(waiting: Sequence[Submission]) -> Iterator[Matter]:
    """One for each person."""
    verdicts = {
        verdict.person: (each.pull, verdict)
        for each in waiting
        for verdict in each.conversation.unconfirmed_verdicts
    }
    for person, (pull, verdict) in verdicts.items():
        if verdict.kind == Remark.Kind.APPROVED:
            text = _("%(name)s approved #%(number)d. GitHub does not say if they may review.")
        else:
            text = _("%(name)s asked for changes in #%(number)d. GitHub does not say if they may review.")
        text %= {"name": person.handle, "number": pull.number}
        remedy = Remedy("reviewer", _("Confirm as a reviewer"), person=person)
        yield Matter(Kind.REVIEWER, str(person.pk), text, verdict.at, [remedy], pull=pull)
