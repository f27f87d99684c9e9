"""Which tasks a pull request's title names."""

import re
from functools import lru_cache

from rapidfuzz import fuzz

from tracker.parsing.ids import UnreadableIds, leading_ids, written_ids
from tracker.parsing.text import plain

_NEAR = 80  # percent
_GAP = r"[\s\[\]【】():]*"
_IDS_START = r"(?:no\s*[.:,]?\s*#?(?=[0-9]|[a-z]{1,3}-?[0-9\[])|(?=[a-z]{1,3}-[0-9\[]))"
_PARTIAL = re.compile(
    r"(?<![a-z])[-–—(\[【]\s*part(?![a-z]|\s+of\b)"  # "docs -part", but not "multi-part upload"
    r"|[-–—]part\s*[0-9]*\s*(?:$|[)\]】])"
    r"|(?<![a-z])part\s*[0-9]",
    re.IGNORECASE,
)
# "[Green Tea Docs No.1]" belongs to another event than "Tea Docs".
_LONGER_PREFIX = re.compile(r"[\[【]\s*+(?!docathon\W*$)[^\[\]【】]*\w\s*$", re.IGNORECASE)
_ENDING_IN_NO = re.compile(r"\s*(?<![a-z])no(?:\s*[.．])?$", re.IGNORECASE)
_REVERTED = re.compile(r"(?:^|(?<=[\]】:]))\s*revert\b\s*[\"'“:\[【].*", re.IGNORECASE)
_PREFIX_BEFORE_NUMBER = re.compile(
    r"(?:^|[\[【`])([^\[\]【】`|\n]{2,80}?)[\]】]?\s*(?<![a-z])no\s*\.\s*(?:[0-9x<{*]|[^\x00-\x7f])",
    re.IGNORECASE | re.MULTILINE,
)


def named_tasks(title: str, prefix: str) -> tuple[str, ...]:
    """The ids that follow the prefix directly. A title with an unreadable range names none."""
    title = _REVERTED.sub("", plain(title))
    tags = [tag for tag in _tag(prefix).finditer(title) if not _LONGER_PREFIX.search(title, 0, tag.start())]
    try:
        ids = [id_ for tag in tags for id_ in leading_ids(title[tag.end() :]).ids]
    except UnreadableIds:
        return ()
    return tuple(dict.fromkeys(ids))


def nearly_named_tasks(title: str, prefix: str) -> tuple[str, ...]:
    """The ids in a title whose prefix is misspelt or scrambled. "Sprint 5" is not near "Sprint 6"."""
    title = _REVERTED.sub("", plain(title))
    number = re.search(r"(?<![a-z])no\s*[.:,]?\s*#?(?=[0-9]|[a-z]{1,3}-[0-9])", title, re.IGNORECASE)
    if not number:
        return ()
    before, wanted = (
        re.sub(r"[\W_]|docathon", "", text.lower()) for text in (title[: number.start()], plain(prefix))
    )
    without_ids = (title[: number.start()] + re.sub(r"\d", "", title[number.end() :])).lower()
    has_its_words = set(re.findall(r"\w+", prefix.lower())) <= set(re.findall(r"\w+", without_ids))
    is_alike = fuzz.ratio(before, wanted) >= _NEAR and re.findall(r"\d+", before) == re.findall(
        r"\d+", wanted
    )
    try:
        return leading_ids(title[number.end() :]).ids if has_its_words or is_alike else ()
    except UnreadableIds:
        return ()


def is_partial(title: str) -> bool:
    return bool(_PARTIAL.search(plain(title)))


def prefixes_in(text: str) -> list[str]:
    """What stands before ``No.`` in a title, or in the model title that an issue shows."""
    return [
        prefix
        for found in _PREFIX_BEFORE_NUMBER.findall(plain(text))
        if re.search(r"[^\W\d]", prefix := found.strip())
    ]


def bare_prefix(text: str) -> str:
    """The prefix alone, from an organizer who may have pasted a whole model title."""
    words = " ".join(re.split(r"[\s\[\]【】]+", text)).strip()
    return next(iter(prefixes_in(text)), "") or _ENDING_IN_NO.sub("", words)


def overlap(prefix: str, other: str) -> bool:
    """Whether a title for one event could be read as naming the other's task."""
    return bool(named_tasks(f"{prefix} No.1", other) or named_tasks(f"{other} No.1", prefix))


def title_for(prefix: str, ids: list[str]) -> str:
    tag = "" if "docathon" in prefix.casefold() else "[Docathon]"
    return f"{tag}[{prefix} No.{written_ids(ids)}]"


@lru_cache
def _tag(prefix: str) -> re.Pattern[str]:
    # People put a space between Chinese and Latin text, or leave it out, as they please.
    words = re.findall(r"[^\x00-\x7f]+|[^\s\[\]():\x80-\U0010ffff]+", plain(prefix))
    return re.compile(rf"(?<![a-z0-9]){_GAP.join(map(re.escape, words))}{_GAP}{_IDS_START}", re.IGNORECASE)
