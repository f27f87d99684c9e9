"""The site's client of GitHub."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.conf import settings

from tracker.actions.job_queue import note_limit, paused_until
from tracker.github.client import Client
from tracker.github.credentials import Credentials
from tracker.github.errors import RateLimited


class _PausingClient(Client):
    """Sends nothing against a rate limit that any process of the site has found used up."""

    def login(self) -> str:
        with self._minding_limits():
            return super().login()

    def _send(self, method: str, url: str, **more: Any) -> tuple[Any, dict[str, str]]:
        with self._minding_limits():
            guess = self.allowance
            self.token_for(self._repository)
            if self.allowance != guess:  # The token is another account's.
                self._respect_pause()
            return super()._send(method, url, **more)

    @contextmanager
    def _minding_limits(self) -> Iterator[None]:
        self._respect_pause()
        try:
            yield
        except RateLimited as limit:
            raise RateLimited(note_limit(self.allowance, limit)) from None

    def _respect_pause(self) -> None:
        if until := paused_until(self.allowance):
            raise RateLimited(until)


def github() -> Client:
    url = settings.GITHUB_API_URL
    return _PausingClient(
        url, _credentials(url, settings.GITHUB_TOKEN, settings.GITHUB_APP_ID, settings.GITHUB_APP_KEY)
    )


@cache
def _credentials(api_url: str, token: str, app_id: str, app_key: str) -> Credentials:
    return Credentials(token, app_id, app_key)
