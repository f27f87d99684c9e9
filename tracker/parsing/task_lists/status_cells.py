"""Who and what a task list's status cell shows: people, their statuses and their pull requests."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import unquote

from lxml.html import HtmlElement

from tracker.parsing import markdown
from tracker.parsing.names import LOGIN, REPOSITORY
from tracker.parsing.task_lists.results import PullRef
from tracker.parsing.task_lists.status_words import (
    DATE,
    MARKS,
    STATUS_WORDS,
    TICKS,
    UNCLEAR,
    combined,
    is_meant,
    is_surely_done,
)
from tracker.parsing.text import plain

_TOKEN = re.compile(
    "|".join(
        [
            rf"(?<![A-Za-z0-9/])@(?P<login>{LOGIN})(?![A-Za-z0-9_/-]|\.[A-Za-z])",
            rf"https?://[^/\s]+/(?P<linked>{REPOSITORY})/pull/(?P<linked_number>[0-9]{{1,9}})\S*",
            rf"https?://github\.com/(?P<owner>{LOGIN})(?:/[\w.-]+)?/?(?![^\s)])",
            r"https?://\S+",
            rf"(?P<repository>{REPOSITORY})?#(?P<number>[0-9]{{1,9}})\b",
            *(f"(?P<{status}>{words})" for status, words in STATUS_WORDS.items()),
        ]
    ),
    re.IGNORECASE,
)
_FILLER = re.compile(
    r"\b(?:and|by|in|with|prs?|assigned to|n/a|none|tbd)\b|认领人?|状态|任务|暂?无", re.IGNORECASE
)
_TEAM_NAME = re.compile(r"^[^(]*(?=\()")
_BADGE_LABEL_AND_COLOUR = re.compile(r"^(?:状态|status)-|-[^-]*$", re.IGNORECASE)
_SHORTCODES = {
    ":white_check_mark:": "✅",
    ":heavy_check_mark:": "✅",
    ":construction:": "🚧",
    ":raising_hand:": "🙋",
}


@dataclass
class StatusGroup:
    """People who share a status and pull requests. A cell may show either without anyone."""

    logins: list[str] = field(default_factory=list)
    status: str = ""
    pulls: list[PullRef] = field(default_factory=list)


@dataclass(frozen=True)
class _Token:
    span: tuple[int, int]
    login: str = ""
    status: str = ""
    pull: PullRef | None = None


def cell_text(cell: HtmlElement) -> str:
    """The cell's text, with its badges and links spelt out."""
    text = markdown.text_of(cell, without=markdown.STRUCK, spell=_spell)
    return re.sub(r":\w+:", lambda code: _SHORTCODES.get(code[0], code[0]), plain(text))


def read_status_groups(text: str) -> list[StatusGroup]:
    """A line that names nobody adds to the entry above it."""
    entries = [StatusGroup()]
    for tokens in _lines(text):
        _read_line(tokens, entries)
    return [entry for entry in entries if entry != StatusGroup()]


def statuses_in(text: str) -> set[str]:
    return {token.status for tokens in _lines(text) for token in tokens if token.status}


def has_prose(text: str) -> bool:
    """Whether any word is left without the people, pull requests and status words."""
    return bool(re.search(r"[^\W\d]", _FILLER.sub("", _TOKEN.sub("", text))))


def has_other_words(text: str) -> bool:
    """Whether the text says more than who, which pull request and how far."""
    rest = _TOKEN.sub("", text)
    return has_prose(text) or bool(re.search("[%?]", rest) or DATE.search(rest)) or _has_unclear_status(text)


def other_words(text: str) -> str:
    """The text without its people, its pull requests and the statuses that were understood."""
    lines = []
    for line in text.split("\n"):
        unclear = {token.span for token in _tokens(line) if token.status == UNCLEAR}
        lines.append(_blanked(line, [m.span() for m in _TOKEN.finditer(line) if m.span() not in unclear]))
    words = " ".join(re.sub(r"\([\s,;]*\)", " ", " ".join(lines)).split())
    return words[1:-1].strip() if re.fullmatch(r"\([^()]*\)", words) else words


