import secrets

from django.utils.translation import gettext as _

from tracker.actions import Refused
from tracker.models import ApiToken, Person
from tracker.parsing.markdown import one_line

MOST_TOKENS = 50


def issue_token(*, person: Person, name: str = "") -> str:
    """Only its digest is kept, so this is the one time that it can be shown."""
    if person.tokens.count() >= MOST_TOKENS:
        raise Refused(
            "tokens", _("There are %(count)d tokens already. Revoke one first.") % {"count": MOST_TOKENS}
        )
    token = f"docathon_{secrets.token_urlsafe(32)}"
    person.tokens.create(name=one_line(name)[:100], digest=ApiToken.digest_of(token))
    return token


def revoke_tokens(*, person: Person, pk: int | None = None) -> int:
    return (person.tokens.filter(pk=pk) if pk is not None else person.tokens.all()).delete()[0]


def owner_of(token: str) -> Person | None:
    return Person.objects.select_related("user").filter(tokens__digest=ApiToken.digest_of(token)).first()
