"""The sample event in which each task is an issue. The project, its people and their words are made up.

Days count from the event's opening.
"""

from dataclasses import dataclass

from django.utils.translation import gettext_noop

SLUG = "sample-label"
TITLE = gettext_noop("Teapot docathon: one issue for each task")
LABEL = "docathon"
DAYS_AGO = 24
GUIDES = "sample/guides"
TUTORIALS = "sample/tutorials"


@dataclass(frozen=True)
class SampleIssue:
    repository: str
    number: int
    title: str
    labels: tuple[str, ...]
    page: str
    assignee: int = 0
    completed: int | None = None
    not_planned: int | None = None


@dataclass(frozen=True)
class SampleFix:
    """A pull request. It changes the page of its issue."""

    number: int
    issue: SampleIssue
    words: str  # before the reference to the issue
    author: int
    opened: int
    merged: int | None = None
    has_dead_link: bool = False


def _guide(number: int, title: str, level: str, page: str, **facts: int) -> SampleIssue:
    return SampleIssue(GUIDES, number, title, (LABEL, level, "topic: guides"), f"docs/{page}.md", **facts)


def _tutorial(number: int, title: str, level: str, page: str, **facts: int) -> SampleIssue:
    return SampleIssue(TUTORIALS, number, title, (LABEL, level, "topic: tutorials"), f"{page}.md", **facts)


_INSTALL = _guide(12, "Bring the installation guide up to date", "easy", "install", completed=4)
_TIMERS = _guide(13, "Explain how timers are cancelled", "medium", "timers", assignee=42)
_ERRORS = _guide(14, "List the error codes", "advanced", "errors", assignee=43)
_SETTINGS = _guide(15, "Describe every setting", "advanced", "settings", completed=15)
_PROXY = _guide(16, "Add a section on proxies", "medium", "proxies")
_GLOSSARY = _guide(17, "Start a glossary", "easy", "glossary")
_FIRST_POT = _tutorial(12, "Shorten the first tutorial", "easy", "first-pot", completed=9)
_SENSORS = _tutorial(21, "Write a tutorial on sensors", "advanced", "sensors")
_SCHEDULES = _tutorial(22, "Fix the example of a schedule", "easy", "schedules")

ISSUES = [
    _INSTALL,
    _TIMERS,
    _ERRORS,
    _SETTINGS,
    _PROXY,
    _GLOSSARY,
    _guide(18, "Document the old serial port", "medium", "serial", not_planned=3),
    _guide(19, "Say which versions are supported", "easy", "versions"),
    _FIRST_POT,
    _SENSORS,
    _SCHEDULES,
    _tutorial(23, "Write a tutorial on testing", "medium", "testing"),
    _tutorial(24, "Add pictures to the cleaning tutorial", "easy", "cleaning"),
]
COMMENTS = [  # day, author, issue, text
    (1, 41, _INSTALL, "/assigntome"),
    (2, 44, _PROXY, "I'd like to work on this."),
    (5, 45, _GLOSSARY, "Should the glossary have the hardware terms too?"),
    (16, 46, _SENSORS, "/assign"),
    (21, 47, _SCHEDULES, "Can I take this one?"),
]
FIXES = [
    SampleFix(31, _INSTALL, "Fixes", 41, opened=2, merged=4),
    SampleFix(32, _FIRST_POT, "Closes", 48, opened=6, merged=9),
    SampleFix(33, _SETTINGS, "Fixes", 41, opened=7, merged=10),
    SampleFix(34, _SETTINGS, "Fixes", 49, opened=11, merged=15),
    SampleFix(35, _ERRORS, "Fixes", 43, opened=12, merged=18),
    SampleFix(36, _TIMERS, "Resolves", 42, opened=20, has_dead_link=True),
    SampleFix(37, _SENSORS, "Fixes", 46, opened=21),
    SampleFix(38, _SENSORS, "Fixes", 50, opened=22),
]
