"""What each column of a task table holds, judged by its header and its cells."""

import re
from enum import Enum, auto

from tracker.parsing.ids import plain, single_id


class Column(Enum):
    ID = auto()
    TITLE = auto()
    PATH = auto()
    URL = auto()
    FAULTS = auto()
    TRACK = auto()
    DIFFICULTY = auto()
    REVIEWER = auto()
    OWNER = auto()
    FINISHER = auto()
    PEOPLE = auto()
    STATUS = auto()
    PULLS = auto()
    COUNT = auto()
    ASIDE = auto()
    OTHER = auto()


WORK_COLUMNS = frozenset({Column.PEOPLE, Column.STATUS, Column.PULLS})

# The first match wins: "认领人 Github id" holds people, and "PR reviewer" a reviewer.
_HEADERS = {
    Column.COUNT: r"数量|总数|率$|排名|^(?:total|tasks|count|rank)$|\brate$|number of",
    Column.OWNER: r"^(?:负责人|owners?)$",
    Column.REVIEWER: r"reviewer|^review|负责人|导师|审[核阅校]人?$|评审|答疑|对接|校对"
    r"|mentor|maintainer|owner",
    Column.FINISHER: r"完成(?:队伍|人|者)|(?:done|completed|finished) by|winner",
    Column.PEOPLE: r"认领|领取|报名|队伍|贡献者|开发者|译者|参与者|assign|claim|contributor|translator"
    r"|volunteer|taken|^(?:who|people|authors?|作者|github(?: ?id)?)$",
    Column.STATUS: r"状态|进度|进展|是否完成|完成情况|status|progress|^(?:state|done|完成)\??$",
    Column.PULLS: r"^(?!.*(?:参考|示例|样例|reference|example|sample))"
    r".*(?:(?<![a-z])prs?(?![a-z])|pull request)",
    Column.ID: r"^(?:任务|赛题|题目|task)? ?(?:[序编题]号|序列|id|no\.?|#|num(?:ber)?|index)$",
    Column.DIFFICULTY: r"难度|difficulty|^level$",
    Column.TRACK: r"^(?:任务)?(?:赛道|方向|track)$",
    Column.TITLE: r"标题|title|^(?:任务|题目|赛题|task)(?: ?名称?| name| issue)?$",
    Column.URL: r"^(?:url|link|链接|网址)$",
    Column.FAULTS: r"^faults$",
    Column.PATH: r"文件|路径|\b(?:files?|paths?|pages?)\b",
    Column.ASIDE: r"备注|参考|reference|行号|类[型别]|分类|优先级|[分积][值分]"
    r"|^(?:notes?|type|category|priority|points|line)$",
}


def read_columns(
    headers: list[str], rows: list[list[str]], *, is_a_list: bool = False
) -> dict[Column, list[int]]:
    """The positions of each kind of column. A table that is no task list has no title."""
    kinds = [kind_of(header) for header in headers]
    cells = [[row[index] for row in rows if row[index]] for index in range(len(headers))]
    if Column.PEOPLE not in kinds:
        kinds = [Column.PEOPLE if kind is Column.OWNER else kind for kind in kinds]
    kinds = [Column.REVIEWER if kind is Column.OWNER else kind for kind in kinds]

    tracks_work = not WORK_COLUMNS.isdisjoint(kinds)
    if Column.ID not in kinds:
        if not is_a_list and (Column.COUNT in kinds or not tracks_work):
            return {}
        if kinds[0] in (Column.OTHER, Column.TITLE) and _are_ids(cells[0]):
            kinds[0] = Column.ID

    columns: dict[Column, list[int]] = {}
    for index, kind in enumerate(kinds):
        columns.setdefault(kind, []).append(index)
    if Column.TITLE not in columns:
        for fitting in ((Column.PATH, Column.OTHER), (Column.URL, Column.ASIDE)):
            for index, kind in enumerate(kinds):
                if kind in fitting and any(map(_is_wording, cells[index])):
                    return columns | {Column.TITLE: [index]}
    return columns


def bare_id(cell: str) -> str | None:
    """The id in a cell such as ``✅A-1``."""
    return single_id(re.sub(r"^[^\w#]+|\W+$", "", plain(cell)))


def kind_of(header: str) -> Column:
    header = " ".join(re.sub(r"^[^\w#]+|_|[:*]+\s*$", " ", plain(header)).split()).casefold()
    return next((kind for kind, words in _HEADERS.items() if re.search(words, header)), Column.OTHER)


def _are_ids(cells: list[str]) -> bool:
    return bool(cells) and all(map(bare_id, cells))


def _is_wording(cell: str) -> bool:
    return not cell.startswith("@") and bool(re.search(r"[^\W\d]", cell))
