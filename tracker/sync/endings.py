"""Finding out how a pull request ended: under which title, and whether a merge bot landed it."""

import re

from tracker.actions.pulls import store_ending
from tracker.github.changes import later_commits
from tracker.github.client import Client
from tracker.github.mirror import fetch_commits
from tracker.github.snapshots import EndingSnapshot
from tracker.models import PullRequest
from tracker.models.outbox import has_credentials
from tracker.parsing.references import lands, reverted_in_title
from tracker.sync.mirrors import commits_mirror, remote_of


def read_ending(client: Client, pull: PullRequest) -> None:
    # Without a token there are too few requests to ask about every pull request from before the import.
    is_worth_asking = has_credentials() or pull.counted_title != pull.title
    ending = None
    if is_worth_asking and pull.closed_at:
        ending = client.ending(pull.repository.name, pull.number, pull.closed_at)
    if pull.is_title_unsure:
        store_ending(pull, counted_title=_title_at_the_end(pull, ending), is_title_unsure=False)
    if pull.may_have_landed:
        commit = _landed_commit(pull, ending.commit if ending else "")
        state = PullRequest.State.MERGED if commit else PullRequest.State.CLOSED
        store_ending(pull, state=state, landed_commit=commit, may_have_landed=False)


def _title_at_the_end(pull: PullRequest, ending: EndingSnapshot | None) -> str:
    if ending:
        return pull.title if ending.title is None else ending.title
    # Without its events, the title that was last seen while it was open is the best evidence.
    return pull.title if pull.updated_at == pull.closed_at else pull.counted_title or pull.title


def _landed_commit(pull: PullRequest, closing_commit: str) -> str:
    """The commit on its base branch, or on the default one, that has its work. Empty if it was reverted."""
    repository = pull.repository
    mirror, mention = commits_mirror(repository), re.compile(rf"[#/-]{pull.number}\b")
    for branch in fetch_commits(mirror, **remote_of(repository), branch=pull.base_ref):
        for commit, message in later_commits(
            mirror, branch, base=pull.base_sha, since=pull.created_at
        ).items():
            if commit != closing_commit and not mention.search(message):
                continue
            quoted = reverted_in_title(message.partition("\n")[0])
            if quoted and quoted[1] == pull.number:
                return ""
            if lands(message, repository.name, pull.number, closed_it=commit == closing_commit):
                return commit
    return ""
