"""How many requests this process is answering at once."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

_BUSY = 3
_being_answered: set[int] = set()


def counting(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def counted(request: HttpRequest) -> HttpResponse:
        _being_answered.add(id(request))
        try:
            return get_response(request)
        finally:
            _being_answered.remove(id(request))

    return counted


def is_busy() -> bool:
    return len(_being_answered) >= _BUSY
