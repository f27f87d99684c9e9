"""The issues and pull requests that a description or a commit message closes, reverts or comes from."""

import re
from typing import NamedTuple

from tracker.parsing.names import REPOSITORY

_REFERENCE = (
    rf"(?:https?://[^/\s]+/(?P<linked>{REPOSITORY})/(?:issues|pull)/|(?P<named>{REPOSITORY})?#|GH-)"
    r"(?P<number>[0-9]{1,9})\b"
)
_FLAGS = re.IGNORECASE | re.MULTILINE
_CLOSING = re.compile(rf"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]{{1,5}}{_REFERENCE}", _FLAGS)
_REVERTING = re.compile(rf"^Reverts:? {_REFERENCE}", _FLAGS)
_REVERT = r"\s*(?:[\[【][^\]】]*[\]】]\s*)*revert\b[\s:]*"
_REVERT_OF_NUMBERS = re.compile(rf"{_REVERT}(?:(?:PRs?|and|[\s,&])*#[0-9]{{1,9}})+[\s.]*", re.I)
_REVERT_OF_TITLE = re.compile(
    rf"{_REVERT}[\"“']?(?P<title>.*?)(?: \(#(?P<number>[0-9]{{1,9}})\))?(?:[\"”'][^\"”']*)?", re.I
)
_REPLACING = re.compile(
    r"\b(?:supersede[sd]?|replace[sd]|obsoletes|alternative to|instead of|duplicate of)\b[^#\n]{0,30}?"
    + _REFERENCE,
    _FLAGS,
)
# How merge buttons, merge bots and maintainers' scripts say which pull request a commit comes from.
_ORIGINS = [
    re.compile(rf"\A.*\({_REFERENCE}\)[ \t\r]*$", _FLAGS),
    re.compile(
        rf"\A(?:(?:auto |rollup )?merged?|land(?:ed)?)(?: of| pull request| PR)? {_REFERENCE}", _FLAGS
    ),
    re.compile(
        r"^(?:pull[ -]request(?:[ -]resolved)?|PR-URL|PR Close|GitHub-Pull-Request|COPYBARA_INTEGRATE_REVIEW)"
        rf"[:= ]{{1,3}}{_REFERENCE}",
        _FLAGS,
    ),
]
_NOT_READ_BY_GITHUB = re.compile(r"<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
_MAX_CLOSED = 100

# People write references in more ways than GitHub reads.
_MARKDOWN_LINK = re.compile(r"\[([^\[\]\n]{0,200})\]\(([^()\s]{1,300})\)")
_TYPED_REFERENCE = (
    rf"(?:<?(?:https?://[^/\s]{{1,100}}|github\.com)/(?P<linked>{REPOSITORY})/issues/"
    rf"|(?<![\w./-])(?P<named>{REPOSITORY})#|(?<![\w./-])(?P<half>[\w.-]{{1,100}})#"
    r"|(?<![&/])#|\bGH[- ]?|\bissue[ :]{1,2}(?:# ?|no\. ?|number )?(?=[0-9]))"
    r"(?P<number>[0-9]{1,9})(?![0-9a-z_]|\.[0-9])(?:/?#issue[\w-]{1,30})?>?"
)
_TYPED = re.compile(_TYPED_REFERENCE, _FLAGS | re.ASCII)
_TYPED_KEYWORD = re.compile(
    r"(?<![a-z])(?:clos(?:e[sd]?|ing)|fix(?:e[sd]|ing)?|resolv(?:e[sd]?|ing))(?=[\s:*_#(-])"
    r"[ \t*_(-]{0,5}(?:(?:the )?issues?(?![ :]{1,2}[0-9])[ *]{0,3})?(?::[\s*_-]{0,8})?",
    _FLAGS,
)
_PART_OF = re.compile(rf"\b(?:part of|towards?|contributes to):? (?:issue )?{_TYPED_REFERENCE}", _FLAGS)
_IN_PASSING = re.compile(
    r"\b(?:(?:found|noticed|spotted|saw|seen|discovered) (?:\w+ ){0,3}(?:while|when|during)"
    r"|unrelated to|not (?:a )?part of|not related to) (?:\w+ ){0,6}$",
    re.IGNORECASE,
)
_AND = re.compile(r"[ \t]{0,3}(?:,? ?and |[,&、])?[ \t]{0,3}", _FLAGS)
_HAS_REFERENCE = re.compile(r"#[0-9]|issue|gh[- ]?[0-9]", _FLAGS)


def closed_by(text: str, repository: str) -> list[str]:
    """Return the issues that follow "Fixes" and similar keywords, as ``owner/name#1`` in lower case."""
    references = _references(_CLOSING, _NOT_READ_BY_GITHUB.sub(" ", text), repository)
    return references[:_MAX_CLOSED]


class Issues(NamedTuple):
    """Issues as ``owner/name#1``, in lower case."""

    mentioned: set[str]
    closed: set[str]  # those that follow a closing keyword


def issues_in(text: str, repository: str) -> Issues:
    """Return the issues in a title or a description, in any usual spelling.

    Code is not read. An issue that is only named in passing, as in "Found while reading #1", is left out.
    """
    issues = Issues(set(), set())
    if not _HAS_REFERENCE.search(text):
        return issues
    text = _as_typed(text)
    for keyword in _TYPED_KEYWORD.finditer(text):
        position = keyword.end()
        while len(issues.closed) < _MAX_CLOSED and (match := _TYPED.match(text, position)):
            issues.closed.add(_typed_issue(match, repository))
            gap = _AND.match(text, match.end())
            position = gap.end() if gap else match.end()
    issues.mentioned.update(issues.closed)
    for match in _TYPED.finditer(text):
        if not _IN_PASSING.search(text[max(0, match.start() - 100) : match.start()]):
            issues.mentioned.add(_typed_issue(match, repository))
    return issues


def parent_issues(text: str, repository: str) -> set[str]:
    """Return the issues that follow "Part of" or "Towards", as ``owner/name#1`` in lower case."""
    return {_typed_issue(match, repository) for match in _PART_OF.finditer(_as_typed(text))}


def reverted_number(body: str, repository: str) -> int | None:
    """Return the number after "Reverts", which GitHub's Revert button writes. None if there is none."""
    references = _references(_REVERTING, _NOT_READ_BY_GITHUB.sub(" ", body), repository)
    numbers = _numbers_in_repository(references, repository)
    return numbers[0] if numbers else None


class Reverted(NamedTuple):
    title: str
    numbers: list[int]


def reverted_in_title(title: str) -> Reverted | None:
    """Return what ``Revert "Title (#1)"`` or ``Revert #1 and #2`` names. None for any other title."""
    if _REVERT_OF_NUMBERS.fullmatch(title):
        return Reverted("", mentioned_numbers(title))
    match = _REVERT_OF_TITLE.fullmatch(title)
    if not match:
        return None
    numbers = [int(match["number"])] if match["number"] else []
    return Reverted(match["title"], numbers)


def mentioned_numbers(text: str) -> list[int]:
    """Return the number of every ``#1`` that has no repository before it."""
    return [int(number) for number in re.findall(r"(?<![\w/])#([0-9]{1,9})\b", text)]


def origin_of(message: str, repository: str) -> int | None:
    """Return the number of the pull request that a commit message says it comes from, or None.

    The author can write anything in the body. So only the subject counts, or else the last trailer.
    """
    for pattern in _ORIGINS:
        references = _references(pattern, message, repository)
        if numbers := _numbers_in_repository(references, repository):
            return numbers[-1]
    return None


def closes(message: str, repository: str, number: int) -> bool:
    """Return whether the message closes this number, as in "Fixes #1"."""
    return number in _numbers_in_repository(closed_by(message, repository), repository)


def replaces(message: str, repository: str, number: int) -> bool:
    """Return whether the commit was made instead of this pull request, as in "Supersedes #1"."""
    references = _references(_REPLACING, message, repository)
    return number in _numbers_in_repository(references, repository)


def _as_typed(text: str) -> str:
    return _MARKDOWN_LINK.sub(_link_as_reference, _NOT_READ_BY_GITHUB.sub("\0", text))


def _link_as_reference(link: re.Match[str]) -> str:
    """In ``[#1](address)``, the address says which repository is meant."""
    text, address = link.groups()
    return address if re.search(r"/(?:issues|pull)/[0-9]", address) else text


def _typed_issue(match: re.Match[str], repository: str) -> str:
    repository = repository.lower()
    name = (match["linked"] or match["named"] or repository).lower()
    half = (match["half"] or "").lower()
    is_a_word = half in ("", "issue", "gh", "towards", "xref", "ref", "see")
    if not is_a_word and half not in repository.split("/"):
        name = f"{repository.partition('/')[0]}/{half}"
    return f"{name}#{int(match['number'])}"


def _numbers_in_repository(references: list[str], repository: str) -> list[int]:
    numbers = []
    for reference in references:
        name, _, number = reference.partition("#")
        if name == repository.lower():
            numbers.append(int(number))
    return numbers


def _references(pattern: re.Pattern[str], text: str, repository: str) -> list[str]:
    """Return the matches as ``owner/name#1``, without repeats. A bare ``#1`` is in ``repository``."""
    references = []
    for match in pattern.finditer(text):
        name = match["linked"] or match["named"] or repository
        references.append(f"{name.lower()}#{int(match['number'])}")
    return list(dict.fromkeys(references))
