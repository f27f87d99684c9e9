"""Answers from memory, or with a 304, while nothing that a page shows has changed."""

import gzip
import secrets
import time
from collections.abc import Callable
from functools import wraps
from hashlib import blake2b
from threading import Lock

from cachetools import LRUCache
from django.http import HttpRequest, HttpResponse, HttpResponseNotModified
from django.utils.translation import get_language

from tracker.models import Event, Notice
from tracker.views.helpers.common import viewer, visible_event

View = Callable[[HttpRequest, str], HttpResponse]

_pages: LRUCache[str, bytes] = LRUCache(20_000_000, getsizeof=len)  # compressed, by ETag
_lock = Lock()
_PROCESS = secrets.token_hex()  # so that no ETag from before an upgrade matches


def cached_page(view: Callable[[HttpRequest, Event], HttpResponse]) -> View:
    """Keeps an event's page until the event changes, and for a minute at most. Each viewer has their own."""

    @wraps(view)
    def from_cache(request: HttpRequest, slug: str) -> HttpResponse:
        event = visible_event(request, slug)
        if not _can_be_cached(request):
            return view(request, event)
        minute = time.time() // 60  # Deadlines pass, and reviews become overdue, with no change of version.
        etag = etag_of(request, event, _personal_values(request), minute)
        with _lock:
            compressed = _pages.get(etag)
        if compressed is None:
            response = view(request, event)
            if response.status_code != 200:
                return response
            compressed = gzip.compress(response.content, 3)
            with _lock:
                _pages[etag] = compressed
        elif request.headers.get("If-None-Match") == etag:
            return with_etag(HttpResponseNotModified(), etag)
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            return with_etag(HttpResponse(compressed, headers={"Content-Encoding": "gzip"}), etag)
        return with_etag(HttpResponse(gzip.decompress(compressed)), etag)

    return from_cache


def etag_of(request: HttpRequest, event: Event, *more: object) -> str:
    """Returns a tag that changes with the event, the language, the address and ``more``."""
    versions = (event.created_at, event.version, event.readings)
    values = (versions, get_language(), request.get_host(), request.get_full_path(), *more)
    return f'W/"{blake2b(ascii(values).encode(), key=_PROCESS.encode(), digest_size=16).hexdigest()}"'


def with_etag(response: HttpResponse, etag: str) -> HttpResponse:
    """The browser may keep the response, but must ask before it uses it again."""
    response["ETag"] = etag
    response["Cache-Control"] = "private, no-cache"
    response["Vary"] = "Accept-Encoding"
    return response


def forget_pages() -> None:
    _pages.clear()


def _can_be_cached(request: HttpRequest) -> bool:
    """A page that shows a message, or that sets the CSRF cookie, is for one request only."""
    sets_cookie = viewer(request) is not None and "csrftoken" not in request.COOKIES
    return request.method == "GET" and "messages" not in request.COOKIES and not sets_cookie


def _personal_values(request: HttpRequest) -> tuple[object, ...]:
    person = viewer(request)
    if not person:
        return ()
    return (
        person.pk,
        person.is_administrator,
        Notice.objects.unread_count(person),
        request.COOKIES["csrftoken"],
    )
