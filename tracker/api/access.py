"""Finds who is calling the API, and what they may see."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja.errors import AuthenticationError
from ninja.security import HttpBearer

from tracker.access import event_for
from tracker.actions.accounts import owner_of
from tracker.models import Event, Person, Task


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Person | None:
        return owner_of(token)


def _sends_no_token(request: HttpRequest) -> bool:
    return "Authorization" not in request.headers


ANYONE = [TokenAuth(), _sends_no_token]


class SignedRequest(HttpRequest):
    auth: Person


def caller(request: HttpRequest) -> Person | None:
    """Returns the owner of the request's token, or None if it has no token."""
    auth = getattr(request, "auth", None)
    return auth if isinstance(auth, Person) else None


def caller_for_filter(request: HttpRequest, mine: bool) -> Person | None:
    """Returns the caller. The filter ``mine`` needs a token, so without one this raises an error."""
    if mine and not caller(request):
        raise AuthenticationError
    return caller(request)


def visible_event(request: HttpRequest, slug: str) -> Event:
    return event_for(lambda: caller(request), slug.replace("\0", " "))


def visible_task(request: HttpRequest, slug: str, task_id: str) -> Task:
    return get_object_or_404(visible_event(request, slug).tasks.numbered(task_id))
