"""Tasks from a table."""

from collections.abc import Sequence

from lxml.html import HtmlElement

from tracker.parsing import markdown
from tracker.parsing.task_lists.columns import WORK_COLUMNS, Column, positions, read_columns
from tracker.parsing.task_lists.id_cells import bare_id
from tracker.parsing.task_lists.results import ListedTask, TaskList
from tracker.parsing.task_lists.rows import SPELT_COLUMNS, Row, is_at_most_a_remark
from tracker.parsing.task_lists.status_cells import cell_text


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
            if row := self.row_at(index):
                tasks.append(task := row.task())
                row.report(task, found)
            elif sum(map(bool, text)) > 1:
                found.skipped.append(" | ".join(filter(None, text)))
        return tasks

    def row_at(self, index: int) -> Row | None:
        """None if the row is no task."""
        cells, text = self.rows[index], self.texts[index]
        ids, titles = positions(self.columns, Column.ID), positions(self.columns, Column.TITLE)[:1]
        task_id = bare_id(text[ids[0]]) if ids else None
        if not (task_id if ids else text[titles[0]]):
            return None
        links = (markdown.link_of(cells[at]) for at in positions(self.columns, Column.URL) + titles)
        return Row(
            self.headers,
            self.columns,
            task_id,
            text,
            spelt={at: cell_text(cells[at]) for at in positions(self.columns, *SPELT_COLUMNS)},
            files=" ".join(markdown.text_of(cells[at]) for at in positions(self.columns, Column.PATH)),
            link=next(filter(None, links), ""),
            is_struck=any(_is_struck(cells[at]) for at in titles + ids),
        )


def task_tables(tables: Sequence[Table]) -> set[Table]:
    """A table without titles lists tasks only if no other table gives titles to its ids."""
    titled = {table for table in tables if table.has_titles}
    untitled = [table for table in tables if table.columns and not table.has_titles]
    ids = {id_ for table in titled for id_ in table.ids} if untitled else set()
    return titled | {table for table in untitled if ids.isdisjoint(table.ids)}


def _is_struck(cell: HtmlElement) -> bool:
    has_struck = next(cell.iter(*markdown.STRUCK), None) is not None
    return has_struck and is_at_most_a_remark(markdown.text_of(cell, without=markdown.STRUCK))
