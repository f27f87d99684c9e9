"""Reading one open pull request's reviews and comments. Every request is conditional."""

from contextlib import suppress
from dataclasses import replace

from tracker.actions.github.details import store_details
from tracker.actions.github.pulls import store_pulls
from tracker.github.client import Client
from tracker.github.errors import NotFound
from tracker.github.snapshots import Account, RemarkSnapshot
from tracker.models import PullRequest, Remark
from tracker.site_config import has_credentials
from tracker.sync.pulls import follow_missing_pull

MOST_ASKED = 10  # people, in one reading


def read_details(client: Client, pull: PullRequest) -> None:
    name, etags = pull.repository.name, dict(pull.etags)
    try:
        details, etags["pull"] = client.details(name, pull.number, etags.get("pull", ""))
    except NotFound:
        follow_missing_pull(client, pull)
        return
    if details:
        # A comment is tied to the head that it was read with, so that must be the latest.
        store_pulls(pull.repository, [details.pull])
        pull.refresh_from_db()
    remarks: dict[str, list[RemarkSnapshot]] = {}
    for source in Remark.Source.values:
        # Without a token even a 304 counts, so do not ask for what is known to be empty.
        if details and not has_credentials() and source in details.empty_sources:
            remarks[source] = []
            continue
        with suppress(NotFound):
            found, etags[source] = client.remarks(name, pull.number, source, etags.get(source, ""))
            if found is not None:
                remarks[source] = found
    if has_credentials():
        remarks = _with_maintainers(client, pull, remarks)
    store_details(pull, details, remarks, etags)


def _with_maintainers(
    client: Client, pull: PullRequest, remarks: dict[str, list[RemarkSnapshot]]
) -> dict[str, list[RemarkSnapshot]]:
    """A maintainer whose membership is private looks like a stranger, so GitHub is asked for their rights."""
    unknown = [each for found in remarks.values() for each in found if each.is_maintainer is None]
    unknown.sort(key=lambda remark: remark.kind == Remark.Kind.COMMENTED)  # Verdicts come first.
    author_id = pull.author and pull.author.github_id
    accounts = dict.fromkeys(each.author for each in unknown)
    others = [account for account in accounts if account and not account.is_bot and account.id != author_id]
    rights: dict[Account | None, bool | None] = {
        account: client.is_maintainer(pull.repository.name, account.login) for account in others[:MOST_ASKED]
    }
    return {
        source: [replace(each, is_maintainer=each.is_maintainer or rights.get(each.author)) for each in found]
        for source, found in remarks.items()
    }
