"""Tasks from a tracking issue, as organizers write it: tables, checklists or plain lists."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from lxml.html import HtmlElement

from tracker.parsing import markdown
from tracker.parsing.ids import sort_key
from tracker.parsing.task_lists.checklists import checklist_tasks, plain_list_tasks
from tracker.parsing.task_lists.results import ListedTask, TaskList, without_replaced
from tracker.parsing.task_lists.tables import Table, task_tables
from tracker.parsing.writing import marker

Group = tuple[list[str], list[ListedTask]]  # the names that could be its track, and its tasks

BLOCK_START, BLOCK_END = marker("board"), marker("board-end")
OUR_BLOCK = re.compile(f"{BLOCK_START}(?:(?!{BLOCK_START}).)*?{BLOCK_END}", re.DOTALL)
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "summary")
_DECORATION = re.compile(r"^[^\w(（\[【《]+|[\s:：\U0001f300-\U0001faff\u2600-\u27bf\ufe0f]+$")
_INSTRUCTIONS = re.compile(
    r"^(?:before you|how to (?:take part|contribute|claim|submit)|(?:pr|review) checklist)"
    r"|须知|提交前|参与方式|注意事项",
    re.IGNORECASE,
)


class RepeatedId(ValueError):
    """Two tasks that both stand carry the id in ``args[0]``."""


def read_task_list(text: str) -> TaskList:
    """Tables win over checklists, and those over plain lists, which beside them are instructions."""
    root = markdown.parse(OUR_BLOCK.sub("", text))
    # A header with a cell too many or too few makes a paragraph of its table.
    broken = [
        lines[0]
        for paragraph in root.iter("p")
        if _is_broken_table(lines := paragraph.text_content().split("\n"))
    ]
    found = TaskList(skipped=broken)
    blocks = list(_blocks(root))
    tables = [(names, Table(block)) for names, block in blocks if block.tag == "table"]
    lists = [
        (names, block)
        for names, block in blocks
        if block.tag != "table" and not _INSTRUCTIONS.search(names[1])
    ]
    found.tasks = _without_repeats(
        _with_tracks(_table_groups(tables, found))
        or _with_tracks([(names, checklist_tasks(block)) for names, block in lists])
        or _with_tracks([(names, plain_list_tasks(block)) for names, block in lists])
    )
    return found


def _is_broken_table(lines: list[str]) -> bool:
    return any("|" in line and "-" in line and not line.strip("|-: ") for line in lines)


def _table_groups(tables: list[tuple[list[str], Table]], found: TaskList) -> list[Group]:
    """Beside tables with people or statuses, one without them lists tasks only if it carries on their ids."""
    candidates = task_tables([table for _, table in tables])
    tracking = [table for table in candidates if table.tracks_work]
    taken = {id_ for table in tracking for id_ in table.ids}
    groups = []
    for names, table in tables:
        fits = table.tracks_work or not tracking or (taken and taken.isdisjoint(table.ids))
        if table in candidates and fits:
            groups.append((names, table.read(found)))
        elif table.columns:
            found.skipped.append(" | ".join(table.headers))
    return groups


def _blocks(root: HtmlElement) -> Iterator[tuple[list[str], HtmlElement]]:
    """Each table or list with the names it could give a track: heading, bold lead-in, outer heading."""
    headings: dict[str, str] = {}
    lead_in = ""
    for element in root.iter("table", "ul", "ol", "p", *_HEADINGS):
        if next(element.iterancestors("blockquote", "table", "li", "summary"), None) is not None:
            continue
        if element.tag in _HEADINGS:
            headings = {level: name for level, name in headings.items() if level < str(element.tag)}
            headings[str(element.tag)] = _DECORATION.sub("", markdown.line_of(element))
            lead_in = ""
        elif element.tag != "p":
            nearest, outer, *_ = [*reversed(headings.values()), "", ""]
            yield [nearest, lead_in or nearest, outer], element
        elif len(element) and element[0].tag in ("strong", "b") and not re.search(r"\w", element.text or ""):
            lead_in = _DECORATION.sub("", markdown.line_of(element[0]))


def _with_tracks(groups: list[Group]) -> list[ListedTask]:
    """Headings are tracks only where they tell the groups apart."""
    groups = [(names, tasks) for names, tasks in groups if tasks]
    namings = zip(*(names for names, _ in groups), strict=True)
    tracks = max(namings, key=lambda names: len(set(names)), default=())
    differ = len(set(tracks)) > 1
    return [
        replace(task, track=track) if differ and not task.track else task
        for track, (_, tasks) in zip(tracks, groups, strict=True)
        for task in tasks
    ]


def _without_repeats(tasks: list[ListedTask]) -> list[ListedTask]:
    standing = Counter(sort_key(task.id) for task in tasks if task.id and not task.withdrawn)
    for task in tasks:
        if task.id and standing[sort_key(task.id)] > 1:
            raise RepeatedId(task.id)
    return without_replaced(tasks)
