"""Tasks from a tracking issue, as organizers write it: tables, checklists or plain lists."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from lxml.html import HtmlElement

from tracker.parsing import markdown
from tracker.parsing.ids import sort_key
from tracker.parsing.task_lists.checklists import checklist_tasks, plain_list_tasks
from tracker.parsing.task_lists.results import ListedTask, TaskList, without_replaced
from tracker.parsing.task_lists.tables import Table, ids_in, task_tables
from tracker.parsing.writing import marker

# Publishing writes the board between these markers. An import skips that block.
BLOCK_START = marker("board")
BLOCK_END = marker("board-end")
OUR_BLOCK = re.compile(f"{BLOCK_START}(?:(?!{BLOCK_START}).)*?{BLOCK_END}", re.DOTALL)
_HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6", "summary")
_DECORATION = re.compile(r"^[^\w(（\[【《]+|[\s:：\U0001f300-\U0001faff\u2600-\u27bf\ufe0f]+$")
_INSTRUCTIONS = re.compile(
    r"^(?:before you|how to (?:take part|contribute|claim|submit)|(?:pr|review) checklist)"
    r"|须知|提交前|参与方式|注意事项",
    re.IGNORECASE,
)


class RepeatedId(ValueError):
    """Two tasks that are not withdrawn have the same id, which is in ``args[0]``."""


class _Headings(NamedTuple):
    """The texts above a table or a list. Each could be the name of its track."""

    nearest: str
    lead_in: str  # the bold start of a paragraph below the nearest heading, or else that heading
    outer: str  # the heading one level above the nearest


class _Section(NamedTuple):
    """The tasks of one table or list."""

    headings: _Headings
    tasks: list[ListedTask]


def read_task_list(text: str) -> TaskList:
    """Return the tasks in a Markdown text. Raise RepeatedId if two of them have the same id.

    Only one form is read: tables, or else checklists, or else plain lists. The rest is taken as instructions.
    """
    root = markdown.parse(OUR_BLOCK.sub("", text))
    task_list = TaskList(skipped=_broken_table_headers(root))
    tables = []
    lists = []
    for headings, block in _tables_and_lists(root):
        if block.tag == "table":
            tables.append((headings, Table(block)))
        elif not _INSTRUCTIONS.search(headings.lead_in):
            lists.append((headings, block))

    tasks = _with_tracks(_read_tables(tables, task_list))
    if not tasks:
        tasks = _with_tracks([_Section(headings, checklist_tasks(block)) for headings, block in lists])
    if not tasks:
        tasks = _with_tracks([_Section(headings, plain_list_tasks(block)) for headings, block in lists])
    _check_ids_are_unique(tasks)
    task_list.tasks = without_replaced(tasks)
    return task_list


def _broken_table_headers(root: HtmlElement) -> list[str]:
    """Return the first line of each paragraph that was meant as a table.

    Markdown reads a table as a paragraph if its header has a cell too many or too few.
    """
    headers = []
    for paragraph in root.iter("p"):
        lines = paragraph.text_content().split("\n")
        if any(_is_line_of_dashes(line) for line in lines):
            headers.append(lines[0])
    return headers


def _is_line_of_dashes(line: str) -> bool:
    return "|" in line and "-" in line and not line.strip("|-: ")


def _read_tables(tables: list[tuple[_Headings, Table]], task_list: TaskList) -> list[_Section]:
    """Return the tasks of each task table. Tables that were left out are added to ``task_list.skipped``."""
    candidates = task_tables([table for _, table in tables])
    progress_tables = [table for table in candidates if table.shows_progress]
    ids_with_progress = ids_in(progress_tables)

    def lists_tasks(table: Table) -> bool:
        if table not in candidates:
            return False
        if table.shows_progress or not progress_tables:
            return True
        # Next to tables that show progress, this one could be a schedule. It must not reuse their ids.
        return bool(ids_with_progress) and ids_with_progress.isdisjoint(table.ids)

    sections = []
    for headings, table in tables:
        if lists_tasks(table):
            sections.append(_Section(headings, table.read(task_list)))
        elif table.columns:
            task_list.skipped.append(" | ".join(table.headers))
    return sections


def _tables_and_lists(root: HtmlElement) -> Iterator[tuple[_Headings, HtmlElement]]:
    """Yield each table and list with its headings, except those within a quote, a table or a list."""
    # By tag, from the outermost to the nearest. The tags sort by depth: "h1" to "h6", and then "summary".
    open_headings: dict[str, str] = {}
    lead_in = ""
    for element in root.iter("table", "ul", "ol", "p", *_HEADING_TAGS):
        if _is_nested(element):
            continue
        tag = str(element.tag)
        if tag in _HEADING_TAGS:
            open_headings = {level: text for level, text in open_headings.items() if level < tag}
            open_headings[tag] = _heading_text(element)
            lead_in = ""
        elif tag == "p":
            if _starts_in_bold(element):
                lead_in = _heading_text(element[0])
        else:
            texts = list(open_headings.values())
            nearest = texts[-1] if texts else ""
            outer = texts[-2] if len(texts) > 1 else ""
            yield _Headings(nearest, lead_in or nearest, outer), element


def _is_nested(element: HtmlElement) -> bool:
    containers = element.iterancestors("blockquote", "table", "li", "summary")
    return next(containers, None) is not None


def _starts_in_bold(paragraph: HtmlElement) -> bool:
    if len(paragraph) == 0 or paragraph[0].tag not in ("strong", "b"):
        return False
    return not re.search(r"\w", paragraph.text or "")


def _heading_text(element: HtmlElement) -> str:
    return _DECORATION.sub("", markdown.line_of(element))


def _with_tracks(sections: list[_Section]) -> list[ListedTask]:
    """Return the tasks of all sections. A task without a track gets the one of its section."""
    sections = [section for section in sections if section.tasks]
    tasks = []
    for section, track in zip(sections, _track_names(sections), strict=True):
        for task in section.tasks:
            if track and not task.track:
                task = replace(task, track=track)
            tasks.append(task)
    return tasks


def _track_names(sections: list[_Section]) -> list[str]:
    """Return a track for each section, from the kind of heading that best tells the sections apart.

    The names are empty if all sections have the same headings.
    """
    choices = [
        [section.headings.nearest for section in sections],
        [section.headings.lead_in for section in sections],
        [section.headings.outer for section in sections],
    ]
    best = max(choices, key=lambda names: len(set(names)))
    if len(set(best)) > 1:
        return best
    return [""] * len(sections)


def _check_ids_are_unique(tasks: list[ListedTask]) -> None:
    counts = Counter(sort_key(task.id) for task in tasks if task.id and not task.withdrawn)
    for task in tasks:
        if task.id and counts[sort_key(task.id)] > 1:
            raise RepeatedId(task.id)
