"""Reads which files pull requests change, with one git fetch for many of them."""

from collections.abc import Sequence
from contextlib import suppress

from tracker.actions.github.changed_files import store_changed_files
from tracker.git import GitError
from tracker.github.mirror import can_fetch, fetch_trees
from tracker.github.mirror_reading import changed_paths
from tracker.models import PullRequest, Repository
from tracker.sync.mirrors import pages_mirror, remote_of

PULLS_PER_FETCH = 100


def read_changed_files(repository: Repository) -> None:
    """Reads the files of the pull requests that need them. If any fail, it raises, so the job is retried."""
    pks = list(repository.pulls.filter(needs_paths=True, is_hidden=False).values_list("pk", flat=True))
    unread = []
    for start in range(0, len(pks), PULLS_PER_FETCH):
        pulls = list(repository.pulls.filter(pk__in=pks[start : start + PULLS_PER_FETCH]))
        found = _read(repository, pulls)
        store_changed_files(repository, {pull: found.get(pull) for pull in pulls})
        unread += [pull.number for pull in pulls if pull not in found]
    if unread:
        raise GitError(f"the files of {repository.name}#{unread[0]} could not be read")


def _read(repository: Repository, pulls: Sequence[PullRequest]) -> dict[PullRequest, list[str]]:
    mirror = pages_mirror(repository)
    remote = remote_of(repository)
    try:
        fetch_trees(mirror, **remote, pulls={pull.number: (pull.base_sha, pull.head_sha) for pull in pulls})
    except GitError:
        if len(pulls) == 1 or not can_fetch(**remote):
            return {}
        # One missing commit fails the whole fetch.
        half = len(pulls) // 2
        return _read(repository, pulls[:half]) | _read(repository, pulls[half:])
    found = {}
    for pull in pulls:
        with suppress(GitError):
            found[pull] = changed_paths(mirror, pull.base_sha, pull.head_sha)
    return found
