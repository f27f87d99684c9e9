"""Which items of a checklist or a plain list are tasks, and which only group tasks or are steps of one."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tracker.parsing.ids import single_id
from tracker.parsing.names import PATH
from tracker.parsing.task_lists.items import Item
from tracker.parsing.task_lists.progress import progress_of
from tracker.parsing.task_lists.results import ListedTask, RowPlace
from tracker.parsing.task_lists.row_paths import FILE, files_in_lines, folder_in, row_paths
from tracker.parsing.task_lists.status_cells import StatusGroup, has_prose, read_status_groups

Rows = list[tuple[ListedTask, RowPlace]]

_ID = re.compile(r"(?:No\.? ?)?((?:[A-Z]{1,3}-?)?[0-9]{1,8})(?:[.:：、)] ?| )(?=\D)", re.IGNORECASE)
_LOWER_CASE_NAME = re.compile(r"[a-z0-9_./-]+")
_DOTTED_NAME = re.compile(r"\w+(?:\.\w+)+(?:\(\))?")
_STEP = re.compile(
    r"(?:(?:first|second|final|add|write|open) (?:an? |the )?)?(?:translat(?:e|ed|ion)|review(?:ed)?|draft"
    r"|proofread(?:ing)?|merged?|publish(?:ed)?|pr|pull request|tests?|docs|docstring|examples?|signature)"
    r"|翻译|校对|初译|审校|审核|合并",
    re.IGNORECASE,
)
_MOST_WORDS_IN_A_LABEL = 8
# These people look after a group. They have not taken its tasks.
_OTHER_ROLE = re.compile(
    r"\b(?:maintain|review|mentor|coordinat|organi[sz]|moderat|proofread|contact|question|thank|approv"
    r"|suggest|report|request|creat|updat|compil|generat|contributor|translators|volunteers)"
    r"|\b(?:ping|cc|ask|tag|please|help|leads?|owners?|team|authors?|credits?|hi|hello|hey|note|fyi)\b"
    r"|[?!？！]|维护|负责|导师|联系|审|感谢|校对",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Group:
    """What a heading or a parent row says about the rows under it."""

    folder: str = ""
    tail: str = ""  # who took them all

    def within(self, label: Item) -> "Group":
        """Return the group of the rows under this heading or parent row."""
        is_short = len(label.title.split()) <= _MOST_WORDS_IN_A_LABEL
        names_people = label.logins and not has_prose(label.tail) and not _OTHER_ROLE.search(label.title)
        tail = label.tail if is_short and names_people else self.tail
        return Group(folder_in(label.title, label.url, self.folder), tail)


def checklist_rows(items: list[Item], group: Group, nested_titles: Counter[str]) -> Rows:
    """Return the tasks among the items that have a check box.

    ``nested_titles`` counts the titles of the nested items in the whole text. Names and ticks play no part
    in the choice, so writing one never changes the tasks.
    """
    return _rows(list(_boxed_tasks(items, group, nested_titles)))


def plain_list_rows(items: list[Item], group: Group) -> Rows:
    """Return the items as tasks if most are a path, or one word and who took it. Otherwise return none."""
    leaves = list(_leaves(items, group))
    task_like = [item for item, _group in leaves if _looks_like_task(item)]
    return _rows(leaves) if len(task_like) > len(leaves) / 2 else []


def file_group_rows(items: list[Item]) -> Rows:
    """Return a task for each numbered item that has files below it. Its number is its id."""
    groups = [item for item in items if item.number and item.title and _files_below(item)]
    return [_row(item, Group(), single_id(item.number), item.title) for item in groups]


def _boxed_tasks(items: list[Item], group: Group, titles: Counter[str]) -> Iterator[tuple[Item, Group]]:
    for item in items:
        boxed = [inner for inner in item.descendants() if inner.ticked is not None and not _is_work(inner)]
        if item.ticked is None:
            yield from _boxed_tasks(item.children, group.within(item), titles)
        elif not boxed or _are_steps(item, boxed, titles):
            yield item, group
        elif _only_groups(item, boxed):
            yield from _boxed_tasks(item.children, group.within(item), titles)
        else:
            yield item, group
            pages = [child for child in item.children if not _is_work(child)]
            yield from _boxed_tasks(pages, group, titles)


def _leaves(items: list[Item], group: Group) -> Iterator[tuple[Item, Group]]:
    for item in items:
        if all(map(_is_work, item.children)):
            yield item, group
        else:
            yield from _leaves(item.children, group.within(item))


def _is_work(item: Item) -> bool:
    """Return whether a nested item only names a pull request, or a person."""
    text = f"{item.title} {item.tail}"
    return not has_prose(text) and any(group.pulls or group.logins for group in read_status_groups(text))


def _are_steps(parent: Item, children: list[Item], titles: Counter[str]) -> bool:
    if any(child.url or FILE.fullmatch(child.title) for child in children):
        return False
    if all(_STEP.fullmatch(child.title) for child in children):
        return True
    if FILE.fullmatch(parent.title) or PATH.fullmatch(parent.title):
        return True
    if _DOTTED_NAME.fullmatch(parent.title) and all(" " in child.title for child in children):
        return True
    return sum(titles[child.title] > 1 for child in children) > len(children) / 2


def _only_groups(parent: Item, children: list[Item]) -> bool:
    """Return whether the parent is another kind of thing than its children, as a folder above files is."""
    if FILE.fullmatch(parent.title):
        return False
    if parent.title.endswith("/") or (parent.ends_in_colon and not parent.url):
        return True
    if all(FILE.search(child.title) for child in children):
        return not FILE.search(parent.title)
    if parent.url:
        return False
    if all(child.url or _DOTTED_NAME.fullmatch(child.title) for child in children):
        return not _DOTTED_NAME.fullmatch(parent.title)
    are_names = all(_LOWER_CASE_NAME.fullmatch(child.title) for child in children)
    return are_names and not _LOWER_CASE_NAME.fullmatch(parent.title)


def _looks_like_task(item: Item) -> bool:
    if " " in item.title or item.title.startswith("@"):
        return False
    return bool(item.tail or PATH.fullmatch(item.title) or FILE.fullmatch(item.title))


def _files_below(item: Item) -> list[str]:
    bullets = [child.title for child in item.children if child.ticked is None]
    return item.files + files_in_lines("\n".join(bullets))


def _rows(items: list[tuple[Item, Group]]) -> Rows:
    items = [(item, group) for item, group in items if item.title]
    # A number at the start of a title is an id only if every title has one. In "1.mdx" it is not.
    ids = [None if FILE.match(item.title) else _ID.match(item.title) for item, _group in items]
    has_ids = all(ids)
    rows = []
    for (item, group), match in zip(items, ids, strict=True):
        if match and has_ids:
            rows.append(_row(item, group, single_id(match[1]), item.title[match.end() :]))
        else:
            rows.append(_row(item, group, None, item.title))
    return rows


def _row(item: Item, group: Group, task_id: str | None, title: str) -> tuple[ListedTask, RowPlace]:
    below = [f"{child.title} {child.tail}" for child in item.children if _is_work(child)]
    place = RowPlace(item.line, group.tail, " ".join(below))
    paths = row_paths(title, item.url, group.folder, _files_below(item))
    task = ListedTask(
        id=task_id,
        title=title,
        url=item.url,
        paths=tuple(dict.fromkeys(paths)),
        withdrawn=item.is_struck,
        is_struck=item.is_struck,
        work=progress_of(status_groups(item, place)),
    )
    return task, place


def status_groups(item: Item, place: RowPlace) -> list[StatusGroup]:
    """Return who works on the item. A row without a name, even a struck one, has those of its heading."""
    groups = read_status_groups(f"{item.tail} {place.below}")
    if place.above and not item.has_struck_name and not any(group.logins for group in groups):
        groups = read_status_groups(f"{place.above} {item.tail} {place.below}")
    if item.ticked is None:
        return groups
    # Only the box says whether an item is done. The extra group keeps that if nobody is named.
    status = "done" if item.ticked else ""
    return [*(replace(group, status=status) for group in groups), StatusGroup(status=status)]
