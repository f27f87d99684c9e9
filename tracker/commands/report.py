"""``docathon report``: prints the report of an event so far."""

from argparse import Namespace

from django.utils.translation import gettext as _

from tracker.commands.common import event_named
from tracker.models import Event, Job
from tracker.parsing.text import one_line
from tracker.queries.report import report_of


def run(options: Namespace) -> None:
    event = event_named(options.slug)
    if Job.objects.first_readings(event).exists():
        print(_("GitHub has not been read to the end yet. Run docathon sync first."))
    print_report(event)


def print_report(event: Event, most_rows: int | None = None) -> None:
    print(_("The event so far: %(title)s") % {"title": event.display_title})
    for section in report_of(event):
        print(f"\n{section.title}: {len(section.rows)}")
        for row in section.rows[:most_rows]:
            cells = [row.task.number, row.task.title, row.text] if row.task else [row.text]
            print("", *(one_line(cell) for cell in cells if cell), sep="  ")
        if most_rows and len(section.rows) > most_rows:
            print("  " + _("For all of them, run: docathon report %(slug)s") % {"slug": event.slug})
