"""Reading the people, statuses and pull requests in the text of one cell."""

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
    combined_status,
    is_meant,
    is_surely_done,
)
from tracker.parsing.text import has_letter, plain, single_spaced

_MENTION = rf"(?<![A-Za-z0-9/])@(?P<login>{LOGIN})(?![A-Za-z0-9_/-]|\.[A-Za-z])"
_PULL_LINK = rf"https?://[^/\s]+/(?P<linked>{REPOSITORY})/pull/(?P<linked_number>[0-9]{{1,9}})\S*"
_PROFILE_OR_FORK_LINK = rf"https?://github\.com/(?P<owner>{LOGIN})(?:/[\w.-]+)?/?(?![^\s)])"
_OTHER_LINK = r"https?://\S+"  # It is matched so that nothing within it is read as a status.
_PULL_NUMBER = rf"(?P<repository>{REPOSITORY})?#(?P<number>[0-9]{{1,9}})\b"
_STATUSES = [f"(?P<{status}>{words})" for status, words in STATUS_WORDS.items()]
_TOKEN = re.compile(
    "|".join([_MENTION, _PULL_LINK, _PROFILE_OR_FORK_LINK, _OTHER_LINK, _PULL_NUMBER, *_STATUSES]),
    re.IGNORECASE,
)
_EMPTY_BRACKETS = re.compile(r"\([\s,;]*\)")
_ALL_IN_BRACKETS = re.compile(r"\([^()]*\)")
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
    """People who share a status and pull requests. Any of the three may be missing."""

    logins: list[str] = field(default_factory=list)
    status: str = ""
    pulls: list[PullRef] = field(default_factory=list)


@dataclass(frozen=True)
class _Token:
    """One person, one status or one pull request, and its place in the line."""

    span: tuple[int, int]
    login: str = ""
    status: str = ""
    pull: PullRef | None = None


def cell_text(cell: HtmlElement) -> str:
    """Return the cell's text without what is struck. Badges become words, and links become addresses."""
    text = plain(markdown.text_of(cell, without=markdown.STRUCK, replacement=_badge_or_link_text))
    return re.sub(r":\w+:", _emoji_for_shortcode, text)


def read_status_groups(text: str) -> list[StatusGroup]:
    """Return the groups in a cell's text. A line that names nobody adds to the group above it."""
    groups = [StatusGroup()]
    for tokens in _tokens_by_line(text):
        _add_line(tokens, groups)
    return [group for group in groups if group.logins or group.status or group.pulls]


def statuses_in(text: str) -> set[str]:
    statuses = set()
    for tokens in _tokens_by_line(text):
        for token in tokens:
            if token.status:
                statuses.add(token.status)
    return statuses


def has_prose(text: str) -> bool:
    """Return whether any word is left after removing people, pull requests and status words."""
    rest = _TOKEN.sub("", text)
    return has_letter(_FILLER.sub("", rest))


def has_other_words(text: str) -> bool:
    """Return whether the text holds more than people, pull requests and clear statuses."""
    if has_prose(text):
        return True
    rest = _TOKEN.sub("", text)
    if "%" in rest or "?" in rest or DATE.search(rest):
        return True
    return any(_unclear_spans(line) for line in text.split("\n"))


def other_words(text: str) -> str:
    """Return the text, on one line, without its people, pull requests and clear statuses."""
    lines = []
    for line in text.split("\n"):
        unclear = _unclear_spans(line)
        understood = [match.span() for match in _TOKEN.finditer(line) if match.span() not in unclear]
        lines.append(_blanked(line, understood))
    words = single_spaced(_EMPTY_BRACKETS.sub(" ", " ".join(lines)))
    if _ALL_IN_BRACKETS.fullmatch(words):
        return words[1:-1].strip()
    return words


def _unclear_spans(line: str) -> set[tuple[int, int]]:
    return {token.span for token in _tokens(line) if token.status == UNCLEAR}


def _tokens_by_line(text: str) -> list[Sequence[_Token]]:
    """Return the tokens of each line.

    A note is a line that has other words and names nobody. It can change what the other lines mean.
    """
    if "\n" not in text:
        return [_tokens(text)]
    lines = text.split("\n")
    lines_with_words = {line for line in lines if has_other_words(line)}
    lines_with_people = {line for line in lines if _names_someone(line)}
    notes = lines_with_words - lines_with_people

    tokens_by_line: list[Sequence[_Token]] = []
    is_below_mark = False
    for line in lines:
        # The words on one person's line say nothing about another person's line.
        related_lines = notes if line in lines_with_people else lines_with_words
        has_words_elsewhere = any(other != line for other in related_lines)
        tokens = _tokens(line, has_words_elsewhere=has_words_elsewhere)
        if line not in notes and tokens:
            is_below_mark = any(mark in line for mark in MARKS)
        elif is_below_mark:
            # Publishing keeps an organizer's old words under the current mark. Their status is outdated.
            tokens = tuple(token for token in tokens if not token.status)
        tokens_by_line.append(tokens)
    return tokens_by_line


