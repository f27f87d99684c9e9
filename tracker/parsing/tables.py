"""Tasks from a table."""

import re
from dataclasses import replace

from lxml.html import HtmlElement

from tracker.parsing import markdown
from tracker.parsing.cells import PATH, Entry, cell_text, has_other_words, read_entries
from tracker.parsing.columns import WORK_COLUMNS, Column, bare_id, read_columns
from tracker.parsing.listed import ListedTask, TaskList, work_of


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

    def read(self, remarks: TaskList) -> list[ListedTask]:
        tasks = []
        for row, text in zip(self.rows, self.texts, strict=True):
            cells = {kind: [row[index] for index in indexes] for kind, indexes in self.columns.items()}
            first = {kind: text[indexes[0]] for kind, indexes in self.columns.items()}
            task_id = bare_id(first.get(Column.ID, ""))
            if task_id or (Column.ID not in self.columns and first[Column.TITLE]):
                tasks.append(task := _row_task(task_id, cells, first))
                if not any(work.login for work in task.work):
                    remarks.unread += self._names_without_claim(text)
            elif sum(map(bool, text)) > 1:
                remarks.skipped.append(" | ".join(filter(None, text)))
        return tasks

    def _names_without_claim(self, text: list[str]) -> list[str]:
        """A name without its @, or a mention under a header that is not known."""
        bare = [index for index in self.columns.get(Column.PEOPLE, []) if has_other_words(text[index])]
        stray = [index for index in self.columns.get(Column.OTHER, []) if text[index].startswith("@")]
        return [f"{self.headers[index]}: {text[index]}" for index in bare + stray]


def _row_task(
    task_id: str | None, cells: dict[Column, list[HtmlElement]], first: dict[Column, str]
) -> ListedTask:
    def entries(*kinds: Column) -> list[Entry]:
        return [
            entry for kind in kinds for cell in cells.get(kind, []) for entry in read_entries(cell_text(cell))
        ]

    title = cells[Column.TITLE][0]
    shown = entries(Column.PEOPLE, Column.STATUS, Column.ID)
    shown += [Entry(pulls=entry.pulls, status=entry.status) for entry in entries(Column.PULLS)]
    shown += [replace(entry, status="done") for entry in entries(Column.FINISHER) if entry.logins]
    struck = any(map(_is_struck, [title, *cells.get(Column.ID, [])]))
    named_files = " ".join(markdown.text_of(cell) for cell in cells.get(Column.PATH, []))
    return ListedTask(
        id=task_id,
        title=first[Column.TITLE] or task_id or "",
        url=markdown.link_of(title),
        track=first.get(Column.TRACK, ""),
        difficulty=first.get(Column.DIFFICULTY, ""),
        reviewer=next((login for entry in entries(Column.REVIEWER) for login in entry.logins), ""),
        paths=tuple(PATH.findall(named_files) or PATH.findall(first[Column.TITLE])),
        withdrawn=struck or any(entry.status == "withdrawn" and not entry.logins for entry in shown),
        work=work_of(shown),
    )


def _is_struck(cell: HtmlElement) -> bool:
    """Struck through, leaving at most a remark in brackets."""
    standing = markdown.text_of(cell, without=markdown.STRUCK)[: markdown.MAX_TEXT]
    has_struck = next(cell.iter(*markdown.STRUCK), None) is not None
    return has_struck and not re.search(r"\w", re.sub(r"[(（].*?[)）]", "", standing))
