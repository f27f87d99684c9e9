"""Items about the event as a whole: its sync, its tracking issue, its visibility and its team."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from tracker.models import Activity, Event, TrackingIssue
from tracker.models.people import name_of
from tracker.queries.attention.items import AttentionItem, AttentionKind, Button
from tracker.queries.problems import failures_of


def sync_failures(event: Event) -> list[AttentionItem]:
    buttons = [Button("retry", _("Retry now"))]
    return [
        AttentionItem(AttentionKind.SYNC, "", failure.text, failure.retry_at, buttons)
        for failure in failures_of(event)
    ]


def unreadable_task_list(event: Event) -> Iterator[AttentionItem]:
    for issue in TrackingIssue.objects.filter(event=event).exclude(rows_problem=""):
        text = _("The tasks cannot be updated from the tracking issue: %(reason)s")
        text %= {"reason": issue.rows_problem}
        yield AttentionItem(
            AttentionKind.ISSUE,
            issue.rows_problem,
            text,
            issue.imported_at,
            url=issue.url,
            offers_import=True,
        )


def kept_private(event: Event) -> Iterator[AttentionItem]:
    """Yields an item if the event was kept private, and no private repository is left in it."""
    if not event.is_private:
        return
    activity = event.activity.filter(verb=Activity.Verb.KEPT_PRIVATE).order_by("pk").last()
    if activity and not event.repositories.filter(private=True).exists():
        text = _(
            "Only the team sees this event, because a part of it was private. "
            "You can make it public in Settings."
        )
        yield AttentionItem(AttentionKind.PRIVATE, str(activity.pk), text, activity.at)


def unknown_members(event: Event) -> Iterator[AttentionItem]:
    for activity in event.activity.filter(verb=Activity.Verb.NOT_ON_GITHUB).select_related("person"):
        text = _(
            "The login %(name)s does not exist on GitHub, so it is not on the team. Add the correct login."
        )
        text %= {"name": name_of(activity.person)}
        yield AttentionItem(AttentionKind.PEOPLE, str(activity.pk), text, activity.at)
