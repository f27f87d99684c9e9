"""Middleware that handles forms sent twice, times requests, and asks for confirmation."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from copy import deepcopy
from hashlib import sha256
from threading import Lock

from cachetools import TTLCache
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import reswap, retarget
from prometheus_client import Histogram

from tracker.views.helpers.common import origin_of
from tracker.views.helpers.confirmation import Unconfirmed

_REMEMBERED_SECONDS = 2

_Answer = Future[HttpResponse]
_requests = Histogram("docathon_request_seconds", "Time to answer, in this process.", ["view", "status"])


class RepeatedFormsMiddleware:
    """Runs a form that is sent twice (a double click) only once, and gives both the same response.

    It comes before the session middleware, so that a repeated sign-in gets its cookies too.
    """

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response
        self._lock = Lock()
        self._running: dict[str, _Answer] = {}  # by form
        self._answered: TTLCache[str, _Answer] = TTLCache(1000, _REMEMBERED_SECONDS)
        self._last_forms: TTLCache[str, str] = TTLCache(10_000, 600)  # by browser

    def __call__(self, request: HttpRequest) -> HttpResponse:
        browser = request.COOKIES.get(settings.CSRF_COOKIE_NAME)
        is_for_programs = request.path.startswith(("/api/", "/webhooks/"))  # They read the body themselves.
        if is_for_programs or not browser or "csrfmiddlewaretoken" not in request.POST:
            return self._get_response(request)
        form = _digest(request)
        with self._lock:
            # If another form came between, this is no double click: claim, release, and claim again.
            is_same_as_last = self._last_forms.get(browser, form) == form
            self._last_forms[browser] = form
            earlier = None
            if is_same_as_last:
                earlier = self._running.get(form) or self._answered.get(form)
            if not earlier:
                answer = _Answer()
                self._running[form] = answer
        if earlier:
            return _copy(earlier.result())
        try:
            answer.set_result(self._get_response(request))
        except BaseException as error:
            answer.set_exception(error)
        with self._lock:
            self._running.pop(form, None)
            if not answer.exception() and answer.result().status_code < 400:
                self._answered[form] = answer
        return _copy(answer.result())


def timing(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def timed(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        view = request.resolver_match.view_name if request.resolver_match else ""
        _requests.labels(view, response.status_code).observe(time.perf_counter() - started)
        return response

    return timed


class ConfirmationMiddleware(MiddlewareMixin):
    """Shows the question, with a form that sends the same request again."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Unconfirmed):
            return None
        sent = []
        for name, values in request.POST.lists():
            if name not in ("csrfmiddlewaretoken", "back", "confirmed"):
                sent += [(name, value) for value in values]
        context = {"question": error, "sent": sent, "back": origin_of(request)}
        response = render(request, "confirm.html", context)
        response["HX-Reselect"] = "#content"
        return reswap(retarget(response, "#content"), "outerHTML")


def _digest(request: HttpRequest) -> str:
    """Returns a digest of the form. It includes the CSRF token, so another browser cannot produce it."""
    digest = sha256(ascii((request.get_full_path(), list(request.POST.lists()))).encode())
    for file in request.FILES.values():
        assert not isinstance(file, list)
        for chunk in file.chunks():
            digest.update(chunk)
        file.seek(0)
    return digest.hexdigest()


def _copy(response: HttpResponse) -> HttpResponse:
    """Returns a copy of the response, because the outer middleware changes the one that it gets."""
    copied = HttpResponse(response.content, status=response.status_code, headers=dict(response.headers))
    copied.cookies = deepcopy(response.cookies)
    return copied
