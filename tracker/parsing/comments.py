"""Reading the commands of a comment, such as ``/claim 3``. An unclear command changes nothing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import islice, pairwise

from tracker.parsing.comment_text import comment_text
from tracker.parsing.ids import MAX_IDS, IdList, UnreadableIds, leading_ids, read_ids
from tracker.parsing.names import LOGIN, is_bot
from tracker.parsing.text import plain


class Intent(StrEnum):
    CLAIM = "claim"
    RELEASE = "release"


@dataclass(frozen=True)
class Request:
    """What one comment asks for."""

    intents: dict[str, Intent] = field(default_factory=dict)  # by task id or path
    unclear: bool = False  # A part of the comment could not be read.
    for_login: str = ""  # as in "/claim 1 @ann", which only a maintainer may write
    names_someone: bool = False  # A command mentions someone, but may not be meant for them.


_CLAIM = "[报報]名|[认認][领領]|领取"
_RELEASE = f"(?:取消|撤[销回]|放[弃棄]|退出)(?:{_CLAIM})?"
_GREETING = r"(?:(?:大家好|你好|您好|好的?|行|谢谢|hi|hello|ok)[\s,.!。]+)?"
_COMMAND = re.compile(
    rf"[\s*、,;。]*{_GREETING}(?:"
    rf"(?:@[\w-]+[\s,]+)*[【\[「]\s*(?P<bracketed>{_RELEASE}|{_CLAIM}|提交)\s*:?[】\]」]"
    r"|(?:@[\w-]+[\s,]+)*[/\\](?P<slashed>claim|unclaim|release)\b"
    rf"|(?:我[要想来]?|申请)?(?P<bare>{_RELEASE}|{_CLAIM})[】\]]?"
    r")[\s*]*(?P<colon>:)?[\s*:;、,]*",
    re.IGNORECASE,
)
_RELEASING = re.compile(f"{_RELEASE}|unclaim|release", re.IGNORECASE)
# A path, or a dotted name. It is read whole or not at all.
_PATH = re.compile(
    r"[\s,、;]*+(?!(?i:no)\.)((?:[\w.-]++/)*+[\w.-]+\.[A-Za-z_][A-Za-z0-9_]*)(?![\w/:]|[.-]\w)"
)
_FOR_LOGIN = re.compile(rf"[\s,:]*(?:(?i:for|to) )?@({LOGIN})[\s.!]*")
_MENTION = re.compile(rf"(?<!with )@({LOGIN})")
_COMMA = re.compile(r"\s*[,、]\s*")
_TALK_ABOUT_CLAIMS = re.compile(r"^\w|^ (?!谢)[\u4e00-\u9fff]|[?吗么]")
_CONDITION = re.compile(r"除了|除外|不含|不包括|except|but not|(?:for|帮|替|代) ?@", re.IGNORECASE)
_EXAMPLE_FOLLOWS = re.compile(
    r"[例比]如|示例|格式|回复|留言|example|e\.g\.|format|like this|reply", re.IGNORECASE
)
_COMMAND_WORD = re.compile(f"{_RELEASE}|{_CLAIM}|提交|claim|release", re.IGNORECASE)

_SHORT_LINE = 200  # characters; a longer line is not taken for a bare list of ids
# How much is searched for commands in the end of a very long comment.
_MAX_LATE_LINES = 100
_MAX_LATE_LINE_LENGTH = 100


def read_comment(body: str) -> Request:
    """Return what the comment's commands ask for. The request is empty if they ask for nothing."""
    text = comment_text(body)
    request = _read_lines(_without_examples(text.lines))
    if _may_hold_command(text.unread):
        return replace(request, unclear=True)
    return request


def ids_of_command(line: str) -> tuple[str, ...]:
    """Return the ids after the command that starts this line. Empty if there is no command, or no id."""
    command = _COMMAND.match(line)
    return _leading_ids(line[command.end() :]).ids if command else ()


