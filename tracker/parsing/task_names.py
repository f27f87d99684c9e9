"""Finds the names of tasks in a text: a title, a path, or the end of either.

Case and separators do not count, so "sam-hq", "SAM HQ" and "sam_hq.md" are one name.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tracker.parsing.ids import sort_key
from tracker.parsing.text import plain

FILE_SUFFIX = r"\.(?:mdx?|rst|txt|py|ipynb|pot?|html?|adoc|qmd)"
_SUFFIX = rf"{FILE_SUFFIX}(?![._]?[A-Za-z0-9])"
_CJK = r"\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"(?P<word>[0-9]+|[{_CJK}]|[^\W\d_{_CJK}]+)(?P<suffix>{_SUFFIX})?", re.IGNORECASE)
_IS_CJK = re.compile(f"[{_CJK}]")
_INDEX_PAGE = re.compile(rf"/(?:_?index|readme){_SUFFIX}$", re.IGNORECASE)
_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][a-z]{2,4})?", re.IGNORECASE)
_PART_SEPARATOR = re.compile(r"[/:>]|^\.$")
# With one of these between them, two words belong to one identifier or path.
_JOINING = re.compile(r"_*|[-./]_*|_*[-./]|::")
# A shorter word with one other letter is often another name: "sin" and "sinh", "max" and "map".
_SHORTEST_MISTYPED = 5
_SHORTEST_ENDING = 4  # characters
_SHORTEST_MEMBER = 6  # characters of a title that is still a name after any module: "other.module.title"
_MOST_WORDS = 40
_SHORT_MODULES = {"pd": "pandas", "np": "numpy"}


class NamedTask(NamedTuple):
    id: str
    title: str
    paths: tuple[str, ...] = ()


class Fit(IntEnum):
    """How much of a name the text has. Higher is better."""

    LAST_WORDS = 1  # "kde_1d" of "plot_kde_1d"
    LAST_PARTS = 2  # "str.rjust" of "pandas.Series.str.rjust", or a path without its first folders
    WHOLE = 3


class Mention(NamedTuple):
    """A name in a text. With several ids, the name does not tell those tasks apart."""

    start: int
    end: int
    ids: tuple[str, ...]
    fit: Fit
    is_mistyped: bool = False


class _Word(NamedTuple):
    key: str
    start: int
    end: int
    gap: str  # the text between the word before and this one
    has_suffix: bool


class NameIndex:
    """The names of an event's tasks."""

    def __init__(self, tasks: Iterable[NamedTask]) -> None:
        self.tasks = {task.id: task for task in tasks}
        self.ids_by_sort_key = {sort_key(id_): id_ for id_ in self.tasks}
        self._fits: dict[str, dict[str, Fit]] = defaultdict(dict)  # by key, and then by id
        self._vocabulary: set[str] = set()
        self._in_folders: set[tuple[str, str]] = set()  # a key and an id, if a folder comes before that key
        for task in self.tasks.values():
            short_paths = [_INDEX_PAGE.sub("", path) for path in task.paths]
            for name in {task.title, *task.paths, *short_paths}:
                self._add(task.id, _words_of(plain(name))[-_MOST_WORDS:])
        phrases = (task.title.lower().split() for task in self.tasks.values() if " " in task.title)
        self.titles_with = Counter(word for phrase in phrases for word in set(phrase))  # by word
        self._keys = sorted(self._fits)
        self._long_words: dict[str, list[str]] = defaultdict(list)  # by first letter
        for word in self._vocabulary:
            if len(word) >= _SHORTEST_MISTYPED and not word.startswith("#"):
                self._long_words[word[0]].append(word)

    def mentions(self, text: str) -> list[Mention]:
        """Returns the names in the text, in order. Where two overlap, the longer one wins.

        The text must be ``plain``. A name does not continue past the end of a line.
        """
        words = [self._spelt_out(word) for word in _words_of(text)]
        corrected = {key: self._corrected(key) for key in {word.key for word in words}}
        keys = [corrected[word.key] for word in words]
        found: list[Mention] = []
        for first in range(len(words)):
            found += self._starting_at(text, words, keys, first)
        found.sort(key=lambda mention: (mention.start - mention.end, mention.is_mistyped))
        taken: set[int] = set()  # positions in the text
        kept = []
        for mention in found:
            if taken.isdisjoint(range(mention.start, mention.end)):
                taken.update(range(mention.start, mention.end))
                kept.append(mention)
        return sorted(kept)

    def _add(self, id_: str, words: Sequence[_Word]) -> None:
        key = ""
        for index in reversed(range(len(words))):
            word = words[index]
            self._vocabulary.add(word.key)
            key = word.key + key
            if index == 0:
                fit = Fit.WHOLE
            elif _PART_SEPARATOR.search(word.gap):
                fit = Fit.LAST_PARTS
            elif len(key) >= _SHORTEST_ENDING:
                fit = Fit.LAST_WORDS
            else:
                continue
            if index and "/" in word.gap:
                self._in_folders.add((key, id_))
            self._fits[key][id_] = max(fit, self._fits[key].get(id_, fit))

    def _spelt_out(self, word: _Word) -> _Word:
        if word.key in _SHORT_MODULES and word.key not in self._vocabulary:
            return word._replace(key=_SHORT_MODULES[word.key])
        return word

    def _corrected(self, word: str) -> str:
        """Returns the one known word that is a keystroke away from an unknown word, or else the word."""
        if len(word) < _SHORTEST_MISTYPED or word in self._vocabulary or self._starts_a_key(word):
            return word
        near = process.extract(word, self._long_words.get(word[0], ()), scorer=OSA.distance, score_cutoff=1)
        return near[0][0] if len(near) == 1 else word

    def _starts_a_key(self, start: str) -> bool:
        index = bisect_left(self._keys, start)
        return index < len(self._keys) and self._keys[index].startswith(start)

    def _starting_at(self, text: str, words: list[_Word], keys: list[str], first: int) -> Iterator[Mention]:
        joint = words[first].gap if _continues(words, first) else None
        if joint is not None and not _PART_SEPARATOR.search(joint):
            return
        key = ""
        is_mistyped = False
        for last in range(first, len(words)):
            key += keys[last]
            is_mistyped |= keys[last] != words[last].key
            if (last > first and _ends_a_name(words[last])) or not self._starts_a_key(key):
                return
            is_only_a_number = key.replace("#", "").isdigit() and not words[last].has_suffix
            if key not in self._fits or _continues(words, last + 1) or is_only_a_number:
                continue
            start, end = words[first].start, words[last].end
            fit = max(self._fits[key].values())
            ids = [id_ for id_, other in self._fits[key].items() if other == fit]
            if joint and "/" not in joint:
                if fit != Fit.WHOLE or len(key) < _SHORTEST_MEMBER:
                    continue
            elif joint and not _follows_a_language(text, start):
                # In "guide/setup.md", the folder says that the task "tutorial/setup.md" is not meant.
                if fit != Fit.WHOLE:
                    continue
                if words[last].has_suffix and not text.endswith(".html", 0, end):
                    ids = [id_ for id_ in ids if (key, id_) not in self._in_folders]
            if ids:
                yield Mention(start, end, self._spelt_exactly(ids, text, start, end), fit, is_mistyped)

    def _spelt_exactly(self, ids: list[str], text: str, start: int, end: int) -> tuple[str, ...]:
        """Returns the one task that is spelt like the text, as "cast_" beside "cast", or else all."""
        if len(ids) > 1:
            typed = text[start : end + text.startswith("_", end)]
            exact = [id_ for id_ in ids if self.tasks[id_].title.endswith(typed)]
            if len(exact) == 1:
                return tuple(exact)
        return tuple(ids)


def _words_of(text: str) -> list[_Word]:
    words = []
    position = 0
    for match in _WORD.finditer(text):
        word = match["word"].casefold()
        if word.isdigit():
            word = "#" + (word.lstrip("0") or "0")  # The sign keeps "1/1" apart from "11".
        words.append(_Word(word, *match.span(), text[position : match.start()], bool(match["suffix"])))
        position = match.end()
    return words


def _ends_a_name(word: _Word) -> bool:
    """Returns whether no name continues with this word. "Chapter 2, 3" is not "chapter2/3.md"."""
    return "\n" in word.gap or ("," in word.gap and word.key.startswith("#"))


def _continues(words: list[_Word], index: int) -> bool:
    """Returns whether this word continues the identifier or the path of the word before it."""
    if not 0 < index < len(words):
        return False
    before, word = words[index - 1], words[index]
    if before.has_suffix or _IS_CJK.match(before.key) or _IS_CJK.match(word.key):
        return False
    return bool(_JOINING.fullmatch(word.gap))


def _follows_a_language(text: str, position: int) -> bool:
    folder = re.split(r"[^\w-]", text[max(0, position - 12) : position - 1])[-1]
    return bool(_LANGUAGE.fullmatch(folder))
