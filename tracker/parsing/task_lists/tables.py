"""Tasks from one Markdown or HTML table."""

from collections.abc import Iterable, Sequence

from lxml.html import HtmlElement

from tracker.parsing import markdown
from tracker.parsing.task_lists.columns import PROGRESS_COLUMNS, Column, positions, read_columns
from tracker.parsing.task_lists.id_cells import bare_id
from tracker.parsing.task_lists.results import ListedTask, TaskList
from tracker.parsing.task_lists.rows import EXPANDED_COLUMNS, Row, is_at_most_a_note
from tracker.parsing.task_lists.status_cells import cell_text


class Table:
    def __init__(self, element: HtmlElement) -> None:
        all_rows = [list(row.iterchildren("th", "td")) for row in element.iter("tr")]
        header = all_rows[0] if all_rows else []
        self.headers = _texts_of(header)
        self.rows = all_rows[1:]
        for row in self.rows:
            while len(row) < len(header):
                row.append(element.makeelement("td"))
        self.texts = [_texts_of(row) for row in self.rows]
        self.columns = read_columns(self.headers, self.texts)  # empty if the table is not a task list

    @property
    def has_titles(self) -> bool:
        return Column.TITLE in self.columns

    @property
    def ids(self) -> set[str]:
        if Column.ID not in self.columns:
            return set()
        id_column = self.columns[Column.ID][0]
        ids = set()
        for texts in self.texts:
            if task_id := bare_id(texts[id_column]):
                ids.add(task_id)
        return ids

    @property
    def shows_progress(self) -> bool:
        """Whether it has a column for people, statuses or pull requests."""
        return not PROGRESS_COLUMNS.isdisjoint(self.columns)

    def read(self, task_list: TaskList) -> list[ListedTask]:
        """Return the table's tasks. What was skipped or not understood is added to ``task_list``."""
        tasks = []
        for index, texts in enumerate(self.texts):
            if row := self.row_at(index):
                task = row.task()
                row.report(task, task_list)
                tasks.append(task)
                continue
            filled = [text for text in texts if text]
            if len(filled) > 1:
                task_list.skipped.append(" | ".join(filled))
        return tasks

    def row_at(self, index: int) -> Row | None:
        """Return the row, or None if it is not a task."""
        cells, texts = self.rows[index], self.texts[index]
        id_columns = positions(self.columns, Column.ID)
        title_columns = positions(self.columns, Column.TITLE)[:1]
        task_id = None
        if id_columns:
            task_id = bare_id(texts[id_columns[0]])
            if not task_id:
                return None
        elif not texts[title_columns[0]]:
            return None

        expanded_columns = positions(self.columns, *EXPANDED_COLUMNS)
        path_columns = positions(self.columns, Column.PATH)
        link_columns = positions(self.columns, Column.URL) + title_columns
        return Row(
            self.headers,
            self.columns,
            task_id,
            texts,
            expanded={column: cell_text(cells[column]) for column in expanded_columns},
            files=" ".join(markdown.text_of(cells[column]) for column in path_columns),
            link=_first_link([cells[column] for column in link_columns]),
            is_struck=any(_is_struck(cells[column]) for column in title_columns + id_columns),
        )


def task_tables(tables: Sequence[Table]) -> set[Table]:
    """Return the tables that list tasks.

    A table without titles counts only if none of its ids is in a table with titles.
    """
    titled = {table for table in tables if table.has_titles}
    untitled = [table for table in tables if table.columns and not table.has_titles]
    if not untitled:
        return titled
    ids_with_titles = ids_in(titled)
    return titled | {table for table in untitled if ids_with_titles.isdisjoint(table.ids)}


def ids_in(tables: Iterable[Table]) -> set[str]:
    ids: set[str] = set()
    for table in tables:
        ids |= table.ids
    return ids


def _texts_of(cells: list[HtmlElement]) -> list[str]:
    return [markdown.line_of(cell) for cell in cells]


def _first_link(cells: list[HtmlElement]) -> str:
    for cell in cells:
        if link := markdown.link_of(cell):
            return link
    return ""


def _is_struck(cell: HtmlElement) -> bool:
    struck_parts = list(cell.iter(*markdown.STRUCK))
    if not struck_parts:
        return False
    return is_at_most_a_note(markdown.text_of(cell, without=markdown.STRUCK))
