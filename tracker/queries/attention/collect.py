"""What an organizer has to look at, each with the ruling that would settle it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import partial

from django.db.models import Exists, F, OuterRef
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from tracker import refusals
from tracker.matching.pulls import unknown_ids
from tracker.models.activity import Activity
from tracker.models.claims import Claim
from tracker.models.events import Event, TrackingIssue
from tracker.models.notices import Notice, Reminder
from tracker.models.people import Person, name_of
from tracker.models.pulls import Link, PullRequest
from tracker.models.rulings import Ruling
from tracker.models.status import Status
from tracker.parsing.ids import sort_key, written_ids
from tracker.parsing.titles import named_tasks, nearly_named_tasks
from tracker.queries.attention import pulls as doubts
from tracker.queries.attention.items import AttentionItem, Button, Kind
from tracker.queries.cache import cached
from tracker.queries.open_pulls import cached_submissions
from tracker.queries.problems import failures_of
from tracker.queries.submissions import Submission
from tracker.queries.task_states import TaskState, cached_task_states
from tracker.queries.typed_names import names_without_work

_MOST_COMMENTS = 5  # of one person


def attention_items(event: Event, organizer: Person) -> list[AttentionItem]:
    """Returns all that is not dealt with yet.

    It is not cached: it also depends on the clock, on other events, and on pull requests that are not linked.
    """
    retry = [Button("retry", _("Retry now"))]
    items = [
        AttentionItem(Kind.SYNC, "", failure.text, failure.retry_at, retry) for failure in failures_of(event)
    ]
    if not event.closed_at:
        dealt_with = set(event.rulings.in_force().exclude(matter="").values_list("matter", flat=True))
        items += [item for item in _all_items(event, organizer) if item.key not in dealt_with]
    return items


def _all_items(event: Event, organizer: Person) -> list[AttentionItem]:
    waiting, keys = cached_submissions(event), {state.task.sort_key for state in cached_task_states(event)}
    return [
        *_unfollowed_edit(event),
        *_typed_names(event),
        *_kept_private(event),
        *_unknown_members(event),
        *_floods(event),
        *doubts.retitled_merges(event, keys),
        *doubts.possible_landings(event),
        *doubts.possible_reverts(event),
        *doubts.authors_with_many_tasks(event),
        *doubts.unconfirmed_reviewers(waiting),
        *doubts.mistyped_titles(waiting),
        *_stale_claims(event),
        *_collisions(waiting),
        *_titles(event, waiting, keys),
        *_comments(event, keys),
        *_flags(event),
        *_scanned_tasks(event),
        *_overtaken_rulings(event),
        *overdue_reviews(waiting, organizer),
    ]


def overdue_reviews(waiting: Sequence[Submission], organizer: Person) -> Iterator[AttentionItem]:
    for each in (each for each in waiting if each.is_overdue):
        pull = each.pull
        text = _("#%(number)d has waited too long for a review.") % {"number": pull.number}
        text += f" ({each.reviewer})" * bool(each.reviewer)
        can_take = organizer != pull.author and organizer.handle.lower() != each.reviewer.lower()
        buttons = [Button("take", _("Assign to me"), pull=pull)] * can_take
        yield AttentionItem(
            Kind.OVERDUE, f"{pull.pk}:{each.since.timestamp():.0f}", text, each.since, buttons, pull=pull
        )


def scan_disagreement(state: TaskState) -> Notice.Kind | None:
    """Where a task's status and its latest scan disagree."""
    task, finisher = state.task, state.finisher
    if task.is_fixed and not state.status.is_settled and state.status != Status.PARTLY_DONE:
        return Notice.Kind.FIXED_ELSEWHERE
    is_merged = state.status == Status.DONE and task.pinned_status is None
    is_later = finisher and finisher.finish and task.rescanned_at and finisher.finish.at <= task.rescanned_at
    return Notice.Kind.NOT_FIXED if task.is_fixed is False and is_merged and is_later else None


def _unfollowed_edit(event: Event) -> Iterator[AttentionItem]:
    for issue in TrackingIssue.objects.filter(event=event).exclude(rows_problem=""):
        text = _("The tasks cannot be updated from the tracking issue: %(reason)s") % {
            "reason": issue.rows_problem
        }
        yield AttentionItem(Kind.ISSUE, issue.rows_problem, text, issue.imported_at, url=issue.url)


def _typed_names(event: Event) -> Iterator[AttentionItem]:
    for issue in TrackingIssue.objects.filter(event=event).exclude(typed_names={}):
        for task, logins in names_without_work(issue).items():
            for login in sorted(logins):
                text = _(
                    "Someone added %(name)s to the row of task %(id)s, but that person has not claimed "
                    "the task."
                )
                button = Button("assign", _("Assign"), task.number, Person(login=login))
                text %= {"name": login, "id": task.number}
                yield AttentionItem(Kind.ISSUE, f"{task.pk} {login}", text, issue.imported_at, [button], task)