def _has_unclear_status(text: str) -> bool:
    return any(token.status == UNCLEAR for line in text.split("\n") for token in _tokens(line))


def _lines(text: str) -> list[Sequence[_Token]]:
    """The tokens of each line. A remark is a line with other words that names nobody."""
    if "\n" not in text:
        return [_tokens(text)]
    lines = text.split("\n")
    wordy = set(filter(has_other_words, lines))
    named = {line for line in lines if any(token.login for token in _tokens(line))}
    remarks = wordy - named
    found: list[Sequence[_Token]] = []
    is_below_mark = False
    for line in lines:
        qualifiers = remarks if line in named else wordy
        tokens = _tokens(line, is_qualified=any(other != line for other in qualifiers))
        if line not in remarks and tokens:
            is_below_mark = any(mark in line for mark in MARKS)
        elif is_below_mark:
            # Publishing puts an organizer's old words under the current mark.
            tokens = tuple(token for token in tokens if not token.status)
        found.append(tokens)
    return found


@lru_cache(maxsize=1000)
def _tokens(line: str, *, is_qualified: bool = False) -> tuple[_Token, ...]:
    """``is_qualified`` says that words on another line may belong to this one."""
    matches = list(_TOKEN.finditer(line))
    # A team is known by a link to its member's fork, when nobody is mentioned.
    person = "login" if any(match["login"] for match in matches) else "owner"
    rest = _TOKEN.sub(lambda match: ("@" if match[person] else " ").ljust(len(match[0])), line)
    is_done = False
    if done := [match for match in matches if match["done"]]:
        has_tick = any(match[0] in TICKS for match in done)
        before, after = rest[: done[0].start()], rest[done[0].end() :]
        if any(match["owner"] for match in matches):
            before = _TEAM_NAME.sub("", before)
        is_done = is_surely_done(before, after, has_tick=has_tick) and (has_tick or not is_qualified)
    tokens = []
    for match in matches:
        if match[person]:
            tokens.append(_Token(match.span(), login=match[person]))
        elif number := match["number"] or match["linked_number"]:
            pull = PullRef(match["repository"] or match["linked"] or "", int(number))
            tokens.append(_Token(match.span(), pull=pull))
        elif match.lastgroup in STATUS_WORDS:
            is_sure = is_done if match["done"] else match[0] in MARKS or is_meant(rest, *match.span())
            tokens.append(_Token(match.span(), status=match.lastgroup if is_sure else UNCLEAR))
    return tuple(tokens)


def _blanked(line: str, spans: list[tuple[int, int]]) -> str:
    characters = list(line)
    for start, end in spans:
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def _read_line(tokens: Sequence[_Token], entries: list[StatusGroup]) -> None:
    people = [token for token in tokens if token.login]
    if people:
        entries.append(StatusGroup())
    # Either "✅ @ann 🚧 @bob" or "@ann ✅ @bob 🚧".
    status_leads = bool(people) and any(token.status and token.span < people[0].span for token in tokens)
    for token in tokens:
        entry = entries[-1]
        if token.login:
            if entry.logins and (entry.pulls or (entry.status and not status_leads)):
                entries.append(entry := StatusGroup())
            entry.logins.append(token.login)
        elif token.status:
            if status_leads and entry.logins and token.span < people[-1].span:
                entries.append(entry := StatusGroup())
            entry.status = combined([entry.status, token.status])
        elif token.pull and token.pull not in entry.pulls:
            entry.pulls.append(token.pull)


def _spell(element: HtmlElement) -> str | None:
    if element.tag == "img":
        badge = unquote(element.get("src", "")).partition("/badge/")[2].partition("?")[0]
        words = _BADGE_LABEL_AND_COLOUR.sub("", badge) or element.get("alt", "")
        return " ✅ " if _only_status(words) == "done" else f" {words} "
    if element.tag not in ("a", "code") or element.text_content().lstrip().startswith("@"):
        return None
    words = element.text_content()
    return f" {words if _only_status(words) else ''} {element.get('href', '')} "


def _only_status(text: str) -> str:
    """The status, if the text is one and nothing more."""
    tokens = _tokens(text)
    return tokens[0].status if len(tokens) == 1 and not has_other_words(text) else ""
