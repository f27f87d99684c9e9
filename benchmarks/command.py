"""Runs ``docathon``, and says on its last line of standard error what that took. ``run`` starts it."""

import atexit
import re
import sys
from pathlib import Path

from docathon.cli import main

queries = []


def count(sender, connection, **more):
    connection.execute_wrappers.append(lambda execute, *arguments: queries.append(1) or execute(*arguments))


if sys.argv[1] not in ("--help", "scan"):
    from django.db.backends.signals import connection_created

    connection_created.connect(count)


@atexit.register
def report():
    # getrusage would include the memory of the process that started this one.
    print(
        len(queries), re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1], file=sys.stderr
    )


sys.exit(main())
