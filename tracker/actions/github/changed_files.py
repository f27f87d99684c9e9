"""Stores which files pull requests change. They are evidence, so they are kept after the merge."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from tracker.actions.github.links import relink
from tracker.models import Event, PullRequest, Repository

MOST_PATHS = 300
LONGEST_PATH = 500


@transaction.atomic
def store_changed_files(repository: Repository, paths: Mapping[PullRequest, Sequence[str] | None]) -> None:
    """Stores the paths, unless there was a push meanwhile. None means that they could not be read."""
    events = repository.events.lock()
    heads = {pull.pk: pull.head_sha for pull in paths}
    current = [pull for pull in repository.pulls.filter(pk__in=heads) if pull.head_sha == heads[pull.pk]]
    save_changed_files(events, {pull: paths[pull] for pull in current})


def save_changed_files(events: Sequence[Event], paths: Mapping[PullRequest, Sequence[str] | None]) -> None:
    """Saves the paths, and links again the pull requests whose paths are new. Hold the events' locks."""
    changed = []
    for pull, read in paths.items():
        before = pull.changed_paths
        if read is None:
            pull.changed_paths = before or []  # Until a retry works, the other evidence decides.
        else:
            if not pull.is_reopened_after_landing:
                pull.changed_paths = [path[-LONGEST_PATH:] for path in read[:MOST_PATHS]]
            pull.changed_paths_of = pull.head_sha
            pull.needs_paths = False
        if pull.changed_paths != before:
            changed.append(pull)
    PullRequest.objects.bulk_update(paths, ["changed_paths", "changed_paths_of", "needs_paths"])
    if changed:
        relink(events, changed)
