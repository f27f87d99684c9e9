"""What each column of a task table holds, judged by its header and its cells."""

import re
from enum import Enum, auto
from functools import lru_cache

from tracker.parsing.task_lists.id_cells import bare_id
from tracker.parsing.text import has_letter, plain, single_spaced


class Column(Enum):
    ID = auto()
    TITLE = auto()
    PATH = auto()
    URL = auto()
    FAULTS = auto()
    SHARES = auto()  # how the credit is split
    TRACK = auto()
    DIFFICULTY = auto()
    REVIEWER = auto()
    OWNER = auto()  # read as PEOPLE or as REVIEWER, depending on the other columns
    FINISHER = auto()  # who finished the task
    PEOPLE = auto()  # who claimed the task
    STATUS = auto()
    PULLS = auto()
    COUNT = auto()  # a total or a rank, which suggests a summary and not a task list
    NOTE = auto()  # a known header whose cells are not imported
    OTHER = auto()  # an unknown header


Columns = dict[Column, list[int]]  # the positions of each kind
PROGRESS_COLUMNS = frozenset({Column.PEOPLE, Column.STATUS, Column.PULLS})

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
    Column.NOTE: r"备注|参考|reference|行号|类[型别]|分类|优先级|[分积][值分]"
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
    """Return the positions of each kind of column. The result is empty if the table is not a task list.

    A task list has titles, or else both ids and progress. ``is_a_list`` says that the user gave this table
    as a task list, so less proof is needed.
    """
    kinds = _kinds_of(headers)
    cells_by_column = [_filled_cells(rows, index) for index in range(len(headers))]
    shows_progress = not PROGRESS_COLUMNS.isdisjoint(kinds)
    if Column.ID not in kinds:
        if not is_a_list and (Column.COUNT in kinds or not shows_progress):
            return {}
        if _holds_ids(headers[0], kinds[0], cells_by_column[0]):
            kinds[0] = Column.ID

    columns: Columns = {}
    for index, kind in enumerate(kinds):
        columns.setdefault(kind, []).append(index)
    if Column.TITLE in columns:
        return columns

    describes_tasks = Column.STATUS in columns or Column.PATH in columns or Column.DIFFICULTY in columns
    if lists_people(headers) and not describes_tasks:
        return {}
    title_column = _guess_title_column(kinds, cells_by_column)
    if title_column is not None:
        columns[Column.TITLE] = [title_column]
        return columns
    is_about_tasks = any(re.search(_ABOUT_TASKS, _normalized(header)) for header in headers)
    if Column.ID in columns and shows_progress and is_about_tasks:
        return columns
    return {}


def positions(columns: Columns, *kinds: Column) -> list[int]:
    """Return the positions of the columns of these kinds, in the order of ``kinds``."""
    found: list[int] = []
    for kind in kinds:
        found += columns.get(kind, ())
    return found


def lists_people(headers: list[str]) -> bool:
    """Return whether each row is about a person, as under the headers "Name" and "GitHub"."""
    names = [_normalized(header) for header in headers if header and kind_of(header) is not Column.ID]
    if not names:
        return False
    if names[0] == "name":
        # "Name" alone could be the name of a task.
        return any(re.search(_ACCOUNT, name) for name in names)
    return bool(re.search(_PERSON, names[0]))


def asks_if_done(header: str) -> bool:
    """Return whether a "yes" under this header means that the task is done."""
    return bool(re.search(f"{_DONE}|是否完成|完成情况", _normalized(header)))


def is_question(header: str) -> bool:
    return bool(re.search(_QUESTION, _normalized(header)))


def kind_of(header: str) -> Column:
    """Return the kind of column that the header names, or OTHER if the header is not known."""
    header = _normalized(header)
    for kind, pattern in _HEADERS.items():
        if re.search(pattern, header):
            return kind
    return Column.OTHER


def _kinds_of(headers: list[str]) -> list[Column]:
    kinds = [kind_of(header) for header in headers]
    # An "owner" does the task, unless another column says who does it.
    owner_kind = Column.REVIEWER if Column.PEOPLE in kinds else Column.PEOPLE
    return [owner_kind if kind is Column.OWNER else kind for kind in kinds]


def _filled_cells(rows: list[list[str]], index: int) -> list[str]:
    return [row[index] for row in rows if row[index]]


def _guess_title_column(kinds: list[Column], cells_by_column: list[list[str]]) -> int | None:
    """Return the position of the first column that could hold titles, or None."""
    first_choice = (Column.PATH, Column.OTHER)
    second_choice = (Column.URL, Column.NOTE)
    for wanted_kinds in (first_choice, second_choice):
        for index, kind in enumerate(kinds):
            if kind in wanted_kinds and any(_could_be_title(cell) for cell in cells_by_column[index]):
                return index
    return None


@lru_cache
def _normalized(header: str) -> str:
    """Return the header in lower case, without the emoji and punctuation around it."""
    words = re.sub(r"^[^\w#]+|_|[:*]+\s*$", " ", plain(header))
    return single_spaced(words).casefold()


def _holds_ids(header: str, kind: Column, cells: list[str]) -> bool:
    """Return whether a column holds ids, although its header is not one of the usual ones for ids."""
    if kind is Column.OTHER and re.search(_ID_LIKE, _normalized(header)):
        # Under a header such as "Group ID", one bad id must not make titles of the others.
        cells = [cell for cell in cells if not cell.startswith("@")]
        return any(bare_id(cell) or not has_letter(cell) for cell in cells)
    if kind not in (Column.OTHER, Column.TITLE) or not cells:
        return False
    return all(bare_id(cell) for cell in cells)


def _could_be_title(cell: str) -> bool:
    return not cell.startswith("@") and has_letter(cell)
