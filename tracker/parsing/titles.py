"""Which tasks a pull request's title names."""

import re
from functools import lru_cache

from rapidfuzz import fuzz

from tracker.parsing.ids import UnreadableIds, leading_ids, written_ids
from tracker.parsing.text import has_letter, plain

_MIN_SIMILARITY = 80  # percent
_IGNORED_IN_PREFIX = re.compile(r"[\W_]|docathon")
_NUMBER_LABEL = re.compile(r"(?<![a-z])no\s*[.:,]?\s*#?(?=[0-9]|[a-z]{1,3}-[0-9])", re.IGNORECASE)
_GAP = r"[\s\[\]【】():]*"
_IDS_START = r"(?:no\s*[.:,]?\s*#?(?=[0-9]|[a-z]{1,3}-?[0-9\[])|(?=[a-z]{1,3}-[0-9\[]))"
_PARTIAL = re.compile(
    r"(?<![a-z])[-–—(\[【]\s*part(?![a-z]|\s+of\b)"  # "docs -part", but not "multi-part upload"
    r"|[-–—]part\s*[0-9]*\s*(?:$|[)\]】])"
    r"|(?P<numbered>(?<![a-z])part\s*[0-9])",
    re.IGNORECASE,
)
_CHAPTER = re.compile(r"(?<![a-z])(?:ch(?:ap[a-z]*)?|units?|lessons?)[ ._-]{0,3}[0-9]", re.IGNORECASE)
# "[Green Tea Docs No.1]" belongs to another event than "Tea Docs".
_LONGER_PREFIX = re.compile(r"[\[【]\s*+(?!docathon\W*$)[^\[\]【】]*\w\s*$", re.IGNORECASE)
_ENDING_IN_NO = re.compile(r"\s*(?<![a-z])no(?:\s*[.．])?$", re.IGNORECASE)
_REVERTED = re.compile(r"(?:^|(?<=[\]】:]))\s*revert\b\s*[\"'“:\[【].*", re.IGNORECASE)
_PREFIX_BEFORE_NUMBER = re.compile(
    r"(?:^|[\[【`])([^\[\]【】`|\n]{2,80}?)[\]】]?\s*(?<![a-z])no\s*\.\s*(?:[0-9x<{*]|[^\x00-\x7f])",
    re.IGNORECASE | re.MULTILINE,
)


def named_tasks(title: str, prefix: str) -> tuple[str, ...]:
    """Return the ids that directly follow the prefix. A title with an unreadable range names no task."""
    title = _REVERTED.sub("", plain(title))
    ids: list[str] = []
    for match in _prefix_pattern(prefix).finditer(title):
        if _LONGER_PREFIX.search(title, 0, match.start()):
            continue
        try:
            ids += leading_ids(title[match.end() :]).ids
        except UnreadableIds:
            return ()
    return tuple(dict.fromkeys(ids))


def nearly_named_tasks(title: str, prefix: str) -> tuple[str, ...]:
    """Return the ids in a title whose prefix is misspelt, or has its words in another order."""
    title = _REVERTED.sub("", plain(title))
    label = _NUMBER_LABEL.search(title)
    if not label:
        return ()
    before, after = title[: label.start()], title[label.end() :]
    title_without_ids = before + re.sub(r"\d", "", after)
    has_all_words = _words(prefix).issubset(_words(title_without_ids))
    if not has_all_words and not _is_similar(before, plain(prefix)):
        return ()
    return _ids_at_start(after)


def tasks_without_label(title: str, prefix: str) -> tuple[str, ...]:
    """Return the ids in ``[Tea Docs 24]``, which has the prefix but no "No."."""
    for bracketed in re.findall(r"[\[【]([^\[\]【】]*)[\]】]", plain(title)):
        match = _prefix_pattern(prefix, r"(?<![a-z0-9])#?(?=[0-9])").match(bracketed.strip())
        if match and (ids := _ids_at_start(bracketed.strip()[match.end() :], is_all=True)):
            return ids
    return ()


def tasks_without_prefix(title: str) -> tuple[str, ...]:
    """Return the ids in ``[Docathon] No.11``, which does not say which event it is for."""
    title = plain(title)
    label = _NUMBER_LABEL.search(title)
    if not label or _IGNORED_IN_PREFIX.sub("", title[: label.start()].lower()):
        return ()
    is_only_a_word = not re.search(r"[.:#]", label[0]) and label.start() == 0  # "No 404 for old pages"
    return () if is_only_a_word else _ids_at_start(title[label.end() :])


def is_partial(title: str) -> bool:
    """Return whether the title says that the pull request does only a part of its task."""
    title = plain(title)
    match = _PARTIAL.search(title)
    if match and match["numbered"] and not _NUMBER_LABEL.search(title):
        return not _CHAPTER.search(title)  # "Chapter 2, part 4" is the name of a page.
    return bool(match)


def prefixes_in(text: str) -> list[str]:
    """Return every prefix that stands before ``No.``, in a title or in an issue's example of a title."""
    prefixes = _PREFIX_BEFORE_NUMBER.findall(plain(text))
    return [prefix.strip() for prefix in prefixes if has_letter(prefix)]


def bare_prefix(text: str) -> str:
    """Return only the prefix. An organizer may have pasted a whole example title."""
    if prefixes := prefixes_in(text):
        return prefixes[0]
    without_brackets = re.sub(r"[\s\[\]【】]+", " ", text).strip()
    return _ENDING_IN_NO.sub("", without_brackets)


def overlap(prefix: str, other: str) -> bool:
    """Return whether a title with one of the prefixes would also match the other."""
    if not (prefix and other):
        return False
    return bool(named_tasks(f"{prefix} No.1", other) or named_tasks(f"{other} No.1", prefix))


def title_for(prefix: str, ids: list[str]) -> str:
    """Return the start of a title that names these tasks, such as ``[Docathon][Tea Docs No.8]``."""
    tag = "" if "docathon" in prefix.casefold() else "[Docathon]"
    return f"{tag}[{prefix} No.{written_ids(ids)}]"


def _ids_at_start(text: str, *, is_all: bool = False) -> tuple[str, ...]:
    try:
        found = leading_ids(text)
    except UnreadableIds:
        return ()
    return () if is_all and found.rest.strip() else found.ids


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower()))


def _is_similar(typed: str, prefix: str) -> bool:
    """Return whether the typed text could be the prefix, misspelt."""
    typed = _IGNORED_IN_PREFIX.sub("", typed.lower())
    prefix = _IGNORED_IN_PREFIX.sub("", prefix.lower())
    if fuzz.ratio(typed, prefix) < _MIN_SIMILARITY:
        return False
    # "Sprint 5" is another event than "Sprint 6", not a typo.
    return re.findall(r"\d+", typed) == re.findall(r"\d+", prefix)


@lru_cache
def _prefix_pattern(prefix: str, ids_start: str = _IDS_START) -> re.Pattern[str]:
    """Return a pattern that matches from the start of the prefix to the first id."""
    # Some people put a space between Chinese and Latin text, and some do not.
    words = re.findall(r"[^\x00-\x7f]+|[^\s\[\]():\x80-\U0010ffff]+", plain(prefix))
    words_with_gaps = _GAP.join(re.escape(word) for word in words)
    return re.compile(rf"(?<![a-z0-9]){words_with_gaps}{_GAP}{ids_start}", re.IGNORECASE)
