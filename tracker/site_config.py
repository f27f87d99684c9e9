from django.conf import settings
from django.urls import reverse


def has_credentials() -> bool:
    return bool(settings.GITHUB_TOKEN or settings.GITHUB_APP_ID)


def site_url(name: str, *arguments: object) -> str:
    """Empty unless the site has a public address."""
    return settings.SITE_URL and settings.SITE_URL + reverse(name, args=arguments)
