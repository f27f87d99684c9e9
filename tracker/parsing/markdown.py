"""GitHub's Markdown as an HTML tree, so that hand-written HTML and Markdown read alike."""

import re
from collections.abc import Callable, Collection, Iterator

from lxml import html
from lxml.html import HtmlElement
from markdown_it import MarkdownIt
from markdown_it.token import Token

from tracker.parsing.text import MAX_TEXT, single_spaced, without_controls

STRUCK = frozenset({"s", "del", "strike"})
# Attributes that ``parse`` adds with ``with_lines``.
_LINE = "data-source-line"
NUMBER = "data-source-number"  # of an item in a numbered list, as it is written
_WITH_LINE = frozenset({"list_item_open", "paragraph_open", "heading_open", "fence"})
_SOURCE_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n|$)")
_LINE_ENDS = frozenset({"br", "p", "div", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6"})

_BLANK_LINE = re.compile(r"\n[ \t]*\r?\n")
_LINE_BREAK = re.compile("\n")
_DELIMITER_ROW = re.compile(r"(?<![^\r\n])[-:| \t>]++(?![^\r\n])")
_SPARE_CELLS = 1000
_ROWS_AT_ONCE = 10_000  # more than an issue can hold
_LONG_TABLE = re.compile(r"^(?P<header>\|.*\n\|[-:| \r]+\n)(?P<rows>(?:\|.*\n)++)", re.MULTILINE)
_RANGE_TILDE = re.compile(r"(?<=[0-9])~(?=[0-9A-Za-z])")
_TILDE_PLACEHOLDER = "\ue000"


def _make_parser(*rules: str) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"breaks": True, "strikethrough_single_tilde": True})
    # Without link definitions, "[报名]: 7" stays text.
    return parser.enable(list(rules)).disable("reference")


_WITHOUT_TABLES = _make_parser("strikethrough")
_WITH_TABLES = _make_parser("strikethrough", "table")


def parse(text: str, *, with_lines: bool = False) -> HtmlElement:
    """Return the root of the HTML tree for this Markdown. ``with_lines`` is needed for ``line_number``."""
    # Two ranges on a line, as in "1~3、5~7", are not struck text.
    text = _RANGE_TILDE.sub(_TILDE_PLACEHOLDER, without_controls(text))
    parser = _parser_for(text)
    rendered: list[str] = []
    for piece in _split_long_tables(text):
        tokens = parser.parse(piece)
        if with_lines and not rendered:  # Only a text that is too long for an issue has a second piece.
            _mark_lines(tokens)
        rendered.append(parser.renderer.render(tokens, parser.options, {}))
    return html.document_fromstring("<body>" + "".join(rendered).replace(_TILDE_PLACEHOLDER, "~"))


def line_number(element: HtmlElement) -> int | None:
    """Return the line on which the element starts, counted from 0. None if it was written in HTML."""
    number = element.get(_LINE, "")
    return int(number) if number.isdecimal() and len(number) < 10 else None


def lines_of(text: str) -> list[str]:
    """Return the lines with their endings, cut where the parser cuts them."""
    return _SOURCE_LINE.findall(text)


def without_tasklist_fences(text: str) -> str:
    """Return the text with blank lines for the fences of ``[tasklist]`` blocks, which hold real lists."""
    if "[tasklist]" not in text:
        return text
    lines = lines_of(text)
    for _kind, numbers in top_blocks(text, "fence"):
        if lines[numbers[0]].strip().lstrip("`~ ") == "[tasklist]":
            for number in (numbers[0], numbers[-1]):
                if lines[number].lstrip().startswith(("```", "~~~")):
                    lines[number] = " \n"
    return "".join(lines)


def top_blocks(text: str, *kinds: str) -> list[tuple[str, range]]:
    """Return the kind and line numbers of each block of these kinds, except within a quote or a list."""
    blocks = []
    for token in _parser_for(text).parse(text):
        if token.level == 0 and token.type in kinds and token.map:
            blocks.append((token.type, range(*token.map)))
    return blocks


def text_of(
    element: HtmlElement,
    without: Collection[str] = (),
    replacement: Callable[[HtmlElement], str | None] | None = None,
) -> str:
    """Return the visible text, with a line for each block. Tags named in ``without`` are left out.

    ``replacement`` returns the text to use for an inner element, or None to use the element's own.
    """
    parts = [element.text or ""]
    for child in element:
        # The tag of an HTML comment is not a string.
        if isinstance(child.tag, str) and child.tag not in without:
            text = replacement(child) if replacement else None
            if text is None:
                text = text_of(child, without, replacement)
            parts.append(text)
            if child.tag in _LINE_ENDS:
                parts.append("\n")
        parts.append(child.tail or "")
    return "".join(parts)


def line_of(element: HtmlElement) -> str:
    """Return the text on one line. Struck text is left out, unless every word is struck."""
    text = text_of(element, without=STRUCK)
    if not re.search(r"\w", text):
        text = text_of(element)
    return single_spaced(text)[:MAX_TEXT]


def link_of(element: HtmlElement) -> str:
    """Return the first web address that the element links to, or an empty string.

    Links on "@ann" and "#12" do not count.
    """
    for link in element.iter("a"):
        url = link.get("href", "")
        if url.startswith(("http://", "https://")) and not link.text_content().startswith(("@", "#")):
            return url
    return ""


def _mark_lines(tokens: list[Token]) -> None:
    for token in tokens:
        if token.type in _WITH_LINE and token.map:
            token.attrSet(_LINE, token.map[0])
            if token.type == "list_item_open" and token.info:
                token.attrSet(NUMBER, token.info)


def _parser_for(text: str) -> MarkdownIt:
    """Return the parser that reads tables, unless the tables would have too many cells.

    The parser fills short rows with empty cells, so a small text could make millions of them.
    """
    if "|" not in text:
        return _WITH_TABLES
    cells = 0
    for block in _BLANK_LINE.split(text):
        widths = [row.count("|") for row in _DELIMITER_ROW.findall(block)]
        if widths:
            height = max(block.count("\n"), block.count("\r")) + 1
            cells += max(widths) * height
    if cells > len(text) + _SPARE_CELLS:
        return _WITHOUT_TABLES
    return _WITH_TABLES


def _split_long_tables(text: str) -> Iterator[str]:
    """Yield the text in pieces. A very long table is cut, and each of its pieces gets the header.

    The parser needs about a hundred times more memory than the text that it is given.
    """
    start = 0
    header = ""
    for table in _LONG_TABLE.finditer(text):
        row_ends = [match.end() for match in _LINE_BREAK.finditer(text, *table.span("rows"))]
        for rows_before_cut in range(_ROWS_AT_ONCE, len(row_ends), _ROWS_AT_ONCE):
            end = row_ends[rows_before_cut - 1]
            yield header + text[start:end]
            start = end
            header = table["header"]
    yield header + text[start:]
