"""One row of a table or a spreadsheet as a task."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tracker.parsing.cells import PATH, Entry, has_other_words, read_entries
from tracker.parsing.columns import WORK_COLUMNS, Column
from tracker.parsing.listed import ListedTask, work_of

SPELT_COLUMNS = WORK_COLUMNS | {Column.ID, Column.FINISHER, Column.REVIEWER}
_FOLDER = re.compile(r"(?<![^\s,;])(?:[\w.-]+/)+(?![^\s,;])")


def row_task(
    task_id: str | None,
    first: Mapping[Column, str],
    spelt: Mapping[Column, Sequence[str]],
    files: str,
    url: str = "",
    struck: bool = False,
) -> ListedTask:
    """``first`` has the first cell of each kind, and ``spelt`` those of people, with badges spelt out."""

    def entries(*kinds: Column) -> list[Entry]:
        return [
            entry for kind in kinds for cell in spelt.get(kind, ()) if cell for entry in read_entries(cell)
        ]

    shown = entries(Column.PEOPLE, Column.STATUS, Column.ID)
    shown += [Entry(pulls=entry.pulls, status=entry.status) for entry in entries(Column.PULLS)]
    shown += [replace(entry, status="done") for entry in entries(Column.FINISHER) if entry.logins]
    address = first.get(Column.URL, "")
    return ListedTask(
        id=task_id,
        title=first[Column.TITLE] or task_id or "",
        url=address if re.fullmatch(r"https?://\S+", address) else url,
        track=first.get(Column.TRACK, ""),
        difficulty=first.get(Column.DIFFICULTY, ""),
        reviewer=next((login for entry in entries(Column.REVIEWER) for login in entry.logins), ""),
        paths=paths_in(files, first[Column.TITLE]),
        withdrawn=struck or any(entry.status == "withdrawn" and not entry.logins for entry in shown),
        work=work_of(shown),
        is_struck=struck,
        faults=first.get(Column.FAULTS, ""),
    )


def paths_in(files: str, title: str) -> tuple[str, ...]:
    return tuple(PATH.findall(files) + _FOLDER.findall(files) or PATH.findall(title))


def names_without_claim(
    headers: Sequence[str], columns: Mapping[Column, Sequence[int]], text: Sequence[str]
) -> list[str]:
    """A name without its @, or a mention under a header that is not known."""
    bare = [index for index in columns.get(Column.PEOPLE, []) if text[index] and has_other_words(text[index])]
    stray = [index for index in columns.get(Column.OTHER, []) if text[index].startswith("@")]
    return [f"{headers[index]}: {text[index]}" for index in bare + stray]
