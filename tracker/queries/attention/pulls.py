"""What Docathon cannot decide about a pull request, and so asks an organizer."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from django.db.models import Count, F, Max, Q, QuerySet
from django.utils.translation import gettext as _

from tracker.matching.pulls import keys_in_title
from tracker.models.events import Event
from tracker.models.people import Person, name_of
from tracker.models.pulls import Link, PullRequest
from tracker.models.reviews import Remark
from tracker.models.status import Status
from tracker.parsing.ids import sort_key, written_ids
from tracker.parsing.references import mentioned_numbers
from tracker.parsing.titles import is_partial, named_tasks
from tracker.queries.attention.items import AttentionItem, Button, Kind
from tracker.queries.submissions import Submission

MANY_TASKS = 20


def retitled_merges(event: Event, keys: set[str]) -> Iterator[AttentionItem]:
    """``keys`` has the sort keys of the event's tasks."""

    def ids_in(title: str) -> dict[str, str]:
        named = {sort_key(id_): id_ for id_ in named_tasks(title, event.prefix)}
        return {key: named[key] for key in sorted(named.keys() & keys)}

    merged = PullRequest.objects.filter(
        repository__events=event, state=PullRequest.State.MERGED, created_at__gte=event.since
    )
    retitled = merged.filter(is_title_unsure=False).exclude(title=F("counted_title"), other_titles=[])
    for pull in retitled.select_related("repository", "author").order_by("pk"):
        wanted = ids_in(pull.title)
        if wanted.keys() <= (counted := keys_in_title(pull, event.prefix)):
            wanted = ids_in(pull.counted_title)  # It gains nothing, but the edit may have cost it credit.
        ids = written_ids(wanted.values())
        if not wanted.keys() <= counted:
            button = Button("move", _("Count it for No.%(ids)s") % {"ids": ids}, ids, pull=pull)
        elif ids and pull.partial and not is_partial(pull.title):
            button = _done_remedy(ids, pull)
        else:
            continue
        text = _("#%(number)d by %(name)s was merged as “%(old)s”, and then renamed to “%(new)s”.")
        text %= {
            "number": pull.number,
            "name": name_of(pull.author),
            "old": pull.counted_title,
            "new": pull.title,
        }
        subject = f"{pull.pk} {button.do} {button.tasks}"
        yield AttentionItem(Kind.ENDING, subject, text, pull.updated_at, [button], url=pull.url)


def possible_landings(event: Event) -> Iterator[AttentionItem]:
    """Anyone who may triage can add a label, and any author can name a pull request in a commit."""
    unfinished = event.tasks.with_status().filter(status__lt=Status.DONE)
    links = Link.objects.filter(task__in=unfinished.values("pk"), pull__state=PullRequest.State.CLOSED)
    for pull, ids in _ids_by_pull(links.exclude(pull__labels=[], pull__doubted_commit="")).items():
        if pull.doubted_commit:
            text = _(
                "#%(number)d is closed. Commit %(commit)s mentions it, but that commit may be someone "
                "else's work."
            )
        elif pull.has_label("merged", "landed"):
            text = _(
                "#%(number)d is closed and labelled as merged, but no commit on its base branch mentions it."
            )
        else:
            continue
        text %= {"number": pull.number, "commit": pull.doubted_commit[:7]}
        yield AttentionItem(
            Kind.ENDING, str(pull.pk), text, pull.updated_at, [_done_remedy(ids, pull)], pull=pull
        )


