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


class RepeatedFormsMiddleware:
    """It stands outside the session's middleware, so that a repeated sign-in gets its cookies too."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response, self._lock = get_response, Lock()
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
            # After another form, the same one is meant again: a claim, its release, and the claim once more.
            is_next = self._last_forms.get(browser, form) == form
            self._last_forms[browser] = form
            earlier = self._running.get(form) or self._answered.get(form)
            answer = earlier if earlier and is_next else _Answer()
            if answer is not earlier:
                self._running[form] = answer
        if answer is earlier:
            return _copy(answer.result())
        try:
            answer.set_result(self._get_response(request))
        except BaseException as error:
            answer.set_exception(error)
        with self._lock:
            self._running.pop(form, None)
            if not answer.exception() and answer.result().status_code < 400:
                self._answered[form] = answer
        return _copy(answer.result())


def _digest(request: HttpRequest) -> str:
    """The form's token is among its fields, and only its own browser knows that."""
    digest = sha256(ascii((request.get_full_path(), list(request.POST.lists()))).encode())
    for file in request.FILES.values():
        assert not isinstance(file, list)
        for chunk in file.chunks():
            digest.update(chunk)
        file.seek(0)
    return digest.hexdigest()


def _copy(response: HttpResponse) -> HttpResponse:
    """The middleware further out changes what it is given."""
    copied = HttpResponse(response.content, status=response.status_code, headers=dict(response.headers))
    copied.cookies = deepcopy(response.cookies)
    return copied


_requests = Histogram("docathon_request_seconds", "Time to answer, in this process.", ["view", "status"])


def timing(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def timed(request: HttpRequest) -> HttpResponse:
        started, response = time.perf_counter(), get_response(request)
        view = request.resolver_match.view_name if request.resolver_match else ""
        _requests.labels(view, response.status_code).observe(time.perf_counter() - started)
        return response

    return timed


class ConfirmationMiddleware(MiddlewareMixin):
    """Shows the question, with a form that sends the same request again."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Unconfirmed):
            return None
        sent = [
            (name, value)
            for name in request.POST
            for value in request.POST.getlist(name)
            if name not in ("csrfmiddlewaretoken", "back", "confirmed")
        ]
        context = {"question": error, "sent": sent, "back": origin_of(request)}
        response = render(request, "confirm.html", context)
        response["HX-Reselect"] = "#content"
        return reswap(retarget(response, "#content"), "outerHTML")
