"""Cuts a comment into sentences, in which ``§`` stands for each task's name and ``@`` for each person."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from urllib.parse import unquote

from tracker.parsing.comment_text import PASTED
from tracker.parsing.comments import ids_of_command
from tracker.parsing.ids import UnreadableIds, leading_ids, sort_key
from tracker.parsing.names import LOGIN
from tracker.parsing.prose import english
from tracker.parsing.prose.chapters import pages_in
from tracker.parsing.task_names import Fit, Mention, NameIndex

_MOST_SENTENCES = 80
_LONGEST_SENTENCE = 500  # characters, without its names
_SHORTEST_MISTYPED = 6
_PROJECT_NAME_IN_TITLES = 4  # A word in so many titles is rather the project's name than one task's.

_PERSON = re.compile(rf"(?<![A-Za-z0-9/])@({LOGIN})")
_ADDRESS = re.compile(r"<?(https?://[^\s<>`()\u3000-\u9fff]*[^\s<>`().,;:!?\"'\u3000-\u9fff])>?")
_THREAD = re.compile(r"/(?:pull|issues|commit|discussions)/|github\.com/[^/]+/?$")
_NUMBER = re.compile(
    r"(?<![A-Za-z0-9_.:/-])(?:(?P<label>(?i:tasks?|no\.?|number|items?) ?#?|任务 ?|赛题 ?|序号 ?)|第 ?|#)?"
    r"(?P<first>(?:[A-Z]{1,3}-)?[0-9])"
)
_END_OF_SENTENCE = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) |(?<=[。؟])|(?<=[!?])(?=[^\W\d])|; ?")
_MARKS = "`\"'“”‘’«»「」《》【】"
_DECORATION = re.compile(
    r"[`\"“”‘«»「」《》【】\[\]*_]|(?<![a-z])'|'(?![a-z])(?<!§')|:[a-z_+0-9]{2,30}:|[:;]-?[)d](?!\w)"
)
_WORDS = re.compile(r"[^\W\d_]+(?:[ ,]+[^\W\d_]+)*")
_CAMEL_CASE = re.compile(r"[a-z][A-Z]")


class Form(Enum):
    """How a name is written. It decides how much the words around it must agree."""

    DISTINCT = auto()  # It can only be a name: `plot_kde`, "Portals" in quotes, task 4.
    WORDS = auto()  # Render Props
    ORDINARY = auto()  # "context", where the task is called Context
    CHAPTER = auto()  # all of its pages
    NUMBER = auto()  # 3 and 5
    DOUBTFUL = auto()  # "tools" for React Developer Tools


@dataclass(frozen=True)
class Name:
    start: int
    end: int
    ids: tuple[str, ...]
    form: Form
    is_one_of: bool = False  # It does not tell these tasks apart.
    is_ascii: bool = True
    has_odd_neighbour: bool = False  # The word beside it may make it something else: "legacy context".
    typed: str = ""


@dataclass(frozen=True)
class Sentence:
    text: str  # in lower case, without quotation marks, and with "i am" for "I'm"
    names: Sequence[Name]
    people: Sequence[str]
    line: str  # as it was written
    is_pasted: bool
    has_marks: bool  # Something is in quotes or written as code.


def sentences_of(lines: Sequence[str], names: NameIndex) -> list[Sentence]:
    """Returns the sentences, except those of commands with ids: ``read_comment`` reads these."""
    sentences: list[Sentence] = []
    for line in lines:
        sentences += _sentences_of_line(line, names)
        if len(sentences) >= _MOST_SENTENCES:
            break
    return sentences[:_MOST_SENTENCES]


def _sentences_of_line(line: str, index: NameIndex) -> Iterator[Sentence]:
    is_pasted = line.startswith(PASTED)
    line = line.removeprefix(PASTED).strip()
    people = _PERSON.findall(line)
    text = _PERSON.sub("\0", line).replace("@", " ").replace("§", " ").replace("\0", "@")
    text = _ADDRESS.sub(_short_address, text)
    names = _names_in(text, index)
    if ids_of_command(line.replace("`", "")) and not _starts_with_a_title(text, names):
        return
    for name in reversed(names):
        text = f"{text[: name.start]}§{text[name.end :]}"
    text, names = _without_addresses(text, names)
    for part in _END_OF_SENTENCE.split(text):
        own_names, names = names[: part.count("§")], names[part.count("§") :]
        own_people, people = people[: part.count("@")], people[part.count("@") :]
        words = english.spelt_out(_DECORATION.sub(" ", part.lower().replace("’", "'")))
        if words and len(words) <= _LONGEST_SENTENCE:
            has_marks = "`" in part or '"' in part
            yield Sentence(words, own_names, own_people, line.replace("`", ""), is_pasted, has_marks)


def _starts_with_a_title(text: str, names: Sequence[Name]) -> bool:
    """Returns whether the first digits belong to a title, as in ``/claim E0412``, and are no id."""
    if not names or names[0].form == Form.NUMBER:
        return False
    first = names[0]
    return not (re.search(r"\d", text[: first.start]) or _NUMBER.match(text, first.start))


def _short_address(match: re.Match[str]) -> str:
    """Returns the path of an address between angle brackets, or "#0" for that of a pull request or issue."""
    if _THREAD.search(match[1]):
        return " #0 "
    path = re.split(r"[?#]", match[1])[0].split("/", 3)[3:]
    return "<" + re.sub(r"[\s@§<>\0]", "-", unquote("".join(path)).strip("/")) + ">"


def _without_addresses(text: str, names: list[Name]) -> tuple[str, list[Name]]:
    """Returns the text with only ``§`` left of an address. A link's text and its address are one name."""
    kept: list[Name] = []
    rest = iter(names)

    def replacement(match: re.Match[str]) -> str:
        found = [next(rest) for _ in range(match[0].count("§"))]
        if match["link"] and len(found) > 1:
            both = tuple(id_ for id_ in found[0].ids if id_ in found[-1].ids)
            found = [
                replace(found[0], ids=both, is_one_of=len(both) > 1)
                if both and found[0].is_one_of
                else found[0]
            ]
        kept.extend(found[-1:])
        return "§" if found else ""

    return re.sub(r"(?P<link>§[`\" ]{0,4})?\(?<[^<>\s]*>\)?|§", replacement, text), kept


