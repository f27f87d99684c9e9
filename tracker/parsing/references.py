"""The issues and pull requests that a description or a commit message closes, reverts or lands."""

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
    re.compile(pattern, _FLAGS)
    for pattern in (
        rf"\A.*\({_REFERENCE}\)[ \t\r]*$",
        rf"\A(?:(?:auto |rollup )?merged?|land(?:ed)?)(?: of| pull request| PR)? {_REFERENCE}",
        r"^(?:pull[ -]request(?:[ -]resolved)?|PR-URL|PR Close|GitHub-Pull-Request|COPYBARA_INTEGRATE_REVIEW)"
        rf"[:= ]{{1,3}}{_REFERENCE}",
    )
]
_NOT_READ_BY_GITHUB = re.compile(r"<!--.*?(?:-->|\Z)|```.*?(?:```|\Z)|`[^`\n]*`", re.DOTALL)
_MOST_CLOSED = 100


def closed_by(text: str, repository: str) -> list[str]:
    """What follows "Fixes" and the like, each as ``owner/name#1`` in lower case."""
    return _references(_CLOSING, _NOT_READ_BY_GITHUB.sub(" ", text), repository)[:_MOST_CLOSED]


def reverted_number(body: str, repository: str) -> int | None:
    """The pull request of this repository that GitHub's Revert button names."""
    references = _references(_REVERTING, _NOT_READ_BY_GITHUB.sub(" ", body), repository)
    return next(iter(_numbers(references, repository)), None)


class Reverted(NamedTuple):
    title: str
    numbers: list[int]


def reverted_in_title(title: str) -> Reverted | None:
    """What ``Revert "Title (#1)"`` or ``Revert #1 and #2`` names. None for any other title."""
    if _REVERT_OF_NUMBERS.fullmatch(title):
        return Reverted("", mentioned_numbers(title))
    if found := _REVERT_OF_TITLE.fullmatch(title):
        return Reverted(found["title"], [int(found["number"])] if found["number"] else [])
    return None


def mentioned_numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"(?<![\w/])#([0-9]{1,9})\b", text)]


def origin_of(message: str, repository: str) -> int | None:
    """The pull request that a commit says it comes from.

    An author writes most of the message. So only the subject counts, or else the last of the trailers.
    """
    for origin in _ORIGINS:
        if numbers := _numbers(_references(origin, message, repository), repository):
            return numbers[-1]
    return None


def closes(message: str, repository: str, number: int) -> bool:
    return number in _numbers(closed_by(message, repository), repository)


def replaces(message: str, repository: str, number: int) -> bool:
    """As in "Supersedes #1": the commit is someone else's work."""
    return number in _numbers(_references(_REPLACING, message, repository), repository)


def _numbers(references: list[str], repository: str) -> list[int]:
    """Those of this repository."""
    parts = (reference.partition("#") for reference in references)
    return [int(number) for name, _, number in parts if name == repository.lower()]


def _references(pattern: re.Pattern[str], text: str, repository: str) -> list[str]:
    found = (
        f"{each['linked'] or each['named'] or repository}#{int(each['number'])}".lower()
        for each in pattern.finditer(text)
    )
    return list(dict.fromkeys(found))
