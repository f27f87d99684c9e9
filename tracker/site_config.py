"""Answers two questions about the site's settings: its GitHub credentials and its public address."""

from django.conf import settings
from django.urls import reverse


def has_credentials() -> bool:
    return bool(settings.GITHUB_TOKEN or settings.GITHUB_APP_ID)


def site_url(name: str, *arguments: object) -> str:
    """Returns the full URL of a page, or "" if the site has no public address."""
    if not settings.SITE_URL:
        return ""
    return settings.SITE_URL + reverse(name, args=arguments)


def github_url(path: str) -> str:
    return f"{settings.GITHUB_URL}/{path}"
