"""Makes the GitHub client that uses the site's credentials."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.conf import settings

from tracker.actions.job_queue import note_limit, paused_until
from tracker.github.client import Client
from tracker.github.credentials import Credentials
from tracker.github.errors import RateLimited


def github() -> Client:
    url = settings.GITHUB_API_URL
    return _PausingClient(
        url, _credentials(url, settings.GITHUB_TOKEN, settings.GITHUB_APP_ID, settings.GITHUB_APP_KEY)
    )


@cache
def _credentials(api_url: str, token: str, app_id: str, app_key: str) -> Credentials:
    return Credentials(token, app_id, app_key)


class _PausingClient(Client):
    """A client that sends nothing while any process of the site has hit GitHub's rate limit."""

    def login(self) -> str:
        with self._respecting_rate_limit():
            return super().login()

    def _send(self, method: str, url: str, **options: Any) -> tuple[Any, dict[str, str]]:
        with self._respecting_rate_limit():
            expected_allowance = self.allowance
            self.token_for(self._repository)
            if self.allowance != expected_allowance:  # The token belongs to another account.
                self._raise_if_paused()
            return super()._send(method, url, **options)

    @contextmanager
    def _respecting_rate_limit(self) -> Iterator[None]:
        self._raise_if_paused()
        try:
            yield
        except RateLimited as limit:
            raise RateLimited(note_limit(self.allowance, limit)) from None

    def _raise_if_paused(self) -> None:
        if until := paused_until(self.allowance):
            raise RateLimited(until)
