"""Tasks from a table."""

import re

from lxml.html import HtmlElement

from tracker.parsing import markdown
from tracker.parsing.cells import cell_text
from tracker.parsing.columns import WORK_COLUMNS, Column, bare_id, read_columns
from tracker.parsing.listed import ListedTask, TaskList
from tracker.parsing.rows import SPELT_COLUMNS, names_without_claim, row_task


class Table:
    def __init__(self, element: HtmlElement) -> None:
        header, *rows = [list(row.iterchildren("th", "td")) for row in element.iter("tr")] or [[]]
        self.rows = [row + [element.makeelement("td")] * (len(header) - len(row)) for row in rows]
        self.headers = [markdown.line_of(cell) for cell in header]
        self.texts = [[markdown.line_of(cell) for cell in row] for row in self.rows]
        self.columns = read_columns(self.headers, self.texts)

    @property
    def has_titles(self) -> bool:
        return Column.TITLE in self.columns

    @property
    def ids(self) -> set[str]:
        cells = (text[index] for index in self.columns.get(Column.ID, [])[:1] for text in self.texts)
        return set(filter(None, map(bare_id, cells)))

    @property
    def tracks_work(self) -> bool:
        return not WORK_COLUMNS.isdisjoint(self.columns)

    def read(self, found: TaskList) -> list[ListedTask]:
        tasks = []
        for index, text in enumerate(self.texts):
            if task := self.task_at(index):
                tasks.append(task)
                if not any(work.login for work in task.work):
                    found.unread += names_without_claim(self.headers, self.columns, text)
            elif sum(map(bool, text)) > 1:
                found.skipped.append(" | ".join(filter(None, text)))
        return tasks

    def task_at(self, index: int) -> ListedTask | None:
        row, text = self.rows[index], self.texts[index]
        cells = {kind: [row[column] for column in columns] for kind, columns in self.columns.items()}
        first = {kind: text[columns[0]] for kind, columns in self.columns.items()}
        task_id = bare_id(first.get(Column.ID, ""))
        if not (task_id or (Column.ID not in self.columns and first[Column.TITLE])):
            return None
        title = cells[Column.TITLE][0]
        spelt = {kind: list(map(cell_text, cells[kind])) for kind in cells.keys() & SPELT_COLUMNS}
        files = " ".join(map(markdown.text_of, cells.get(Column.PATH, [])))
        struck = any(map(_is_struck, [title, *cells.get(Column.ID, [])]))
        url = next(filter(None, map(markdown.link_of, [title, *cells.get(Column.URL, [])])), "")
        return row_task(task_id, first, spelt, files, url, struck)


def _is_struck(cell: HtmlElement) -> bool:
    """Struck through, leaving at most a remark in brackets."""
    standing = markdown.text_of(cell, without=markdown.STRUCK)[: markdown.MAX_TEXT]
    has_struck = next(cell.iter(*markdown.STRUCK), None) is not None
    return has_struck and not re.search(r"\w", re.sub(r"[(（].*?[)）]", "", standing))
