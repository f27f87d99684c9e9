"""Answering from memory, or with a 304, while nothing that a page shows has changed."""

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
from tracker.views.helpers.common import viewer

View = Callable[[HttpRequest, str], HttpResponse]
_pages: LRUCache[str, bytes] = LRUCache(20_000_000, getsizeof=len)
_lock = Lock()
_PROCESS = secrets.token_hex()  # After an upgrade, no earlier ETag fits.


def cached_page(view: View) -> View:
    """A change in who may see an event raises its version, so whoever was shown this version still may."""

    @wraps(view)
    def cached(request: HttpRequest, slug: str) -> HttpResponse:
        person = viewer(request)
        if (
            request.method != "GET"
            or "messages" in request.COOKIES
            or (person and "csrftoken" not in request.COOKIES)
        ):
            return view(request, slug)
        who = person and (
            person.pk,
            person.is_administrator,
            Notice.objects.unread_count(person),
            request.COOKIES["csrftoken"],
        )
        # Deadlines pass, and reviews fall overdue, with no change of version.
        etag = etag_of(request, slug, who, time.time() // 60)
        with _lock:
            packed = _pages.get(etag)
        if packed is None:
            if (response := view(request, slug)).status_code != 200:
                return response
            packed = gzip.compress(response.content, 3)
            with _lock:
                _pages[etag] = packed
        elif request.headers.get("If-None-Match") == etag:
            return revalidated(HttpResponseNotModified(), etag)
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            return revalidated(HttpResponse(packed, headers={"Content-Encoding": "gzip"}), etag)
        return revalidated(HttpResponse(gzip.decompress(packed)), etag)

    return cached


def etag_of(request: HttpRequest, slug: str, *more: object) -> str:
    """Returns a tag that changes with the event, the language, the address and ``more``."""
    versions = list(Event.objects.filter(slug=slug).values_list("created_at", "version", "readings"))
    facts = (versions, get_language(), request.get_host(), request.get_full_path(), *more)
    return f'W/"{blake2b(ascii(facts).encode(), key=_PROCESS.encode(), digest_size=16).hexdigest()}"'


def revalidated(response: HttpResponse, etag: str) -> HttpResponse:
    response["ETag"], response["Cache-Control"], response["Vary"] = (
        etag,
        "private, no-cache",
        "Accept-Encoding",
    )
    return response


def forget_pages() -> None:
    _pages.clear()
