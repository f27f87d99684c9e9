"""GitHub's Markdown as an HTML tree, so that hand-written HTML and Markdown read alike."""

import re
from collections.abc import Callable, Collection, Iterator

from lxml import html
from lxml.html import HtmlElement
from markdown_it import MarkdownIt

from tracker.parsing.text import MAX_TEXT, without_controls

STRUCK = frozenset({"s", "del", "strike"})
_LINE_ENDS = frozenset({"br", "p", "div", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6"})

# Without link definitions, "[报名]: 7" stays text.
_WITHOUT_TABLES, _WITH_TABLES = (
    MarkdownIt("commonmark", {"breaks": True, "strikethrough_single_tilde": True})
    .enable(rules)
    .disable("reference")
    for rules in (["strikethrough"], ["strikethrough", "table"])
)
_BLANK_LINE = re.compile(r"\n[ \t]*\r?\n")
_DELIMITER_ROW = re.compile(r"(?<![^\r\n])[-:| \t>]++(?![^\r\n])")
_SPARE_CELLS = 1000
_ROWS_AT_ONCE = 10_000  # more than an issue can hold
_LONG_TABLE = re.compile(r"^(?P<header>\|.*\n\|[-:| \r]+\n)(?P<rows>(?:\|.*\n)++)", re.MULTILINE)
_RANGE_TILDE = re.compile(r"(?<=[0-9])~(?=[0-9A-Za-z])")
_STAND_IN = "\ue000"


def parse(text: str) -> HtmlElement:
    # Two ranges on a line, as in "1~3、5~7", are not struck text.
    text = _RANGE_TILDE.sub(_STAND_IN, without_controls(text))
    rendered = "".join(map(_parser_for(text).render, _pieces(text)))
    return html.document_fromstring("<body>" + rendered.replace(_STAND_IN, "~"))


def _parser_for(text: str) -> MarkdownIt:
    """Short rows are filled up with cells, so a small text could ask for millions. Then no table is read."""
    cells = 0
    for block in _BLANK_LINE.split(text) if "|" in text else ():
        if widths := [row.count("|") for row in _DELIMITER_ROW.findall(block)]:
            cells += max(widths) * (max(block.count("\n"), block.count("\r")) + 1)
    return _WITH_TABLES if cells <= len(text) + _SPARE_CELLS else _WITHOUT_TABLES


def _pieces(text: str) -> Iterator[str]:
    """A very long table as several, because the parser holds a hundred times its text in memory."""
    start, header = 0, ""
    for table in _LONG_TABLE.finditer(text):
        row_ends = [row.end() for row in re.compile("\n").finditer(text, *table.span("rows"))]
        for end in row_ends[_ROWS_AT_ONCE - 1 : -1 : _ROWS_AT_ONCE]:
            yield header + text[start:end]
            start, header = end, table["header"]
    yield header + text[start:]


def top_blocks(text: str, *kinds: str) -> list[tuple[str, range]]:
    """The lines of each block of these kinds that stands in no quote or list."""
    tokens = (token for token in _parser_for(text).parse(text) if token.level == 0 and token.type in kinds)
    return [(token.type, range(*token.map)) for token in tokens if token.map]


def text_of(
    element: HtmlElement,
    without: Collection[str] = (),
    spell: Callable[[HtmlElement], str | None] = lambda element: None,
) -> str:
    """The visible text, a line for each block. ``spell`` may stand in for an element's text."""
    parts = [element.text or ""]
    for child in element:
        if isinstance(child.tag, str) and child.tag not in without:
            spelling = spell(child)
            parts.append(text_of(child, without, spell) if spelling is None else spelling)
            if child.tag in _LINE_ENDS:
                parts.append("\n")
        parts.append(child.tail or "")
    return "".join(parts)


def line_of(element: HtmlElement) -> str:
    """What stands, or all of it when everything is struck."""
    standing = text_of(element, without=STRUCK)
    return " ".join((standing if re.search(r"\w", standing) else text_of(element)).split())[:MAX_TEXT]


def link_of(element: HtmlElement) -> str:
    links = (
        link.get("href", "") for link in element.iter("a") if not link.text_content().startswith(("@", "#"))
    )
    return next((url for url in links if re.match(r"https?://", url)), "")
