"""Gathers what a pull request's words and files say about an event's tasks. ``evidence.py`` weighs it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tracker.matching.files import is_code, is_page, is_shared, is_tooling, is_translation, without_language
from tracker.matching.task_index import TaskIndex
from tracker.parsing.descriptions import Passage, Role, passages, role_of_name, states_work
from tracker.parsing.prose.chapters import Pages, pages_in
from tracker.parsing.task_names import Fit, Mention

_MOST_NAMES = 200
# An address, or the start of the label that Sphinx-Gallery gives to an example.
_ADDRESS = re.compile(r"\w{1,20}://\S+|sphx_glr_\w{1,80}?_(?=plot_)")
_PLAIN_WORD = re.compile(r"[A-Za-z][a-z]*")
_PLACE = re.compile(r"\b(?:in|inside|within|en|em|dans|su|в) (?:the )?\W?$", re.IGNORECASE)
_OBJECT = re.compile(r"\b(?:for|of|to) (?:[\w.]+(?:,|,? and) ){0,5}\W?$", re.IGNORECASE)
_AND = re.compile(r"`?(?:, ?|,? and | & )`?")
_END_OF_LIST = re.compile(r"`?(?:\}|\W*$| \(| (?:docstring|method|function)s?\b)")
_JOINT_BEFORE_NUMBER = re.compile(r"(?<=[A-Za-z])[_-](?=[0-9])")  # as in the branch "chapter-2"
_MEMBERS = re.compile(r"\W{0,2}(?:methods|functions|attributes|properties|members|accessors|\*)", re.I)


class Name(NamedTuple):
    """A task's name in the title or the description."""

    ids: tuple[str, ...]
    role: Role
    is_in_title: bool
    is_whole: bool  # the whole name, or an end of it that is no ordinary word
    is_ordinary: bool = False  # one ordinary word, such as "Installation" or "add"
    is_object: bool = False  # "an example for X"
    is_place: bool = False  # "an example in X"
    is_remark: bool = False  # It follows the names of the work, in a sentence that states no work.


@dataclass
class Files:
    """The tasks that a pull request's files point to."""

    own: set[str] = field(default_factory=set)  # It changes a file that is this task's alone.
    shared: set[str] = field(default_factory=set)
    other_pages: list[str] = field(default_factory=list)  # those of no task
    other_code: list[str] = field(default_factory=list)
    has_pages: bool = False
    has_translations: bool = False
    is_only_tooling: bool = False
    has_several_languages: bool = False
    languages: set[str] = field(default_factory=set)  # of its pages; empty text for a page without one


def files_of(index: TaskIndex, paths: Sequence[str]) -> Files:
    files = Files()
    for path in paths:
        owners, is_own = index.owners_of(path)
        (files.own if is_own else files.shared).update(owners)
        files.has_pages |= is_page(path)
        if is_code(path) and not owners:
            files.other_code.append(path)
        if is_page(path) and not owners:
            files.other_pages.append(path)
    pages = [path for path in paths if is_page(path) and not is_shared(path)]
    files.has_several_languages = len({without_language(path)[0] for path in pages}) < len(pages)
    files.languages = {without_language(path)[1][:2] for path in pages}
    files.has_translations = any(map(is_translation, pages))
    files.is_only_tooling = bool(paths) and all(map(is_tooling, paths))
    return files


def has_a_name(index: TaskIndex, title: str, body: str) -> bool:
    """Returns whether the text may name a task. Most pull requests of a busy repository end here."""
    if any(_is_telling(title, mention) for mention in index.names.mentions(title)):
        return True
    if _chapters_in(index, title):
        return True
    if not index.may_be_named_in(body):
        return False
    lines = [_ADDRESS.sub(" ", line) for line in body.splitlines() if index.may_be_named_in(line)]
    return any(_is_whole(line, mention) for line in lines for mention in index.names.mentions(line))


def names_in(index: TaskIndex, title: str, body: str) -> list[Name]:
    """Returns the names in the text, without a name that only leads to narrower ones."""
    in_body: list[Name] = []
    has_work = False
    for passage in passages(body):
        found = _names_in(index, passage._replace(text=_ADDRESS.sub(" ", passage.text)), False)
        is_remark = has_work and not states_work(passage.text)
        for name in found:
            in_body.append(name._replace(is_remark=is_remark))
            has_work |= name.is_whole and not name.is_ordinary and name.role in (Role.LISTED, Role.PROSE)
    listed = {name.ids for name in in_body if name.role == Role.LISTED}
    in_title = list(_names_in(index, Passage(title, Role.PROSE), True))
    if any(name.is_whole and not name.is_place for name in in_title[:1]):
        in_title = [name for name in in_title if not name.is_place]  # "Link to X in Y" is for X.
    names = [*in_title, *in_body][:_MOST_NAMES]
    return [name for name in names if name.ids in listed or not _has_narrower(index, name, body)]


def without_names(index: TaskIndex, title: str) -> str:
    """Returns the title without the names of tasks, and without paths."""
    found: list[Mention | Pages] = [*index.names.mentions(title), *_chapters_in(index, title)]
    for name in found:
        title = title[: name.start] + " " * (name.end - name.start) + title[name.end :]
    return " ".join(word for word in title.split() if "/" not in word or not word.isascii())


