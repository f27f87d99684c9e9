"""``docathon import``: creates or updates an event from a task list or a label."""

from argparse import Namespace
from pathlib import Path

from django.urls import reverse
from django.utils.translation import gettext as _

from tracker import refusals
from tracker.actions.importing.lists import ImportReport, ImportSource, import_list
from tracker.actions.importing.preview import change_labels
from tracker.actions.importing.sources import from_file
from tracker.models import Repository, Task
from tracker.parsing.titles import title_for
from tracker.sync.issue_source import from_issue, is_issue
from tracker.sync.label_source import from_label, label_in


def run(options: Namespace) -> None:
    settings = {}
    for pair in options.set:
        name, sign, value = pair.partition("=")
        if not sign:
            raise refusals.SETTING_WITHOUT_VALUE(name=name)
        settings[name.strip()] = value
    if options.prefix is not None:
        settings["prefix"] = options.prefix
    if options.since is not None:
        settings["since"] = options.since
    source = _source(options)
    report = import_list(
        actor=None,
        slug=options.event,
        source=source,
        repositories=options.repo,
        settings=settings,
        dry_run=options.dry_run,
    )
    if options.dry_run:
        _print_tasks(report)
    _print_summary(report)
    if options.dry_run:
        print(_("Nothing was saved."))
    else:
        print(_("Board: %(path)s") % {"path": report.event.get_absolute_url()})
        if source.repository or source.label:
            message = _("For a report of the event so far, run “docathon sync %(slug)s” or open %(path)s")
            print(message % {"slug": options.event, "path": reverse("report", args=[options.event])})


def _source(options: Namespace) -> ImportSource:
    if (options.source is None) == (options.label is None):
        raise refusals.ONE_SOURCE()
    labelled = (options.label, []) if options.source is None else label_in(options.source)
    if not labelled:
        return _read(options.source)
    label, names = labelled
    watched = Repository.objects.filter(events__slug=options.event).order_by("pk")
    return from_label(label, [*watched.values_list("name", flat=True), *names, *options.repo])


def _read(typed: str) -> ImportSource:
    if is_issue(typed) or "://" in typed:
        return from_issue(typed)
    try:
        with Path(typed).open("rb") as file:
            return from_file(typed, file)
    except OSError as error:
        raise refusals.CANNOT_READ_LIST(name=typed, reason=error.strerror) from None


def _print_tasks(report: ImportReport) -> None:
    marks = {} if report.created else change_labels(report.event, report.changes)
    for task, row in report.changes.listed:
        people = ", ".join(f"{progress.login} {progress.status}".strip() for progress in row.work)
        _print_task(task, people, marks.get(task.sort_key))
    for task in report.changes.dropped:
        _print_task(task, "", marks.get(task.sort_key))


def _print_task(task: Task, people: str, mark: object) -> None:
    cells = [task.number, task.title, task.track, people, "withdrawn" if task.is_withdrawn else "", mark]
    print(*(cell for cell in cells if cell), sep="\t")


def _print_summary(report: ImportReport) -> None:
    changes = report.changes
    counts = {name: len(getattr(changes, name)) for name in ("listed", "added", "updated", "dropped")}
    message = _(
        "Tasks listed: %(listed)d. New: %(added)d. Changed: %(updated)d. No longer listed: %(dropped)d."
    )
    print(message % counts)
    if report.event.prefix and changes.listed:
        example = title_for(report.event.prefix, [changes.listed[0][0].number])
        print(_("Pull request titles: %(title)s (change this with --prefix)") % {"title": example})
    elif not report.issue_changes:
        print(_("Pull requests are matched by the names and files of the tasks. For numbers, give --prefix."))
    if report.repositories:
        print(_("Repositories: %(names)s") % {"names": ", ".join(report.repositories)})
    for note in report.notes:
        print(note)
