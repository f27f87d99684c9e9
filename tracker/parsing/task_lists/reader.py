"""Tasks from a tracking issue, as organizers write it: tables, checklists or plain lists."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256
from typing import NamedTuple

from lxml.html import HtmlElement

from tracker.parsing import markdown
from tracker.parsing.ids import sort_key
from tracker.parsing.task_lists.checklists import (
    Group,
    Rows,
    checklist_rows,
    file_group_rows,
    plain_list_rows,
)
from tracker.parsing.task_lists.file_groups import groups_in
from tracker.parsing.task_lists.items import Item, items_of, read_item
from tracker.parsing.task_lists.not_tasks import is_from_a_template, without_examples
from tracker.parsing.task_lists.results import ListedTask, TaskList, without_replaced
from tracker.parsing.task_lists.tables import Table, ids_in, task_tables
from tracker.parsing.text import MAX_TEXT
from tracker.parsing.writing import marker

# Publishing writes the board between these markers. An import skips that block.
BLOCK_START = marker("board")
BLOCK_END = marker("board-end")
OUR_BLOCK = re.compile(f"{BLOCK_START}(?:(?!{BLOCK_START}).)*?{BLOCK_END}", re.DOTALL)
_STAMP = re.compile(marker("version-[0-9a-f]{10}"))
_HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6", "summary")
_MOST_WORDS_IN_A_BARE_LABEL = 3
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
    group: Group  # what the headings say about the rows


class _Section(NamedTuple):
    """The tasks of one table or list."""

    headings: _Headings
    tasks: list[ListedTask]


class _List(NamedTuple):
    headings: _Headings
    items: list[Item]


def read_task_list(text: str) -> TaskList:
    """Return the tasks in a Markdown text. Raise RepeatedId if two of them have the same id.

    Only one form is read: tables, or else checklists, or else numbered groups of files, or else plain lists.
    The rest is taken as instructions.
    """
    # Every line keeps its number, so that publishing finds the rows again.
    text = OUR_BLOCK.sub(lambda block: re.sub(r"[^\r\n]+", " ", block[0]), text)
    text = text.replace("\xa0", " ")  # Text that is pasted from a web page is indented with these.
    root = markdown.parse(markdown.without_tasklist_fences(text), with_lines=True)
    task_list = TaskList(skipped=_broken_table_headers(root))
    blocks = list(_blocks(root))
    tables = [(headings, Table(block)) for headings, block in blocks if block.tag == "table"]
    tasks = _with_tracks(_read_tables(tables, task_list))
    places = []
    if not tasks:
        lists = _read_lists([block for block in blocks if not _INSTRUCTIONS.search(block[0].lead_in)])
        tasks = _with_tracks([_Section(headings, [task for task, _ in rows]) for headings, rows in lists])
        places = [place for _headings, rows in lists for _task, place in rows]
    _check_ids_are_unique(tasks)
    task_list.tasks = without_replaced(tasks)
    if places:
        kept = set(map(id, task_list.tasks))
        task_list.places = [place for task, place in zip(tasks, places, strict=True) if id(task) in kept]
    return task_list


def stamp_of(body: str) -> str:
    """Return the hidden marker that tells which of our writes a text comes from, or an empty string."""
    stamp = _STAMP.search(body)
    return stamp[0] if stamp else ""


def stamp_after(body: str) -> str:
    """Return the stamp for a write that replaces this text."""
    return marker(f"version-{sha256(body.encode(errors='replace')).hexdigest()[:10]}")


def _read_lists(blocks: list[tuple[_Headings, HtmlElement]]) -> list[tuple[_Headings, Rows]]:
    """Return the rows of each list, in the first form that gives any."""
    items = {block: items_of(block) for _headings, block in blocks if block.tag in ("ul", "ol")}
    top_items = [item for found in items.values() for item in found]
    nested_titles = Counter(inner.title for item in top_items for inner in item.descendants())
    boxed = [item for top in top_items for item in (top, *top.descendants()) if item.ticked is not None]
    titles = Counter(item.title for item in boxed)
    lists = [
        _List(headings, without_examples(items[block], _line_above(block), titles))
        for headings, block in blocks
        if block in items and not is_from_a_template(items[block], headings.lead_in)
    ]
    found = [(headings, checklist_rows(own, headings.group, nested_titles)) for headings, own in lists]
    if not any(rows for _headings, rows in found):
        found = _file_groups(blocks, items)
    if not any(rows for _headings, rows in found):
        found = [(headings, plain_list_rows(own, headings.group)) for headings, own in lists]
    return found


def _file_groups(
    blocks: list[tuple[_Headings, HtmlElement]], items: dict[HtmlElement, list[Item]]
) -> list[tuple[_Headings, Rows]]:
    """Return the numbered groups of files. If their numbers start again, they are no ids."""
    found = [
        (headings, file_group_rows(items[block] if block in items else groups_in(block)))
        for headings, block in blocks
        if block.tag != "table"
    ]
    ids = [task.id for _headings, rows in found for task, _place in rows]
    if len(ids) < 2:  # One step of the instructions may name a file.
        return []
    if len(set(ids)) == len(ids):
        return found
    return [(headings, [(replace(task, id=None), place) for task, place in rows]) for headings, rows in found]


def _line_above(block: HtmlElement) -> str:
    """Return the last line of the paragraph or heading just above the block, or an empty string."""
    above = block.getprevious()
    if above is None or above.tag not in ("p", *_HEADING_TAGS):
        return ""
    return above.text_content().strip().rpartition("\n")[2][-MAX_TEXT:]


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


def _blocks(root: HtmlElement) -> Iterator[tuple[_Headings, HtmlElement]]:
    """Yield each block with the headings above it, except those within a quote, a table or a list."""
    # By tag, from the outermost to the nearest. The tags sort by depth: "h1" to "h6", and then "summary".
    open_headings: dict[str, tuple[str, Group]] = {}
    lead_in = ""
    for element in root.iter("table", "ul", "ol", "p", "pre", *_HEADING_TAGS):
        if _is_nested(element):
            continue
        tag = str(element.tag)
        if tag in _HEADING_TAGS:
            open_headings = {level: heading for level, heading in open_headings.items() if level < tag}
            lead_in = ""
        elif tag == "p" and _starts_in_bold(element):
            lead_in = _heading_text(element[0])
        (outer, _), (nearest, group) = [("", Group()), ("", Group()), *open_headings.values()][-2:]
        if tag in ("ul", "ol") and (label := _label_above(element)):
            group = group.within(label)
        yield _Headings(nearest, lead_in or nearest, outer, group), element
        if tag in _HEADING_TAGS:
            # A name on a heading is about the lists right under it, and not about its subsections.
            open_headings[tag] = _heading_text(element), Group(group.folder).within(read_item(element))


def _label_above(block: HtmlElement) -> Item | None:
    """Return the paragraph just above a list if it is a label, as "Batch 1: @ann" is. Otherwise None."""
    above = block.getprevious()
    if above is None or above.tag != "p" or "\n" in above.text_content().strip():
        return None
    label = read_item(above)
    is_set_off = label.ends_in_colon or label.tail.lstrip().startswith(("(", "（")) or _starts_in_bold(above)
    return label if is_set_off or len(label.title.split()) <= _MOST_WORDS_IN_A_BARE_LABEL else None


def _is_nested(element: HtmlElement) -> bool:
    containers = element.iterancestors("blockquote", "table", "li", "summary")
    return next(containers, None) is not None


def _starts_in_bold(paragraph: HtmlElement) -> bool:
    if len(paragraph) == 0 or paragraph[0].tag not in ("strong", "b"):
        return False
    return not re.search(r"\w", paragraph.text or "")


def _heading_text(element: HtmlElement) -> str:
    """Return the heading without its emoji, and without the people who took its tasks."""
    heading = read_item(element)
    return _DECORATION.sub("", heading.title if heading.logins else markdown.line_of(element))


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
