"""``docathon token``: issues or revokes API tokens."""

from argparse import Namespace

from django.db import transaction

from tracker import refusals
from tracker.actions.accounts import issue_token, revoke_tokens
from tracker.actions.people import person_named


def run(options: Namespace) -> None:
    tokens = []
    with transaction.atomic():
        people = [person_named(login) for login in options.logins]
        for person in people:
            if not options.revoke:
                tokens.append(issue_token(person=person))
            elif not revoke_tokens(person=person):
                raise refusals.NO_TOKENS(name=person.handle)
    for token in tokens:
        print(token)
