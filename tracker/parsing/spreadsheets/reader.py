"""Tasks from the rows of a spreadsheet. A row that cannot be read stops the import."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tracker.parsing.ids import sort_key
from tracker.parsing.names import REPOSITORY
from tracker.parsing.spreadsheets.headers import TaskSheet, task_sheets
from tracker.parsing.spreadsheets.sheets import BadRow, CellDetails, Sheet, count_filled, padded
from tracker.parsing.task_lists.columns import Column, asks_if_done, positions
from tracker.parsing.task_lists.id_cells import looks_like_date_or_decimal, sheet_id
from tracker.parsing.task_lists.results import ListedTask, TaskList, without_replaced
from tracker.parsing.task_lists.rows import EXPANDED_COLUMNS, Row, is_at_most_a_note
from tracker.parsing.task_lists.status_cells import has_other_words
from tracker.parsing.task_lists.status_words import yes_or_no
from tracker.parsing.text import MAX_TEXT, one_line, plain

_PULL_LINK = re.compile(r"/pull/([0-9]{1,9})")


def read_sheets(sheets: Sequence[Sheet]) -> TaskList:
    """Return the tasks in a file's sheets. Raise BadRow for the first row that cannot be read.

    Section rows become tracks. If several sheets list tasks, their names become tracks too.
    """
    chosen = task_sheets(sheets)
    chosen_names = {task_sheet.sheet.name for task_sheet in chosen}
    task_list = TaskList()
    for sheet in sheets:
        if sheet.name not in chosen_names and (sheet.rows or sheet.is_hidden):
            task_list.other_sheets.append(sheet.name)

    first_row_by_key: dict[str, str] = {}
    for task_sheet in chosen:
        reader = _SheetReader(task_sheet, task_list, is_one_of_several=len(chosen) > 1)
        for row_name, task in reader.tasks():
            if task.id and not task.is_struck:
                first_row = first_row_by_key.setdefault(sort_key(task.id), row_name)
                if first_row != row_name:
                    raise BadRow("repeated", row_name, task.id, first_row)
            task_list.tasks.append(task)
    task_list.tasks = without_replaced(task_list.tasks)
    return task_list


class _SheetReader:
    """Reads the tasks of one sheet. What it skips or does not understand is added to ``task_list``."""

    def __init__(self, task_sheet: TaskSheet, task_list: TaskList, *, is_one_of_several: bool) -> None:
        self.sheet = task_sheet.sheet
        self.header_row = task_sheet.header_row
        self.headers = task_sheet.headers
        self.columns = columns = task_sheet.columns
        self.task_list = task_list
        self.sheet_name = self.sheet.name if is_one_of_several else ""

        # Each of these two lists holds one position, or none.
        self.id_columns = positions(columns, Column.ID)[:1]
        self.title_columns = positions(columns, Column.TITLE)[:1]
        self.ignored_columns = set(positions(columns, Column.OTHER, Column.NOTE)) - set(self.title_columns)
        self.expanded_columns = positions(columns, *EXPANDED_COLUMNS)
        self.people_columns = positions(columns, Column.PEOPLE, Column.FINISHER, Column.REVIEWER)
        self.path_columns = positions(columns, Column.PATH)
        self.link_columns = positions(columns, Column.URL) + self.title_columns
        self.checkbox_columns = [
            column for column in positions(columns, Column.STATUS) if asks_if_done(self.headers[column])
        ]

    def tasks(self) -> Iterator[tuple[str, ListedTask]]:
        """Yield each task with the name of its row, such as "3" or "Sheet2!3"."""
        for column in sorted(self.ignored_columns):
            if self.headers[column]:
                self.task_list.other_columns.append(self.headers[column])

        track = self._section_above_header()
        if not track and Column.TRACK not in self.columns:
            track = self.sheet_name
        section_without_tasks = ""
        previous_id = None
        for index in range(self.header_row + 1, len(self.sheet.rows)):
            if section := self._section_name(index):
                if section_without_tasks:
                    self.task_list.skipped.append(section_without_tasks)
                track = section
                section_without_tasks = section
                continue
            row_name = f"{self.sheet_name}!{index + 1}" if self.sheet_name else str(index + 1)
            row = self._read_row(index, row_name, previous_id)
            if row is None:
                continue
            task = row.task()
            self._report_unread_reviewer(row, task)
            row.report(task, self.task_list, row_name)
            section_without_tasks = ""
            previous_id = task.id
            if track and not task.track:
                task = replace(task, track=track)
            yield row_name, task
        if section_without_tasks:
            self.task_list.skipped.append(section_without_tasks)

    def _section_name(self, index: int) -> str:
        """Return the text of a section row, or an empty string for any other row.

        A section row is merged across the id and the title. Without ids, it is merged across every column.
        """
        merged = self.sheet.merged_across.get(index)
        if not merged:
            return ""
        if any(details.problem for details in self.sheet.details.get(index, {}).values()):
            return ""
        if self.id_columns:
            needed = self.id_columns + self.title_columns
        else:
            needed = [column for column, header in enumerate(self.headers) if header]
        if not all(column in merged for column in needed):
            return ""
        return one_line(self.sheet.rows[index][merged.start])[:MAX_TEXT]

    def _section_above_header(self) -> str:
        """Return the first section's name, if each section repeats the header. Otherwise it is empty."""
        rows = self.sheet.rows
        for index in self.sheet.merged_across:
            next_row = rows[index + 1] if index + 1 < len(rows) else None
            if index > self.header_row and next_row == rows[self.header_row]:
                return self._section_name(self.header_row - 1)
        return ""

    def _read_row(self, index: int, row_name: str, previous_id: str | None) -> Row | None:
        """Return the row, or None if it is empty, repeats the header or holds only an id."""
        details = self.sheet.details.get(index, {})
        cells = self._cells(index, details, row_name)
        texts = [one_line(cell)[:MAX_TEXT] if cell else "" for cell in cells]
        width = len(self.headers)

        filled = count_filled(texts)
        for column in self.checkbox_columns:
            # Empty check boxes often go on below the last task.
            if yes_or_no(texts[column]) is False:
                filled -= 1
        if not filled or texts[:width] == self.headers:
            return None
        for text in texts[width:]:
            if text:
                raise BadRow("stray", row_name, text)

        task_id = None
        if self.id_columns:
            task_id = _read_id(texts[self.id_columns[0]], row_name, previous_id)
        if self.title_columns and not texts[self.title_columns[0]]:
            if not task_id or filled > 1:
                raise BadRow("title", row_name)
            self.task_list.skipped.append(task_id)  # The row was numbered in advance.
            return None

        expanded = {}
        for column in self.expanded_columns:
            expanded[column] = _expand(cells[column], details.get(column), column in self.people_columns)
        return Row(
            self.headers,
            self.columns,
            task_id,
            texts,
            expanded=expanded,
            files=" ".join(texts[column] for column in self.path_columns),
            link=self._link(details),
            is_struck=self._is_struck(details),
        )

    def _cells(self, index: int, details: Mapping[int, CellDetails], row_name: str) -> list[str]:
        """Return a cell for every header. Struck text is left out, unless the whole cell is struck."""
        cells = padded(self.sheet.rows[index], len(self.headers))
        for column, cell in details.items():
            if cell.problem:
                if column not in self.ignored_columns:
                    raise BadRow(cell.problem, row_name, cells[column])
                cells[column] = ""
            elif cell.unstruck_text is not None and re.search(r"\w", cell.unstruck_text):
                cells[column] = cell.unstruck_text
        return cells

    def _link(self, details: Mapping[int, CellDetails]) -> str:
        for column in self.link_columns:
            if column in details and details[column].link:
                return details[column].link
        return ""

    def _is_struck(self, details: Mapping[int, CellDetails]) -> bool:
        """Return whether the row's id or its title is struck through."""
        for column in self.id_columns + self.title_columns:
            cell = details.get(column)
            if cell and cell.unstruck_text is not None and is_at_most_a_note(cell.unstruck_text):
                return True
        return False

    def _report_unread_reviewer(self, row: Row, task: ListedTask) -> None:
        if task.reviewer or Column.REVIEWER not in self.columns:
            return
        column = self.columns[Column.REVIEWER][0]
        text = row.texts[column]
        if text and has_other_words(text):
            self.task_list.unread.append(f"{self.headers[column]}: {text}")


def _read_id(cell: str, row_name: str, previous_id: str | None) -> str:
    if task_id := sheet_id(cell, previous_id):
        return task_id
    if looks_like_date_or_decimal(cell):
        raise BadRow("changed_id", row_name, cell)
    raise BadRow("id", row_name, cell)


def _expand(cell: str, details: CellDetails | None, is_about_people: bool) -> str:
    """Return the text that is not struck, and the link if it may lead to a pull request or a person."""
    if details is None:
        return plain(cell)
    if details.unstruck_text is None:
        text = plain(cell)
        is_all_struck = False
    else:
        text = plain(details.unstruck_text)
        is_all_struck = not details.unstruck_text.strip()
    pull = _PULL_LINK.search(details.link)
    if pull:
        # The link names the same pull request, and its repository too.
        number = pull[1]
        text = re.sub(rf"(?:{REPOSITORY})?#{number}\b|^{number}$", "", text)
    if details.link and not is_all_struck and (pull or is_about_people):
        return f"{text} {details.link}"
    return text
