"""``docathon restore``: loads a backup into the database."""

import gzip
import json
import shutil
import sys
import time
import zlib
from argparse import Namespace
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from django.apps.registry import Apps
from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model
from django.utils import timezone
from django.utils.translation import gettext as _

from tracker import refusals
from tracker.actions import job_queue
from tracker.commands.backup import END, FORMAT, save_backup, tables
from tracker.commands.migrate import migrate
from tracker.models import Event


def run(options: Namespace) -> None:
    try:
        if options.file == "-":
            with TemporaryFile() as copy:  # The backup is read twice, which standard input does not allow.
                shutil.copyfileobj(sys.stdin.buffer, copy)
                restore(copy, force=options.force)
        else:
            with Path(options.file).open("rb") as file:
                restore(file, force=options.force)
    except OSError as error:
        raise refusals.CANNOT_READ(name=options.file, reason=error.strerror) from None
    print(_("Restored. Events: %(count)d.") % {"count": Event.objects.count()})


def restore(file: IO[bytes], *, force: bool) -> None:
    """Loads a backup. An older one is loaded into the tables of its own release, which are then migrated."""
    executor = MigrationExecutor(connection)
    backup_migrations = list(_checked_header(file)["migrations"].items())
    if not set(backup_migrations) <= executor.loader.graph.nodes.keys():
        raise refusals.NEWER_BACKUP()
    if not force and (Event.objects.exists() or User.objects.exclude(last_login=None).exists()):
        raise refusals.DATABASE_NOT_EMPTY()
    is_in_use = Event.objects.exists() or User.objects.exists()
    if executor.migration_plan(backup_migrations):
        if is_in_use:  # Rebuilding the tables cannot be rolled back, so keep the old data.
            path = settings.DATA_DIR / f"before-restore-{timezone.now():%Y%m%d-%H%M%S}.gz"
            save_backup(path)
            print(_("The old data is saved in %(name)s.") % {"name": path})
        _rebuild(backup_migrations)
    registry = executor.loader.project_state(backup_migrations).apps
    with transaction.atomic():
        _empty(registry)
        _load(registry, (line for line in islice(_lines(file), 1, None) if line != END))
        if is_in_use:  # Use a higher version than any that a running site has cached.
            registry.get_model("tracker", "Event")._base_manager.update(version=time.time_ns() // 1000)
    migrate()
    job_queue.forget_leases()


def _rebuild(migrations: list[tuple[str, str]]) -> None:
    """Drops all our tables and migrates from the start, because a migration may not be reversible."""
    prefixes = ("tracker_", "account_", "socialaccount_", "auth_", "django_")
    with connection.schema_editor() as editor:
        for table in connection.introspection.table_names():
            if table.startswith(prefixes):
                editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
    MigrationExecutor(connection).migrate(migrations)


def _checked_header(file: IO[bytes]) -> dict[str, Any]:
    """Returns the header. It reads the whole file, to refuse a damaged one before anything is changed."""
    try:
        lines = _lines(file)
        header = next(lines)
        if header["docathon"] > FORMAT:
            raise refusals.NEWER_BACKUP()
        last_line = deque(lines, maxlen=1).pop()
        if last_line != END:
            raise EOFError
    except (gzip.BadGzipFile, zlib.error, EOFError, ValueError, LookupError, TypeError, StopIteration):
        raise refusals.DAMAGED_BACKUP() from None
    return dict(header)


def _lines(file: IO[bytes]) -> Iterator[Any]:
    file.seek(0)
    with gzip.open(file, "rt", encoding="utf-8", errors="surrogatepass", newline="\n") as lines:
        yield from map(json.loads, lines)


def _empty(registry: Apps) -> None:
    names = [Session._meta.db_table, *(model._meta.db_table for model in tables(registry))]
    connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), names, allow_cascade=True))


def _load(registry: Apps, lines: Iterable[Any]) -> None:
    heading: dict[str, Any] = {}
    for is_heading, group in groupby(lines, key=lambda line: isinstance(line, dict)):
        if is_heading:
            heading = list(group)[-1]  # Any earlier headings are of tables without rows.
            continue
        while rows := list(islice(group, 200)):
            _insert(registry.get_model(heading["table"]), heading["columns"], rows)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), tables(registry)):
            cursor.execute(statement)


def _insert(model: type[Model], columns: list[str], rows: list[list[Any]]) -> None:
    """Inserts the rows with plain SQL, because the model would overwrite their creation times."""
    by_name = {column.attname: column for column in model._meta.concrete_fields}
    fields = [by_name[name] for name in columns]
    quote = connection.ops.quote_name
    names = ", ".join(quote(field.column or "") for field in fields)
    placeholders = ", ".join(["%s"] * len(fields))
    statement = f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({placeholders})"
    values = []
    for row in rows:
        pairs = zip(fields, row, strict=True)
        values.append([field.get_db_prep_save(field.to_python(value), connection) for field, value in pairs])
    with connection.cursor() as cursor:
        cursor.executemany(statement, values)
