"""Reading, writing and sorting task ids such as ``8、28-30`` or ``C-[1-3]``."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from tracker.parsing.text import plain, single_spaced

MAX_IDS = 500
MAX_CHARACTERS = 3000

_DASH = r"[-‐–—−~〜至到]{1,2}|\.\.|(?<= )(?:to|through)(?= )"
# "3.0", "2D", "log2_" and "3 days" hold digits, but name no task.
_NUMBER = (
    r"([0-9]{1,8})(?![0-9A-Za-z_]|\.[0-9]|[日年周%]|\s*(?:[天月个]|小时|分钟)"
    r"|\s*(?i:days?|weeks?|hours?|months?)\b)"
)
_LABEL = r"(?:(?i:no|tasks?)\s*[.:]?|#|第|任务|赛题|序号)?\s*"
_SERIES = r"(?:([A-Za-z]{1,3})-|([A-Z])(?=[0-9]))"

# In "No.31, 2 fixes" and "No.5 - 7 typos", the second number counts something.
_COUNT = r"(?! [0-9]+ (?:fixes|typos|pages|files|links|errors)\b)"
# Groups 1 and 2 are the letters of "AB-1" and of "A1". Group 3 is the number.
_ID = re.compile(rf"{_LABEL}{_SERIES}?{_NUMBER}[题号]?")
_RANGE_END = re.compile(rf"\s*(?:{_DASH}){_COUNT}\s*{_ID.pattern}")
_BRACKETED = re.compile(r"([A-Za-z]{1,3})-\[([^\[\]]*)\]")
_NOTE = r"(?:\s*\([^()]*\))?"
_SEPARATOR = re.compile(rf"{_NOTE}(?:\s*(?:[、,;/&+和与及]|and\b))++{_COUNT}\s*")
_SPACE = re.compile(rf"{_NOTE}\s+")
_WORD = re.compile(r"\s*[^\W\d]")
_OPEN_RANGE = re.compile(rf"(?:{_DASH})(?:[0-9]|\s*(?:$|[、,\]】]))")
_WHOLE_ID = re.compile(r"(?:(?i:no)\.?\s*|#)?(?:([A-Za-z]{1,3})(-?))?([0-9]{1,8})\.?")


class UnreadableIds(ValueError):
    """The text holds no ids, or a range that is backwards, has no end or is longer than MAX_IDS."""


@dataclass(frozen=True)
class IdList:
    ids: tuple[str, ...]
    rest: str  # the text after the ids


def single_id(text: str) -> str | None:
    """Return the id if the text is exactly one id, or else None. ``A1`` and ``A-1`` keep their spelling."""
    match = _WHOLE_ID.fullmatch(plain(text).strip())
    if not match:
        return None
    series, hyphen, number = match.groups("")
    return f"{series.upper()}{hyphen}{int(number)}"


def sort_key(task_id: str) -> str:
    """Return a key that sorts 2 before 10. ``A1`` and ``A-1`` have the same key."""
    series = task_id.rstrip("0123456789")
    number = task_id.removeprefix(series)
    return series.rstrip("-").upper() + number.rjust(8, "0")


def leading_ids(text: str) -> IdList:
    """Return the ids that the text starts with, in order and without repeats, and the text after them."""
    if len(text) > MAX_CHARACTERS:
        raise UnreadableIds(text)
    text = single_spaced(plain(text))
    ids: list[str] = []
    position = 0
    end_of_ids = 0
    follows_only_a_space = False
    while found := _id_or_range_at(text, position):
        new_ids, end = found
        if follows_only_a_space:
            # "6 V2" and "6 3 files" both name task 6 alone.
            is_same_kind = new_ids[0][0].isdigit() == ids[-1][0].isdigit()
            if not is_same_kind or _starts_prose(text, end):
                break
        ids += new_ids
        end_of_ids = end
        if len(ids) > MAX_IDS:
            raise UnreadableIds(text)
        separator = _SEPARATOR.match(text, end)
        gap = separator or _SPACE.match(text, end)
        if not gap:
            break
        position = gap.end()
        follows_only_a_space = separator is None
    return IdList(tuple(dict.fromkeys(ids)), text[end_of_ids:])


def read_ids(text: str) -> tuple[str, ...]:
    """Return the ids in a text that holds only ids. Raise UnreadableIds for any other text."""
    found = leading_ids(text)
    if not found.ids or re.search(r"\w", found.rest):
        raise UnreadableIds(text)
    return found.ids


def written_ids(ids: Iterable[str]) -> str:
    """Return the ids as text for ``read_ids``. Three or more consecutive numbers become a range."""
    runs: list[list[str]] = []
    for task_id in ids:
        if runs and _is_next_number(runs[-1][-1], task_id):
            runs[-1].append(task_id)
        else:
            runs.append([task_id])
    parts = []
    for run in runs:
        if len(run) >= 3:
            parts.append(f"{run[0]}-{run[-1]}")
        else:
            parts.extend(run)
    return "、".join(parts)


def _is_next_number(previous_id: str, task_id: str) -> bool:
    return previous_id.isdecimal() and task_id == str(int(previous_id) + 1)


def _starts_prose(text: str, position: int) -> bool:
    """Return whether a word follows that is neither a separator, such as "and", nor another id."""
    if not _WORD.match(text, position) or _SEPARATOR.match(text, position):
        return False
    return not _ID.match(text[position:].lstrip())


def _id_or_range_at(text: str, position: int) -> tuple[list[str], int] | None:
    """Return the ids of the one id or range at this position, and where it ends. None if there is none."""
    if bracketed := _BRACKETED.match(text, position):
        letters = bracketed[1].upper()
        return [f"{letters}-{number}" for number in read_ids(bracketed[2])], bracketed.end()
    first = _ID.match(text, position)
    if not first:
        return None
    last = _RANGE_END.match(text, first.end()) or first
    series = _series(first)
    low, high = int(first[3]), int(last[3])
    if high < low or high - low >= MAX_IDS:
        raise UnreadableIds(text)
    if _series(last) not in ("", series) or _OPEN_RANGE.match(text, last.end()):
        raise UnreadableIds(text)
    return [f"{series}{number}" for number in range(low, high + 1)], last.end()


def _series(match: re.Match[str]) -> str:
    """Return "A-" for an id such as ``a1``, and an empty string for a plain number."""
    letters = match[1] or match[2]
    return f"{letters.upper()}-" if letters else ""
