"""Tasks from a checklist or a plain list: a title, and after it who took the task."""

import re
from dataclasses import dataclass

from lxml.html import HtmlElement

from tracker.parsing import markdown
from tracker.parsing.ids import single_id
from tracker.parsing.names import PATH
from tracker.parsing.task_lists.progress import progress_of
from tracker.parsing.task_lists.results import ListedTask
from tracker.parsing.task_lists.status_cells import StatusGroup, has_prose, read_status_groups
from tracker.parsing.text import MAX_TEXT

_CHECKBOX = re.compile(r"\[([ xX])\] ")
_ID = re.compile(r"(?:No\.? ?)?((?:[A-Z]{1,3}-?)?[0-9]{1,8})(?:[.:：、)] ?| )(?=\D)", re.IGNORECASE)
_MARK = r"(?:@[A-Za-z0-9][\w-]*|(?:[\w.-]+/[\w.-]+)?#[0-9]+|https?://\S+)"
_TAIL = re.compile(rf"[ (（](?:{_MARK}|WIP\b|[✅🚧🙋])| [(（] ?[)）]")
# Whom to ask and what to look at: neither is work on the task.
_ASIDE = re.compile(
    r"(?:\b(?:mentors?|reviewers?|reviewed by|cc|ask|see|context|refs?|like|from|thanks)"
    r"|导师|评审人?|参考|参见)"
    rf"[ :：]*(?:{_MARK}[ ,]*?)",
    re.IGNORECASE,
)
# Stand-ins that keep a mark from being read, as in `@property`.
_MARKS, _STAND_INS = "@#:", "\ue001\ue002\ue003"
_MASK, _UNMASK = str.maketrans(_MARKS, _STAND_INS), str.maketrans(_STAND_INS, _MARKS)


@dataclass(frozen=True)
class _Item:
    element: HtmlElement
    title: str
    tail: str
    ticked: bool | None  # None without a box

    @classmethod
    def of(cls, element: HtmlElement) -> "_Item":
        line = " ".join(markdown.text_of(element, ("ul", "ol"), _spell).split())[:MAX_TEXT]
        box = _CHECKBOX.match(line)
        line = _ASIDE.sub(lambda aside: aside[0].translate(_MASK), line[box.end() :] if box else line)
        end = next(
            (tail.start() for tail in _TAIL.finditer(line) if _ends_title(line, tail.start())), len(line)
        )
        title = line[:end].translate(_UNMASK).removesuffix(" by").rstrip(" .,:;。，：；–—-")
        return cls(element, title, line[end:], box and box[1] != " ")


def checklist_tasks(block: HtmlElement) -> list[ListedTask]:
    items = [item for item in map(_Item.of, block.iter("li")) if item.ticked is not None]
    parents = [item for item in items if item.element.find(".//li") is not None]
    inner = {element for parent in parents for element in parent.element.iterdescendants("li")}
    inner_titles = [item.title for item in items if item.element in inner]
    # Nested items are the steps of a task if someone took their parent, or if they repeat.
    if any(parent.tail for parent in parents) or len(set(inner_titles)) < len(inner_titles):
        return _tasks([item for item in items if item.element not in inner])
    return _tasks([item for item in items if item not in parents])


def plain_list_tasks(block: HtmlElement) -> list[ListedTask]:
    """A plain list holds tasks if most items are a lone name or path, with at most who took it."""
    items = [_Item.of(element) for element in block.iter("li") if element.find(".//li") is None]
    names = [item for item in items if " " not in item.title and (item.tail or PATH.fullmatch(item.title))]
    return _tasks(items) if 2 * len(names) > len(items) else []


def _tasks(items: list[_Item]) -> list[ListedTask]:
    items = [item for item in items if item.title]
    ids = [_ID.match(item.title) for item in items]
    return [_task(item, id_) for item, id_ in zip(items, ids if all(ids) else [None] * len(ids), strict=True)]


def _task(item: _Item, written_id: re.Match[str] | None) -> ListedTask:
    title = item.title[written_id.end() :] if written_id else item.title
    shown = read_status_groups(item.tail)
    if item.ticked is not None:
        # The box alone says whether an item is done.
        status = "done" if item.ticked else ""
        shown = [StatusGroup(entry.logins, status, entry.pulls) for entry in [*shown, StatusGroup()]]
    is_struck = any(title in markdown.line_of(struck) for struck in item.element.iter(*markdown.STRUCK))
    return ListedTask(
        id=written_id and single_id(written_id[1]),
        title=title,
        url=markdown.link_of(item.element),
        paths=tuple(PATH.findall(title)),
        withdrawn=is_struck,
        is_struck=is_struck,
        work=progress_of(shown),
    )


def _ends_title(line: str, position: int) -> bool:
    """After a path or a dotted name anything may follow. Within a sentence, a mention is part of it."""
    return bool(re.fullmatch(r"\S+[./]\S+", line[:position].rstrip(" :—–-"))) or not has_prose(
        line[position:]
    )


def _spell(element: HtmlElement) -> str | None:
    text = element.text_content()
    if element.tag in markdown.STRUCK and text.startswith(("@", "#")):
        return ""
    if element.tag == "code":
        return text.translate(_MASK)
    if element.tag == "a" and "/pull/" in element.get("href", ""):
        return f" {element.get('href')} "
    return None
