"""``docathon backup``: gzipped JSON lines, which both SQLite and PostgreSQL can restore.

The first line names the format and each app's migration. Each table is a line with its name and columns, and
then a list for each row. A last line shows that the backup was not cut short.
"""

import errno
import gzip
import json
import os
import sys
from argparse import Namespace
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO

from django.apps import apps
from django.apps.registry import Apps
from django.contrib.auth.models import User
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from tracker import refusals
from tracker.commands.common import whole_file
from tracker.models import Event

FORMAT = 1
END = "end"


def run(options: Namespace) -> None:
    if not (Event.objects.exists() or User.objects.exists()):
        raise refusals.NO_DATA(name=connection.settings_dict["NAME"])
    try:
        if options.file == "-":
            write_backup(sys.stdout.buffer)
            sys.stdout.flush()
        else:
            save_backup(Path(options.file))
    except OSError as error:
        raise refusals.CANNOT_WRITE(name=options.file, reason=error.strerror) from None


def save_backup(path: Path) -> None:
    if path.exists():
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST))
    with whole_file(path, 0o600) as file:
        write_backup(file)


def write_backup(file: IO[bytes]) -> None:
    migrations = dict(MigrationLoader(connection).graph.leaf_nodes())
    encode = json.JSONEncoder(ensure_ascii=False, default=_as_text).encode
    with (
        _snapshot(),
        gzip.open(file, "wt", 6, encoding="utf-8", errors="surrogatepass", newline="\n") as lines,
    ):
        print(encode({"docathon": FORMAT, "migrations": migrations}), file=lines)
        for model in tables(apps):
            columns = [column.attname for column in model._meta.concrete_fields]
            print(encode({"table": model._meta.label_lower, "columns": columns}), file=lines)
            for row in model._base_manager.order_by("pk").values_list(*columns).iterator(200):
                print(encode(row), file=lines)
        print(encode(END), file=lines)


def tables(registry: Apps) -> list[type[Model]]:
    """Returns the models to back up. It omits sessions, and Django's permissions, which are not used here."""
    models = registry.get_models(include_auto_created=True)
    app_labels = ("tracker", "account", "socialaccount")
    return [
        model
        for model in models
        if model._meta.app_label in app_labels or model._meta.label_lower == "auth.user"
    ]


@contextmanager
def _snapshot() -> Iterator[None]:
    """Reads the database as it was at one moment, without blocking writers.

    It does not use ``transaction.atomic``, which takes SQLite's write lock.
    """
    begin = "BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    with connection.cursor() as cursor:
        cursor.execute(begin)
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _as_text(value: datetime | bytes) -> str:
    return value.isoformat() if isinstance(value, datetime) else b64encode(value).decode()
