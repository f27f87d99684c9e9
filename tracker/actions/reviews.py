"""Stores what reviewers decide: who reviews a pull request, and which findings are dismissed."""

from collections.abc import Iterable, Sequence

from django.db import transaction

from tracker import refusals
from tracker.actions.base import lock, mark_changed
from tracker.actions.permissions import require_reviewer
from tracker.forms.inputs import checked_reason
from tracker.models import Assignment, Dismissal, Event, Finding, Person, PullRequest, Run


@transaction.atomic
def set_reviewer(*, actor: Person, event: Event, pull: PullRequest, reviewer: Person | None) -> None:
    """Assigns the pull request to the reviewer, or to nobody if ``reviewer`` is None."""
    require_reviewer(actor, event)
    lock(event)
    _refuse_the_author(reviewer, pull)
    if reviewer:
        reviewer = reviewer_among(event, [reviewer])
    Assignment.objects.update_or_create(event=event, pull=pull, defaults={"reviewer": reviewer})
    mark_changed(event)


@transaction.atomic
def dismiss(*, actor: Person, event: Event, pull: PullRequest, fingerprint: str, reason: str) -> None:
    require_reviewer(actor, event)
    _refuse_the_author(actor, pull)
    lock(event)
    reason = checked_reason(reason)
    findings = Finding.objects.filter(run__in=Run.objects.current().filter(pull=pull))
    finding = findings.filter(fingerprint=fingerprint.replace("\0", "")).first()
    if not finding:
        raise refusals.FINDING_GONE()
    event.dismissals.update_or_create(
        pull=pull,
        fingerprint=fingerprint,
        defaults={"person": actor, "reason": reason, "places": finding.places},
    )
    mark_changed(event)


@transaction.atomic
def restore(*, actor: Person, event: Event, pull: PullRequest, fingerprint: str) -> None:
    """Undoes the dismissal of a finding."""
    require_reviewer(actor, event)
    _refuse_the_author(actor, pull)
    lock(event)
    event.dismissals.filter(pull=pull, fingerprint=fingerprint.replace("\0", "")).delete()
    mark_changed(event)


def carry_dismissals(event: Event, pull: PullRequest, findings: Sequence[Finding], earlier: set[str]) -> None:
    """Dismisses each finding whose fingerprint is new, but whose places were all dismissed before.

    ``earlier`` has the fingerprints of the previous run. Hold the event's lock.
    """
    dismissals = {dismissal.fingerprint: dismissal for dismissal in event.dismissals.filter(pull=pull)}
    by_fingerprint = {finding.fingerprint: finding for finding in findings}
    orphans: dict[str, Dismissal] = {}  # dismissals whose finding is gone, by place
    for fingerprint, dismissal in dismissals.items():
        if fingerprint not in by_fingerprint:
            orphans |= dict.fromkeys(dismissal.places, dismissal)
        elif not dismissal.places:
            dismissal.places = by_fingerprint[fingerprint].places
            dismissal.save(update_fields=["places"])
    replaced = set()
    for finding in by_fingerprint.values():
        is_new = finding.fingerprint not in earlier and finding.fingerprint not in dismissals
        if is_new and finding.places and orphans.keys() >= set(finding.places):
            old = orphans[finding.places[0]]
            event.dismissals.create(
                pull=pull,
                fingerprint=finding.fingerprint,
                places=finding.places,
                person_id=old.person_id,
                reason=old.reason,
            )
            replaced |= {orphans[place].pk for place in finding.places}
    if replaced:
        event.dismissals.filter(pk__in=replaced).delete()


def reviewer_among(event: Event, people: Iterable[Person]) -> Person:
    """Returns the first of these people who may review the event. Refuses if none may."""
    for person in people:
        if event.is_reviewed_by(person):
            return person
    raise refusals.CHOOSE_REVIEWER()


def _refuse_the_author(person: Person | None, pull: PullRequest) -> None:
    if person and person == pull.author:
        raise refusals.OWN_PULL()
