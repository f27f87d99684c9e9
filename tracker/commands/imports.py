from argparse import Namespace
from pathlib import Path

from django.utils.translation import gettext as _

from tracker import refusals
from tracker.actions.importing.lists import ImportReport, ImportSource, import_list
from tracker.actions.importing.preview import marks_of
from tracker.actions.importing.sources import from_file
from tracker.parsing.titles import title_for
from tracker.sync.issue_source import from_issue, is_issue


def run(options: Namespace) -> None:
    settings = {name.strip(): value for name, _sign, value in (pair.partition("=") for pair in options.set)}
    settings |= {name: value for name in ("prefix", "since") if (value := getattr(options, name)) is not None}
    report = import_list(
        actor=None,
        slug=options.event,
        source=_read(options.source),
        repositories=options.repo,
        settings=settings,
        dry_run=options.dry_run,
    )
    if options.dry_run:
        _print_tasks(report)
    _print_summary(report)
    print(
        _("Nothing was saved.")
        if options.dry_run
        else _("Board: %(path)s") % {"path": report.event.get_absolute_url()}
    )


def _read(typed: str) -> ImportSource:
    if is_issue(typed) or "://" in typed:
        return from_issue(typed)
    try:
        with Path(typed).open("rb") as file:
            return from_file(typed, file)
    except OSError as error:
        raise refusals.CANNOT_READ_LIST(name=typed, reason=error.strerror) from None


def _print_tasks(report: ImportReport) -> None:
    changes, marks = report.changes, {} if report.created else marks_of(report.event, report.changes)
    for task, shown in [*((t, row.work) for t, row in changes.listed), *((t, ()) for t in changes.dropped)]:
        people = ", ".join(f"{work.login} {work.status}".strip() for work in shown)
        cells = [task.number, task.title, task.track, people, task.is_withdrawn and "withdrawn"]
        print(*filter(None, [*cells, marks.get(task.sort_key)]), sep="\t")


def _print_summary(report: ImportReport) -> None:
    changes = report.changes
    counts = {name: len(getattr(changes, name)) for name in ("listed", "added", "updated", "dropped")}
    message = _(
        "Tasks listed: %(listed)d. New: %(added)d. Changed: %(updated)d. No longer listed: %(dropped)d."
    )
    print(message % counts)
    example = title_for(report.event.prefix, [changes.listed[0][0].number])
    print(_("Pull request titles: %(title)s (change this with --prefix)") % {"title": example})
    if report.repositories:
        print(_("Repositories: %(names)s") % {"names": ", ".join(report.repositories)})
    for note in report.notes:
        print(note)
