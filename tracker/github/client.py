"""Reading from GitHub's REST API, with ETags where they save requests."""

import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

import requests

from tracker.github.connection import Connection
from tracker.github.credentials import Credentials
from tracker.github.errors import Denied, NotFound, RateLimited
from tracker.github.snapshots import (
    Account,
    CommentSnapshot,
    DetailsSnapshot,
    EndingSnapshot,
    IssueSnapshot,
    Json,
    PullSnapshot,
    RemarkSnapshot,
    RepositorySnapshot,
)

PAGE_SIZE = 100
MAX_PAGES = 20
_REMARK_PATHS = {
    "reviews": "pulls/{}/reviews",
    "line_comments": "pulls/{}/comments",
    "comments": "issues/{}/comments",
}
T = TypeVar("T")
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Page(Generic[T]):
    """One page of a list that GitHub sends in pages."""

    items: list[T]
    etag: str
    next_url: str  # empty on the last page


class Client:
    """A method that takes an ETag returns None in place of the data if nothing changed since that ETag."""

    def __init__(self, api_url: str, credentials: Credentials) -> None:
        self.connection = Connection(api_url)
        self.credentials = credentials
        self.is_enterprise_server = api_url.endswith("/api/v3")
        # The last repository that a request named. It picks the token, because a link to a next page
        # has only the repository's id.
        self._repository = ""

    @property
    def allowance(self) -> str:
        """The name of the rate limit that requests now count against."""
        return self.credentials.allowance_for(self._repository)

    def token_for(self, repository: str) -> str:
        return self.credentials.token_for(self.connection, repository)

    def login(self) -> str:
        return self.credentials.login(self.connection)

    def repository(self, name: str, etag: str = "") -> tuple[RepositorySnapshot | None, str]:
        """Return the repository and its ETag."""
        data, headers = self._get(f"/repos/{name}", etag)
        if data is None:
            return None, etag
        return self._repository_snapshot(data), headers.get("etag", "")

    def repository_by_id(self, id_: int) -> RepositorySnapshot:
        data, _ = self._get(f"/repositories/{id_}")
        return self._repository_snapshot(data)

    def is_open_to_anyone(self, repository: str) -> bool:
        """Return whether the repository can be read without credentials."""
        try:
            self.connection.request("GET", f"/repos/{repository}", token="")
        except (Denied, NotFound):
            return False
        except RateLimited:
            pass  # Only a server that allows anonymous requests has a rate limit for them.
        return True

    def issue(self, repository: str, number: int, etag: str = "") -> tuple[IssueSnapshot | None, str]:
        """Return the issue and its ETag."""
        data, headers = self._get(f"/repos/{repository}/issues/{number}", etag)
        if data is None:
            return None, etag
        return IssueSnapshot.from_json(data, repository), headers.get("etag", "")

    def pull(self, repository: str, number: int) -> PullSnapshot:
        data, _ = self._get(f"/repos/{repository}/pulls/{number}")
        return PullSnapshot.from_json(data)

    def details(self, repository: str, number: int, etag: str = "") -> tuple[DetailsSnapshot | None, str]:
        """Return the pull request with its size and conflicts, and its ETag."""
        data, headers = self._get(f"/repos/{repository}/pulls/{number}", etag)
        if data is None:
            return None, etag
        return DetailsSnapshot.from_json(data), headers.get("etag", "")

    def remarks(
        self, repository: str, number: int, kind: str, etag: str = ""
    ) -> tuple[list[RemarkSnapshot] | None, str]:
        """Return a pull request's "reviews", "line_comments" or "comments", and their ETag.

        The ETag is empty if the first page is full, because it would not show a change on a later page.
        """
        path = _REMARK_PATHS[kind].format(number)
        url = f"/repos/{repository}/{path}?per_page={PAGE_SIZE}"
        first_page = self._page(url, etag, RemarkSnapshot.from_json)
        if first_page is None:
            return None, etag
        items = list(first_page.items)
        next_url = first_page.next_url
        pages_read = 1
        while next_url and pages_read < MAX_PAGES:
            page = self._page(next_url, "", RemarkSnapshot.from_json)
            if page is None:
                break
            items += page.items
            next_url = page.next_url
            pages_read += 1
        remarks = [remark for remark in items if remark is not None]
        new_etag = first_page.etag if len(items) < PAGE_SIZE else ""
        return remarks, new_etag

    def ending(self, repository: str, number: int, closed_at: datetime) -> EndingSnapshot | None:
        """Return how a pull request was closed. None if its events are hidden, or are too many to read."""
        max_events = MAX_PAGES * PAGE_SIZE
        url = f"/repos/{repository}/issues/{number}/events?per_page={PAGE_SIZE}"
        try:
            events = list(islice(self.all_of(url), max_events))
        except NotFound:
            return None
        if len(events) == max_events:
            return None
        return EndingSnapshot.from_json(events, closed_at)

    def last_unassignment(self, repository: str, number: int) -> datetime | None:
        """Return when someone was last taken off the issue, or None."""
        url = f"/repos/{repository}/issues/{number}/events?per_page={PAGE_SIZE}"
        try:
            events = list(islice(self.all_of(url), MAX_PAGES * PAGE_SIZE))
        except NotFound:
            return None
        times = [event["created_at"] for event in events if event["event"] == "unassigned"]
        return datetime.fromisoformat(max(times)) if times else None

    def merged_pulls_with(self, repository: str, commit: str) -> set[int]:
        """Return the numbers of the merged pull requests that contain the commit."""
        try:
            pulls, _ = self._get(f"/repos/{repository}/commits/{commit}/pulls")
        except NotFound:
            return set()
        return {pull["number"] for pull in pulls if pull.get("merged_at")}

    def is_maintainer(self, repository: str, login: str) -> bool | None:
        """Return whether the person has the triage role or a higher one. None if we may not ask."""
        try:
            rights, _ = self._get(f"/repos/{repository}/collaborators/{login}/permission")
        except (Denied, NotFound):
            return None
        return rights.get("permission") in ("admin", "write") or rights.get("role_name") == "triage"

    def account(self, login: str) -> Account | None:
        """Return the account with this login, or None if there is none."""
        try:
            data, _ = self._get(f"/users/{login}")
        except NotFound:
            return None
        return Account.from_json(data)

    def comment_exists(self, repository: str, comment_id: int) -> bool:
        try:
            self._get(f"/repos/{repository}/issues/comments/{comment_id}")
        except NotFound:
            return False
        return True

    def pulls(self, repository: str, url: str = "", etag: str = "") -> Page[PullSnapshot] | None:
        """Return a page of pull requests, the last updated first. Without ``url``, it is the first page."""
        self._repository = repository
        if not url:
            url = f"/repos/{repository}/pulls?state=all&sort=updated&direction=desc&per_page={PAGE_SIZE}"
        return self._page(url, etag, PullSnapshot.from_json)

    def comments(
        self, repository: str, issue: int, page: int, etag: str = ""
    ) -> Page[CommentSnapshot] | None:
        """Return a page of an issue's comments, the oldest first."""
        url = f"/repos/{repository}/issues/{issue}/comments?per_page={PAGE_SIZE}&page={page}"
        return self._page(url, etag, CommentSnapshot.from_json)

    def labelled_issues(
        self, repository: str, label: str, page: int, etag: str = ""
    ) -> Page[IssueSnapshot] | None:
        """Return a page of the issues and pull requests with this label, the last updated first."""
        query = urlencode({"labels": label, "state": "all", "sort": "updated", "direction": "desc"})
        url = f"/repos/{repository}/issues?{query}&per_page={PAGE_SIZE}&page={page}"
        return self._page(url, etag, lambda data: IssueSnapshot.from_json(data, repository))

    def latest_comments(self, repository: str, page: int, etag: str = "") -> Page[CommentSnapshot] | None:
        """Return a page of the comments on all issues and pull requests, the last updated first."""
        query = f"sort=updated&direction=desc&per_page={PAGE_SIZE}&page={page}"
        return self._page(f"/repos/{repository}/issues/comments?{query}", etag, CommentSnapshot.from_json)

    def all_of(self, url: str) -> Iterator[Json]:
        """Yield the items of every page. A page is fetched only when its items are needed."""
        while url:
            page = self._page(url, "", dict)
            if page is None:
                return
            yield from page.items
            url = page.next_url

    def request(self, method: str, url: str, **options: Any) -> tuple[Any, dict[str, str]]:
        """Return the response's JSON and headers. The options are those of ``Connection.request``."""
        if match := re.match(r"/repos/([^/]+/[^/?]+)", url):
            self._repository = match[1]
        return self._send(method, url, **options)

    def _repository_snapshot(self, data: Json) -> RepositorySnapshot:
        snapshot = RepositorySnapshot.from_json(data)
        # In its private mode, Enterprise Server shows a "public" repository only to people who sign in.
        may_need_sign_in = (
            self.is_enterprise_server and self.allowance != "anonymous" and not snapshot.private
        )
        if may_need_sign_in and not self.is_open_to_anyone(snapshot.name):
            return replace(snapshot, private=True, is_internal=True)
        return snapshot

    def _page(self, url: str, etag: str, read_item: Callable[[Json], T]) -> Page[T] | None:
        data, headers = self._get(url, etag)
        if data is None:
            return None
        items = []
        for item in data:
            try:
                items.append(read_item(item))
            except (KeyError, TypeError, ValueError, AttributeError) as error:
                logger.warning("Skipped an unreadable item of %s: %r", url, error)
        return Page(items, headers.get("etag", ""), _next_url(headers))

    def _get(self, url: str, etag: str = "") -> tuple[Any, dict[str, str]]:
        return self.request("GET", url, etag=etag)

    def _send(self, method: str, url: str, **options: Any) -> tuple[Any, dict[str, str]]:
        try:
            return self.connection.request(method, url, self.token_for(self._repository), **options)
        except Denied:
            # An App's token may have been revoked. A refused request changed nothing, so a retry is safe.
            if not self.credentials.forget(self._repository):
                raise
        return self.connection.request(method, url, self.token_for(self._repository), **options)


def _next_url(headers: dict[str, str]) -> str:
    for link in requests.utils.parse_header_links(headers.get("link", "")):
        if link.get("rel") == "next":
            return link["url"]
    return ""
