"""Reading one open pull request's reviews and comments. Every request is conditional."""

from contextlib import suppress

from tracker.actions.details import store_details
from tracker.actions.pulls import hide_pull, store_pulls
from tracker.github.client import Client
from tracker.github.errors import NotFound
from tracker.github.snapshots import RemarkSnapshot
from tracker.models import PullRequest, Remark
from tracker.models.outbox import has_credentials
from tracker.sync.repositories import read_repository


def read_details(client: Client, pull: PullRequest) -> None:
    name, etags = pull.repository.name, dict(pull.etags)
    try:
        details, etags["pull"] = client.details(name, pull.number, etags.get("pull", ""))
    except NotFound:
        read_repository(client, pull.repository)  # This raises if the whole repository is out of sight.
        hide_pull(pull)
        return
    if details:
        # A comment is tied to the head that it was read with, so that must be the latest.
        store_pulls(pull.repository, [details.pull])
        pull.refresh_from_db()
    remarks = {}
    for source in Remark.Source.values:
        # Without a token even a 304 counts, so do not ask for what is known to be empty.
        if details and not has_credentials() and source in details.empty_sources:
            remarks[source] = list[RemarkSnapshot]()
            continue
        with suppress(NotFound):
            found, etags[source] = client.remarks(name, pull.number, source, etags.get(source, ""))
            if found is not None:
                remarks[source] = found
    store_details(pull, details, remarks, etags)
