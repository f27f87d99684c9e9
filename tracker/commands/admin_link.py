"""``docathon admin-link``: prints a one-time sign-in link for the first administrator."""

from argparse import Namespace

from django.conf import settings

from tracker.actions.accounts import first_administrator, sign_in_path

ADDRESS_FILE = settings.DATA_DIR / "address"


def run(options: Namespace) -> None:
    print(site_address() + sign_in_path(first_administrator()))


def site_address() -> str:
    """Returns the public address, or else the address where ``docathon serve`` last listened."""
    if settings.SITE_URL:
        return settings.SITE_URL
    if ADDRESS_FILE.exists():
        return ADDRESS_FILE.read_text()
    return "http://127.0.0.1:8000"
