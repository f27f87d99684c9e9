"""Reading a task list from an issue or a file, with a suggestion for the title prefix."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath
from typing import IO
from urllib.parse import urlsplit

from django.conf import settings
from django.utils.translation import gettext as _

from tracker.actions import Refused
from tracker.actions.imports import MAX_LIST_BYTES, Source
from tracker.github.client import Client, GitHubError
from tracker.github.snapshots import IssueSnapshot
from tracker.models import Event
from tracker.parsing.cells import REPOSITORY
from tracker.parsing.ids import sort_key
from tracker.parsing.titles import named_tasks, prefixes_in
from tracker.sync.client import github
from tracker.sync.problems import explain, problem_of

_ISSUE = re.compile(
    rf"(?:(?:https?://)?(?P<host>[^/\s]+[.:][^/\s]+)/)?(?P<repository>{REPOSITORY})"
    r"(?:#|/issues/)(?P<number>[0-9]{1,9})(?:[/?#]\S*)?"
)
_LISTED_PULLS_TO_ASK = 3


def is_issue(typed: str) -> bool:
    return bool(_ISSUE.fullmatch(typed.strip()))


def from_issue(typed: str) -> Source:
    """Only the configured GitHub is asked, whatever address was typed."""
    if not (match := _ISSUE.fullmatch(typed.strip())):
        raise Refused("bad_issue", _("Give the issue's address, or write it as OWNER/NAME#123."))
    if match["host"] not in (None, "github.com", "www.github.com", urlsplit(settings.GITHUB_URL).netloc):
        raise Refused(
            "other_host", _("This site reads issues from %(url)s only.") % {"url": settings.GITHUB_URL}
        )
    client, number = github(), int(match["number"])
    try:
        repository, _etag = client.repository(match["repository"])
        assert repository, "only a conditional request goes unanswered"
        issue = client.issue(repository.name, number)
    except GitHubError as error:
        subject = f"{match['repository']}#{number}"
        raise Refused("github", explain(problem_of(error), subject, getattr(error, "until", None))) from None
    source = Source(issue.body, issue.title, "", repository, number, issue.created_at.isoformat())
    prefix = _commonest(prefixes_in(issue.body))
    if not prefix:
        # A suggestion is not worth failing for.
        with suppress(GitHubError):
            prefix = _prefix_of_pulls(client, source, repository.name, issue)
    return replace(source, prefix=prefix)


def from_file(name: str, file: IO[bytes]) -> Source:
    if PurePath(name).suffix.lower() in (".csv", ".xlsx", ".xls"):
        raise Refused("spreadsheet", _("Spreadsheets cannot be imported. Use a Markdown table."))
    try:
        return from_text(
            _within_limit(file.read(MAX_LIST_BYTES + 1)).decode("utf-8-sig"), PurePath(name).stem
        )
    except UnicodeDecodeError:
        raise Refused(
            "encoding", _("%(name)s is not UTF-8 text. Save it as UTF-8.") % {"name": name}
        ) from None


def from_text(text: str, name: str = "") -> Source:
    _within_limit(text.encode())
    heading = re.match(r"\s*# +(.+)", text)
    return Source(text, title=heading[1].strip() if heading else name, prefix=_commonest(prefixes_in(text)))


def _within_limit(content: bytes) -> bytes:
    if len(content) > MAX_LIST_BYTES:
        message = _("A task list can be %(size)d MB at most. Split it into several events.")
        raise Refused("too_large", message % {"size": MAX_LIST_BYTES // 1_000_000})
    return content


def _prefix_of_pulls(client: Client, source: Source, repository: str, issue: IssueSnapshot) -> str:
    """Ask the pull requests that the list links, then those that mention the issue, then the latest."""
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
    listed = [
        pull.number
        for task in source.task_list.tasks
        for work in task.work
        for pull in work.pulls
        if pull.repository.lower() in ("", repository.lower())
    ]
    linked = []
    for number in list(dict.fromkeys(listed))[:_LISTED_PULLS_TO_ASK]:
        with suppress(GitHubError):
            linked.append(latest.get(number) or client.pull(repository, number))
    mention = re.compile(rf"(?:#|/issues/){source.issue_number}\b")
    linked += [pull for pull in latest.values() if mention.search(pull.body)]
    return _commonest([prefix for pull in linked for prefix in prefixes(pull.title)]) or _commonest(
        [prefix for pull in latest.values() for prefix in prefixes(pull.title) if prefix not in taken]
    )


def _commonest(prefixes: list[str]) -> str:
    return Counter(prefixes).most_common(1)[0][0] if prefixes else ""