def named_by_chapter(index: TaskIndex, title: str, changed: set[str]) -> set[str]:
    """Returns those of the changed tasks that a title such as "Chapter 2, parts 4 and 5" is about."""
    return changed & {id_ for pages in _chapters_in(index, title) for id_ in pages.ids}


def named_loosely(index: TaskIndex, title: str, changed: set[str]) -> set[str]:
    """Returns the only changed task, if the title has most words of its name."""
    return {id_ for id_ in changed if len(changed) == 1 and index.has_most_words_in(id_, title)}


def named_in_pieces(index: TaskIndex, title: str, changed: set[str], names: Sequence[Name]) -> set[str]:
    """Returns the only changed task, if the title has its name with other words in between."""
    if len(changed) != 1:
        return set()
    starts = [id_ for name in names if name.is_in_title for id_ in name.ids]
    return {id_ for id_ in changed if any(index.continues_name(id_, start, title) for start in starts)}


def _chapters_in(index: TaskIndex, title: str) -> list[Pages]:
    """Returns the chapters and their parts in a title, without one that is inside a longer one."""
    found = list(pages_in(_JOINT_BEFORE_NUMBER.sub(" ", title), index.names))
    spans = {(pages.start, pages.end) for pages in found}
    return [
        pages
        for pages in found
        if not any(start <= pages.start and pages.end <= end for start, end in spans - {pages[:2]})
    ]


def _names_in(index: TaskIndex, passage: Passage, is_in_title: bool) -> Iterator[Name]:
    text = passage.text
    mentions = index.names.mentions(text)[:_MOST_NAMES]
    siblings = _siblings_in(index, text, mentions) if is_in_title else {}
    for mention in mentions:
        if _MEMBERS.match(text, mention.end) and "." in index.tasks[mention.ids[0]].title:
            continue
        role = role_of_name(passage, mention.start, mention.end)
        is_only_the_name = not re.search(r"\w", text[: mention.start] + text[mention.end :])
        before = text[max(0, mention.start - 60) : mention.start]
        if mention in siblings:
            yield Name(siblings[mention], role, is_in_title, is_whole=True)
            continue
        yield Name(
            mention.ids,
            role,
            is_in_title,
            is_whole=_is_whole(text, mention) or (is_only_the_name and mention.fit == Fit.LAST_PARTS),
            is_ordinary=_is_ordinary(text, mention) and not is_only_the_name,
            is_object=bool(_OBJECT.search(before)),
            is_place=bool(_PLACE.search(before)),
        )


def _siblings_in(index: TaskIndex, text: str, mentions: Sequence[Mention]) -> dict[Mention, tuple[str, ...]]:
    """Returns the task of each short name that is listed with a clear one: "Kettle.boil and pour"."""
    lists: list[list[Mention]] = []
    for mention in mentions:
        if lists and _AND.fullmatch(text, lists[-1][-1].end, mention.start):
            lists[-1].append(mention)
        else:
            lists.append([mention])
    siblings: dict[Mention, tuple[str, ...]] = {}
    for listed in lists:
        clear = [mention for mention in listed if _is_whole(text, mention)]
        parents = {index.parent_of(mention.ids[0]) for mention in clear if len(mention.ids) == 1} - {""}
        # In "Kettle.boil and add an example", the last word is a verb.
        for mention in listed if _END_OF_LIST.match(text, listed[-1].end) else listed[:-1]:
            ids = tuple(id_ for id_ in mention.ids if index.parent_of(id_) in parents)
            is_short_name = mention.fit == Fit.LAST_PARTS and not mention.is_mistyped and mention not in clear
            if is_short_name and len(ids) == 1 and not index.has_members(ids[0]):
                siblings[mention] = ids
    return siblings


def _is_ordinary(text: str, mention: Mention) -> bool:
    is_marked = text[mention.start - 1 : mention.start] == "`" or text.startswith(("_", "()"), mention.end)
    return bool(_PLAIN_WORD.fullmatch(text, mention.start, mention.end)) and not is_marked


def _is_whole(text: str, mention: Mention) -> bool:
    if mention.is_mistyped:
        return False
    if mention.fit == Fit.LAST_WORDS:
        words = text[mention.start : mention.end]
        return "_" in words or (" " in words and text.startswith(" example", mention.end))
    return mention.fit == Fit.WHOLE or not _is_ordinary(text, mention)


def _is_telling(title: str, mention: Mention) -> bool:
    """Returns whether a name in a title is reason enough to look at the files."""
    if mention.fit == Fit.LAST_PARTS and mention.start > 0 and len(mention.ids) == 1:
        is_last = not re.search(r"\w", title[mention.end :])
        if is_last or _OBJECT.search(title[max(0, mention.start - 20) : mention.start]):
            return True
    return mention.fit == Fit.WHOLE or not _is_ordinary(title, mention)


def _has_narrower(index: TaskIndex, name: Name, body: str) -> bool:
    """Returns whether the description has "Kettle.boil", and this name is only "Kettle"."""
    *parents, last_part = re.split(r"\.|::", index.tasks[name.ids[0]].title)
    member = rf"\b{re.escape(last_part)}(?:\.|::)(?!(?:py|rst|mdx?|html)\b)[A-Za-z_]"
    return bool(parents and re.search(member, body))
