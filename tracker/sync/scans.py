"""Scans a repository for tasks, and scans those tasks again after a merge."""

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
from tracker.models import Draft, Event, Repository, Task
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
    """Runs the draft's scan. Someone is waiting, so a failure is reported at once and is not retried."""
    scan = Scan(**draft.scan)
    with translation.override(scan.language):
        try:
            update_draft(draft, _scan_for_tasks(draft, scan))
        except GitHubError as error:
            names = ", ".join(filter(None, [scan.repository, scan.source]))
            update_draft(draft, failure=explain_error(error, names))
        except GitError as error:
            update_draft(
                draft, failure=_("git could not read the repository: %(reason)s") % {"reason": error}
            )
        except ChildFailed as failed:
            last_line = failed.stderr.strip().rpartition("\n")[2]
            reason = last_line or _("The scan took too long. Limit it to one folder.")
            update_draft(draft, failure=_("The scan failed: %(reason)s") % {"reason": reason})


def rescan(event: Event) -> None:
    """Finds out which of the event's scanned tasks are now fixed, and saves that."""
    tasks = list(event.tasks.not_withdrawn().exclude(faults=""))
    others = event.repositories.exclude(
        pk__in={event.source_repository_id or 0, event.proposal_repository_id or 0}
    )
    repository = event.scanned_repository or others.first() or event.source_repository
    if not (tasks and repository):
        return
    started_at = timezone.now()
    options = _fetch_for_scan(repository, event.source_repository, event.profile)
    # A merge that the fetch brought in must not look like a fix from elsewhere.
    read_latest_pulls(github(), repository)
    is_fixed: dict[int, bool] = {}
    if event.source_repository:
        is_fixed |= _rescan_missing_pages(tasks, repository, options)
    is_fixed |= _rescan_findings(tasks, repository, options)
    store_rescan(event, is_fixed, started_at)


def _rescan_missing_pages(tasks: list[Task], repository: Repository, options: list[str]) -> dict[int, bool]:
    """Returns, for each task about a missing page, whether the page now exists."""
    undocumented = [task for task in tasks if task.faults == MISSING]
    if not undocumented:
        return {}
    missing = {proposal.title for proposal in _proposals(Scan(MISSING, repository.name), options)}
    return {task.pk: task.as_listed.get("title", task.title) not in missing for task in undocumented}


def _rescan_findings(tasks: list[Task], repository: Repository, options: list[str]) -> dict[int, bool]:
    """Returns, for each task about findings, whether all its findings are gone."""
    faulty = [task for task in tasks if task.paths and set(task.faults.split()) <= set(rule_names())]
    if not faulty:
        return {}
    rules = sorted({rule for task in faulty for rule in task.faults.split()})
    folders = sorted({path.rpartition("/")[0] or path for task in faulty for path in task.paths})
    proposals = _proposals(Scan("findings", repository.name, only=folders, rules=rules), options)
    remaining = {(proposal.path, rule) for proposal in proposals for rule in proposal.faults.split()}
    is_fixed = {}
    for task in faulty:
        to_fix = {(path, rule) for path in task.paths for rule in task.faults.split()}
        is_fixed[task.pk] = remaining.isdisjoint(to_fix)
    return is_fixed


def _scan_for_tasks(draft: Draft, scan: Scan) -> ImportSource:
    """Runs the scan, and returns the tasks that it proposes as the source of an import."""
    update_draft(draft, stage=Draft.Stage.FETCHING)
    repository = repository_named(scan.repository)
    source = repository_named(scan.source) if scan.source else None
    read_repository(github(), repository)
    if source:
        read_repository(github(), source)
    options = _fetch_for_scan(repository, source, draft.event.profile if draft.event else "")
    update_draft(draft, stage=Draft.Stage.CHECKING)
    proposals = _proposals(scan, options, lambda percent: update_draft(draft, percent=percent))
    rows = [
        ListedTask(None, title, paths=(path,) if path else (), faults=faults)
        for title, path, faults in proposals
    ]
    return ImportSource(
        TaskList(rows),
        title=repository.name,
        prefix="Add Docs" if scan.kind == MISSING else "Fix Docs",
        settings={"since": timezone.now().isoformat(timespec="seconds"), "source": scan.source},
        repositories=[repository.name],
        scanned=repository.name,
    )


def _fetch_for_scan(repository: Repository, source: Repository | None, profile: str) -> list[str]:
    """Fetches the pages and the library's source. Returns the options that make a scan read them."""
    mirror = pages_mirror(repository)
    options = [f"--repo={mirror}", f"--head={fetch_pages(mirror, **remote_of(repository))}"]
    if source and fetch_python_code(source_mirror(source), **remote_of(source)):
        options.append(f"--source={source_mirror(source)}")
    if profile:
        options.append(f"--profile={profile}")
    return options


def _proposals(scan: Scan, options: list[str], report: Callable[[int], None] | None = None) -> list[Proposal]:
    narrowing = [*(f"--only={pattern}" for pattern in scan.only), *(f"--rule={rule}" for rule in scan.rules)]
    command = ["docathon", "scan", scan.kind, "--progress", *reading_options(), *options, *narrowing]
    answer = run_child(command, seconds=SECONDS, on_progress=report)
    return [Proposal(**fields) for fields in answer["tasks"]]
