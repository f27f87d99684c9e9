"""Tasks from a tracking issue, as organizers write it: tables, checklists or plain lists."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from lxml.html import HtmlElement

from tracker.parsing import markdown
from tracker.parsing.cells import Entry, PullRef, cell_text, read_entries
from tracker.parsing.columns import Column, bare_id, read_columns
from tracker.parsing.ids import single_id, sort_key

MAX_TEXT = 1000  # of one title, track or header

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6", "summary")
_PATH = re.compile(
    r"(?<![\w./:-])(?:(?:[\w.-]+/)+[\w.-]+\.[A-Za-z]{1,5}|[\w.-]+\.(?:rst|mdx?|txt|ipynb|po))\b"
)
_CHECKBOX = re.compile(r"\s*\[([ xX])\]\s")
_ITEM_ID = re.compile(r"(?:No\.?\s*)?((?:[A-Z]{1,3}-?)?[0-9]+)(?:[.:：、)]\s*|\s+)(?=\D)", re.IGNORECASE)
_ITEM_TAIL = re.compile(
    r"(?:^|[\s(（])(?:@[A-Za-z0-9]|(?:[\w.-]+/[\w.-]+)?#[0-9]|WIP\b|https?://)|\s[(（]\s*[)）]"
)
_DECORATION = re.compile(r"^[^\w(（\[【《]+|[\s:：\U0001f300-\U0001faff\u2600-\u27bf\ufe0f]+$")


@dataclass(frozen=True)
class ListedWork:
    """What the list shows of one person on one task. The login is empty if it names nobody."""

    login: str
    status: str
    pulls: tuple[PullRef, ...] = ()


@dataclass(frozen=True)
class ListedTask:
    id: str | None
    title: str
    url: str = ""
    track: str = ""
    difficulty: str = ""
    reviewer: str = ""
    paths: tuple[str, ...] = ()
    withdrawn: bool = False
    work: tuple[ListedWork, ...] = ()


@dataclass(frozen=True)
class TaskList:
    tasks: list[ListedTask]
    skipped: list[str] = field(default_factory=list)  # rows of a task table without a readable id


class RepeatedId(ValueError):
    """Two tasks that both stand carry the id in ``args[0]``."""


def read_task_list(text: str) -> TaskList:
    """Tables win over checklists, and those over plain lists, which beside them are instructions."""
    skipped: list[str] = []
    blocks = list(_blocks(markdown.parse(text)))
    tables = [(names, list(_table_tasks(block, skipped))) for names, block in blocks if block.tag == "table"]
    lists = [(names, block) for names, block in blocks if block.tag != "table"]
    for groups in (
        [(names, tasks) for names, tasks in tables if any(task.id for task in tasks)],
        tables,
        [(names, list(_item_tasks(block, checklist=True))) for names, block in lists],
        [
            (names, list(_item_tasks(block, checklist=False)))
            for names, block in lists
            if _is_task_list(block)
        ],
    ):
        if tasks := _with_tracks([(names, tasks) for names, tasks in groups if tasks]):
            return TaskList(_without_repeats(tasks), skipped)
    return TaskList([], skipped)


def _blocks(root: HtmlElement) -> Iterator[tuple[list[str], HtmlElement]]:
    """Each table or list with the names it could give a track: heading, bold lead-in, outer heading."""
    headings: dict[str, str] = {}
    lead_in = ""
    for element in root.iter("table", "ul", "ol", "p", *_HEADINGS):
        if next(element.iterancestors("blockquote", "table", "li", "summary"), None) is not None:
            continue
        if element.tag in _HEADINGS:
            headings = {level: name for level, name in headings.items() if level < str(element.tag)}
            headings[str(element.tag)] = _DECORATION.sub("", _text(element))
            lead_in = ""
        elif element.tag != "p":
            nearest, outer, *_ = [*reversed(headings.values()), "", ""]
            yield [nearest, lead_in or nearest, outer], element
        elif len(element) and element[0].tag in ("strong", "b") and not re.search(r"\w", element.text or ""):
            lead_in = _DECORATION.sub("", _text(element[0]))


def _with_tracks(groups: list[tuple[list[str], list[ListedTask]]]) -> list[ListedTask]:
    """Headings are tracks only where they tell the groups apart."""
    namings = zip(*(names for names, _ in groups), strict=True)
    tracks = max(namings, key=lambda names: len(set(names)), default=())
    differ = len(set(tracks)) > 1
    return [
        replace(task, track=track) if differ and not task.track else task
        for track, (_, tasks) in zip(tracks, groups, strict=True)
        for task in tasks
    ]


def _without_repeats(tasks: list[ListedTask]) -> list[ListedTask]:
    """A struck row gives way to a later row that took its id."""
    standing = Counter(sort_key(task.id) for task in tasks if task.id and not task.withdrawn)
    kept: dict[str | int, ListedTask] = {}
    for position, task in enumerate(tasks):
        key = sort_key(task.id) if task.id else ""
        if standing[key] > 1:
            raise RepeatedId(task.id)
        if not (task.withdrawn and standing[key]):
            kept[key or position] = task
    return list(kept.values())


def _table_tasks(table: HtmlElement, skipped: list[str]) -> Iterator[ListedTask]:
    header, *rows = [list(row.iterchildren("th", "td")) for row in table.iter("tr")] or [[]]
    rows = [row + [table.makeelement("td")] * (len(header) - len(row)) for row in rows]
    texts = [[_text(cell) for cell in row] for row in rows]
    columns = read_columns([_text(cell) for cell in header], texts)
    if Column.TITLE not in columns:
        return
    for row, text in zip(rows, texts, strict=True):
        cells = {kind: [row[index] for index in indexes] for kind, indexes in columns.items()}
        first = {kind: text[indexes[0]] for kind, indexes in columns.items()}
        task_id = bare_id(first.get(Column.ID, ""))
        if task_id or (Column.ID not in columns and first[Column.TITLE]):
            yield _row_task(task_id, cells, first)
        elif sum(map(bool, text)) > 1:
            skipped.append(" | ".join(filter(None, text)))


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
        url=_link(title),
        track=first.get(Column.TRACK, ""),
        difficulty=first.get(Column.DIFFICULTY, ""),
        reviewer=next((login for entry in entries(Column.REVIEWER) for login in entry.logins), ""),
        paths=tuple(_PATH.findall(named_files) or _PATH.findall(first[Column.TITLE])),
        withdrawn=struck or any(entry.status == "withdrawn" and not entry.logins for entry in shown),
        work=_work(shown),
    )


def _is_task_list(block: HtmlElement) -> bool:
    """A plain list holds tasks if most items are a lone name or path, with at most who took it."""
    items = [_split_item(_text(item)) for item in block.iter("li")]
    names = [title for title, tail in items if " " not in title and (tail or _PATH.fullmatch(title))]
    return 2 * len(list(filter(None, names))) > len(items)


def _item_tasks(block: HtmlElement, *, checklist: bool) -> Iterator[ListedTask]:
    items = []
    for item in block.iter("li"):
        line = markdown.text_of(item, without=("ul", "ol"))
        box = _CHECKBOX.match(line)
        title, _ = _split_item(" ".join(line[box.end() if box else 0 :].split()))
        if title and bool(box) == checklist and item.find(".//li") is None:
            items.append((item, title, bool(box and box[1].strip())))
    ids = [_ITEM_ID.match(title) for _, title, _ in items]
    for (item, title, ticked), written_id in zip(items, ids, strict=True):
        task_id = None
        if written_id and all(ids):
            task_id, title = single_id(written_id[1]), title[written_id.end() :]
        # Only the box says that an item is done: its words may be the task's own.
        shown = [
            Entry(entry.logins, "done" if ticked else "", entry.pulls)
            for entry in read_entries(re.sub(r"https?://(?!\S+/pull/)\S+", "", cell_text(item)))
        ]
        yield ListedTask(
            id=task_id,
            title=title,
            url=_link(item),
            paths=tuple(_PATH.findall(title)),
            withdrawn=any(title in _text(struck) for struck in item.iter(*markdown.STRUCK)),
            work=_work([*shown, Entry(status="done" if ticked else "")]),
        )


def _split_item(text: str) -> tuple[str, str]:
    text = text[:MAX_TEXT]
    tail = _ITEM_TAIL.search(text)
    end = tail.start() if tail else len(text)
    return re.sub(r"(?:[\s.,:;。，：；–—-]|\bby\b)+$", "", text[:end]), text[end:]


def _work(entries: list[Entry]) -> tuple[ListedWork, ...]:
    """What a row shows beside nobody's name holds for each person who has no such detail."""
    common = [entry for entry in entries if not entry.logins]
    common_status = next((entry.status for entry in common if entry.status), "")
    common_pulls = [pull for entry in common for pull in entry.pulls]
    people: dict[str, ListedWork] = {}
    for entry in [entry for entry in entries if entry.logins] or [Entry([""])]:
        for login in entry.logins:
            earlier = people.get(login.casefold())
            pulls = earlier.pulls if earlier and earlier.pulls else tuple(entry.pulls or common_pulls)
            status = entry.status or common_status
            if status in ("", "open", "withdrawn"):
                status = "in_review" if pulls else "claimed"
            if login or status != "claimed":
                people[login.casefold()] = ListedWork(login, status, pulls)
    return tuple(people.values())


def _text(element: HtmlElement) -> str:
    """What stands, or all of it when everything is struck."""
    standing = markdown.text_of(element, without=markdown.STRUCK)
    return " ".join((standing if re.search(r"\w", standing) else markdown.text_of(element)).split())[
        :MAX_TEXT
    ]


def _is_struck(cell: HtmlElement) -> bool:
    """Struck through, leaving at most a remark in brackets."""
    standing = markdown.text_of(cell, without=markdown.STRUCK)[:MAX_TEXT]
    has_struck = next(cell.iter(*markdown.STRUCK), None) is not None
    return has_struck and not re.search(r"\w", re.sub(r"[(（].*?[)）]", "", standing))


def _link(element: HtmlElement) -> str:
    links = (
        link.get("href", "") for link in element.iter("a") if not link.text_content().startswith(("@", "#"))
    )
    return next((url for url in links if re.match(r"https?://", url)), "")
