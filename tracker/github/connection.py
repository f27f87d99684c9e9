"""One request to GitHub's REST API. Nothing here retries or sleeps: the outbox does that."""

import json
import re
from datetime import UTC, datetime, timedelta
from typing import Any

import requests
from github import Github

from tracker.github.errors import (
    Denied,
    GitHubError,
    Gone,
    Locked,
    NotFound,
    RateLimited,
    Rejected,
    Unavailable,
)

TIMEOUT_SECONDS = 15
_ERRORS: dict[int, type[GitHubError]] = {401: Denied, 403: Denied, 404: NotFound, 410: Gone, 422: Rejected}
_ERRORS |= dict.fromkeys([500, 502, 503, 504], Unavailable)


class Connection:
    """One for each job: PyGithub's connection is not safe to share between threads."""

    def __init__(self, api_url: str) -> None:
        self._requester = Github(
            base_url=api_url,
            retry=None,
            timeout=TIMEOUT_SECONDS,
            seconds_between_requests=None,
            seconds_between_writes=None,
            api_version="2022-11-28",
        ).requester
        self.graphql_url = self._requester.graphql_url
        self.requests_left: int | None = None

    def request(
        self, method: str, url: str, token: str, *, etag: str = "", body: object = None
    ) -> tuple[Any, dict[str, str]]:
        """The JSON, or None if it is unchanged since the ETag, and the headers."""
        wanted = {"Authorization": token and f"Bearer {token}", "If-None-Match": etag}
        try:
            status, headers, text = self._requester.requestJson(
                method, url, headers={name: value for name, value in wanted.items() if value}, input=body
            )
            if (left := headers.get("x-ratelimit-remaining", "")).isdecimal():
                self.requests_left = int(left)
            # A 307, which a write to a renamed repository gets, has written nothing.
            if status in (200, 201, 304):
                return None if status == 304 else json.loads(text), headers
        # PyGithub refuses a foreign link by assertion, and a foreign redirect by RuntimeError.
        except (requests.RequestException, ValueError, AssertionError, RuntimeError) as error:
            raise Unavailable(type(error).__name__) from error
        if status in (403, 429) and (limit := _limit(status, headers, text)):
            raise limit
        if status in (403, 422) and re.search(r"\bis locked\b", text):
            raise Locked(f"HTTP {status}")
        said = re.search(r'"message": ?"([ !#-\[\]-~]{1,200})', text) if status == 422 else None
        raise _ERRORS.get(status, GitHubError)(f"HTTP {status}: {said[1]}" if said else f"HTTP {status}")


def _limit(status: int, headers: dict[str, str], body: str) -> RateLimited | None:
    if headers.get("retry-after", "").isdigit():
        return RateLimited(datetime.now(UTC) + timedelta(seconds=int(headers["retry-after"])))
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdigit():
        reset = datetime.fromtimestamp(int(headers["x-ratelimit-reset"]), UTC)
        return RateLimited(max(reset, datetime.now(UTC) + timedelta(seconds=1)))  # Our clock may be ahead.
    is_limit = status == 429 or "rate limit" in body.lower()
    return RateLimited(None) if is_limit else None
