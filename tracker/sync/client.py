"""The site's client of GitHub."""

from functools import cache
from typing import Any

from django.conf import settings

from tracker.actions.pauses import note_limit, pauses
from tracker.github.client import Client
from tracker.github.credentials import Credentials
from tracker.github.errors import RateLimited


class _PausingClient(Client):
    """Sends nothing while GitHub has asked any process of the site to wait."""

    def __init__(self, api_url: str, credentials: Credentials) -> None:
        super().__init__(api_url, credentials)
        self._pauses = pauses()

    def _send(self, method: str, url: str, **more: Any) -> tuple[Any, dict[str, str]]:
        if self.allowance not in self._pauses:
            try:
                return super()._send(method, url, **more)
            except RateLimited as limit:
                self._pauses[self.allowance] = note_limit(self.allowance, limit)
        raise RateLimited(self._pauses[self.allowance])


def github() -> Client:
    url = settings.GITHUB_API_URL
    return _PausingClient(
        url, _credentials(url, settings.GITHUB_TOKEN, settings.GITHUB_APP_ID, settings.GITHUB_APP_KEY)
    )


@cache
def _credentials(api_url: str, token: str, app_id: str, app_key: str) -> Credentials:
    return Credentials(token, app_id, app_key)