def _unknown_members(event: Event) -> Iterator[AttentionItem]:
    for row in event.activity.filter(verb=Activity.Verb.NOT_ON_GITHUB).select_related("person"):
        text = _(
            "The login %(name)s does not exist on GitHub, so it is not on the team. Add the correct login."
        )
        yield AttentionItem(Kind.PEOPLE, str(row.pk), text % {"name": name_of(row.person)}, row.at)


def _floods(event: Event) -> Iterator[AttentionItem]:
    rows = event.activity.filter(verb=Activity.Verb.FLOODED).exclude(
        person__in=Person.objects.blocked_from(event)
    )
    for row in {row.person: row for row in rows.select_related("person").order_by("pk")}.values():
        text = _("%(name)s wrote too many claim comments in one hour, so some were not read.")
        button = Button("block", _("Block"), person=row.person)
        yield AttentionItem(Kind.PEOPLE, str(row.pk), text % {"name": name_of(row.person)}, row.at, [button])


def _kept_private(event: Event) -> Iterator[AttentionItem]:
    kept = event.is_private and event.activity.filter(verb=Activity.Verb.KEPT_PRIVATE).order_by("pk").last()
    if kept and not event.repositories.filter(private=True).exists():
        text = _(
            "Only the team sees this event, because a part of it was private. "
            "You can make it public in Settings."
        )
        yield AttentionItem(Kind.PRIVATE, str(kept.pk), text, kept.at)


def _stale_claims(event: Event) -> Iterator[AttentionItem]:
    stale = Reminder.objects.filter(task__event=event, is_stale=True).select_related("task", "person")
    is_held = Exists(Claim.objects.live().filter(task=OuterRef("task"), person=OuterRef("person")))
    for each in stale.filter(is_held):
        text = _("%(name)s has had no recent activity on task %(id)s.")
        text %= {"name": each.person.handle, "id": each.task.number}
        button = Button("release", pgettext("by an organizer", "Release"), each.task.number, each.person)
        yield AttentionItem(Kind.STALE, str(each.pk), text, each.idle_since, [button], each.task)


def _collisions(waiting: Sequence[Submission]) -> Iterator[AttentionItem]:
    """Told once, on the later pull request."""
    for each in waiting:
        pull = each.pull
        for rival in each.collisions:
            if rival.pull and (rival.pull.created_at, rival.pull.pk) > (pull.created_at, pull.pk):
                continue
            ids = written_ids(task.number for task in rival.tasks)
            named = written_ids(task.number for task in rival.tasks if task in each.tasks)
            facts = {"number": pull.number, "author": name_of(pull.author), "name": name_of(rival.person)}
            facts |= {
                "what": f"No.{ids}" if ids else rival.paths[0],
                "other": rival.pull and rival.pull.number,
            }
            buttons = [Button("unlink", _("Unlink #%(number)d") % facts, named, pull=pull)] * bool(named)
            if rival.pull:
                text = _("#%(number)d by %(author)s and #%(other)d by %(name)s are both for %(what)s.")
            else:
                text = _("#%(number)d by %(author)s is for %(what)s, which %(name)s has claimed.")
                buttons.insert(0, Button("release", _("Release %(name)s's claim") % facts, ids, rival.person))
            subject = f"{pull.pk}:{rival.pull.pk if rival.pull else facts['name']}"
            yield AttentionItem(Kind.COLLISION, subject, text % facts, pull.created_at, buttons, pull=pull)


def _titles(event: Event, waiting: Sequence[Submission], keys: set[str]) -> Iterator[AttentionItem]:
    misnumbered = cached(event, "unknown ids", partial(_unknown_ids, event, keys))
    strays = event.intake.exclude(Exists(Link.objects.filter(pull=OuterRef("pull")))).values_list(
        "pull", flat=True
    )
    ruled = event.rulings.in_force().exclude(kind=Ruling.Kind.IGNORE).values_list("pull", flat=True)
    pulls = PullRequest.objects.filter(pk__in={*misnumbered, *strays} - set(ruled)).select_related(
        "repository"
    )
    by_pk = {each.pull.pk: each for each in waiting}
    for pull in pulls.exclude(state=PullRequest.State.CLOSED).order_by("pk"):
        if len(pull.titles) > 1 and any(named_tasks(title, event.prefix) for title in pull.titles):
            continue  # It was renamed after its merge, which is a matter of its own.
        facts = {"number": pull.number, "title": pull.title}
        if unknown := misnumbered.get(pull.pk):
            text = _("#%(number)d names No.%(ids)s, which this event does not have.")
            buttons = [Button("link", _("Link"), pull=pull)]
            text %= facts | {"ids": written_ids(unknown)}
            yield AttentionItem(Kind.UNKNOWN, f"pull {pull.pk}", text, pull.created_at, buttons, pull=pull)
        else:
            near = (id_ for id_ in nearly_named_tasks(pull.title, event.prefix) if sort_key(id_) in keys)
            suggested = by_pk[pull.pk].suggested if pull.pk in by_pk else []
            ids = written_ids([task.number for task in suggested] or near)
            buttons = [
                Button("link", _("Link to No.%(ids)s") % {"ids": ids} if ids else _("Link"), ids, pull=pull)
            ]
            text = _("#%(number)d names no task: %(title)s") % facts
            yield AttentionItem(Kind.UNMATCHED, str(pull.pk), text, pull.created_at, buttons, pull=pull)


