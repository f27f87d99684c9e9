"""What each column of a task table holds, judged by its header and its cells."""

import re
from enum import Enum, auto
from functools import lru_cache

from tracker.parsing.task_lists.id_cells import bare_id
from tracker.parsing.text import plain


class Column(Enum):
    ID = auto()
    TITLE = auto()
    PATH = auto()
    URL = auto()
    FAULTS = auto()
    SHARES = auto()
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


Columns = dict[Column, list[int]]  # the positions of each kind
WORK_COLUMNS = frozenset({Column.PEOPLE, Column.STATUS, Column.PULLS})

_DONE = (
    r"^(?:is |是否)?(?:done|completed?|finished|merged|已?完成|已?合[入并])(?:了?吗|与否)? ?(?:\(.*\))?\??$"
)
_QUESTION = r"^是否|\?$"
_PLANNED = r"[预计拟待][计划]?完成|to be (?:done|completed|finished)"

# The first match wins: "认领人 Github id" holds people, and "PR reviewer" a reviewer.
_HEADERS = {
    Column.COUNT: r"数量|总数|率$|排名|^(?:total|tasks|count|rank)$|\brate$|number of",
    Column.OWNER: r"^(?:负责人|owners?)$",
    Column.REVIEWER: r"reviewer|^review|负责人|导师|审[核阅校]人?$|评审|答疑|对接|校对"
    r"|mentor|maintainer|owner",
    Column.FINISHER: rf"^(?!.*(?:{_PLANNED})).*(?:完成(?:队伍|人|者)|(?:done|completed|finished) by|winner)",
    Column.PEOPLE: r"认领|领取|报名|队伍|贡献者|开发者|译者|参与者|assign|claim|contributor|translator"
    r"|volunteer|taken|^(?:who|people|authors?|作者|github(?: ?id)?)$",
    Column.STATUS: rf"状态|进度|进展|是否完成|完成情况|status|progress|^state$|{_DONE}",
    Column.PULLS: r"^(?!.*(?:参考|示例|样例|reference|example|sample))"
    r".*(?:(?<![a-z])prs?(?![a-z])|pull request)",
    Column.ID: r"^(?:任务|赛题|题目|task)? ?(?:[序编题]号|序列|id|no\.?|#|num(?:ber)?|index)$",
    Column.DIFFICULTY: r"难度|difficulty|^level$",
    Column.TRACK: r"^(?:任务)?(?:赛道|方向|track)$",
    Column.TITLE: r"标题|title|^(?:任务|题目|赛题|task)(?: ?名称?| name| issue)?$",
    Column.URL: r"^(?:url|link|链接|网址)$",
    Column.FAULTS: r"^faults$",
    Column.SHARES: r"^shares$",
    Column.PATH: r"文件|路径|\b(?:files?|paths?|pages?)\b",
    Column.ASIDE: r"备注|参考|reference|行号|类[型别]|分类|优先级|[分积][值分]"
    r"|^(?:notes?|type|category|priority|points|line)$",
}
_ID_LIKE = r"(?:(?<![a-z])(?:id|no\.?)|[编序组]号)$"
# Without titles, one of these tells a list of tasks from a ranking of people.
_ABOUT_TASKS = r"认领|领取|报名|状态|负责人|任务|组|assign|claim|taken|owner|status|task|group|batch"
_PERSON = (
    r"^(?:(?:full|first|last|real|user|nick) ?name|login|handle|e-?mail|members?)$|姓名|昵称|用户名|邮箱"
)
_ACCOUNT = r"^(?:github|login|handle|e-?mail|role)\b|邮箱|角色"


def read_columns(headers: list[str], rows: list[list[str]], *, is_a_list: bool = False) -> Columns:
    """Empty for a table that is no task list. Any other has titles, or else ids and work."""
    kinds = [kind_of(header) for header in headers]
    cells = [[row[index] for row in rows if row[index]] for index in range(len(headers))]
    if Column.PEOPLE not in kinds:
        kinds = [Column.PEOPLE if kind is Column.OWNER else kind for kind in kinds]
    kinds = [Column.REVIEWER if kind is Column.OWNER else kind for kind in kinds]

    tracks_work = not WORK_COLUMNS.isdisjoint(kinds)
    if Column.ID not in kinds:
        if not is_a_list and (Column.COUNT in kinds or not tracks_work):
            return {}
        if _are_ids(headers[0], kinds[0], cells[0]):
            kinds[0] = Column.ID

    columns: Columns = {}
    for index, kind in enumerate(kinds):
        columns.setdefault(kind, []).append(index)
    if Column.TITLE in columns:
        return columns
    if lists_people(headers) and columns.keys().isdisjoint((Column.STATUS, Column.PATH, Column.DIFFICULTY)):
        return {}
    for fitting in ((Column.PATH, Column.OTHER), (Column.URL, Column.ASIDE)):
        for index, kind in enumerate(kinds):
            if kind in fitting and any(map(_is_wording, cells[index])):
                return columns | {Column.TITLE: [index]}
    is_about_tasks = any(re.search(_ABOUT_TASKS, _words(header)) for header in headers)
    return columns if Column.ID in columns and tracks_work and is_about_tasks else {}


def positions(columns: Columns, *kinds: Column) -> list[int]:
    return [index for kind in kinds for index in columns.get(kind, ())]


def lists_people(headers: list[str]) -> bool:
    """Whether each row is about a person, as under "Name" and "GitHub"."""
    names = [_words(header) for header in headers if header and kind_of(header) is not Column.ID]
    has_accounts = any(re.search(_ACCOUNT, name) for name in names)
    return any(re.search(_PERSON, name) or (name == "name" and has_accounts) for name in names[:1])


def asks_if_done(header: str) -> bool:
    return bool(re.search(f"{_DONE}|是否完成|完成情况", _words(header)))


def is_question(header: str) -> bool:
    return bool(re.search(_QUESTION, _words(header)))


def kind_of(header: str) -> Column:
    header = _words(header)
    return next((kind for kind, words in _HEADERS.items() if re.search(words, header)), Column.OTHER)


@lru_cache
def _words(header: str) -> str:
    return " ".join(re.sub(r"^[^\w#]+|_|[:*]+\s*$", " ", plain(header)).split()).casefold()


def _are_ids(header: str, kind: Column, cells: list[str]) -> bool:
    """Under a header such as "Group ID", one bad id does not turn the others into titles."""
    if kind is Column.OTHER and re.search(_ID_LIKE, _words(header)):
        return any(bare_id(cell) or not _is_wording(cell) for cell in cells if not cell.startswith("@"))
    return kind in (Column.OTHER, Column.TITLE) and bool(cells) and all(map(bare_id, cells))


def _is_wording(cell: str) -> bool:
    return not cell.startswith("@") and bool(re.search(r"[^\W\d]", cell))
