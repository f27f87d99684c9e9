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
        with TemporaryFile() if options.file == "-" else Path(options.file).open("rb") as file:
            if options.file == "-":
                shutil.copyfileobj(sys.stdin.buffer, file)
            restore(file, force=options.force)
    except OSError as error:
        raise refusals.CANNOT_READ(name=options.file, reason=error.strerror) from None
    print(_("Restored. Events: %(count)d.") % {"count": Event.objects.count()})


def restore(file: IO[bytes], *, force: bool) -> None:
    """An older backup is loaded into the tables of its day, which are then migrated like any database."""
    executor = MigrationExecutor(connection)
    then = list(_checked_header(file)["migrations"].items())
    if not set(then) <= executor.loader.graph.nodes.keys():
        raise refusals.NEWER_BACKUP()
    if not force and (Event.objects.exists() or User.objects.exclude(last_login=None).exists()):
        raise refusals.DATABASE_NOT_EMPTY()
    is_in_use = Event.objects.exists() or User.objects.exists()
    if executor.migration_plan(then):
        if is_in_use:  # A backup stands in for a transaction.
            save_backup(path := settings.DATA_DIR / f"before-restore-{timezone.now():%Y%m%d-%H%M%S}.gz")
            print(_("The old data is saved in %(name)s.") % {"name": path})
        _rebuild(then)
    registry = executor.loader.project_state(then).apps
    with transaction.atomic():
        _empty(registry)
        _load(registry, (line for line in islice(_lines(file), 1, None) if line != END))
        if is_in_use:  # Go past every version that a running site has cached, of a deleted event too.
            registry.get_model("tracker", "Event")._base_manager.update(version=time.time_ns() // 1000)
    migrate()
    job_queue.forget_leases()


def _rebuild(migrations: list[tuple[str, str]]) -> None:
    """From nothing, because a migration need not be reversible."""
    ours = ("tracker_", "account_", "socialaccount_", "auth_", "django_")
    with connection.schema_editor() as editor:
        for table in (name for name in connection.introspection.table_names() if name.startswith(ours)):
            editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})
    MigrationExecutor(connection).migrate(migrations)


def _checked_header(file: IO[bytes]) -> dict[str, Any]:
    """Reads it all, so that a damaged file is refused before anything is touched."""
    try:
        header = next(lines := _lines(file))
        if header["docathon"] > FORMAT:
            raise refusals.NEWER_BACKUP()
        if deque(lines, maxlen=1).pop() != END:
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
            *_empty_tables, heading = group
            continue
        while rows := list(islice(group, 200)):
            _insert(registry.get_model(heading["table"]), heading["columns"], rows)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), tables(registry)):
            cursor.execute(statement)


def _insert(model: type[Model], columns: list[str], rows: list[list[Any]]) -> None:
    """Not through the model, which would stamp its own creation times."""
    by_name = {column.attname: column for column in model._meta.concrete_fields}
    fields, quote = [by_name[name] for name in columns], connection.ops.quote_name
    names = ", ".join(quote(field.column or "") for field in fields)
    statement = (
        f"INSERT INTO {quote(model._meta.db_table)} ({names}) VALUES ({', '.join(['%s'] * len(fields))})"
    )
    values = [
        [
            field.get_db_prep_save(field.to_python(value), connection)
            for field, value in zip(fields, row, strict=True)
        ]
        for row in rows
    ]
    with connection.cursor() as cursor:
        cursor.executemany(statement, values)
