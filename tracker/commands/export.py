"""``docathon export``: writes an event's tasks or results."""

import sys
from argparse import Namespace

from tracker import refusals
from tracker.commands.common import event_named, whole_file
from tracker.exports.files import FORMAT_BY_SUFFIX, exported


def run(options: Namespace) -> None:
    format_ = options.format
    if not format_ and options.output:
        format_ = FORMAT_BY_SUFFIX.get(options.output.suffix[1:].lower())
    content = exported(event_named(options.slug), format_ or "json", results=options.results)
    if not options.output:
        sys.stdout.buffer.write(content)
        return
    try:
        with whole_file(options.output) as file:
            file.write(content)
    except OSError as error:
        raise refusals.CANNOT_WRITE(name=options.output, reason=error.strerror) from None
