"""The issues and pull requests that a description or a commit message closes, reverts or lands."""

import re

from tracker.parsing.cells import REPOSITORY

_REFERENCE = (
    rf"(?:https?://[^/\s]+/(?P<linked>{REPOSITORY})/(?:issues|pull)/|(?P<named>{REPOSITORY})?#|GH-)"
    r"(?P<number>[0-9]{1,9})\b"
)
_FLAGS = re.IGNORECASE | re.MULTILINE
_CLOSING = re.compile(rf"\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]{{1,5}}{_REFERENCE}", _FLAGS)
_REVERTING = re.compile(rf"^Reverts:? {_REFERENCE}", _FLAGS)
_REVERT_TITLE = re.compile(
    r"\s*revert\b[\s:]*[\"“']?(?P<title>.*?)(?: \(#(?P<number>[0-9]{1,9})\))?(?:[\"”'][^\"”']*)?$", re.I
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
    for reference in _references(_REVERTING, body, repository):
        name, _, number = reference.partition("#")
        if name == repository.lower():
            return int(number)
    return None


def reverted_in_title(title: str) -> tuple[str, int | None] | None:
    """The title and the number in ``Revert "Title (#1)"``. None if the title is not that of a revert."""
    found = _REVERT_TITLE.match(title)
    return (found["title"], int(found["number"]) if found["number"] else None) if found else None


def lands(message: str, repository: str, number: int, *, closed_it: bool = False) -> bool:
    """Whether the commit is this pull request's work. Another's commit may only close it as a duplicate."""
    reference = f"{repository.lower()}#{number}"
    if origins := [each for origin in _ORIGINS for each in _references(origin, message, repository)]:
        return reference in origins
    return closed_it or reference in closed_by(message, repository)


def _references(pattern: re.Pattern[str], text: str, repository: str) -> list[str]:
    found = (
        f"{each['linked'] or each['named'] or repository}#{int(each['number'])}".lower()
        for each in pattern.finditer(text)
    )
    return list(dict.fromkeys(found))
