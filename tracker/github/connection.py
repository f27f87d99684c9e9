"""One request to GitHub's REST API. Nothing here retries or sleeps: the job queue does that."""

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
_ERRORS: dict[int, type[GitHubError]] = {
    401: Denied,
    403: Denied,
    404: NotFound,
    410: Gone,
    422: Rejected,
    500: Unavailable,
    502: Unavailable,
    503: Unavailable,
    504: Unavailable,
}
# Takes only printable ASCII, up to the first quote or backslash.
_ERROR_MESSAGE = re.compile(r'"message": ?"([ !#-\[\]-~]{1,200})')


class Connection:
    """Make one for each job, because PyGithub's connection is not safe to share between threads."""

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
        """Return the response's JSON and headers. The JSON is None if nothing changed since the ETag."""
        request_headers = {}
        if token:
            request_headers["Authorization"] = f"Bearer {token}"
        if etag:
            request_headers["If-None-Match"] = etag
        try:
            status, headers, text = self._requester.requestJson(
                method, url, headers=request_headers, input=body
            )
            remaining = headers.get("x-ratelimit-remaining", "")
            if remaining.isdecimal():
                self.requests_left = int(remaining)
            if status == 304:
                return None, headers
            # A 307 is not a success. A write to a renamed repository gets one, and has written nothing.
            if status in (200, 201):
                return json.loads(text), headers
        # PyGithub refuses a link to another host with AssertionError, and such a redirect with RuntimeError.
        except (requests.RequestException, ValueError, AssertionError, RuntimeError) as error:
            raise Unavailable(type(error).__name__) from error
        raise _error_for(status, headers, text)


def _error_for(status: int, headers: dict[str, str], body: str) -> GitHubError:
    if status in (403, 429) and (rate_limit := _rate_limit_error(status, headers, body)):
        return rate_limit
    message = f"HTTP {status}"
    if status in (403, 422) and re.search(r"\bis locked\b", body):
        return Locked(message)
    if status == 422 and (reason := _ERROR_MESSAGE.search(body)):
        message += f": {reason[1]}"
    error_class = _ERRORS.get(status, GitHubError)
    return error_class(message)


def _rate_limit_error(status: int, headers: dict[str, str], body: str) -> RateLimited | None:
    """Return None if the request was refused for another reason than a rate limit."""
    now = datetime.now(UTC)
    if headers.get("retry-after", "").isdigit():
        return RateLimited(now + timedelta(seconds=int(headers["retry-after"])))
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdigit():
        reset = datetime.fromtimestamp(int(headers["x-ratelimit-reset"]), UTC)
        return RateLimited(max(reset, now + timedelta(seconds=1)))  # Our clock may be ahead.
    if status == 429 or "rate limit" in body.lower():
        return RateLimited(None)
    return None
