"""Scanning a repository for tasks, and scanning those tasks again after a merge."""

from collections.abc import Callable

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from tracker.actions.github.repositories import repository_named
from tracker.actions.importing.drafts import update_draft
from tracker.actions.importing.lists import ImportSource
from tracker.actions.importing.rescans import store_rescan
from tracker.forms.imports import Scan
from tracker.git import GitError
from tracker.github.errors import GitHubError
from tracker.github.mirror import fetch_pages, fetch_python_code
from tracker.lint.rules import rule_names
from tracker.models import Draft, Event, Repository
from tracker.parsing.task_lists.results import ListedTask, TaskList
from tracker.queries.problems import explain_error
from tracker.scan.proposals import MISSING, Proposal
from tracker.sync.child_processes import ChildFailed, reading_options, run_child
from tracker.sync.client import github
from tracker.sync.mirrors import pages_mirror, remote_of, source_mirror
from tracker.sync.pulls import read_latest_pulls
from tracker.sync.repositories import read_repository

SECONDS = 600


def run_scan(draft: Draft) -> None:
    """Someone is waiting, so a failure is told at once and not tried again."""
    scan = Scan(**draft.scan)
    with translation.override(scan.language):
        try:
            update_draft(draft, _proposed(draft, scan))
        except GitHubError as error:
            names = ", ".join(filter(None, [scan.repository, scan.source]))
            update_draft(draft, failure=explain_error(error, names))
        except GitError as error:
            update_draft(
                draft, failure=_("git could not read the repository: %(reason)s") % {"reason": error}
            )
        except ChildFailed as failed:
            reason = failed.stderr.strip().rpartition("\n")[2] or _(
                "The scan took too long. Limit it to one folder."
            )
            update_draft(draft, failure=_("The scan failed: %(reason)s") % {"reason": reason})


def rescan(event: Event) -> None:
    tasks = list(event.tasks.not_withdrawn().exclude(faults=""))
    others = event.repositories.exclude(
        pk__in={event.source_repository_id or 0, event.proposal_repository_id or 0}
    )
    repository = event.scanned_repository or others.first() or event.source_repository
    if not (tasks and repository):
        return
    started_at, is_fixed = timezone.now(), dict[int, bool]()
    options = _fetched(repository, event.source_repository, event.profile)
    # A merge that the fetch brought in must not look like a fix from elsewhere.
    read_latest_pulls(github(), repository)
    if event.source_repository and (undocumented := [task for task in tasks if task.faults == MISSING]):
        missing = {each.title for each in _proposals(Scan(MISSING, repository.name), options)}
        is_fixed |= {task.pk: task.as_listed.get("title", task.title) not in missing for task in undocumented}
    if faulty := [task for task in tasks if task.paths and set(task.faults.split()) <= set(rule_names())]:
        rules = sorted({rule for task in faulty for rule in task.faults.split()})
        folders = sorted({path.rpartition("/")[0] or path for task in faulty for path in task.paths})
        left = _proposals(Scan("findings", repository.name, only=folders, rules=rules), options)
        found = {(each.path, rule) for each in left for rule in each.faults.split()}
        for task in faulty:
            is_fixed[task.pk] = found.isdisjoint(
                (p, rule) for p in task.paths for rule in task.faults.split()
            )
    store_rescan(event, is_fixed, started_at)


def _proposed(draft: Draft, scan: Scan) -> ImportSource:
    update_draft(draft, stage=Draft.Stage.FETCHING)
    repository, source = (
        repository_named(scan.repository),
        repository_named(scan.source) if scan.source else None,
    )
    for each in filter(None, [repository, source]):
        read_repository(github(), each)
    options = _fetched(repository, source, draft.event.profile if draft.event else "")
    update_draft(draft, stage=Draft.Stage.CHECKING)
    found = _proposals(scan, options, lambda percent: update_draft(draft, percent=percent))
    rows = [
        ListedTask(None, title, paths=(path,) if path else (), faults=faults) for title, path, faults in found
    ]
    return ImportSource(
        TaskList(rows),
        title=repository.name,
        prefix="Add Docs" if scan.kind == MISSING else "Fix Docs",
        settings={"since": timezone.now().isoformat(timespec="seconds"), "source": scan.source},
        repositories=[repository.name],
        scanned=repository.name,
    )


def _fetched(repository: Repository, source: Repository | None, profile: str) -> list[str]:
    """The options that make a scan read what was fetched."""
    mirror = pages_mirror(repository)
    options = [f"--repo={mirror}", f"--head={fetch_pages(mirror, **remote_of(repository))}"]
    if source and fetch_python_code(source_mirror(source), **remote_of(source)):
        options.append(f"--source={source_mirror(source)}")
    return options + [f"--profile={profile}"] * bool(profile)


def _proposals(scan: Scan, options: list[str], report: Callable[[int], None] | None = None) -> list[Proposal]:
    narrowing = [*(f"--only={pattern}" for pattern in scan.only), *(f"--rule={rule}" for rule in scan.rules)]
    command = ["docathon", "scan", scan.kind, "--progress", *reading_options(), *options, *narrowing]
    return [Proposal(**each) for each in run_child(command, seconds=SECONDS, on_progress=report)["tasks"]]
