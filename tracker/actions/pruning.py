"""Deletes old data that nobody looks at any more."""

from datetime import timedelta

from django.contrib.sessions.backends.db import SessionStore
from django.db import transaction
from django.utils import timezone

from tracker.models import Delivery, Draft, Picture, Preview, Run, Write

DRAFTS_KEPT = timedelta(days=1)
DELIVERIES_KEPT = timedelta(days=7)
HISTORY_KEPT = timedelta(days=90)


@transaction.atomic
def prune() -> None:
    """Deletes old deliveries, drafts, writes, previews and sessions. Findings, claims and activity stay."""
    now = timezone.now()
    Delivery.objects.filter(at__lt=now - DELIVERIES_KEPT).delete()
    Draft.objects.filter(created_at__lt=now - DRAFTS_KEPT).delete()
    Write.objects.filter(at__lt=now - HISTORY_KEPT).delete()
    Write.objects.filter(at__lt=now - DELIVERIES_KEPT, owes_repair=False).update(
        body_read="", body_written="", digest_written=""
    )
    old_runs = Run.objects.filter(finished_at__lt=now - HISTORY_KEPT, pull__updated_at__lt=now - HISTORY_KEPT)
    for model in (Preview, Picture):
        model.objects.filter(run__in=old_runs).delete()
    SessionStore.clear_expired()
