"""What changes after a pull request has ended, and shows in no list: a pushed revert, or its being hidden."""

import re
from collections.abc import Mapping

from django.db.models import Min

from tracker.actions.reverts import note_reverting_commits
from tracker.github.changes import later_commits
from tracker.github.client import Client
from tracker.github.mirror import fetch_commits
from tracker.models import PullRequest, Repository
from tracker.models.outbox import has_credentials
from tracker.parsing.references import origin_of, reverted_in_title
from tracker.sync.mirrors import commits_mirror, remote_of
from tracker.sync.pulls import hide_if_gone


def read_history(client: Client, repository: Repository) -> None:
    pulls = repository.pulls.filter(links__task__event__closed_at=None, links__isnull=False).distinct()
    merged = pulls.filter(state=PullRequest.State.MERGED)
    if since := merged.aggregate(since=Min("created_at"))["since"]:
        mirror = commits_mirror(repository)
        [branch] = fetch_commits(mirror, **remote_of(repository), branch="")
        commits = later_commits(mirror, branch, base=merged.earliest("created_at").base_sha, since=since)
        landed = dict(merged.exclude(landed_commit="").values_list("landed_commit", "number"))
        note_reverting_commits(repository, _reverting_commits(commits, repository.name, landed))
    if has_credentials():
        for pull in pulls.filter(state=PullRequest.State.CLOSED, is_hidden=False):
            hide_if_gone(client, pull)


def _reverting_commits(commits: Mapping[str, str], name: str, landed: Mapping[str, int]) -> dict[int, str]:
    """By the number of the pull request that each one reverts, unless that has landed again since."""
    origins = {commit: landed.get(commit) or origin_of(message, name) for commit, message in commits.items()}
    found: dict[int, str] = {}
    for commit, message in reversed(list(commits.items())):
        if origin := origins[commit]:
            found.pop(origin, None)
        elif reverted := reverted_in_title(message.partition("\n")[0]):
            named = map(origins.get, re.findall(r"This reverts commit ([0-9a-f]{40,64})", message))
            found |= dict.fromkeys(filter(None, [*reverted.numbers, *named]), commit)
    return found
