"""The one reader of task ids such as ``8、28-30`` or ``C-[1-3]``."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from tracker.parsing.text import plain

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
    """The text holds no ids, or a range that is backwards, open or longer than MAX_IDS."""


@dataclass(frozen=True)
class IdList:
    ids: tuple[str, ...]
    rest: str


def single_id(text: str) -> str | None:
    """The id that a list's cell gives its row, spelt as the list spells it."""
    if match := _WHOLE_ID.fullmatch(plain(text).strip()):
        series, hyphen, number = match.groups("")
        return f"{series.upper()}{hyphen}{int(number)}"
    return None


def sort_key(task_id: str) -> str:
    """Sorts ids naturally, and is the same for ``A1`` and ``A-1``."""
    series = task_id.rstrip("0123456789")
    return f"{series.rstrip('-').upper()}{task_id.removeprefix(series):0>8}"


def leading_ids(text: str) -> IdList:
    """The ids that the text starts with, in order and once each, and the text after them."""
    if len(text) > MAX_CHARACTERS:
        raise UnreadableIds(text)
    text = " ".join(plain(text).split())
    ids: list[str] = []
    end = start = 0
    spaced = False
    while item := _item(text, start):
        found, stop = item
        # After a mere space, "3 files" and "V2" are prose.
        if spaced and (found[0][0].isdigit() != ids[-1][0].isdigit() or _starts_prose(text, stop)):
            break
        ids += found
        end = stop
        if len(ids) > MAX_IDS:
            raise UnreadableIds(text)
        gap = _SEPARATOR.match(text, end) or _SPACE.match(text, end)
        if not gap:
            break
        start, spaced = gap.end(), gap.re is _SPACE
    return IdList(tuple(dict.fromkeys(ids)), text[end:])


def read_ids(text: str) -> tuple[str, ...]:
    """The ids of a text that holds nothing else."""
    found = leading_ids(text)
    if not found.ids or re.search(r"\w", found.rest):
        raise UnreadableIds(text)
    return found.ids


def written_ids(ids: Iterable[str]) -> str:
    """The reverse of ``read_ids``: three numbers in a row or more become a range."""
    runs: list[list[str]] = []
    for id_ in ids:
        if runs and runs[-1][-1].isdecimal() and id_ == str(int(runs[-1][-1]) + 1):
            runs[-1].append(id_)
        else:
            runs.append([id_])
    return "、".join(f"{run[0]}-{run[-1]}" if len(run) > 2 else "、".join(run) for run in runs)


def _starts_prose(text: str, position: int) -> bool:
    if not _WORD.match(text, position) or _SEPARATOR.match(text, position):
        return False
    return not _ID.match(text[position:].lstrip())


def _item(text: str, start: int) -> tuple[list[str], int] | None:
    """One id or range at the position, and where it ends."""
    if group := _BRACKETED.match(text, start):
        return [f"{group[1].upper()}-{number}" for number in read_ids(group[2])], group.end()
    first = _ID.match(text, start)
    if not first:
        return None
    last = _RANGE_END.match(text, first.end()) or first
    series = _series(first)
    low, high = int(first[3]), int(last[3])
    if not 0 <= high - low < MAX_IDS or _series(last) not in ("", series):
        raise UnreadableIds(text)
    if _OPEN_RANGE.match(text, last.end()):
        raise UnreadableIds(text)
    return [f"{series}{number}" for number in range(low, high + 1)], last.end()


def _series(match: re.Match[str]) -> str:
    letters = match[1] or match[2]
    return f"{letters.upper()}-" if letters else ""
