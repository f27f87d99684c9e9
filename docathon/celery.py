"""The Celery app. Without Redis, its broker is in this process's memory."""

import os

from celery import Celery
from django.conf import settings

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "docathon.settings")


def make_app() -> Celery:
    celery = Celery(
        "docathon", broker=settings.REDIS_URL or "memory://localhost", include=["tracker.jobs.worker"]
    )
    celery.conf.update(
        beat_scheduler="tracker.jobs.worker:Sweeper",
        broker_connection_max_retries=None,
        broker_transport_options={} if settings.REDIS_URL else {"polling_interval": 0.2},
        task_default_queue="sync",
        task_ignore_result=True,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_prefetch_multiplier=0,
    )
    return celery


app = make_app()
