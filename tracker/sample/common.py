"""What all sample events share: made-up accounts, and an event that never reaches GitHub."""

from collections.abc import Sequence

from tracker.actions.importing.lists import ImportSource, import_list
from tracker.github.snapshots import Account
from tracker.jobs.kinds import Subject, kinds_about
from tracker.models import Event, Job, Repository

MAINTAINER = Account(-1000, "sample-maintainer")


def account_of(number: int) -> Account:
    """Returns a made-up account. GitHub has no negative ids, so nobody can sign in with it."""
    return Account(-number, f"sample-writer-{number}")


def create_event(slug: str, source: ImportSource, repositories: Sequence[Repository]) -> Event:
    event = import_list(actor=None, slug=slug, source=source).event
    event.is_sample = True
    event.save(update_fields=["is_sample"])
    Job.objects.filter(kind__in=kinds_about(Subject.EVENT), subject=event.pk).delete()
    event.repositories.add(*repositories)
    return event
