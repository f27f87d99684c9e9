"""Finds the pages of a course in words such as "chapter 2, parts 4 and 5", "Ch 4" or "第二章"."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from tracker.parsing.task_names import NameIndex

_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth".split()
_CARDINALS = "one two three four five six seven eight nine ten eleven twelve".split()
_CHINESE = "一 二 三 四 五 六 七 八 九 十 十一 十二".split()
_VALUES = {word: value for words in (_ORDINALS, _CARDINALS, _CHINESE) for value, word in enumerate(words, 1)}

_NUMBER = rf"(?:[0-9]{{1,2}}(?:\.mdx?)?|{'|'.join(_CARDINALS)})(?![0-9a-z])"
_TO = r"-|–|~|to|through|到|至"
_AND = r", ?and|,|、|&|\+|and|y|e|et|und|и|和"
_NOT_A_COUNT = r"(?! (?:more|days?|weeks?|hours?|pages|files|parts|sections|of (?:th|my)|is|was|are)\b)"
_NUMBERS = rf"{_NUMBER}(?: ?(?:{_TO}|{_AND}) ?{_NUMBER}{_NOT_A_COUNT}){{0,20}}"
_CHINESE_NUMBER = r"(?:[0-9]{1,2}|十[一二]?|[一二三四五六七八九])"
_CHINESE_NUMBERS = rf"{_CHINESE_NUMBER}(?: ?(?:{_TO}|{_AND}) ?{_CHINESE_NUMBER}){{0,20}}"
_CHAPTER = r"(?:chapter|chap|ch|unit|cap[ií]tulo|chapitre|capitolo|kapitel|глав[ауы])"
_PART = r"(?:(?:sub)?section|sec|part|episode|lesson|page|file|secci[oó]n|parte|partie)(?:e?s)?\.? ?"
_NOTE = r"(?: ?\([^()]{0,60}\))?"
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"\b(?:{_PART}|(?=[0-9]+\.md))(?P<parts>{_NUMBERS}) (?:of|in|from|del?|du) (?:the )?"
        rf"{_CHAPTER}\.? ?(?P<chapters>{_NUMBER})",
        rf"\b{_CHAPTER}\.? ?(?P<chapters>{_NUMBER}){_NOTE}(?:[ ,:(/>-]{{1,4}}(?:{_PART}|(?=[0-9]+\.md))|[./])"
        rf"(?P<parts>{_NUMBERS})(?!\.[0-9])\)?",
        rf"\b{_CHAPTER}s?\.? ?(?P<chapters>[0-9]{{1,2}})\.(?P<parts>[0-9]{{1,2}}"
        rf"(?: ?(?:{_TO}|{_AND}) ?(?P=chapters)\.[0-9]{{1,2}}){{1,20}})",
        rf"(?<![a-z]){_CHAPTER}(?P<plural>s)?\.? ?(?P<chapters>{_NUMBERS})(?![./][0-9a-z])",
        rf"\b(?P<chapters>{'|'.join(_ORDINALS)}|[0-9]{{1,2}}(?=st|nd|rd|th))(?:st|nd|rd|th)? {_CHAPTER}\b",
        rf"(?<![\w./-])(?:{_PART})?(?P<only_digits>)(?P<chapters>[0-9]{{1,2}})\.(?P<parts>[0-9]{{1,2}}"
        rf"(?: ?(?:{_TO}|{_AND}) ?(?P=chapters)\.[0-9]{{1,2}}){{0,20}})(?!\.?\w|%){_NOT_A_COUNT}",
        rf"第 ?(?P<chapters>{_CHINESE_NUMBERS}) ?章"
        rf"(?:[ 的,]{{0,3}}第? ?(?P<parts>{_CHINESE_NUMBERS}) ?小?节)?",
    )
]
_ONE_NUMBER = re.compile(rf"(?P<to>{_TO})? ?(?P<number>[0-9]+|{'|'.join(sorted(_VALUES, reverse=True))})")
_PAGE = re.compile(
    rf"(?:^|/)(?:{_CHAPTER}|第)[ _-]?(?P<chapter>[0-9]{{1,2}})(?![0-9])(?:[/.](?P<part>[0-9]{{1,2}})\b)?",
    re.IGNORECASE,
)


class Pages(NamedTuple):
    start: int
    end: int
    ids: tuple[str, ...]
    is_whole_chapter: bool
    is_sure: bool


def pages_in(text: str, names: NameIndex) -> Iterator[Pages]:
    """Yields each way to read the text as chapters or their parts. They may overlap."""
    chapters = chapters_of(names)
    if not chapters:
        return
    text = text.replace("`", "\0")
    positions = [position for position, character in enumerate(text) if character != "\0"]
    unmarked = text.replace("\0", "")
    for pattern in _PATTERNS:
        for match in pattern.finditer(unmarked):
            found = match.groupdict()
            parts = _numbers(re.sub(r"[0-9]+\.(?=[0-9])", "", found.get("parts") or ""))
            ids = [
                id_
                for chapter in _numbers(found["chapters"])
                for id_, part in chapters.get(chapter, {}).items()
                if not parts or part in parts
            ]
            if "only_digits" in found and not ids:
                continue
            # "Chapter 2-4" is three chapters, or one page.
            is_sure = bool(ids) and not ("-" in found["chapters"] and not found.get("plural"))
            yield Pages(
                positions[match.start()], positions[match.end() - 1] + 1, tuple(ids), not parts, is_sure
            )


@lru_cache(maxsize=50)
def chapters_of(names: NameIndex) -> dict[int, dict[str, int | None]]:
    """Returns the tasks of each chapter, by its number: each task's id, with the number of its part."""
    chapters: dict[int, dict[str, int | None]] = defaultdict(dict)
    for task in names.tasks.values():
        for name in (task.title, *task.paths):
            if page := _PAGE.search(name):
                chapters[int(page["chapter"])][task.id] = int(page["part"]) if page["part"] else None
    return dict(chapters)


def _numbers(text: str) -> list[int]:
    numbers: list[int] = []
    for match in _ONE_NUMBER.finditer(text.lower()):
        number = _VALUES.get(match["number"]) or int(match["number"])
        first = numbers[-1] + 1 if match["to"] and numbers else number
        numbers += range(first, number + 1)
    return numbers
