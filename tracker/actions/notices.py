"""Sends notices to people: on the site, and by email if they want it."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from django.conf import settings
from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from tracker.actions import job_queue
from tracker.jobs.kinds import JobKind
from tracker.models import Claim, Notice, Person, Task


def notify(
    kind: Notice.Kind, recipients: Iterable[tuple[Person, Task]], at: datetime | None = None
) -> list[Notice]:
    """Creates and returns a notice for each person and task, and requests the emails."""
    now = at or timezone.now()
    notices = Notice.objects.bulk_create(
        Notice(
            person=person,
            task=task,
            kind=kind,
            at=now,
            owes_email=bool(settings.SENDS_EMAIL and person.email),
        )
        for person, task in recipients
    )
    job_queue.request(JobKind.EMAIL, {notice.person_id for notice in notices if notice.owes_email})
    return notices


def tell_holders(withdrawn: Sequence[Task]) -> None:
    """Tells everyone who has claimed one of these tasks that it was withdrawn."""
    claims = Claim.objects.live().filter(task__in=withdrawn).select_related("person", "task")
    notify(Notice.Kind.WITHDRAWN, [(claim.person, claim.task) for claim in claims])


def mark_delivered(notices: Sequence[Notice], **fields: bool) -> None:
    """Records when the notices first reached their person, and sets any other fields given."""
    delivered_at = Coalesce("delivered_at", Value(timezone.now()))
    Notice.objects.filter(pk__in=[notice.pk for notice in notices]).update(
        delivered_at=delivered_at, **fields
    )


@transaction.atomic
def take_emails(person: Person) -> list[Notice]:
    """Returns the person's notices that need an email, and marks them as sent.

    They are marked before sending, so a crash may lose an email but never repeats one.
    """
    unsent = person.notices.filter(owes_email=True).select_for_update(of=["self"])
    notices = list(unsent.select_related("task__event").order_by("pk"))
    set_needs_email(notices, is_needed=False)
    return notices


def set_needs_email(notices: Sequence[Notice], *, is_needed: bool) -> None:
    """Sets whether these notices still need an email."""
    Notice.objects.filter(pk__in=[notice.pk for notice in notices]).update(owes_email=is_needed)


def set_email(*, person: Person, email: str, language: str = "") -> None:
    """Stores an address that the person has confirmed. An empty address turns emails off."""
    Person.objects.filter(pk=person.pk).update(email=email, language=language)
