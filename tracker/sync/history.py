"""Finds what happened after a pull request ended: it landed late, or was reverted or hidden.

GitHub's list of pull requests reports none of these.
"""

import re
from collections.abc import Mapping

from django.utils import timezone

from tracker.actions.github.reverts import note_reverting_commits
from tracker.github.client import Client
from tracker.github.mirror import fetch_commits
from tracker.github.mirror_reading import later_commits
from tracker.models import Link, PullRequest, Repository
from tracker.parsing.references import origin_of, reverted_in_title
from tracker.site_config import has_credentials
from tracker.sync.endings import read_ending
from tracker.sync.mirrors import commits_mirror, remote_of
from tracker.sync.pulls import hide_if_gone


def read_history(client: Client, repository: Repository) -> None:
    links = Link.objects.filter(task__event__closed_at=None)
    ended = repository.pulls.filter(pk__in=links.values("pull"), is_hidden=False).exclude(closed_at=None)
    if not (first := ended.order_by("created_at").first()):
        return
    mirror = commits_mirror(repository)
    name = repository.name
    now = timezone.now()
    [head] = fetch_commits(mirror, **remote_of(repository), branch="", as_of=now)
    commits = later_commits(mirror, head, base=first.base_sha, since=first.created_at)
    landed = dict(ended.exclude(landed_commit="").values_list("landed_commit", "number"))
    note_reverting_commits(repository, _reverting_commits(commits, name, landed))
    mentioned = set(re.findall(r"(?:#|/pull/)([0-9]+)\b", " ".join(commits.values())))
    for pull in ended.filter(state=PullRequest.State.CLOSED):
        if has_credentials():
            hide_if_gone(client, pull)
        if str(pull.number) in mentioned and not pull.doubted_commit:
            pull.may_have_landed = True
            pull.seen_at = now  # With the same time, all of them share one fetch.
            read_ending(client, pull)


def _reverting_commits(commits: Mapping[str, str], name: str, landed: Mapping[str, int]) -> dict[int, str]:
    """Returns the reverting commit by pull request number. It leaves out those that landed again."""
    origins = {commit: landed.get(commit) or origin_of(message, name) for commit, message in commits.items()}
    reverts: dict[int, str] = {}
    for commit, message in reversed(list(commits.items())):
        if origin := origins[commit]:
            reverts.pop(origin, None)
        elif reverted := reverted_in_title(message.partition("\n")[0]):
            named_commits = re.findall(r"This reverts commit ([0-9a-f]{40,64})", message)
            numbers = [*reverted.numbers, *(origins.get(named) for named in named_commits)]
            for number in numbers:
                if number:
                    reverts[number] = commit
    return reverts