def possible_reverts(event: Event) -> Iterator[AttentionItem]:
    """Where the words of a revert are unusual, or may have been added after its merge."""
    merged = PullRequest.objects.filter(
        repository__events=event, state=PullRequest.State.MERGED, is_reverted=False
    )
    reverts = merged.filter(Q(counted_title__icontains="revert") | Q(reverts__isnull=False))
    suspects = {
        (revert.repository_id, number): revert
        for revert in reverts.order_by("number")
        for number in (revert.reverts, *mentioned_numbers(revert.counted_title))
    }
    named = Q(number__in=[number for _repository, number in suspects if number]) | ~Q(doubted_commit="")
    links = Link.objects.filter(task__event=event, pull__in=merged.filter(named))
    for pull, ids in _ids_by_pull(links).items():
        revert = suspects.get((pull.repository_id, pull.number))
        if by := pull.doubted_commit[:7] or (revert and revert != pull and f"#{revert.number}"):
            text = _("#%(number)d may have been reverted by %(by)s.") % {"number": pull.number, "by": by}
            button = Button("unlink", _("Unlink #%(number)d") % {"number": pull.number}, ids, pull=pull)
            yield AttentionItem(
                Kind.ENDING, f"{pull.pk} {by}", text, (revert or pull).updated_at, [button], pull=pull
            )


def _ids_by_pull(links: QuerySet[Link]) -> dict[PullRequest, str]:
    ids_of = defaultdict(list)
    in_order = links.order_by("pull", "task__sort_key")
    for link in in_order.select_related("task", "pull__repository", "pull__author"):
        assert link.pull
        ids_of[link.pull].append(link.task.number)
    return {pull: written_ids(dict.fromkeys(ids)) for pull, ids in ids_of.items()}


def authors_with_many_tasks(event: Event) -> Iterator[AttentionItem]:
    """A pull request that touches every task's file holds them all, whatever the claim limit."""
    held = Link.objects.filter(task__event=event, pull__state=PullRequest.State.OPEN, holds=True)
    counts = held.values("pull__author").annotate(
        count=Count("task", distinct=True), at=Max("pull__created_at")
    )
    for row in counts.filter(count__gt=MANY_TASKS, pull__author__isnull=False).order_by("pull__author"):
        person = Person.objects.get(pk=row["pull__author"])
        text = _("The open pull requests of %(name)s hold %(count)d tasks.")
        text %= {"name": person.handle, "count": row["count"]}
        button = Button("block", _("Block"), person=person)
        yield AttentionItem(Kind.PEOPLE, f"holds {person.pk}", text, row["at"], [button])


def _done_remedy(ids: str, pull: PullRequest) -> Button:
    return Button("done", _("Set No.%(ids)s as done") % {"ids": ids}, ids, pull.author)


def mistyped_titles(waiting: Sequence[Submission]) -> Iterator[AttentionItem]:
    for each in waiting:
        if each.tasks and each.suggested:
            pull, ids = each.pull, written_ids(task.number for task in each.suggested)
            text = _("#%(number)d names No.%(named)s, but it changes the files of No.%(ids)s.")
            text %= {
                "number": pull.number,
                "named": written_ids(task.number for task in each.tasks),
                "ids": ids,
            }
            button = Button("move", _("Count it for No.%(ids)s") % {"ids": ids}, ids, pull=pull)
            yield AttentionItem(
                Kind.UNMATCHED, f"{pull.pk} {ids}", text, pull.created_at, [button], pull=pull
            )


def unconfirmed_reviewers(waiting: Sequence[Submission]) -> Iterator[AttentionItem]:
    """One for each person."""
    verdicts = {
        verdict.person: (each.pull, verdict)
        for each in waiting
        for verdict in each.conversation.unconfirmed_verdicts
    }
    for person, (pull, verdict) in verdicts.items():
        if verdict.kind == Remark.Kind.APPROVED:
            text = _("%(name)s approved #%(number)d. GitHub did not confirm that this person is a reviewer.")
        else:
            text = _(
                "%(name)s asked for changes in #%(number)d. "
                "GitHub did not confirm that this person is a reviewer."
            )
        text %= {"name": person.handle, "number": pull.number}
        button = Button("reviewer", _("Confirm as a reviewer"), person=person)
        yield AttentionItem(Kind.REVIEWER, str(person.pk), text, verdict.at, [button], pull=pull)
