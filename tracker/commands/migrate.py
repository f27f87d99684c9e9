from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

_LOCK_NUMBER = 0xD0CA


def run(options: Namespace) -> None:
    """Every command has migrated before it runs."""


def migrate() -> None:
    """An up-to-date database costs it little."""
    with _taking_turns():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def _taking_turns() -> Iterator[None]:
    """Processes that share PostgreSQL may share no disk."""
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_LOCK_NUMBER])
        yield
        cursor.execute("SELECT pg_advisory_unlock(%s)", [_LOCK_NUMBER])
