"""What reviewers decide about a pull request."""

from collections.abc import Iterable

from django.db import transaction
from django.utils.translation import gettext as _

from tracker.actions import Refused, checked_reason, lock, require_reviewer, touch_only
from tracker.models import (
    Assignment,
    Event,
    Finding,
    Person,
    PullRequest,
    Run,
)


@transaction.atomic
def assign(*, actor: Person, event: Event, pull: PullRequest, reviewer: Person | None) -> None:
    """Take it, hand it over, or with no reviewer drop it."""
    require_reviewer(actor, event)
    lock(event)
    _refuse_the_author(reviewer, pull)
    reviewer = reviewer and reviewer_among(event, [reviewer])
    Assignment.objects.update_or_create(event=event, pull=pull, defaults={"reviewer": reviewer})
    touch_only(event, pulls=[pull.pk])


@transaction.atomic
def dismiss(*, actor: Person, event: Event, pull: PullRequest, fingerprint: str, reason: str) -> None:
    require_reviewer(actor, event)
    _refuse_the_author(actor, pull)
    lock(event)
    reason = checked_reason(reason)
    findings = Finding.objects.filter(run__in=Run.objects.current().filter(pull=pull))
    if fingerprint not in findings.values_list("fingerprint", flat=True):
        raise Refused("no_finding", _("That finding is gone. The author may have pushed."))
    event.dismissals.update_or_create(
        pull=pull, fingerprint=fingerprint, defaults={"person": actor, "reason": reason}
    )
    touch_only(event, pulls=[pull.pk])


@transaction.atomic
def restore(*, actor: Person, event: Event, pull: PullRequest, fingerprint: str) -> None:
    require_reviewer(actor, event)
    _refuse_the_author(actor, pull)
    lock(event)
    event.dismissals.filter(pull=pull, fingerprint=fingerprint.replace("\0", "")).delete()
    touch_only(event, pulls=[pull.pk])


def reviewer_among(event: Event, people: Iterable[Person]) -> Person:
    if not (reviewer := next(filter(event.is_reviewed_by, people), None)):
        raise Refused("no_reviewer", _("Choose one of the event's reviewers."))
    return reviewer


def _refuse_the_author(person: Person | None, pull: PullRequest) -> None:
    if person and person == pull.author:
        raise Refused("own_pull", _("An author cannot review their own pull request."))