def introduces_example(line: str) -> bool:
    return line.endswith(":") and bool(_EXAMPLE_FOLLOWS.search(line))


def _may_hold_command(unparsed: str) -> bool:
    """Return whether a line looks like a command, in the part of a comment that is too long to parse."""
    lines = (line for line in plain(unparsed).splitlines() if _COMMAND_WORD.search(line))
    return any(_COMMAND.match(line[:_MAX_LATE_LINE_LENGTH]) for line in islice(lines, _MAX_LATE_LINES))


def _without_examples(lines: Sequence[str]) -> list[str]:
    return [line for line_above, line in pairwise(["", *lines]) if not introduces_example(line_above)]


def _read_lines(lines: list[str]) -> Request:
    intents: dict[str, Intent] = {}
    for_logins: set[str] = set()  # An empty login stands for the comment's author.
    names_someone = False
    unclear = len(lines) == 1 and len(lines[0]) <= _SHORT_LINE and _is_only_ids(lines[0])
    for line, next_line in pairwise([*lines, ""]):
        while command := _COMMAND.match(line):
            verb = command["bracketed"] or command["slashed"] or command["bare"]
            argument = line[command.end() :]
            if not argument and _is_only_ids(next_line):
                tasks = _leading_tasks(next_line)
            else:
                tasks = _leading_tasks(argument)

            may_be_prose = command["bare"] and not command["colon"] and argument
            if may_be_prose and (not tasks.ids or _TALK_ABOUT_CLAIMS.search(tasks.rest)):
                break
            for_login = _login_after_tasks(tasks.rest) if command["slashed"] else ""
            has_condition = not for_login and _CONDITION.search(tasks.rest)
            # 提交 means "submit", which is neither a claim nor a release.
            if not tasks.ids or verb == "提交" or has_condition:
                unclear = True
                break

            intent = Intent.RELEASE if _RELEASING.match(verb) else Intent.CLAIM
            for task_id in tasks.ids:
                intents[task_id] = intent
            if len(intents) > MAX_IDS:
                return Request(unclear=True)
            if for_login and not is_bot(for_login):
                for_logins.add(for_login)
            else:
                for_logins.add("")
            if not for_login and _mentions_a_person(tasks.rest):
                names_someone = True
            line = tasks.rest

    if len(for_logins) > 1:
        return Request(unclear=True)
    for_login = for_logins.pop() if for_logins else ""
    return Request(intents, unclear, for_login, names_someone)


def _login_after_tasks(rest: str) -> str:
    """Return the login if the rest of a command is only "@ann" or "for @ann". Otherwise it is empty."""
    match = _FOR_LOGIN.fullmatch(rest)
    return match[1] if match else ""


def _mentions_a_person(text: str) -> bool:
    return any(not is_bot(login) for login in _MENTION.findall(text))


def _leading_tasks(text: str) -> IdList:
    """Return the ids or paths that the text starts with. After a comma, the other kind may follow."""
    first = _leading_paths(text)
    if not first.ids:
        first = _leading_ids(text)
    comma = _COMMA.match(first.rest)
    if not first.ids or not comma:
        return first
    rest = first.rest[comma.end() :]
    second = _leading_paths(rest)
    # In "3, paddle.abs", the name only describes task 3.
    if not second.ids or "/" not in second.ids[0]:
        second = _leading_ids(rest)
    if not second.ids:
        return first
    return IdList(first.ids + second.ids, second.rest)


def _leading_paths(text: str) -> IdList:
    paths = []
    while match := _PATH.match(text):
        paths.append(match[1].removeprefix("./"))
        text = text[match.end() :]
    return IdList(tuple(paths), text)


def _leading_ids(text: str) -> IdList:
    try:
        return leading_ids(text)
    except UnreadableIds:
        return IdList((), text)


def _is_only_ids(line: str) -> bool:
    try:
        read_ids(line)
    except UnreadableIds:
        return False
    return True
