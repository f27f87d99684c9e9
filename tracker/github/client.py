"""Conditional reads of GitHub's REST API. Nothing here retries or sleeps: the outbox does that."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, Generic, TypeVar

import requests
from github import Auth, Github

from tracker.github.snapshots import (
    Account,
    CommentSnapshot,
    DetailsSnapshot,
    IssueSnapshot,
    Json,
    PullSnapshot,
    RemarkSnapshot,
    RepositorySnapshot,
)

PAGE_SIZE = 100
MAX_REMARK_PAGES = 20
_REMARKS = {
    "reviews": "pulls/{}/reviews",
    "line_comments": "pulls/{}/comments",
    "comments": "issues/{}/comments",
}
T = TypeVar("T")
logger = logging.getLogger(__name__)


class GitHubError(Exception):
    """GitHub could not be reached, or did not answer as asked."""


class NotFound(GitHubError):
    """Absent, or private and out of the token's sight: GitHub does not say which."""


class Denied(GitHubError):
    """The token is wrong, has expired or lacks a permission."""


class RateLimited(GitHubError):
    def __init__(self, until: datetime) -> None:
        super().__init__(f"rate limited until {until:%Y-%m-%d %H:%M:%S} UTC")
        self.until = until


@dataclass(frozen=True)
class Page(Generic[T]):
    items: list[T]
    etag: str
    next_url: str


class Client:
    """One for each task: PyGithub's connection is not safe to share between threads."""

    def __init__(self, api_url: str, token: str = "") -> None:
        self._github = Github(
            auth=Auth.Token(token) if token else None,
            base_url=api_url,
            retry=None,
            seconds_between_requests=None,
            api_version="2022-11-28",
        )
        self.requests_left: int | None = None

    def repository(self, name: str, etag: str = "") -> tuple[RepositorySnapshot | None, str]:
        """The repository, unless it is unchanged since the ETag, and its new ETag."""
        data, headers = self._get(f"/repos/{name}", etag)
        return (None, etag) if data is None else (RepositorySnapshot.from_json(data), headers.get("etag", ""))

    def issue(self, repository: str, number: int) -> IssueSnapshot:
        return IssueSnapshot.from_json(self._get(f"/repos/{repository}/issues/{number}")[0])

    def pull(self, repository: str, number: int) -> PullSnapshot:
        return PullSnapshot.from_json(self._get(f"/repos/{repository}/pulls/{number}")[0])

    def details(self, repository: str, number: int, etag: str = "") -> tuple[DetailsSnapshot | None, str]:
        data, headers = self._get(f"/repos/{repository}/pulls/{number}", etag)
        return (None, etag) if data is None else (DetailsSnapshot.from_json(data), headers.get("etag", ""))

    def remarks(
        self, repository: str, number: int, source: str, etag: str = ""
    ) -> tuple[list[RemarkSnapshot] | None, str]:
        """All of them, unless they are unchanged since the ETag, and an ETag if one covers them all."""
        url = f"/repos/{repository}/{_REMARKS[source].format(number)}?per_page={PAGE_SIZE}"
        pages = [page] if (page := self._page(url, etag, RemarkSnapshot.from_json)) else []
        if not pages:
            return None, etag
        while page and page.next_url and len(pages) < MAX_REMARK_PAGES:
            page = self._page(page.next_url, "", RemarkSnapshot.from_json)
            pages += [page] if page else []
        items = [item for each in pages for item in each.items]
        return list(filter(None, items)), pages[0].etag if len(items) < PAGE_SIZE else ""

    def account(self, login: str) -> Account | None:
        try:
            return Account.from_json(self._get(f"/users/{login}")[0])
        except NotFound:
            return None

    def comment_exists(self, repository: str, comment_id: int) -> bool:
        try:
            self._get(f"/repos/{repository}/issues/comments/{comment_id}")
        except NotFound:
            return False
        return True

    def pulls(self, repository: str, url: str = "", etag: str = "") -> Page[PullSnapshot] | None:
        """A page of pull requests, the latest change first. None if it is unchanged since the ETag."""
        first = f"/repos/{repository}/pulls?state=all&sort=updated&direction=desc&per_page={PAGE_SIZE}"
        return self._page(url or first, etag, PullSnapshot.from_json)

    def comments(
        self, repository: str, issue: int, url: str = "", etag: str = ""
    ) -> Page[CommentSnapshot] | None:
        """A page of comments, the oldest first. None if it is unchanged since the ETag."""
        first = f"/repos/{repository}/issues/{issue}/comments?per_page={PAGE_SIZE}"
        return self._page(url or first, etag, CommentSnapshot.from_json)

    def _page(self, url: str, etag: str, read: Callable[[Json], T]) -> Page[T] | None:
        data, headers = self._get(url, etag)
        if data is None:
            return None
        items = []
        for item in data:
            try:
                items.append(read(item))
            except (KeyError, TypeError, ValueError, AttributeError) as error:
                logger.warning("Skipped an unreadable item of %s: %r", url, error)
        links = requests.utils.parse_header_links(headers.get("link", ""))
        next_url = next((link["url"] for link in links if link.get("rel") == "next"), "")
        return Page(items, headers.get("etag", ""), next_url)

    def _get(self, url: str, etag: str = "") -> tuple[Any, dict[str, str]]:
        try:
            status, headers, body = self._github.requester.requestJson(
                "GET", url, headers={"If-None-Match": etag} if etag else {}
            )
            if (left := headers.get("x-ratelimit-remaining", "")).isdecimal():
                self.requests_left = int(left)
            if status in (200, 304):
                return json.loads(body) if status == 200 else None, headers
        # PyGithub refuses a foreign link by assertion, and a foreign redirect by RuntimeError.
        except (requests.RequestException, ValueError, AssertionError, RuntimeError) as error:
            raise GitHubError(type(error).__name__) from error
        if status in (403, 429) and (until := _limited_until(status, headers, body)):
            raise RateLimited(until)
        kind = {401: Denied, 403: Denied, 404: NotFound, 410: NotFound}.get(status, GitHubError)
        raise kind(f"HTTP {status}")


def _limited_until(status: int, headers: dict[str, str], body: str) -> datetime | None:
    now = datetime.now(UTC)
    if headers.get("retry-after", "").isdigit():
        return now + timedelta(seconds=int(headers["retry-after"]))
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdigit():
        return datetime.fromtimestamp(int(headers["x-ratelimit-reset"]), UTC)
    return now + timedelta(minutes=1) if status == 429 or "rate limit" in body.lower() else None
