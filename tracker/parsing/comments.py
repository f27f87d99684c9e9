"""Reading claims and releases from a comment on the tracking issue. An unclear command changes nothing."""

import re
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import islice, pairwise

from tracker.parsing.ids import MAX_CHARACTERS, MAX_IDS, IdList, UnreadableIds, leading_ids, read_ids
from tracker.parsing.names import LOGIN, is_bot
from tracker.parsing.text import plain, single_spaced
from tracker.parsing.writing import is_ours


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
_CONDITION = re.compile(r"除了|除外|不含|不包括|except|but not|(?:for|帮|替|代) ?@", re.IGNORECASE)
_MAIL_QUOTE = re.compile(r"-+\s*(?:原始邮件|回复的原邮件|Original)|On .+ wrote:|在 .+写道|发件人:|From:")
_EXAMPLE_FOLLOWS = re.compile(
    r"[例比]如|示例|格式|回复|留言|example|e\.g\.|format|like this|reply", re.IGNORECASE
)
_QUOTING_TAGS = frozenset({"blockquote", "pre", "table"})
_COMMAND_WORD = re.compile(f"{_RELEASE}|{_CLAIM}|提交|claim|release", re.IGNORECASE)
_QUOTE = re.compile(r"(?:^>.*\n)++", re.MULTILINE)
_FENCE = re.compile(r"^```[^`\n]*\n.*?^```", re.MULTILINE | re.DOTALL)

_SHORT_COMMENT = 200  # characters; a longer comment is not taken for a bare list of ids
# How much is searched for commands after the first MAX_READ characters.
_MAX_LATE_LINES = 100
_MAX_LATE_LINE_LENGTH = 100


def reading_cost(body: str) -> int:
    """Return how many characters ``read_comment`` would parse. This is much faster than parsing them."""
    return min(len(_text_to_parse(body)), MAX_READ)


def read_comment(body: str) -> Request:
    """Return what the comment asks for. The request is empty if it asks for nothing."""
    text = _text_to_parse(body)
    if not text:
        return Request()
    if len(text) <= MAX_READ:
        return _read_lines(_own_lines(text))
    start = text[:MAX_READ].rpartition("\n")[0]
    request = _read_lines(_own_lines(start))
    if _may_hold_command(text[len(start) :]):
        return replace(request, unclear=True)
    return request


def _text_to_parse(body: str) -> str:
    """Return the body with quotes and code cut short. Empty if it cannot ask for anything."""
    if is_ours(body):
        return ""
    if len(body) > _SHORT_COMMENT:
        body = _QUOTE.sub("> quote\n", body)
        body = _FENCE.sub("```\n```", body)
    may_be_only_ids = len(body) <= _SHORT_COMMENT and re.search(r"\d", body)
    if may_be_only_ids or _COMMAND_WORD.search(plain(body)):
        return body
    return ""


def _may_hold_command(unparsed: str) -> bool:
    """Return whether a line looks like a command, in the part of a comment that is too long to parse."""
    lines = (line for line in plain(unparsed).splitlines() if _COMMAND_WORD.search(line))
    return any(_COMMAND.match(line[:_MAX_LATE_LINE_LENGTH]) for line in islice(lines, _MAX_LATE_LINES))


def _own_lines(body: str) -> list[str]:
    """Return the lines that the author says: no quotes, code blocks, struck text or examples."""
    # Imported here, because lxml and markdown-it are slow to load and many callers need only Request.
    from tracker.parsing import markdown

    text = markdown.text_of(markdown.parse(body), without=markdown.STRUCK | _QUOTING_TAGS)
    lines = []
    line_above = ""
    for line in plain(text).splitlines():
        line = single_spaced(line)
        if not line:
            continue
        if _MAIL_QUOTE.match(line):
            break
        is_example = line_above.endswith(":") and _EXAMPLE_FOLLOWS.search(line_above)
        if len(line) <= MAX_CHARACTERS and not is_example:
            lines.append(line)
        line_above = line
    return lines


def _read_lines(lines: list[str]) -> Request:
    intents: dict[str, Intent] = {}
    for_logins: set[str] = set()  # An empty login stands for the comment's author.
    names_someone = False
    unclear = len(lines) == 1 and _is_only_ids(lines[0])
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