def _names_someone(line: str) -> bool:
    return any(token.login for token in _tokens(line))


@lru_cache(maxsize=1000)
def _tokens(line: str, *, has_words_elsewhere: bool = False) -> tuple[_Token, ...]:
    """Return the people, statuses and pull requests in a line, in order.

    ``has_words_elsewhere`` says that words on another line may belong to this one, as "nearly" above "done".
    """
    matches = list(_TOKEN.finditer(line))
    # If nobody is mentioned, a team is known by a link to a member's fork.
    person_group = "login" if any(match["login"] for match in matches) else "owner"

    def blank(match: re.Match[str]) -> str:
        # The length stays the same, so that the positions of the matches still fit.
        placeholder = "@" if match[person_group] else " "
        return placeholder.ljust(len(match[0]))

    rest = _TOKEN.sub(blank, line)
    is_done = _says_done(matches, rest, has_words_elsewhere)
    tokens = []
    for match in matches:
        if match[person_group]:
            tokens.append(_Token(match.span(), login=match[person_group]))
        elif number := match["number"] or match["linked_number"]:
            repository = match["repository"] or match["linked"] or ""
            tokens.append(_Token(match.span(), pull=PullRef(repository, int(number))))
        elif match["done"]:
            tokens.append(_Token(match.span(), status="done" if is_done else UNCLEAR))
        elif match.lastgroup in STATUS_WORDS:
            is_clear = match[0] in MARKS or is_meant(rest, match.start(), match.end())
            tokens.append(_Token(match.span(), status=match.lastgroup if is_clear else UNCLEAR))
    return tuple(tokens)


def _says_done(matches: list[re.Match[str]], rest: str, has_words_elsewhere: bool) -> bool:
    """Return whether a line clearly says "done". ``rest`` is the line with its matches blanked out."""
    done_matches = [match for match in matches if match["done"]]
    if not done_matches:
        return False
    has_tick = any(match[0] in TICKS for match in done_matches)
    if has_words_elsewhere and not has_tick:
        return False
    start, end = done_matches[0].span()
    before, after = rest[:start], rest[end:]
    if any(match["owner"] for match in matches):
        before = _TEAM_NAME.sub("", before)
    return is_surely_done(before, after, has_tick=has_tick)


def _blanked(line: str, spans: list[tuple[int, int]]) -> str:
    characters = list(line)
    for start, end in spans:
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def _add_line(tokens: Sequence[_Token], groups: list[StatusGroup]) -> None:
    """Add the tokens of one line to the last group, or to new groups."""
    people = [token for token in tokens if token.login]
    status_comes_first = False  # as in "✅ @ann 🚧 @bob", and not "@ann ✅ @bob 🚧"
    if people:
        groups.append(StatusGroup())
        status_comes_first = any(token.status and token.span < people[0].span for token in tokens)
    for token in tokens:
        group = groups[-1]
        if token.login:
            is_complete = group.pulls or (group.status and not status_comes_first)
            if group.logins and is_complete:
                groups.append(StatusGroup(logins=[token.login]))
            else:
                group.logins.append(token.login)
        elif token.status:
            is_for_next_person = status_comes_first and token.span < people[-1].span
            if group.logins and is_for_next_person:
                groups.append(StatusGroup(status=token.status))
            else:
                group.status = combined_status([group.status, token.status])
        elif token.pull and token.pull not in group.pulls:
            group.pulls.append(token.pull)


def _emoji_for_shortcode(match: re.Match[str]) -> str:
    return _SHORTCODES.get(match[0], match[0])


def _badge_or_link_text(element: HtmlElement) -> str | None:
    """Return the text to read in place of a picture, a link or code. None keeps the element's own text."""
    if element.tag == "img":
        return _badge_text(element)
    if element.tag not in ("a", "code"):
        return None
    words = element.text_content()
    if words.lstrip().startswith("@"):
        return None
    status_words = words if _only_status(words) else ""
    address = element.get("href", "")
    return f" {status_words} {address} "


def _badge_text(image: HtmlElement) -> str:
    """Return the words of a badge such as ``.../badge/status-claimed-green``, or else its ``alt`` text."""
    address = unquote(image.get("src", ""))
    badge = address.partition("/badge/")[2].partition("?")[0]
    words = _BADGE_LABEL_AND_COLOUR.sub("", badge) or image.get("alt", "")
    # A badge is as certain as a tick, even with other words beside it.
    if _only_status(words) == "done":
        return " ✅ "
    return f" {words} "


def _only_status(text: str) -> str:
    """Return the status if the text is one status and nothing more. Otherwise return an empty string."""
    tokens = _tokens(text)
    if len(tokens) == 1 and not has_other_words(text):
        return tokens[0].status
    return ""
