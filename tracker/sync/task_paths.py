"""Looks for each task's files on the default branches of the event's repositories."""

from collections import Counter
from collections.abc import Mapping

from tracker.actions.tasks import store_found_paths
from tracker.git import Git
from tracker.github.client import Client
from tracker.github.mirror import fetch_blobs, fetch_pages
from tracker.lint.files.trees import Commit
from tracker.matching.tree import RepositoryFiles
from tracker.models import Event, Repository, TaskIssue
from tracker.sync.mirrors import pages_mirror, remote_of
from tracker.sync.repositories import read_repository


def find_paths(client: Client, event: Event) -> None:
    """An issue's files are looked for in its own repository, and any other task's in all of them."""
    # A scan, or the profile's rule for an object's page, already gives the whole path.
    tasks = [
        task for task in event.tasks.filter(faults="") if task.paths or task.found_paths or not task.files
    ]
    homes = dict(TaskIssue.objects.filter(task__event=event).values_list("task", "repository"))
    repositories = event.repositories.filter(is_sample=False).exclude(pk=event.proposal_repository_id or 0)
    answers: dict[int, set[tuple[str, ...]]] = {task.pk: set() for task in tasks}
    for repository in repositories:
        is_only_source = repository.pk == event.source_repository_id and len(repositories) > 1
        wanted = [
            task
            for task in tasks
            if homes.get(task.pk, None if is_only_source else repository.pk) == repository.pk
        ]
        if not wanted:
            continue
        files = _files_of(client, repository)
        for task in wanted:
            paths = files.paths_of(task)
            if paths != task.paths:
                answers[task.pk].add(tuple(paths))
    found = {pk: list(next(iter(paths))) if len(paths) == 1 else [] for pk, paths in answers.items()}
    # Two rows with one name, such as "Overview" in two sections, do not mean the same page.
    uses = Counter(path for task in tasks for path in found[task.pk] or task.paths)
    for task in tasks:
        if not task.paths and any(uses[path] > 1 for path in found[task.pk]):
            found[task.pk] = []
    changed = {task: found[task.pk] for task in tasks if found[task.pk] != task.found_paths}
    if changed:
        store_found_paths(event, changed)


def _files_of(client: Client, repository: Repository) -> RepositoryFiles:
    if not repository.clone_url:
        read_repository(client, repository)
    mirror = pages_mirror(repository)
    head = fetch_pages(mirror, **remote_of(repository))
    tree = Commit(Git.offline(mirror), head)

    def read(paths: list[str]) -> Mapping[str, bytes]:
        fetch_blobs(mirror, [tree.blobs[path] for path in paths], **remote_of(repository), head=head)
        return tree.read(paths)

    return RepositoryFiles(tree.files, read)
