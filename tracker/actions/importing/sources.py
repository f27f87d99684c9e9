"""Reads a task list from a file, from pasted text, or from an earlier event."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePath
from typing import IO

from django.utils import timezone

from tracker import refusals
from tracker.actions.importing.lists import ImportSource
from tracker.forms.imports import LIST_LIMITS, MAX_LIST_BYTES
from tracker.forms.settings import typed_settings
from tracker.models import Event, Status
from tracker.parsing.spreadsheets.reader import read_sheets
from tracker.parsing.spreadsheets.sheets import MAX_ROWS, BadRow, Unreadable
from tracker.parsing.spreadsheets.text_files import csv_sheet, decoded, json_sheet
from tracker.parsing.task_lists.reader import RepeatedId, read_task_list
from tracker.parsing.task_lists.results import ListedTask, TaskList
from tracker.parsing.titles import prefixes_in

# The first bytes of an .xlsx file, and of an old .xls file.
_ZIP = b"PK\x03\x04"
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"


def from_file(name: str, file: IO[bytes]) -> ImportSource:
    path = PurePath(name)
    with _errors_as_refusals(path.name):
        content = _within_limit(file.read(MAX_LIST_BYTES + 1))
        if content.startswith((_ZIP, _OLD_WORKBOOK)):
            from tracker.parsing.spreadsheets.xlsx import xlsx_sheets  # openpyxl is slow to import

            return ImportSource(_checked(read_sheets(xlsx_sheets(content))), title=path.stem)
        text, encoding = decoded(content)
        if path.suffix.lower() == ".json":
            source = ImportSource(_checked(read_sheets([json_sheet(text)])), title=path.stem)
        elif path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
            source = ImportSource(_checked(read_sheets([csv_sheet(text)])), title=path.stem)
        else:
            source = from_text(text, path.stem)
    source.task_list.encoding = encoding
    return source


def from_text(text: str, name: str = "") -> ImportSource:
    """Returns the list in this text, which is Markdown or cells copied from a spreadsheet."""
    with _errors_as_refusals(name):
        _within_limit(text.encode(errors="replace"))
        listed = read_task_list(text)
        if not listed.tasks and "|" not in text:
            listed = read_sheets([csv_sheet(text)])
    heading = re.match(r"\s*# +(.+)", text)
    title = heading[1].strip() if heading else name
    return ImportSource(_checked(listed), title=title, prefix=most_common(prefixes_in(text)))


def tasks_in(markdown: str) -> TaskList:
    with _errors_as_refusals(""):
        return _checked(read_task_list(markdown))


def from_event(event: Event, keep: str) -> ImportSource:
    """Returns a source that copies the event's settings, repositories and team, but no claims.

    ``keep`` says which tasks to copy: "all", "unfinished" or "none".
    """
    highest = {"all": Status.DONE, "unfinished": Status.PARTLY_DONE, "none": -1}[keep]
    rows = [
        ListedTask(
            id=task.number,
            title=task.title,
            url=task.url,
            track=task.track,
            difficulty=task.difficulty,
            reviewer=task.reviewer,
            paths=tuple(task.paths),
            faults=task.faults,
        )
        for task in event.tasks.with_status().filter(status__lte=highest)
    ]
    settings = typed_settings(event) | {
        "since": timezone.now().isoformat(timespec="seconds"),
        "until": "",
        "private": "false" if event.is_public else "true",
    }
    return ImportSource(
        TaskList(rows),
        event.title,
        event.prefix,
        settings=settings,
        repositories=[repository.name for repository in event.repositories.filter(is_sample=False)],
        team_of=event.pk,
    )


def most_common(prefixes: list[str]) -> str:
    return Counter(prefixes).most_common(1)[0][0] if prefixes else ""


def _within_limit(content: bytes) -> bytes:
    if len(content) > MAX_LIST_BYTES:
        raise Unreadable("size")
    return content


def _checked(listed: TaskList) -> TaskList:
    """Returns the list, or refuses it if it has no tasks or too many."""
    if not listed.tasks:
        raise refusals.NO_TASKS()
    if len(listed.tasks) > MAX_ROWS:
        raise refusals.TOO_MANY_TASKS(**LIST_LIMITS)
    return listed


@contextmanager
def _errors_as_refusals(name: str) -> Iterator[None]:
    try:
        yield
    except RepeatedId as repeated:
        raise refusals.REPEATED_ID(id=repeated.args[0]) from None
    except BadRow as bad:
        raise refusals.BAD_ROWS[bad.fault](**bad.values) from None
    except Unreadable as unreadable:
        raise refusals.UNREADABLE_FILES[unreadable.args[0]](name=name, **LIST_LIMITS) from None
