"""Spaces, tabs, blank lines and line ends."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tracker.lint.findings import Finding, Fix, Severity
from tracker.lint.formats import MARKDOWN, RST
from tracker.lint.formats.page import Page
from tracker.lint.rules import page_rule, register_fault

if TYPE_CHECKING:
    from tracker.lint.formats.markdown import MarkdownPage

_MOST_BLANK_LINES = 3
_TRAILING_SPACE = register_fault(
    "whitespace/trailing-space",
    Severity.STYLE,
    "Remove the spaces at the end of this line.",
    "请删去行尾的空白。",
)
_TAB = register_fault(
    "whitespace/tab", Severity.STYLE, "Replace the tab with spaces.", "请用空格代替制表符。"
)
_EXTRA_BLANK_LINES = register_fault(
    "whitespace/extra-blank-lines", Severity.STYLE, "Remove the extra blank lines.", "请删去多余的空行。"
)
_NO_FINAL_NEWLINE = register_fault(
    "whitespace/no-final-newline",
    Severity.STYLE,
    "End the file with a line break.",
    "请在文件末尾加一个换行。",
)
_CRLF = register_fault(
    "whitespace/crlf",
    Severity.STYLE,
    "This file has Windows line ends (CRLF). Save it with LF.",
    "这个文件使用 Windows 换行符（CRLF）。请改用 LF 保存。",
)


@page_rule()
def line_ends(page: Page) -> Iterator[Finding]:
    if page.first_crlf_line:
        yield _CRLF.at(page.first_crlf_line)


@page_rule()
def file_end(page: Page) -> Iterator[Finding]:
    last = len(page.lines)
    written = page.text.rstrip().count("\n") + 1  # the last line with text
    if page.lines[-1].strip():
        yield _NO_FINAL_NEWLINE.at(last, f"{page.lines[-1]}\n")
    elif last > written + 1 and page.text.strip():
        yield _EXTRA_BLANK_LINES.at(written + 1, Fix(written + 1, last, ("",)))


@page_rule(RST)
def rst_spaces(page: Page) -> Iterator[Finding]:
    """Docutils expands tabs and strips line ends before it parses, so neither fix changes the result."""
    for number, line in enumerate(page.lines, 1):
        if line.endswith((" ", "\t")):
            yield _TRAILING_SPACE.at(number, line.rstrip(" \t"))
        elif "\t" in line:
            yield _TAB.at(number, line.expandtabs())
    for run in re.finditer(rf"\n{{{_MOST_BLANK_LINES + 2},}}(?=\S)", page.text):
        first = page.text.count("\n", 0, run.start()) + 2
        yield _EXTRA_BLANK_LINES.at(first + 1, Fix(first, first + len(run[0]) - 2, ("",)))


@page_rule(MARKDOWN)
def markdown_spaces(page: "MarkdownPage") -> Iterator[Finding]:
    """Two spaces after text are a line break, so they are allowed. So are spaces in code."""
    blocks = (token.map for token in page.tokens if token.map and token.type in ("fence", "code_block"))
    code = {number + 1 for block in blocks for number in range(*block)}
    for number, line in enumerate(page.lines, 1):
        is_break = line.endswith(("  ", "\\ ")) and line.strip()
        if line.endswith((" ", "\t")) and not is_break and number not in code:
            yield _TRAILING_SPACE.at(number, line.rstrip(" \t"))
