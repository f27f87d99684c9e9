"""``docathon migrate``, and the migration that runs before every command that uses the database."""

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
    """Does nothing, because the database is migrated before any command runs."""


def migrate() -> None:
    """Applies the pending migrations. It is fast when there are none."""
    with _migration_lock():
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def _migration_lock() -> Iterator[None]:
    """Lets one process migrate at a time.

    PostgreSQL holds the lock itself, as there may be no shared disk.
    """
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_LOCK_NUMBER])
        yield
        cursor.execute("SELECT pg_advisory_unlock(%s)", [_LOCK_NUMBER])
