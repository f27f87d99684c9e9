"""What a reader finds in a page. A ``Page`` lives while it is read, and its ``Outline`` is cached."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from tracker.lint.findings import Finding
from tracker.lint.sites.profiles import Profile

# In prose, this replaces each character of code, math, markup or an address.
MASK = "\ufffc"


class Kind(StrEnum):
    LABEL = "label"  # :ref:
    DOCUMENT = "document"  # :doc:, or an entry of a toctree
    IMAGE = "image"
    FILE = "file"  # an include, or a download
    LINK = "link"  # Markdown's [text](target)
    TARGET = "target"  # name_, which the page itself does not define
    SUBSTITUTION = "substitution"  # |name|, likewise


class Reference(NamedTuple):
    line: int
    kind: Kind
    target: str
    text: str = ""


class Label(NamedTuple):
    line: int
    name: str


class Heading(NamedTuple):
    line: int
    text: str


class Parameter(NamedTuple):
    name: str  # with its stars, if it has any
    default: str | None = None
    annotation: str | None = None


class Signature(NamedTuple):
    line: int
    kind: str
    name: str
    parameters: Sequence[Parameter] | None  # None if they cannot be read
    has_brackets: bool = True


class ParameterItem(NamedTuple):
    """One item of a parameter list."""

    line: int
    names: Sequence[str]
    type: str | None
    description: str


class ParameterList(NamedTuple):
    line: int
    signature: Signature | None
    items: list[ParameterItem]


class Example(NamedTuple):
    """A line that copies an example from a docstring."""

    line: int
    target: str
    name: str


class Table(NamedTuple):
    heading: str
    rows: list[Reference]  # the reference in each row's first cell


class Ignore(NamedTuple):
    line: int
    lines: range
    rules: Sequence[str]  # all, if empty


class Outline:
    """The part of a page that is cached. Project rules read this."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.findings: list[Finding] = []
        self.ignores: list[Ignore] = []
        self.labels: list[Label] = []
        self.anchors: Counter[str] = Counter()  # by anchor_key
        self.drawn_lines: set[int] = set()  # of grid and simple tables
        self.headings: list[Heading] = []
        self.references: list[Reference] = []
        self.signatures: list[Signature] = []
        self.parameter_lists: list[ParameterList] = []
        self.examples: list[Example] = []
        self.tables: list[Table] = []
        self.includes = False  # whether it includes another file
        self.is_readable = True


class ProseLine(NamedTuple):
    """The prose of one line. Everything else in it is replaced by MASK."""

    line: int
    text: str
    column: int | None  # where it starts in the line; None if editing it there is not safe


class Page:
    """A page while it is being read. Page rules read this."""

    def __init__(self, path: str, text: str, profile: Profile) -> None:
        self.text, self.profile = text, profile
        self.lines = text.split("\n")
        self.outline = Outline(path)
        self.prose_lines: list[ProseLine] = []
        self.comments: list[int] = []  # the line on which each starts
        self.first_crlf_line: int | None = None  # in the file; ``text`` has only LF

    def line(self, number: int) -> str:
        """Return the line with this number, counted from 1, or "" if there is none."""
        return self.lines[number - 1] if 0 < number <= len(self.lines) else ""


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


_ON_EVERY_PAGE = re.compile(r"top|readme|L\d+(-L\d+)?")


def anchor_key(text: str) -> str:
    """Return only the letters and digits. Site generators make anchors differently, but all keep these."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.lower())))


def has_anchor(page: Outline, anchor: str) -> bool:
    if not page.is_readable or _ON_EVERY_PAGE.fullmatch(anchor):
        return True
    # The second heading "Use" gets the anchor use-1.
    numbered = re.fullmatch(r"(.*)[-_](\d{1,6})", anchor)
    if numbered and page.anchors[anchor_key(numbered[1])] > int(numbered[2]):
        return True
    return page.anchors[anchor_key(anchor.removeprefix("user-content-"))] > 0
