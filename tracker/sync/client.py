from functools import cache

from django.conf import settings

from tracker.github.client import Client
from tracker.github.credentials import Credentials


def github() -> Client:
    url = settings.GITHUB_API_URL
    return Client(
        url, _credentials(url, settings.GITHUB_TOKEN, settings.GITHUB_APP_ID, settings.GITHUB_APP_KEY)
    )


@cache
def _credentials(api_url: str, token: str, app_id: str, app_key: str) -> Credentials:
    return Credentials(token, app_id, app_key)
