"""What a comment on the tracking issue asks for. In doubt it asks for nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum

from tracker.parsing import markdown
from tracker.parsing.authorship import is_ours
from tracker.parsing.ids import MAX_CHARACTERS, MAX_IDS, IdList, UnreadableIds, leading_ids, plain, read_ids


class Intent(StrEnum):
    CLAIM = "claim"
    RELEASE = "release"


@dataclass(frozen=True)
class Request:
    """Task ids or paths with what to do about each, and whether a part could not be read."""

    intents: dict[str, Intent] = field(default_factory=dict)
    unclear: bool = False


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
_PATH = re.compile(r"[\s,、;]*+((?:[\w.-]++/)*+[\w.-]+\.[A-Za-z]{1,5})(?![\w/:])")
_COMMA = re.compile(r"\s*[,、]\s*")
_TALK_ABOUT_CLAIMS = re.compile(r"^\w|^ (?!谢)[\u4e00-\u9fff]|[?吗么]")
_QUALIFIED = re.compile(r"除了|除外|不含|不包括|except|but not|(?:for|帮|替|代) ?@", re.IGNORECASE)
_MAIL_QUOTE = re.compile(r"-+\s*(?:原始邮件|回复的原邮件|Original)|On .+ wrote:|在 .+写道|发件人:|From:")
_EXAMPLE_FOLLOWS = re.compile(
    r"[例比]如|示例|格式|回复|留言|example|e\.g\.|format|like this|reply", re.IGNORECASE
)
_NOT_SAID = markdown.STRUCK | {"blockquote", "pre", "table"}


def read_comment(body: str) -> Request:
    if is_ours(body):
        return Request()
    lines = list(_own_lines(body))
    intents: dict[str, Intent] = {}
    unclear = len(lines) == 1 and _is_only_ids(lines[0])
    for line, next_line in zip(lines, [*lines[1:], ""], strict=False):
        while command := _COMMAND.match(line):
            verb = command["bracketed"] or command["slashed"] or command["bare"]
            argument = line[command.end() :]
            tasks = _tasks(argument or (next_line if _is_only_ids(next_line) else ""))
            is_prose = command["bare"] and not command["colon"] and argument
            if is_prose and (not tasks.ids or _TALK_ABOUT_CLAIMS.search(tasks.rest)):
                break
            if not tasks.ids or verb == "提交" or _QUALIFIED.search(tasks.rest):
                unclear = True
                break
            intent = Intent.RELEASE if _RELEASING.match(verb) else Intent.CLAIM
            intents |= dict.fromkeys(tasks.ids, intent)
            if len(intents) > MAX_IDS:
                return Request(unclear=True)
            line = tasks.rest
    return Request(intents, unclear)


def _own_lines(body: str) -> Iterator[str]:
    text = markdown.text_of(markdown.parse(body), without=_NOT_SAID)
    above = ""
    for line in filter(None, (" ".join(line.split()) for line in plain(text).splitlines())):
        if _MAIL_QUOTE.match(line):
            return
        if len(line) <= MAX_CHARACTERS and not (above.endswith(":") and _EXAMPLE_FOLLOWS.search(above)):
            yield line
        above = line


def _tasks(text: str) -> IdList:
    """Ids or paths. After a comma, the other kind may follow."""
    first = _paths(text) or _ids(text)
    if not (first.ids and (comma := _COMMA.match(first.rest))):
        return first
    rest = first.rest[comma.end() :]
    paths = _paths(rest)
    second = paths if paths and "/" in paths.ids[0] else _ids(rest)
    return IdList((*first.ids, *second.ids), second.rest) if second.ids else first


def _paths(text: str) -> IdList | None:
    paths: list[str] = []
    while path := _PATH.match(text):
        paths.append(path[1].removeprefix("./"))
        text = text[path.end() :]
    return IdList(tuple(paths), text) if paths else None


def _ids(text: str) -> IdList:
    try:
        return leading_ids(text)
    except UnreadableIds:
        return IdList((), text)


def _is_only_ids(line: str) -> bool:
    try:
        return bool(read_ids(line))
    except UnreadableIds:
        return False
