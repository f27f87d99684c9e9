"""Reads the issues under a label, as the source of an import."""

import re
from collections.abc import Sequence
from datetime import datetime
from urllib.parse import parse_qs, unquote, urlsplit

from tracker import refusals
from tracker.actions.importing.issues import announces
from tracker.actions.importing.lists import ImportSource, LabelledIssues
from tracker.forms.inputs import repository_name
from tracker.github.client import PAGE_SIZE
from tracker.github.errors import GitHubError
from tracker.github.snapshots import IssueSnapshot
from tracker.parsing.names import REPOSITORY
from tracker.parsing.task_lists.results import TaskList
from tracker.parsing.text import one_line
from tracker.queries.problems import explain_error
from tracker.sync.client import github
from tracker.sync.issue_source import require_our_host
from tracker.sync.labels import MOST_PAGES, list_issues

_LABEL_PAGE = re.compile(rf"/(?P<repository>{REPOSITORY})/(?:issues/)?labels/(?P<label>.+?)/?")
_ISSUES_PAGE = re.compile(rf"/({REPOSITORY})/issues/?")
_LABEL_TERM = re.compile(r'(?<!\S)label:(?:"([^"]+)"|(\S+))')
_REPOSITORY_TERM = re.compile(rf"(?<!\S)repo:({REPOSITORY})")


def label_in(address: str) -> tuple[str, list[str]] | None:
    """Returns the label and the repositories in the address of a label, or of a search for one label."""
    address = address.strip()
    try:
        url = urlsplit(address if "://" in address else f"//{address}")
    except ValueError:
        return None
    search = " ".join(parse_qs(url.query).get("q", ()))
    labels = [quoted or bare for quoted, bare in _LABEL_TERM.findall(search)]
    repositories = _REPOSITORY_TERM.findall(search)
    if page := _LABEL_PAGE.fullmatch(url.path):
        labels, repositories = [unquote(page["label"])], [page["repository"]]
    elif page := _ISSUES_PAGE.fullmatch(url.path):
        repositories = [page[1]]
    if not (labels and repositories):
        return None
    require_our_host(url.netloc)
    if len(labels) > 1:
        raise refusals.BAD_LABEL()
    return labels[0], repositories


def from_label(name: str, typed_repositories: Sequence[str]) -> ImportSource:
    name = one_line(name)
    if not name or "," in name:  # In GitHub's filter, a comma stands between two labels.
        raise refusals.BAD_LABEL()
    if not typed_repositories:
        raise refusals.LABEL_WITHOUT_REPOSITORY()
    client = github()
    labelled = LabelledIssues(name)
    for typed in typed_repositories:
        try:
            repository, _etag = client.repository(repository_name(typed))
            assert repository, "only a conditional request goes unanswered"
            if repository in labelled.repositories:
                continue
            listing = list_issues(client, repository.name, name)
        except GitHubError as error:
            raise refusals.GITHUB_FAILED(explanation=explain_error(error, typed)) from None
        if not listing.is_whole:
            raise refusals.TOO_MANY_ISSUES(name=repository.name, most=MOST_PAGES * PAGE_SIZE)
        labelled.repositories.append(repository)
        labelled.issues.extend(listing.issues)
    announcements = [issue for issue in labelled.issues if announces(issue, name)]
    if len(announcements) == len(labelled.issues):
        raise refusals.NO_LABELLED_ISSUES(label=name, names=", ".join(typed_repositories))
    return ImportSource(
        TaskList(),
        title=name,
        settings={"since": _start(labelled.issues, announcements).isoformat()},
        repositories=[repository.name for repository in labelled.repositories],
        label=labelled,
    )


def _start(issues: Sequence[IssueSnapshot], announcements: Sequence[IssueSnapshot]) -> datetime:
    """Returns when the event was announced, because issues are often much older than their event.

    It returns the opening of the oldest issue if there is no announcement, or if work ended before it.
    """
    oldest = min(issue.created_at for issue in issues)
    announced_at = min((issue.created_at for issue in announcements), default=oldest)
    if any(issue.closed_at and issue.closed_at < announced_at for issue in issues):
        return oldest
    return announced_at
