"""Tasks from the rows of a spreadsheet. A row that cannot be read stops it all, and is named."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tracker.parsing.ids import sort_key
from tracker.parsing.names import REPOSITORY
from tracker.parsing.spreadsheets.headers import TaskSheet, task_sheets
from tracker.parsing.spreadsheets.sheets import BadRow, Extra, Sheet, padded
from tracker.parsing.task_lists.columns import Column, asks_if_done, positions
from tracker.parsing.task_lists.id_cells import looks_mangled, sheet_id
from tracker.parsing.task_lists.results import ListedTask, TaskList, without_replaced
from tracker.parsing.task_lists.rows import SPELT_COLUMNS, Row, is_at_most_a_remark
from tracker.parsing.task_lists.status_cells import has_other_words
from tracker.parsing.task_lists.status_words import yes_or_no
from tracker.parsing.text import MAX_TEXT, one_line, plain

_PULL_LINK = re.compile(r"/pull/([0-9]{1,9})")


def read_sheets(sheets: Sequence[Sheet]) -> TaskList:
    """Section rows become tracks, and so do the names of several sheets."""
    chosen = task_sheets(sheets)
    names = {listing.sheet.name for listing in chosen}
    left_out = [sheet.name for sheet in sheets if sheet.name not in names and (sheet.rows or sheet.is_hidden)]
    found = TaskList(other_sheets=left_out)
    rows_by_id: dict[str, str] = {}
    for listing in chosen:
        for where, task in _Reader(listing, found, is_one_of_several=len(chosen) > 1).tasks():
            if task.id and not task.is_struck:
                other = rows_by_id.setdefault(sort_key(task.id), where)
                if other != where:
                    raise BadRow("repeated", where, task.id, other)
            found.tasks.append(task)
    found.tasks = without_replaced(found.tasks)
    return found


class _Reader:
    def __init__(self, listing: TaskSheet, found: TaskList, *, is_one_of_several: bool) -> None:
        self.sheet, self.headers, self.columns = listing.sheet, listing.headers, listing.columns
        self.header_row, self.found = listing.header_row, found
        self.name = listing.sheet.name if is_one_of_several else ""
        self.ids = positions(self.columns, Column.ID)[:1]
        self.titles = positions(self.columns, Column.TITLE)[:1]
        self.unread = set(positions(self.columns, Column.OTHER, Column.ASIDE)) - set(self.titles)
        self.spelt = positions(self.columns, *SPELT_COLUMNS)
        self.people = positions(self.columns, Column.PEOPLE, Column.FINISHER, Column.REVIEWER)
        self.boxes = [at for at in positions(self.columns, Column.STATUS) if asks_if_done(self.headers[at])]

    def tasks(self) -> Iterator[tuple[str, ListedTask]]:
        """Each task, with the name of its row."""
        self.found.other_columns += filter(None, (self.headers[at] for at in sorted(self.unread)))
        track = self._first_section() or ("" if Column.TRACK in self.columns else self.name)
        empty_section, previous_id = "", None
        for index in range(self.header_row + 1, len(self.sheet.rows)):
            where = f"{self.name}!{index + 1}" if self.name else str(index + 1)
            if section := self._section(index):
                self.found.skipped += filter(None, [empty_section])
                track = empty_section = section
            elif row := self._row(index, where, previous_id):
                task = row.task()
                self._report(row, task, where)
                empty_section, previous_id = "", task.id
                yield where, replace(task, track=track) if track and not task.track else task
        self.found.skipped += filter(None, [empty_section])

    def _section(self, index: int) -> str:
        """The text of a row that is merged over the id and the title, or else over every column."""
        if not (merged := self.sheet.merged_across.get(index)):
            return ""
        if any(extra.fault for extra in self.sheet.extras.get(index, {}).values()):
            return ""
        text = one_line(self.sheet.rows[index][merged.start])[:MAX_TEXT]
        headed = [at for at, header in enumerate(self.headers) if header]
        needed = self.ids + self.titles if self.ids else headed
        return text if all(at in merged for at in needed) else ""

    def _first_section(self) -> str:
        """Where each section repeats the header, the first one stands above the header."""
        rows, header = self.sheet.rows, self.sheet.rows[self.header_row]
        later = (index for index in self.sheet.merged_across if index > self.header_row)
        repeats = any(rows[index + 1 : index + 2] == [header] for index in later)
        return self._section(self.header_row - 1) if repeats else ""

    def _row(self, index: int, where: str, previous_id: str | None) -> Row | None:
        cells = padded(self.sheet.rows[index], len(self.headers))
        extras = self.sheet.extras.get(index, {})
        for at, extra in extras.items():
            if extra.fault and at not in self.unread:
                raise BadRow(extra.fault, where, cells[at])
            if extra.fault:
                cells[at] = ""
            elif extra.standing is not None and re.search(r"\w", extra.standing):
                cells[at] = extra.standing
        text = [cell and one_line(cell)[:MAX_TEXT] for cell in cells]
        # Check boxes often run on below the last task.
        filled = sum(map(bool, text)) - sum(yes_or_no(text[at]) is False for at in self.boxes)
        if not filled or text[: len(self.headers)] == self.headers:
            return None
        if stray := next(filter(None, text[len(self.headers) :]), ""):
            raise BadRow("stray", where, stray)
        task_id = _id(text[self.ids[0]], where, previous_id) if self.ids else None
        if self.titles and not text[self.titles[0]]:
            if not task_id or filled > 1:
                raise BadRow("title", where)
            self.found.skipped.append(task_id)  # a number that was filled in ahead
            return None
        return Row(
            self.headers,
            self.columns,
            task_id,
            text,
            spelt={at: _spelt(cells[at], extras.get(at), at in self.people) for at in self.spelt},
            files=" ".join(text[at] for at in self.columns.get(Column.PATH, ())),
            link=self._link(extras) if extras else "",
            is_struck=any(_is_struck(extras[at]) for at in self.ids + self.titles if at in extras),
        )

    def _link(self, extras: Mapping[int, Extra]) -> str:
        linking = positions(self.columns, Column.URL) + self.titles
        return next((extras[at].link for at in linking if at in extras and extras[at].link), "")

    def _report(self, row: Row, task: ListedTask, where: str) -> None:
        for at in self.columns.get(Column.REVIEWER, [])[:1]:
            if not task.reviewer and row.text[at] and has_other_words(row.text[at]):
                self.found.unread.append(f"{self.headers[at]}: {row.text[at]}")
        row.report(task, self.found, where)


def _id(cell: str, where: str, previous: str | None) -> str:
    if task_id := sheet_id(cell, previous):
        return task_id
    raise BadRow("changed_id" if looks_mangled(cell) else "id", where, cell)


def _is_struck(extra: Extra) -> bool:
    return extra.standing is not None and is_at_most_a_remark(extra.standing)


def _spelt(cell: str, extra: Extra | None, is_about_people: bool) -> str:
    """The text that is not struck, and the link if it leads to a pull request or may lead to a person."""
    if not extra:
        return cell and plain(cell)
    text = plain(cell if extra.standing is None else extra.standing)
    if pull := _PULL_LINK.search(extra.link):
        text = re.sub(rf"(?:{REPOSITORY})?#{pull[1]}\b|^{pull[1]}$", "", text)
    is_standing = extra.standing is None or extra.standing.strip()
    return f"{text} {extra.link}" if extra.link and is_standing and (pull or is_about_people) else text
