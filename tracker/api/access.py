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
    return person if isinstance(person := getattr(request, "auth", None), Person) else None


def whose(request: HttpRequest, mine: bool) -> Person | None:
    if mine and not caller(request):
        raise AuthenticationError
    return caller(request)


def visible_event(request: HttpRequest, slug: str) -> Event:
    return event_for(caller(request), slug.replace("\0", " "))


def visible_task(request: HttpRequest, slug: str, task_id: str) -> Task:
    return get_object_or_404(visible_event(request, slug).tasks.numbered(task_id))
