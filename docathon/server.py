"""``docathon serve``: the site, Celery's workers and its scheduler as threads of one process."""

import os
import signal
import socket
import sys
from argparse import Namespace
from contextlib import suppress
from threading import Thread

from celery.beat import Scheduler, Service
from django.conf import settings
from django.utils.translation import gettext as _
from waitress.server import create_server

from docathon.celery import make_app
from docathon.wsgi import application
from tracker.actions import Refused, outbox
from tracker.actions.people import first_administrator
from tracker.actions.sign_in import sign_in_path
from tracker.management.admin_link import ADDRESS_FILE, site_address
from tracker.sample.loading import load_sample
from tracker.sync.tasks import SYNC_QUEUE, VALIDATION_QUEUE

WEB_THREADS = 8
WORKER_THREADS = {SYNC_QUEUE: 3, VALIDATION_QUEUE: 2}
_EVERY_INTERFACE = ("0.0.0.0", "::")


def run(options: Namespace) -> None:
    administrator = first_administrator()
    if options.sample:
        load_sample()
    listener = _listen(options.host, options.port)
    server = create_server(
        application,
        sockets=[listener],
        threads=WEB_THREADS,
        max_request_body_size=settings.DATA_UPLOAD_MAX_MEMORY_SIZE,
        url_scheme="https" if settings.SITE_URL.startswith("https") else "http",
        asyncore_use_poll=True,
        connection_limit=1000,
    )
    if not settings.REDIS_URL:
        outbox.forget_leases()
    _start_celery()

    print(_("Docathon is running at %(url)s") % {"url": site_address() + "/"})
    if administrator.last_login:
        print(_("For a new administrator's sign-in link, run: docathon admin-link"))
    else:
        link = site_address() + sign_in_path(administrator)
        print(_("Sign in as the administrator with this one-time link: %(url)s") % {"url": link})
    sys.stdout.flush()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        server.run()
    # A fetch can take minutes, and the outbox remembers it, so nothing waits for the workers.
    os._exit(0)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        message = _("Cannot listen on %(host)s:%(port)d: %(reason)s. Choose another --port or --host.")
        raise Refused("address", message % {"host": host, "port": port, "reason": error}) from None
    name = "127.0.0.1" if host in _EVERY_INTERFACE else f"[{host}]" if ":" in host else host
    # Without a public address, a site on every interface is reached by names that it cannot know.
    settings.ALLOWED_HOSTS.append("*" if host in _EVERY_INTERFACE and not settings.SITE_URL else name)
    ADDRESS_FILE.write_text(f"http://{name}:{listener.getsockname()[1]}")
    return listener


def _start_celery() -> None:
    """A worker for each queue, so that validation never takes sync's threads."""
    for queue, threads in WORKER_THREADS.items():
        # An app has one set of queues, so each worker needs its own.
        app = make_app()
        worker = app.WorkController(
            hostname=f"{queue}@{socket.gethostname()}",
            queues=[queue],
            pool_cls="threads",
            concurrency=threads,
            prefetch_multiplier=0,
            use_eventloop=False,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        )
        Thread(target=worker.start, name=queue, daemon=True).start()
    # Its default scheduler keeps a file in the working directory.
    Thread(target=Service(app, scheduler_cls=Scheduler).start, name="beat", daemon=True).start()
