"""Conditional reads of GitHub's REST API."""

import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import islice
from typing import Any, Generic, TypeVar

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
MAX_REMARK_PAGES = 20
_REMARKS = {
    "reviews": "pulls/{}/reviews",
    "line_comments": "pulls/{}/comments",
    "comments": "issues/{}/comments",
}
T = TypeVar("T")
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Page(Generic[T]):
    items: list[T]
    etag: str
    next_url: str


class Client:
    def __init__(self, api_url: str, credentials: Credentials) -> None:
        self.connection, self.credentials = Connection(api_url), credentials
        self.is_enterprise_server = api_url.endswith("/api/v3")
        self._repository = ""  # the latest that was named; a link to a next page has only its id

    @property
    def allowance(self) -> str:
        return self.credentials.allowance_for(self._repository)

    def token_for(self, repository: str) -> str:
        return self.credentials.token_for(self.connection, repository)

    def login(self) -> str:
        return self.credentials.login(self.connection)

    def repository(self, name: str, etag: str = "") -> tuple[RepositorySnapshot | None, str]:
        """The repository, unless it is unchanged since the ETag, and its new ETag."""
        data, headers = self._get(f"/repos/{name}", etag)
        return (None, etag) if data is None else (self._as_others_see_it(data), headers.get("etag", ""))

    def repository_by_id(self, id_: int) -> RepositorySnapshot:
        return self._as_others_see_it(self._get(f"/repositories/{id_}")[0])

    def is_open_to_anyone(self, repository: str) -> bool:
        """Asks without credentials."""
        try:
            self.connection.request("GET", f"/repos/{repository}", token="")
        except (Denied, NotFound):
            return False
        except RateLimited:
            pass  # Only a server that lets anyone in counts their requests.
        return True

    def _as_others_see_it(self, data: Json) -> RepositorySnapshot:
        """In its private mode, Enterprise Server shows a "public" repository only to those who sign in."""
        snapshot = RepositorySnapshot.from_json(data)
        may_need_sign_in = (
            self.is_enterprise_server and self.allowance != "anonymous" and not snapshot.private
        )
        if may_need_sign_in and not self.is_open_to_anyone(snapshot.name):
            return replace(snapshot, private=True, is_internal=True)
        return snapshot

    def issue(self, repository: str, number: int, etag: str = "") -> tuple[IssueSnapshot | None, str]:
        data, headers = self._get(f"/repos/{repository}/issues/{number}", etag)
        if data is None:
            return None, etag
        return IssueSnapshot.from_json(data, repository), headers.get("etag", "")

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
        if not (page := self._page(url, etag, RemarkSnapshot.from_json)):
            return None, etag
        pages = [page]
        while page and page.next_url and len(pages) < MAX_REMARK_PAGES:
            page = self._page(page.next_url, "", RemarkSnapshot.from_json)
            pages += [page] if page else []
        items = [item for each in pages for item in each.items]
        return list(filter(None, items)), pages[0].etag if len(items) < PAGE_SIZE else ""

    def ending(self, repository: str, number: int, closed_at: datetime) -> EndingSnapshot | None:
        """None if GitHub does not show its events, or if there are too many to read."""
        most = MAX_REMARK_PAGES * PAGE_SIZE
        try:
            listed = self.all_of(f"/repos/{repository}/issues/{number}/events?per_page={PAGE_SIZE}")
            events = list(islice(listed, most))
        except NotFound:
            return None
        return EndingSnapshot.from_json(events, closed_at) if len(events) < most else None

    def merged_pulls_with(self, repository: str, commit: str) -> set[int]:
        """The numbers of the merged pull requests that brought the commit in."""
        try:
            pulls = self._get(f"/repos/{repository}/commits/{commit}/pulls")[0]
        except NotFound:
            return set()
        return {pull["number"] for pull in pulls if pull.get("merged_at")}

    def is_maintainer(self, repository: str, login: str) -> bool | None:
        """Whether they may at least triage there. None if our credentials may not ask."""
        try:
            rights = self._get(f"/repos/{repository}/collaborators/{login}/permission")[0]
        except (Denied, NotFound):
            return None
        return rights.get("permission") in ("admin", "write") or rights.get("role_name") == "triage"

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
        self._repository = repository
        first = f"/repos/{repository}/pulls?state=all&sort=updated&direction=desc&per_page={PAGE_SIZE}"
        return self._page(url or first, etag, PullSnapshot.from_json)

    def comments(
        self, repository: str, issue: int, page: int, etag: str = ""
    ) -> Page[CommentSnapshot] | None:
        """A page of comments, the oldest first. None if it is unchanged since the ETag."""
        url = f"/repos/{repository}/issues/{issue}/comments?per_page={PAGE_SIZE}&page={page}"
        return self._page(url, etag, CommentSnapshot.from_json)

    def all_of(self, url: str) -> Iterator[Json]:
        while url and (page := self._page(url, "", dict)):
            yield from page.items
            url = page.next_url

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
        return self.request("GET", url, etag=etag)

    def request(self, method: str, url: str, **more: Any) -> tuple[Any, dict[str, str]]:
        if named := re.match(r"/repos/([^/]+/[^/?]+)", url):
            self._repository = named[1]
        return self._send(method, url, **more)

    def _send(self, method: str, url: str, **more: Any) -> tuple[Any, dict[str, str]]:
        try:
            return self.connection.request(method, url, self.token_for(self._repository), **more)
        except Denied:
            # An App's token may have been revoked. What was refused was not done, so it can be repeated.
            if not self.credentials.forget(self._repository):
                raise
        return self.connection.request(method, url, self.token_for(self._repository), **more)