def _unknown_ids(event: Event, keys: set[str]) -> dict[int, list[str]]:
    titles = PullRequest.objects.of(event).values_list("pk", "title")
    return {pk: unknown for pk, title in titles if (unknown := unknown_ids(title, event.prefix, keys))}


def _comments(event: Event, keys: set[str]) -> Iterator[AttentionItem]:
    """A person's later sign-up that was understood settles what they wrote before."""
    unblocked = event.commands.exclude(person__in=Person.objects.blocked_from(event))
    troubled = set(unblocked.exclude(unclear=False, refusals={}).values_list("person", flat=True))
    commands = list(
        event.commands.filter(person__in=troubled).select_related("person").order_by("comment_id")
    )
    understood = {c.person_id: c.comment_id for c in commands if c.intents and not (c.unclear or c.refusals)}
    issue_url = event.issue.url if commands else ""
    shown: Counter[int] = Counter()  # by person
    for command in (each for each in commands[::-1] if each.comment_id > understood.get(each.person_id, -1)):
        if shown[command.person_id] >= _MOST_COMMENTS:
            continue
        unknown = [id_ for id_, code in command.refusals.items() if code == refusals.TASK_UNKNOWN.code]
        facts = {
            "name": command.person.handle,
            "ids": written_ids(i for i in unknown if sort_key(i) not in keys),
        }
        if facts["ids"]:
            kind, text = (
                Kind.UNKNOWN,
                _("%(name)s tried to claim No.%(ids)s, which this event does not have."),
            )
        elif command.unclear or unknown:
            kind, text = Kind.UNCLEAR, _("A claim comment by %(name)s could not be understood.")
        else:
            continue
        shown[command.person_id] += 1
        buttons = [Button("assign", _("Assign"), person=command.person)]
        url = issue_url and f"{issue_url}#issuecomment-{command.comment_id}"
        yield AttentionItem(
            kind, f"comment {command.comment_id}", text % facts, command.updated_at, buttons, url=url
        )


def _flags(event: Event) -> Iterator[AttentionItem]:
    flags = event.activity.filter(verb=Activity.Verb.FLAGGED, task__in=event.tasks.not_withdrawn())
    for flag in flags.exclude(person__in=Person.objects.blocked_from(event)).select_related("task", "person"):
        assert flag.task
        text = _("%(name)s flagged task %(id)s: %(reason)s")
        text %= {"name": name_of(flag.person), "id": flag.task.number, "reason": flag.reason}
        button = Button("withdraw", _("Withdraw the task"), flag.task.number)
        yield AttentionItem(Kind.FLAGGED, str(flag.pk), text, flag.at, [button], flag.task)


def _scanned_tasks(event: Event) -> Iterator[AttentionItem]:
    for state in cached_task_states(event):
        task = state.task
        if not (task.rescanned_at and (surprise := scan_disagreement(state))):
            continue
        buttons = [Button("withdraw", _("Withdraw the task"), task.number)]
        if surprise == Notice.Kind.NOT_FIXED:
            merged = PullRequest.objects.filter(links__task=task, state=PullRequest.State.MERGED).distinct()
            label = _("Unlink #%(number)d")
            buttons = [Button("unlink", label % {"number": p.number}, task.number, pull=p) for p in merged]
        text = Notice(task=task, kind=surprise).text
        yield AttentionItem(Kind.SCAN, f"{surprise} {task.pk}", text, task.rescanned_at, buttons, task)


def _overtaken_rulings(event: Event) -> Iterator[AttentionItem]:
    """A status that was set hides a later merge, and with it someone's credit."""
    pins = event.activity.filter(
        verb=Activity.Verb.STATUS, ruling__undone_at=None, task__pinned_status__lt=Status.DONE
    )
    since = Activity.objects.filter(task=OuterRef("task"), verb=Activity.Verb.MERGED, pk__gt=OuterRef("pk"))
    # Setting a task to Open unlinks its pull requests. GitHub's times are whole seconds.
    unlinks = event.activity.filter(
        verb=Activity.Verb.UNLINK,
        ruling__parent__status=Status.OPEN,
        ruling__undone_at=None,
        pull__state=PullRequest.State.MERGED,
        pull__closed_at__gt=F("at") - timedelta(seconds=1),
    )
    for pin in (*pins.filter(Exists(since)).select_related("task"), *unlinks.select_related("task")):
        assert pin.task
        text = _("A pull request for task %(id)s was merged after an organizer set the task's status.") % {
            "id": pin.task.number
        }
        yield AttentionItem(
            Kind.PINNED,
            str(pin.pk),
            text,
            pin.at,
            [Button("undo", _("Undo"), ruling=pin.ruling_id)],
            pin.task,
        )
