"""Links pull requests again when their authors' claims have changed.

A job looks for such changes, so that a claim costs nothing more, wherever it is made.
"""

from collections import defaultdict
from hashlib import sha256

from django.db import transaction

from tracker.actions.base import lock
from tracker.actions.github.links import relink_each
from tracker.matching.claims import claim_facts
from tracker.models import Claim, Event, PullRequest
from tracker.models.pulls import WeighedClaims


def follow_claims(event: Event) -> None:
    if event.closed_at or _digests(event) == _weighed(event):
        return
    with transaction.atomic():
        event = lock(event)
        now, before = _digests(event), _weighed(event)
        people = {int(person) for person, _digest in now.items() ^ before.items()}
        pulls = PullRequest.objects.filter(repository__events=event, created_at__gte=event.since)
        by_title = pulls.filter(links__task__event=event, links__evidence=["title"])
        relink_each(event, pulls.filter(author__in=people).exclude(pk__in=by_title))
        WeighedClaims.objects.update_or_create(event=event, defaults={"digests": now})


def _weighed(event: Event) -> dict[str, str]:
    return WeighedClaims.objects.filter(event=event).values_list("digests", flat=True).first() or {}


def _digests(event: Event) -> dict[str, str]:
    """Returns a digest of each person's claims, by that person's primary key."""
    claims = defaultdict(list)
    for claim in claim_facts(Claim.objects.filter(task__event=event)):
        claims[str(claim.person)].append(repr(claim))
    # An issue that closes can confirm a description that was first read long after the merge.
    unsure = event.suggestions.filter(pull__is_body_unsure=True, pull__author__isnull=False)
    rows = unsure.order_by("task").values_list("pull__author", "task__issue_closed_at")
    for author, closed_at in rows.filter(task__issue_closed_at__isnull=False):
        claims[str(author)].append(str(closed_at))
    return {person: sha256(" ".join(own).encode()).hexdigest()[:16] for person, own in claims.items()}
