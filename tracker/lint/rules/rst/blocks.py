"""Layout that docutils accepts without a warning, but does not read as the author meant."""

import re
from collections.abc import Iterator

from docutils import nodes

from tracker.lint.findings import Finding, Severity
from tracker.lint.formats import RST
from tracker.lint.formats.page import indent_of
from tracker.lint.formats.rst.inline import Prose
from tracker.lint.formats.rst.reader import RstPage
from tracker.lint.rules import page_rule, register_fault

_JOINS_PARAGRAPH = register_fault(
    "block-layout/joins-paragraph",
    Severity.ERROR,
    "This line is read as part of the paragraph above. Put a blank line before it.",
    "这一行会被当作上一段的文字。请在它前面加一个空行。",
)
_LIST_JOINS_TEXT = register_fault(
    "block-layout/list-joins-text",
    Severity.WARNING,
    "This list is read as part of the text above. Put a blank line before it.",
    "这个列表会被当作上方文字的一部分。请在它前面加一个空行。",
)
_JOINS_BOLD_HEADING = register_fault(
    "block-layout/joins-bold-heading",
    Severity.WARNING,
    "This line joins the bold heading above it. Put a blank line between them.",
    "这一行会与上方的粗体小标题连成一段。请在两者之间加一个空行。",
)
_OVER_INDENTED = register_fault(
    "block-layout/over-indented",
    Severity.WARNING,
    "This line is indented more than the line above, so that line is shown in bold. Use the same indent.",
    "这一行比上一行缩进更多，上一行会因此显示为粗体。请使用相同的缩进。",
)
_WIDE_INDENT = register_fault(
    "block-layout/wide-indent",
    Severity.WARNING,
    "This line is indented with full-width or no-break spaces. Use ordinary ones.",
    "这一行用全角空格或不换行空格缩进。请改用普通空格。",
)
_UNDERLINE_WITHOUT_TITLE = register_fault(
    "heading-underline/underline-without-title",
    Severity.WARNING,
    "This underline has no title directly above it, so it only draws a line. Remove the blank line.",
    "这条装饰线的正上方没有标题，会显示为分隔线。请删去中间的空行。",
)
_EXPLICIT = re.compile(r"\.\. +(?:[\w:-]+::(?: |$)|_.+:(?: |$))")
_ITEM = re.compile(r"(?:[-*+]|\d+\.) +\S")
_UNDERLINE = re.compile(r"([-=:'~^\"+#*])\1{3,}")


@page_rule(RST)
def missing_blank_lines(page: RstPage) -> Iterator[Finding]:
    """Without a blank line above it, a directive, a heading or a list becomes part of the paragraph."""
    for prose in page.prose:
        if "\n" in prose.text:
            yield from _blocks_in_paragraph(page, prose)


def _blocks_in_paragraph(page: RstPage, prose: Prose) -> Iterator[Finding]:
    rows, start = prose.text.split("\n"), page.line_of(prose, 0)
    list_start = _start_of_list(rows)
    for index, row in enumerate(rows[1:], 1):
        line = start + index
        if _EXPLICIT.match(row):
            fault = _JOINS_PARAGRAPH
        elif index > 1 and _UNDERLINE.fullmatch(row):
            fault = _JOINS_PARAGRAPH
            line -= 1  # to the title
        elif index == list_start:
            fault = _LIST_JOINS_TEXT
        elif index == 1 and _is_bold_heading(prose, rows[0]) and not re.match("[a-z(,:*-]", row):
            fault = _JOINS_BOLD_HEADING
        else:
            continue
        is_editable = page.line(line).strip() == rows[line - start] and not _ITEM.match(rows[0])
        yield fault.at(line, f"\n{page.line(line)}" if is_editable else None)


def _start_of_list(rows: list[str]) -> int | None:
    """Return the index of the row where a list seems to start inside a paragraph, if any."""
    items = [index for index, row in enumerate(rows) if index > 0 and _ITEM.match(row)]
    if not items:
        return None
    is_introduced = rows[items[0] - 1].endswith((":", "：", "。"))
    return items[0] if len(items) > 1 or is_introduced else None


def _is_bold_heading(prose: Prose, row: str) -> bool:
    if isinstance(prose.parent, nodes.list_item):
        return False
    return bool(re.fullmatch(r"\*\*[^*]*[^*.。!?]\*\*", row))


@page_rule(RST)
def continuations(page: RstPage) -> Iterator[Finding]:
    """If a sentence continues on a line with a larger indent, docutils reads a term and its definition."""
    for item in page.blocks["definition_list_item"]:
        term, body = item.children[0].astext(), item.children[-1]
        line = (item.line or 0) + 1
        text = page.line(line)
        is_sentence = len(term) > 60 or re.search(r"[，。；]|[,.;]$| - ", term)
        continues = body.astext()[:1].islower() and " " in term and not item.rawsource.startswith("`")
        if not (is_sentence or continues) or not body.children or indent_of(text) == 0:
            continue
        is_in_list = isinstance(item.parent.parent, nodes.list_item)
        if isinstance(body.children[0], nodes.paragraph):
            if is_in_list:
                yield _OVER_INDENTED.at(line)
        elif is_in_list or text.lstrip().startswith(".."):
            yield _LIST_JOINS_TEXT.at(line, f"\n{text}")


@page_rule(RST)
def wide_indents(page: RstPage) -> Iterator[Finding]:
    for found in re.finditer(r"^ *[\u3000\xa0][ \u3000\xa0]*(?=[-*+] |\.\. |:\w+:)", page.text, re.MULTILINE):
        yield _WIDE_INDENT.at(page.text.count("\n", 0, found.start()) + 1)


@page_rule(RST)
def underlines_without_title(page: RstPage) -> Iterator[Finding]:
    for transition in page.blocks["transition"]:
        line = transition.line or 0
        title = page.line(line - 2)
        is_title = re.fullmatch(r"\w[^.,:;!?。，：；]{0,40}", title) and not page.line(line - 3).strip()
        if is_title or page.line(line)[:1] in ":'":
            yield _UNDERLINE_WITHOUT_TITLE.at(line)
