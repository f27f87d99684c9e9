from django.conf import settings

from tracker.github.client import Client


def github() -> Client:
    return Client(settings.GITHUB_API_URL, settings.GITHUB_TOKEN)
