"""Runs ``docathon``, and says on its last line of standard error what that took. ``run`` starts it."""

import atexit
import resource
import sys

from docathon.cli import main

queries = []


def count(sender, connection, **more):
    connection.execute_wrappers.append(lambda execute, *arguments: queries.append(1) or execute(*arguments))


if sys.argv[1] not in ("--help", "scan"):
    from django.db.backends.signals import connection_created

    connection_created.connect(count)
atexit.register(
    lambda: print(len(queries), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, file=sys.stderr)
)
sys.exit(main())
