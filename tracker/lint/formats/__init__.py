"""The formats that lint reads. ``format_of`` is the only place that tells them apart by suffix."""

from collections.abc import Callable
from typing import NamedTuple

from tracker.lint.formats.labels import find_myst_labels, find_rst_labels
from tracker.lint.formats.page import Page
from tracker.lint.sites.profiles import Profile


class Format(NamedTuple):
    name: str  # also the name of its folder in rules/
    suffixes: tuple[str, ...]
    read: Callable[[str, str, Profile], Page]  # takes the page's path and text
    find_labels: Callable[[bytes], list[bytes]]


# Importing a parser takes as long as checking a few pages, so each is imported when it is first needed.
def _read_rst(path: str, text: str, profile: Profile) -> Page:
    from tracker.lint.formats.rst.reader import RstPage

    return RstPage(path, text, profile)


def _read_markdown(path: str, text: str, profile: Profile) -> Page:
    from tracker.lint.formats.markdown import MarkdownPage

    return MarkdownPage(path, text, profile)


RST = Format("rst", (".rst",), _read_rst, find_rst_labels)
MARKDOWN = Format("markdown", (".md",), _read_markdown, find_myst_labels)
FORMATS = (RST, MARKDOWN)
PAGE_SUFFIXES = tuple(suffix for page_format in FORMATS for suffix in page_format.suffixes)


def format_of(path: str) -> Format:
    """Return the format of a file. Like Sphinx, we read an unknown suffix as reStructuredText."""
    for page_format in FORMATS:
        if path.endswith(page_format.suffixes):
            return page_format
    return RST
