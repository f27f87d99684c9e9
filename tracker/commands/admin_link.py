from argparse import Namespace

from django.conf import settings

from tracker.actions.accounts import first_administrator, sign_in_path

ADDRESS_FILE = settings.DATA_DIR / "address"


def run(options: Namespace) -> None:
    print(site_address() + sign_in_path(first_administrator()))


def site_address() -> str:
    """The public address, or else where ``docathon serve`` last listened."""
    return settings.SITE_URL or (
        ADDRESS_FILE.read_text() if ADDRESS_FILE.exists() else "http://127.0.0.1:8000"
    )
