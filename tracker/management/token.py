from argparse import Namespace

from django.db import transaction

from tracker.actions.people import issue_token


def run(options: Namespace) -> None:
    with transaction.atomic():
        tokens = [issue_token(login) for login in options.logins]
    print(*tokens, sep="\n")
