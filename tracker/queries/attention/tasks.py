"""Items about single tasks: typed names and ticks, stale claims, flags and outdated statuses."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import Exists, F, OuterRef
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from tracker.models import Activity, Claim, Event, Person, PullRequest, Reminder, Status, TrackingIssue
from tracker.models.people import name_of
from tracker.queries.attention.items import AttentionItem, AttentionKind, Button, done_button
from tracker.queries.issue_rows import TICK, open_offers
from tracker.queries.naming import named
from tracker.queries.task_states import cached_task_states


def typed_names(event: Event) -> Iterator[AttentionItem]:
    """Yields an item for each name or tick in the tracking issue that was not followed."""
    for issue in TrackingIssue.objects.filter(event=event).exclude(offers={}):
        states = {state.task: state for state in cached_task_states(event)}
        for task, marks in open_offers(issue).items():
            participants = states[task].participants if task in states else []
            holders = [one.person.handle for one in participants if one.person and one.has_claim]
            for mark in sorted(marks):
                button = Button("assign", _("Assign"), task.number, Person(login=mark))
                if mark == TICK:
                    text = _("The tracking issue says that task %(id)s is done, but here it is not.")
                    logins = sorted(marks - {TICK})
                    person = Person(login=logins[0]) if len(logins) == 1 else None
                    button = done_button(task.number, named(event, [task]), person)
                elif holders:
                    text = _("Someone added %(name)s to the row of task %(id)s, but %(holders)s claimed it.")
                else:
                    text = _(
                        "Someone added %(name)s to the row of task %(id)s, but that person has not claimed "
                        "the task."
                    )
                text %= {
                    "name": mark,
                    "id": named(event, [task], is_bare=True),
                    "holders": ", ".join(holders),
                }
                at = max(issue.imported_at, datetime.fromisoformat(issue.offers[task.number][mark]))
                yield AttentionItem(AttentionKind.ISSUE, f"{task.pk} {mark}", text, at, [button], task)


def stale_claims(event: Event) -> Iterator[AttentionItem]:
    stale = Reminder.objects.filter(task__event=event, is_stale=True).select_related("task", "person")
    has_claim = Exists(Claim.objects.live().filter(task=OuterRef("task"), person=OuterRef("person")))
    for reminder in stale.filter(has_claim):
        task = reminder.task
        text = _("%(name)s has had no recent activity on task %(id)s.")
        text %= {"name": reminder.person.handle, "id": named(event, [task], is_bare=True)}
        button = Button("release", pgettext("by an organizer", "Release"), task.number, reminder.person)
        yield AttentionItem(AttentionKind.STALE, str(reminder.pk), text, reminder.idle_since, [button], task)


def flags(event: Event) -> Iterator[AttentionItem]:
    flagged = event.activity.filter(verb=Activity.Verb.FLAGGED, task__in=event.tasks.not_withdrawn())
    flagged = flagged.exclude(person__in=Person.objects.blocked_from(event))
    for flag in flagged.select_related("task", "person"):
        assert flag.task
        text = _("%(name)s flagged task %(id)s: %(reason)s")
        text %= {
            "name": name_of(flag.person),
            "id": named(event, [flag.task], is_bare=True),
            "reason": flag.reason,
        }
        button = Button("withdraw", _("Withdraw the task"), flag.task.number)
        yield AttentionItem(AttentionKind.FLAGGED, str(flag.pk), text, flag.at, [button], flag.task)


def outdated_statuses(event: Event) -> Iterator[AttentionItem]:
    """Yields an item for each status set by hand that hides a later merge, and with it someone's credit."""
    statuses = event.activity.filter(
        verb=Activity.Verb.STATUS, ruling__undone_at=None, task__pinned_status__lt=Status.DONE
    )
    later_merges = Activity.objects.filter(
        task=OuterRef("task"), verb=Activity.Verb.MERGED, pk__gt=OuterRef("pk")
    )
    statuses = statuses.filter(Exists(later_merges))
    # Setting a task to Open unlinks its pull requests. GitHub's times are whole seconds.
    unlinks = event.activity.filter(
        verb=Activity.Verb.UNLINK,
        ruling__parent__status=Status.OPEN,
        ruling__undone_at=None,
        pull__state=PullRequest.State.MERGED,
        pull__closed_at__gt=F("at") - timedelta(seconds=1),
    )
    for activity in (*statuses.select_related("task"), *unlinks.select_related("task")):
        assert activity.task
        text = _("A pull request for task %(id)s was merged after an organizer set the task's status.")
        text %= {"id": named(event, [activity.task], is_bare=True)}
        button = Button("undo", _("Undo"), ruling=activity.ruling_id)
        yield AttentionItem(
            AttentionKind.PINNED, str(activity.pk), text, activity.at, [button], activity.task
        )
