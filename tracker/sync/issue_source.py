"""Reads a task list from an issue, and suggests a title prefix for it."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

from django.conf import settings

from tracker import refusals
from tracker.actions.importing.lists import ImportSource
from tracker.actions.importing.sources import most_common, tasks_in
from tracker.github.client import Client
from tracker.github.errors import GitHubError
from tracker.github.snapshots import IssueSnapshot
from tracker.models import Event
from tracker.parsing.ids import sort_key
from tracker.parsing.names import REPOSITORY
from tracker.parsing.titles import named_tasks, prefixes_in
from tracker.queries.problems import explain_error
from tracker.sync.client import github

_ISSUE = re.compile(
    rf"(?:(?:https?://)?(?P<host>[^/\s]+[.:][^/\s]+)/)?(?P<repository>{REPOSITORY})"
    r"(?:#|/issues/)(?P<number>[0-9]{1,9})(?:[/?#]\S*)?"
)
_LISTED_PULLS_TO_ASK = 3


def is_issue(typed: str) -> bool:
    return bool(_ISSUE.fullmatch(typed.strip()))


def require_our_host(host: str) -> None:
    if host not in ("github.com", "www.github.com", urlsplit(settings.GITHUB_URL).netloc):
        raise refusals.OTHER_HOST(url=settings.GITHUB_URL)


def from_issue(typed: str) -> ImportSource:
    """Returns the issue as the source of an import. It only ever contacts the configured GitHub."""
    if not (match := _ISSUE.fullmatch(typed.strip())):
        raise refusals.BAD_ISSUE()
    if match["host"]:
        require_our_host(match["host"])
    client = github()
    number = int(match["number"])
    try:
        issue, _etag = client.issue(match["repository"], number)
        assert issue, "only a conditional request goes unanswered"
        repository, _etag = client.repository(issue.repository)
        assert repository
    except GitHubError as error:
        subject = f"{match['repository']}#{number}"
        raise refusals.GITHUB_FAILED(explanation=explain_error(error, subject)) from None
    event_settings = {"since": issue.created_at.isoformat()}
    tasks = tasks_in(issue.body)
    source = ImportSource(
        tasks, issue.title, "", repository, issue.number, event_settings, issue_body=issue.body
    )
    prefix = most_common(prefixes_in(issue.body))
    if not prefix:
        # The prefix is only a suggestion, so an error here must not stop the import.
        with suppress(GitHubError):
            prefix = _prefix_of_pulls(client, source, repository.name, issue)
    return replace(source, prefix=prefix)


def _prefix_of_pulls(client: Client, source: ImportSource, repository: str, issue: IssueSnapshot) -> str:
    """Returns the most common prefix in the titles of pull requests, or "".

    It prefers pull requests that the list links or that mention the issue. Otherwise it uses the latest ones.
    """
    known = {sort_key(task.id or str(row)) for row, task in enumerate(source.task_list.tasks, 1)}
    taken = set(Event.objects.filter(repositories__name=repository).values_list("prefix", flat=True))

    def prefixes(title: str) -> Iterator[str]:
        for prefix in prefixes_in(title):
            if (ids := named_tasks(title, prefix)) and known.issuperset(map(sort_key, ids)):
                yield prefix

    page = client.pulls(repository)
    latest = {
        pull.number: pull for pull in (page.items if page else []) if pull.created_at >= issue.created_at
    }
    linked = []
    for number in _listed_pull_numbers(source, repository)[:_LISTED_PULLS_TO_ASK]:
        with suppress(GitHubError):
            linked.append(latest.get(number) or client.pull(repository, number))
    mention = re.compile(rf"(?:#|/issues/){source.issue_number}\b")
    linked += [pull for pull in latest.values() if mention.search(pull.body)]
    if best := most_common([prefix for pull in linked for prefix in prefixes(pull.title)]):
        return best
    recent = [prefix for pull in latest.values() for prefix in prefixes(pull.title)]
    return most_common([prefix for prefix in recent if prefix not in taken])


def _listed_pull_numbers(source: ImportSource, repository: str) -> list[int]:
    """Returns the numbers of the repository's pull requests that the task list links, each once."""
    numbers = []
    for task in source.task_list.tasks:
        for progress in task.work:
            for pull in progress.pulls:
                if pull.repository.lower() in ("", repository.lower()):
                    numbers.append(pull.number)
    return list(dict.fromkeys(numbers))