def _names_in(text: str, index: NameIndex) -> list[Name]:
    """Returns the names in order. Where two overlap, the longer one wins."""
    found = []
    for pages in pages_in(text, index):
        form = Form.CHAPTER if pages.is_whole_chapter else Form.DISTINCT
        found.append(Name(pages.start, pages.end, pages.ids, form if pages.is_sure else Form.DOUBTFUL))
    for mention in index.mentions(text):
        if form_of_mention := _form_of(text, mention, index):
            ids = _narrowed(mention.ids, text, index)
            typed = text[mention.start : mention.end]
            name = Name(mention.start, mention.end, ids, form_of_mention, len(ids) > 1, typed.isascii())
            found.append(replace(name, typed=typed))
    found += _numbers_in(text, index)
    kept: list[Name] = []
    taken: set[int] = set()
    for name in sorted(found, key=lambda name: (name.start - name.end, not name.ids)):
        if taken.isdisjoint(range(name.start, name.end)):
            taken.update(range(name.start, name.end))
            kept.append(name)
    return sorted(kept, key=lambda name: name.start)


def _form_of(text: str, mention: Mention, index: NameIndex) -> Form | None:
    """Returns None for everyday words, such as "add" where a task is called "Series.add"."""
    typed = text[mention.start : mention.end]
    before, after = text[: mention.start].rstrip(" ")[-1:], text[mention.end :].lstrip(" ")[:1]
    if mention.is_mistyped and mention.fit == Fit.LAST_WORDS and typed.isalpha():
        return None  # "shall" is no slip for the end of "teapot-small".
    if mention.is_mistyped and len(typed) < _SHORTEST_MISTYPED:
        return None if typed.lower() in english.COMMON_WORDS else Form.DOUBTFUL
    is_marked = before and after and before in _MARKS + "</" and after in _MARKS + ">"
    if is_marked or not _WORDS.fullmatch(typed) or _CAMEL_CASE.search(typed):
        return Form.DISTINCT
    words = typed.lower().split()
    title = index.tasks[mention.ids[0]].title
    is_as_titled = typed == title and not typed.islower()
    if english.COMMON_WORDS.issuperset(words):
        is_name = is_as_titled and (len(words) > 1 or len(text) == len(typed) or before.isalpha())
        if not (is_name or (mention.fit == Fit.WHOLE and len(words) > 1)):
            return None
    if mention.fit == Fit.LAST_WORDS and (len(words) == 1 or words[0] in english.COMMON_WORDS):
        return Form.DOUBTFUL
    if index.titles_with[typed.lower()] >= _PROJECT_NAME_IN_TITLES and len(text) > len(typed):
        return Form.DOUBTFUL
    if before == "," and after in ("", ".", "!") and typed.istitle() and title.islower():
        return Form.DOUBTFUL  # In "I'll take oolong, Earl", the last word may be a person.
    is_lowered = typed.islower() and not title.islower()
    return Form.ORDINARY if len(words) == 1 and is_lowered else Form.WORDS


def _narrowed(ids: tuple[str, ...], text: str, index: NameIndex) -> tuple[str, ...]:
    """Returns the one task whose folder the text also names, or else all."""
    if not 1 < len(ids) <= _MOST_SENTENCES:
        return ids
    words = set(re.findall(r"[\w-]+", text.lower())) - english.COMMON_WORDS
    in_named_folder = [
        id_
        for id_ in ids
        if any(words.intersection(path.lower().split("/")[-2:-1]) for path in index.tasks[id_].paths)
    ]
    return tuple(in_named_folder) if len(in_named_folder) == 1 else ids


def _numbers_in(text: str, index: NameIndex) -> Iterator[Name]:
    """Yields each list of ids, if the event has all of them."""
    end = 0
    for match in _NUMBER.finditer(text):
        if match.start() < end:
            continue
        rest = text[match.start("first") :][:100]
        try:
            found = leading_ids(rest)
        except UnreadableIds:
            continue
        end = match.start("first") + len(rest.rstrip()) - len(found.rest)
        ids = tuple(index.ids_by_sort_key.get(sort_key(id_), "") for id_ in found.ids)
        is_in_list = text[end : end + 1] in (".", ")") and not text[: match.start()].strip()
        if ids and all(ids) and not is_in_list and not set("@<>") & set(text[match.start() : end]):
            is_labelled = match["label"] or text[end - 1] == "题"
            yield Name(match.start(), end, ids, Form.DISTINCT if is_labelled else Form.NUMBER)
