"""``docathon serve``: runs the site, the workers and the scheduler as threads. ``--only`` picks some."""

import gc
import os
import signal
import socket
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Thread
from typing import Any

from celery.beat import Service
from django.conf import settings
from django.utils.translation import gettext as _
from waitress.server import create_server

from docathon.celery import make_app
from docathon.wsgi import application
from tracker import refusals
from tracker.actions import job_queue
from tracker.actions.accounts import first_administrator, sign_in_path
from tracker.commands.admin_link import ADDRESS_FILE, site_address
from tracker.jobs.kinds import SYNC_QUEUE, VALIDATION_QUEUE
from tracker.jobs.worker import Sweeper
from tracker.sample.loading import load_sample

WEB_THREADS = 4
REPOSITORIES_AT_ONCE = {SYNC_QUEUE: 6, VALIDATION_QUEUE: 3}
ALIVE_FILE = settings.DATA_DIR / "alive"  # for a health check
_EVERY_INTERFACE = ("0.0.0.0", "::")
_LOOPBACK = ("127.0.0.1", "::1", "localhost")


def run(options: Namespace) -> int:
    if options.only and not settings.REDIS_URL:
        raise refusals.NO_REDIS()
    parts = {name: _PARTS[name](options) for name in options.only or _PARTS}
    if not settings.REDIS_URL:
        job_queue.forget_leases()
    gc.freeze()  # What is loaded by now stays, so the collector need not search it.
    # After each query, a thread waits this long for a busy one to pause. A claim holds its event's lock all
    # that time, so with the default of 5 ms a rush of claims forms a queue.
    sys.setswitchinterval(0.0005)
    threads = [Thread(target=start, name=name, daemon=True) for name, start in parts.items()]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        for thread in threads:
            thread.start()
        while all(thread.is_alive() for thread in threads):
            ALIVE_FILE.touch()
            time.sleep(5)
        os._exit(1)  # A part has stopped. Exit, so that the service manager restarts everything.
    # Do not wait for the workers: a fetch can take minutes, and its job will run again after a restart.
    os._exit(0)


def _web(options: Namespace) -> Callable[[], object]:
    administrator = first_administrator()
    if options.sample:
        load_sample()
    server = create_server(
        application,
        sockets=[_listen(options.host, options.port)],
        threads=WEB_THREADS,
        max_request_body_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        url_scheme="https" if settings.SITE_URL.startswith("https") else "http",
        asyncore_use_poll=True,
        connection_limit=_allow_many_connections(),
        **_proxy_options(options.host),
    )
    print(_("Docathon is running at %(url)s") % {"url": site_address() + "/"})
    # The output of a service goes to logs, which must not contain a sign-in link.
    is_local_trial = options.sample and options.host in _LOOPBACK and not settings.SITE_URL
    if administrator.last_login or not (sys.stdout.isatty() or is_local_trial):
        print(_("For a new administrator's sign-in link, run: docathon admin-link"))
    else:
        link = site_address() + sign_in_path(administrator)
        print(_("Sign in as the administrator with this one-time link: %(url)s") % {"url": link})
    sys.stdout.flush()
    return server.run


def _proxy_options(host: str) -> dict[str, Any]:
    """Returns the options that make waitress take each visitor's address from the proxy, for rate limits."""
    # Other machines reach a loopback address, or get https, only through a proxy.
    has_proxy = host in _LOOPBACK or settings.SITE_URL.startswith("https")
    default_count = 1 if has_proxy else 0
    count = int(settings.PROXIES or default_count)
    if not count:
        return {}
    return {"trusted_proxy": "*", "trusted_proxy_count": count, "trusted_proxy_headers": {"x-forwarded-for"}}


def _allow_many_connections() -> int:
    """Raises the limit on open files, and returns how many connections the server may accept.

    Each browser keeps several connections open, and many systems allow only 1,024 files by default.
    """
    if sys.platform == "win32":
        return 500
    import resource

    soft_limit, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 4096 if hard_limit == resource.RLIM_INFINITY else min(hard_limit, 4096)
    soft_limit = max(soft_limit, wanted)
    resource.setrlimit(resource.RLIMIT_NOFILE, (soft_limit, hard_limit))
    return min(soft_limit, 4096) - 200


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise refusals.CANNOT_LISTEN(host=host, port=port, reason=error) from None
    if host in _EVERY_INTERFACE:
        name = "127.0.0.1"
    elif ":" in host:
        name = f"[{host}]"
    else:
        name = host
    # A site on every interface, with no public address, cannot know which host names visitors will use.
    settings.ALLOWED_HOSTS.append("*" if host in _EVERY_INTERFACE and not settings.SITE_URL else name)
    ADDRESS_FILE.write_text(f"http://{name}:{listener.getsockname()[1]}")
    return listener


def _worker(queue: str, options: Namespace) -> Callable[[], object]:
    """Returns a function that runs the worker of one queue.

    Each queue has its own worker, so that validation never takes the threads of sync. Each worker needs its
    own Celery app, because an app has only one set of queues.
    """
    settings.THREADS_PER_REPOSITORY = options.threads or settings.THREADS_PER_REPOSITORY
    worker = make_app().WorkController(
        hostname=f"{queue}.{os.getpid()}@{socket.gethostname()}",
        queues=[queue],
        pool_cls="threads",
        concurrency=settings.THREADS_PER_REPOSITORY * REPOSITORIES_AT_ONCE[queue],
        use_eventloop=False,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    return worker.start


def _beat(options: Namespace) -> Callable[[], object]:
    return Service(make_app(), scheduler_cls=Sweeper).start


_PARTS: dict[str, Callable[[Namespace], Callable[[], object]]] = {
    "web": _web,
    SYNC_QUEUE: partial(_worker, SYNC_QUEUE),
    VALIDATION_QUEUE: partial(_worker, VALIDATION_QUEUE),
    "beat": _beat,
}
