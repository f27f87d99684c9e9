"""What reviewers and organizers decide about a pull request."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker.actions import Refused, lock, require_organizer, require_reviewer, touch
from tracker.actions.links import relink
from tracker.models import (
    Activity,
    Assignment,
    Event,
    Finding,
    Link,
    Person,
    PullRequest,
    Run,
)
from tracker.parsing.ids import UnreadableIds, read_ids

MAX_REASON = 500


@transaction.atomic
def assign(*, actor: Person, event: Event, pull: PullRequest, reviewer: Person | None) -> None:
    """Take it, hand it over, or with no reviewer drop it."""
    require_reviewer(actor, event)
    lock(event)
    _refuse_the_author(reviewer, pull)
    if reviewer and not event.is_reviewed_by(reviewer):
        raise Refused("no_reviewer", _("Choose one of the event's reviewers."))
    Assignment.objects.update_or_create(event=event, pull=pull, defaults={"reviewer": reviewer})
    touch(event)


@transaction.atomic
def dismiss(*, actor: Person, event: Event, pull: PullRequest, fingerprint: str, reason: str) -> None:
    require_reviewer(actor, event)
    _refuse_the_author(actor, pull)
    lock(event)
    reason = " ".join(reason.replace("\0", "").split())
    if not 0 < len(reason) <= MAX_REASON:
        raise Refused("no_reason", _("Give a reason of at most %(most)d characters.") % {"most": MAX_REASON})
    findings = Finding.objects.filter(run__in=Run.objects.current().filter(pull=pull))
    if fingerprint not in findings.values_list("fingerprint", flat=True):
        raise Refused("no_finding", _("That finding is gone. The author may have pushed."))
    event.dismissals.update_or_create(
        pull=pull, fingerprint=fingerprint, defaults={"person": actor, "reason": reason}
    )
    touch(event)


@transaction.atomic
def restore(*, actor: Person, event: Event, pull: PullRequest, fingerprint: str) -> None:
    require_reviewer(actor, event)
    _refuse_the_author(actor, pull)
    lock(event)
    event.dismissals.filter(pull=pull, fingerprint=fingerprint.replace("\0", "")).delete()
    touch(event)


@transaction.atomic
def link_pull(*, actor: Person, event: Event, pull: PullRequest, typed: str) -> tuple[str, ...]:
    """An organizer's ruling, in place of any earlier one. No title and no sync undoes it."""
    require_organizer(actor, event)
    event = lock(event)
    try:
        ids = read_ids(typed) if typed else ()
    except UnreadableIds:
        ids = None
    if ids is None or len(tasks := list(event.tasks.with_ids(*ids))) != len(ids):
        raise Refused("unknown_task", _("Type only this event's task numbers, like 8, 28-30."))
    links = Link.objects.filter(task__event=event, pull=pull)
    undone = list(links.filter(is_ruling=True).exclude(task__in=tasks).values_list("task", flat=True))
    links.filter(is_ruling=True, task__in=undone).delete()
    added = {task.pk for task in tasks} - set(links.values_list("task", flat=True))
    Link.objects.bulk_create(Link(task_id=task, pull=pull, is_ruling=True) for task in sorted(added))
    Activity.objects.bulk_create(
        Activity(task_id=task, verb=verb, person=actor, pull=pull, at=timezone.now())
        for verb, changed in ((Activity.Verb.LINKED, added), (Activity.Verb.UNLINKED, undone))
        for task in sorted(changed)
    )
    relink(event, [PullRequest.objects.get(pk=pull.pk)])
    touch(event)
    return ids


def _refuse_the_author(person: Person | None, pull: PullRequest) -> None:
    if person and person == pull.author:
        raise Refused("own_pull", _("An author cannot review their own pull request."))
