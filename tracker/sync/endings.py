"""Finds out how a pull request ended: with which title, and whether a merge bot landed it."""

import re
from functools import cache, partial

from django.utils import timezone

from tracker.actions.github.pulls import store_ending
from tracker.github.client import Client
from tracker.github.mirror import fetch_commits
from tracker.github.mirror_reading import later_commits
from tracker.github.snapshots import EndingSnapshot
from tracker.models import PullRequest
from tracker.parsing.references import closes, origin_of, replaces, reverted_in_title
from tracker.site_config import has_credentials
from tracker.sync.mirrors import commits_mirror, remote_of

FEW_TASKS = 3


def read_ending(client: Client, pull: PullRequest) -> None:
    fetch_ending = cache(
        partial(client.ending, pull.repository.name, pull.number, pull.closed_at or pull.updated_at)
    )
    # Without a token there are too few requests to ask about every pull request from before the import.
    is_worth_asking = has_credentials() or pull.counted_title != pull.title or pull.links.count() > FEW_TASKS
    ending = fetch_ending() if is_worth_asking else None
    if pull.is_title_unsure:
        store_ending(pull, counted_title=_title_at_the_end(pull, ending), is_title_unsure=False)
    if not pull.may_have_landed:
        return
    commit, is_sure = _find_landing_commit(client, pull, ending.commit if ending else "")
    if is_sure:
        # GitHub shows it as closed, not merged. So its author can reopen it, rename it and close it again.
        ending = fetch_ending()
        store_ending(
            pull,
            earlier_titles=ending.earlier_titles if ending else [],
            may_have_landed=False,
            state=PullRequest.State.MERGED,
            landed_commit=commit,
            doubted_commit="",
        )
    else:
        store_ending(pull, doubted_commit=commit, may_have_landed=False)


def _title_at_the_end(pull: PullRequest, ending: EndingSnapshot | None) -> str:
    if ending:
        return pull.title if ending.title is None else ending.title
    # Without its events, the title that was last seen while it was open is the best evidence.
    if pull.updated_at == pull.closed_at:
        return pull.title
    return pull.counted_title or pull.title


def _find_landing_commit(client: Client, pull: PullRequest, closing_commit: str) -> tuple[str, bool]:
    """Returns the commit that may have landed the pull request (or ""), and whether that is certain.

    It looks on the base branch and the default branch for a commit that closed or names the pull request.
    """
    name = pull.repository.name
    number = pull.number
    doubted_commit = ""
    mirror = commits_mirror(pull.repository)
    mention = re.compile(rf"[#/-]{number}\b")
    seen_at = pull.seen_at or timezone.now()
    for branch in fetch_commits(mirror, **remote_of(pull.repository), branch=pull.base_ref, as_of=seen_at):
        commits = later_commits(mirror, branch, base=pull.base_sha, since=pull.created_at)
        for commit, message in commits.items():
            if commit != closing_commit and not mention.search(message):
                continue
            reverted = reverted_in_title(message.partition("\n")[0])
            if reverted and number in reverted.numbers:
                return "", False
            origin = origin_of(message, name)
            if not (origin == number or commit == closing_commit or closes(message, name, number)):
                continue
            is_from_another_pull = origin not in (None, number) or replaces(message, name, number)
            if not is_from_another_pull and client.merged_pulls_with(name, commit) <= {number}:
                return commit, True
            doubted_commit = doubted_commit or commit
    return doubted_commit, False
