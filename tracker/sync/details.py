"""Reads the reviews and comments of one open pull request. Every request is conditional."""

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

MAX_PERMISSION_LOOKUPS = 10  # each time a pull request is read


def read_details(client: Client, pull: PullRequest) -> None:
    name = pull.repository.name
    etags = dict(pull.etags)
    try:
        details, etags["pull"] = client.details(name, pull.number, etags.get("pull", ""))
    except NotFound:
        follow_missing_pull(client, pull)
        return
    if details:
        # A comment is saved with the pull request's head commit, so bring that up to date first.
        store_pulls(pull.repository, [details.pull])
        pull.refresh_from_db()
    remarks: dict[str, list[RemarkSnapshot]] = {}
    for source in Remark.Source.values:
        # Without a token even a 304 counts, so do not ask for what is known to be empty.
        if details and not has_credentials() and source in details.empty_sources:
            remarks[source] = []
            continue
        with suppress(NotFound):
            new_remarks, etags[source] = client.remarks(name, pull.number, source, etags.get(source, ""))
            if new_remarks is not None:
                remarks[source] = new_remarks
    if has_credentials():
        remarks = _with_maintainers(client, pull, remarks)
    store_details(pull, details, remarks, etags)


def _with_maintainers(
    client: Client, pull: PullRequest, remarks: dict[str, list[RemarkSnapshot]]
) -> dict[str, list[RemarkSnapshot]]:
    """Returns the remarks with ``is_maintainer`` filled in from their authors' permissions.

    Without this, a maintainer whose membership is private looks like any other user.
    """
    unknown = [remark for group in remarks.values() for remark in group if remark.is_maintainer is None]
    unknown.sort(key=lambda remark: remark.kind == Remark.Kind.COMMENTED)  # Verdicts come first.
    author_id = pull.author.github_id if pull.author else None
    accounts = dict.fromkeys(remark.author for remark in unknown)
    others = [account for account in accounts if account and not account.is_bot and account.id != author_id]
    is_maintainer: dict[Account | None, bool | None] = {}
    for account in others[:MAX_PERMISSION_LOOKUPS]:
        is_maintainer[account] = client.is_maintainer(pull.repository.name, account.login)
    completed = {}
    for source, group in remarks.items():
        completed[source] = [
            replace(remark, is_maintainer=remark.is_maintainer or is_maintainer.get(remark.author))
            for remark in group
        ]
    return completed
