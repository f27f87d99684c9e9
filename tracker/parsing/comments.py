"""What a comment on the tracking issue asks for. In doubt it asks for nothing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import islice

from tracker.parsing import markdown
from tracker.parsing.ids import MAX_CHARACTERS, MAX_IDS, IdList, UnreadableIds, leading_ids, read_ids
from tracker.parsing.names import LOGIN, is_bot
from tracker.parsing.text import plain
from tracker.parsing.writing import is_ours


class Intent(StrEnum):
    CLAIM = "claim"
    RELEASE = "release"


@dataclass(frozen=True)
class Request:
    """Task ids or paths with what to do about each, and whether a part could not be read."""

    intents: dict[str, Intent] = field(default_factory=dict)
    unclear: bool = False
    for_login: str = ""  # as in "/claim 1 @ann", which only a maintainer may write
    names_someone: bool = False  # A command mentions someone, but is not plainly for them.


MAX_READ = 4000  # characters of one comment, without what it quotes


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
_QUALIFIED = re.compile(r"除了|除外|不含|不包括|except|but not|(?:for|帮|替|代) ?@", re.IGNORECASE)
_MAIL_QUOTE = re.compile(r"-+\s*(?:原始邮件|回复的原邮件|Original)|On .+ wrote:|在 .+写道|发件人:|From:")
_EXAMPLE_FOLLOWS = re.compile(
    r"[例比]如|示例|格式|回复|留言|example|e\.g\.|format|like this|reply", re.IGNORECASE
)
_NOT_SAID = markdown.STRUCK | {"blockquote", "pre", "table"}


_COMMAND_WORD = re.compile(f"{_RELEASE}|{_CLAIM}|提交|claim|release", re.IGNORECASE)
_QUOTE = re.compile(r"(?:^>.*\n)++", re.MULTILINE)
_FENCE = re.compile(r"^```[^`\n]*\n.*?^```", re.MULTILINE | re.DOTALL)
_ONLY_IDS_LENGTH = 200


def reading_cost(body: str) -> int:
    """How many characters ``read_comment`` would parse. This takes next to no time."""
    return len(_worth_parsing(body)[:MAX_READ])


def read_comment(body: str) -> Request:
    if not (text := _worth_parsing(body)):
        return Request()
    if len(text) <= MAX_READ:
        return _request(list(_own_lines(text)))
    start = text[:MAX_READ].rpartition("\n")[0]
    request = _request(list(_own_lines(start)))
    lines = (line[:100] for line in plain(text[len(start) :]).splitlines() if _COMMAND_WORD.search(line))
    return replace(request, unclear=request.unclear or any(map(_COMMAND.match, islice(lines, 100))))


def _worth_parsing(body: str) -> str:
    """Empty if it cannot ask for anything. Long quotes and code are cut out, since they ask for nothing."""
    if is_ours(body):
        return ""
    if len(body) > _ONLY_IDS_LENGTH:
        body = _FENCE.sub("```\n```", _QUOTE.sub("> quote\n", body))
    has_only_ids = len(body) <= _ONLY_IDS_LENGTH and re.search(r"\d", body)
    return body if has_only_ids or _COMMAND_WORD.search(plain(body)) else ""


def _request(lines: list[str]) -> Request:
    intents: dict[str, Intent] = {}
    logins: set[str] = set()  # whom each command is for; empty for the comment's author
    names_someone = False
    unclear = len(lines) == 1 and _is_only_ids(lines[0])
    for line, next_line in zip(lines, [*lines[1:], ""], strict=False):
        while command := _COMMAND.match(line):
            verb = command["bracketed"] or command["slashed"] or command["bare"]
            argument = line[command.end() :]
            tasks = _tasks(argument or (next_line if _is_only_ids(next_line) else ""))
            is_prose = command["bare"] and not command["colon"] and argument
            if is_prose and (not tasks.ids or _TALK_ABOUT_CLAIMS.search(tasks.rest)):
                break
            for_login = command["slashed"] and _FOR_LOGIN.fullmatch(tasks.rest)
            if not tasks.ids or verb == "提交" or (_QUALIFIED.search(tasks.rest) and not for_login):
                unclear = True
                break
            intent = Intent.RELEASE if _RELEASING.match(verb) else Intent.CLAIM
            intents |= dict.fromkeys(tasks.ids, intent)
            if len(intents) > MAX_IDS:
                return Request(unclear=True)
            logins.add(for_login[1] if for_login and not is_bot(for_login[1]) else "")
            names_someone |= not for_login and not all(map(is_bot, _MENTION.findall(tasks.rest)))
            line = tasks.rest
    if len(logins) > 1:
        return Request(unclear=True)
    return Request(intents, unclear, next(iter(logins), ""), names_someone)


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
