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
from tracker.parsing.text import MAX_TEXT, single_spaced

_CHECKBOX = re.compile(r"\[([ xX])\] ")
_ID = re.compile(r"(?:No\.? ?)?((?:[A-Z]{1,3}-?)?[0-9]{1,8})(?:[.:：、)] ?| )(?=\D)", re.IGNORECASE)
_MENTION_OR_LINK = r"(?:@[A-Za-z0-9][\w-]*|(?:[\w.-]+/[\w.-]+)?#[0-9]+|https?://\S+)"
_TAIL_START = re.compile(rf"[ (（](?:{_MENTION_OR_LINK}|WIP\b|[✅🚧🙋])| [(（] ?[)）]")
_PATH_OR_DOTTED_NAME = re.compile(r"\S+[./]\S+")
# Someone to ask, or something to look at. Neither is a claim or a pull request for the task.
_POINTER = re.compile(
    r"(?:\b(?:mentors?|reviewers?|reviewed by|cc|ask|see|context|refs?|like|from|thanks)"
    r"|导师|评审人?|参考|参见)"
    rf"[ :：]*(?:{_MENTION_OR_LINK}[ ,]*?)",
    re.IGNORECASE,
)
# While an item is read, placeholders hide the signs that start no mention or link, as in `@property`.
_SIGNS = "@#:"
_PLACEHOLDERS = "\ue001\ue002\ue003"
_HIDE_SIGNS = str.maketrans(_SIGNS, _PLACEHOLDERS)
_SHOW_SIGNS = str.maketrans(_PLACEHOLDERS, _SIGNS)


@dataclass(frozen=True)
class _Item:
    element: HtmlElement
    title: str
    tail: str  # the people, statuses and pull requests after the title
    ticked: bool | None  # None if the item has no check box


def checklist_tasks(block: HtmlElement) -> list[ListedTask]:
    """Return the tasks in a list's items that have a check box."""
    all_items = [_read_item(element) for element in block.iter("li")]
    items = [item for item in all_items if item.ticked is not None]
    parents = [item for item in items if _has_nested_items(item.element)]
    nested: set[HtmlElement] = set()
    for parent in parents:
        nested.update(parent.element.iterdescendants("li"))

    # Nested items are the steps of a task if someone took their parent, or if their titles repeat.
    # Otherwise they are the tasks, and the parents only group them.
    nested_titles = [item.title for item in items if item.element in nested]
    titles_repeat = len(set(nested_titles)) < len(nested_titles)
    if titles_repeat or any(parent.tail for parent in parents):
        return _tasks([item for item in items if item.element not in nested])
    return _tasks([item for item in items if item not in parents])


def plain_list_tasks(block: HtmlElement) -> list[ListedTask]:
    """Return the items as tasks if most are a path, or one word and who took it. Otherwise return none."""
    items = [_read_item(element) for element in block.iter("li") if not _has_nested_items(element)]
    task_like = [item for item in items if _looks_like_task(item)]
    if len(task_like) > len(items) / 2:
        return _tasks(items)
    return []


def _has_nested_items(element: HtmlElement) -> bool:
    return element.find(".//li") is not None


def _looks_like_task(item: _Item) -> bool:
    if " " in item.title:
        return False
    return bool(item.tail or PATH.fullmatch(item.title))


def _read_item(element: HtmlElement) -> _Item:
    text = markdown.text_of(element, without=("ul", "ol"), replacement=_inline_text)
    line = single_spaced(text)[:MAX_TEXT]
    ticked = None
    if box := _CHECKBOX.match(line):
        ticked = box[1] != " "
        line = line[box.end() :]
    line = _POINTER.sub(lambda match: match[0].translate(_HIDE_SIGNS), line)
    end = _end_of_title(line)
    title = line[:end].translate(_SHOW_SIGNS)
    title = title.removesuffix(" by").rstrip(" .,:;。，：；–—-")
    return _Item(element, title, line[end:], ticked)


def _end_of_title(line: str) -> int:
    """Return the position where the title ends and the people and pull requests begin."""
    for match in _TAIL_START.finditer(line):
        position = match.start()
        title = line[:position].rstrip(" :—–-")
        # After a path or a dotted name, anything may follow. In a sentence, a mention is part of the title.
        if _PATH_OR_DOTTED_NAME.fullmatch(title) or not has_prose(line[position:]):
            return position
    return len(line)


def _tasks(items: list[_Item]) -> list[ListedTask]:
    items = [item for item in items if item.title]
    # A number at the start of a title is an id only if every title has one.
    has_ids = all(_ID.match(item.title) for item in items)
    return [_task(item, has_ids) for item in items]


def _task(item: _Item, has_id: bool) -> ListedTask:
    task_id = None
    title = item.title
    if has_id and (match := _ID.match(title)):
        task_id = single_id(match[1])
        title = title[match.end() :]
    groups = read_status_groups(item.tail)
    if item.ticked is not None:
        # Only the box says whether an item is done. The extra group keeps that if nobody is named.
        status = "done" if item.ticked else ""
        groups = [StatusGroup(group.logins, status, group.pulls) for group in groups]
        groups.append(StatusGroup(status=status))
    is_struck = any(title in markdown.line_of(struck) for struck in item.element.iter(*markdown.STRUCK))
    return ListedTask(
        id=task_id,
        title=title,
        url=markdown.link_of(item.element),
        paths=tuple(PATH.findall(title)),
        withdrawn=is_struck,
        is_struck=is_struck,
        work=progress_of(groups),
    )


def _inline_text(element: HtmlElement) -> str | None:
    """Return the text to read in place of an element within an item. None keeps the element's own text."""
    text = element.text_content()
    if element.tag in markdown.STRUCK and text.startswith(("@", "#")):
        return ""
    if element.tag == "code":
        return text.translate(_HIDE_SIGNS)
    if element.tag == "a" and "/pull/" in element.get("href", ""):
        return f" {element.get('href')} "
    return None
