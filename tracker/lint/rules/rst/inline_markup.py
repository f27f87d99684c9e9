"""Inline markup that docutils could not close, and markup that it took for plain text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from docutils import nodes

from tracker.lint.findings import Fault, Finding, Severity
from tracker.lint.formats import RST
from tracker.lint.formats.page import MASK
from tracker.lint.formats.rst.inline import Prose, interpreted, read_prose
from tracker.lint.formats.rst.reader import RstPage, masked
from tracker.lint.rules import page_rule, register_fault

_BROKEN_MARKUP = register_fault(
    "inline-markup/broken-markup",
    Severity.ERROR,
    "The {mark} near “{near}” will show as it is typed. Close the markup, with a space outside each end "
    "and none inside.",
    "“{near}”附近的 {mark} 会原样显示。请闭合标记，在两端外侧各留一个空格，内侧不留空格。",
)
_UNCLOSED_MARKUP = register_fault(
    "inline-markup/unclosed-markup",
    Severity.WARNING,
    "The {mark} near “{near}” opens markup that is never closed. Close it, or put the text in ``…``.",
    "“{near}”附近的 {mark} 开始了一个没有闭合的标记。请闭合它，或把这段文字放进 ``…``。",
)
_BROKEN_ROLE = register_fault(
    "inline-markup/broken-role",
    Severity.ERROR,
    "“{near}” is not read as a role. Write :{mark}:`…`, with a space before it and none after the colon.",
    "“{near}”不会被识别为角色。请写成 :{mark}:`…`，前面留一个空格，冒号后不留空格。",
)
_BROKEN_LINK = register_fault(
    "inline-markup/broken-link",
    Severity.ERROR,
    "“{near}” will not become a link. Write `text <address>`_, with a space before < and a final _.",
    "“{near}”不会成为链接。请写成 `文字 <地址>`_，< 之前要有空格，末尾要有下划线。",
)
_MARKDOWN_LINK = register_fault(
    "inline-markup/markdown-link",
    Severity.WARNING,
    "“{near}” is a Markdown link. In reStructuredText, write `text <address>`_.",
    "“{near}”是 Markdown 的链接写法。在 reStructuredText 中请写成 `文字 <地址>`_。",
)

_UNDERSCORE_IN_TITLE = register_fault(
    "inline-markup/underscore-in-title",
    Severity.ERROR,
    "The final underscore turns this title into a link, and is not shown. Write {name}\\_.",
    "末尾的下划线会使标题变成链接，并且不会显示。请写成 {name}\\_。",
)

_ROLES = "ref|doc|math|code|attr|class|func|meth|mod|data|exc|obj|term|download|numref|file|sub|sup|MATH"
_MARKUP = re.compile(r"[`*|]|\]\(|:\w+:", re.ASCII)
_LOST_ROLE = re.compile(
    rf"(?<![a-z0-9{MASK}])(?:[:：] ?(?P<name>{_ROLES}) ?[:：]? *|(?P<bare>{_ROLES})[:：])(?=`|{MASK})"
    rf"|(?<![a-z0-9]):(?P<unquoted>{_ROLES}):(?=[a-z_]| \w+_)"
)
_QUOTED = re.compile(r"""\\.|(["'“‘(（])(?:`+|\*+)["'”’)）]""")
_LOST_BOLD = re.compile(r"(?<![A-Za-z0-9)\]*/])\*\*(?=\S)[^*\n]+\*\*|\*\*[^*\n]*[^\s*]\*\*(?![A-Za-z0-9(*/])")
_PAIR = re.compile(
    rf"``(?P<literal>[^`]+)``|\*\*(?P<bold>[^*`]+)\*\*"
    rf"|(?:[:：] ?(?P<role>{_ROLES}) ?[:：]? *|:(?P<other>[a-z:-]+):)?`(?P<text>[^`]+)`(?P<link>__?)?"
)


class _Slip(NamedTuple):
    offset: int
    fault: Fault
    mark: str = ""


@page_rule(RST)
def inline_markup(page: RstPage) -> Iterator[Finding]:
    for prose in page.prose:
        if not _MARKUP.search(prose.text):
            continue
        # Later slips on a line often only follow from its first.
        by_line = {page.line_of(prose, slip.offset): slip for slip in reversed(_slips(prose))}
        for line, (offset, fault, mark) in by_line.items():
            start = prose.text.rfind("\n", 0, offset) + 1
            near = prose.text[max(start, offset - 8) : offset + 24].partition("\n")[0].strip()
            yield fault.at(line, _repaired_line(page, prose, line, start), mark=mark, near=near)


@page_rule(RST)
def titles(page: RstPage) -> Iterator[Finding]:
    for line, _ in page.outline.headings:
        title = page.line(line).rstrip()
        name = re.search(r"[\w.]*[^\W_](?=_$)", title)
        if name and not page.document.nametypes.get(name[0].lower()):
            yield _UNDERSCORE_IN_TITLE.at(line, f"{title[:-1]}\\_", name=name[0])


def _slips(prose: Prose) -> list[_Slip]:
    slips = [slip for span in prose.spans if (slip := _slip_within(prose.text, *span))]
    plain = _QUOTED.sub(lambda quoted: " " * len(quoted[0]), masked(prose))
    slips += [
        _Slip(found.start(), _BROKEN_ROLE, found[found.lastgroup or 0])
        for found in _LOST_ROLE.finditer(plain)
    ]
    slips += [_Slip(found.start(), _BROKEN_MARKUP, found[0]) for found in re.finditer("`+", plain)]
    slips += [_Slip(found.start(), _BROKEN_MARKUP, "**") for found in _LOST_BOLD.finditer(plain)]
    slips += [_Slip(found.start(), _MARKDOWN_LINK) for found in re.finditer(r"\[[^\[\]]+\]\(https?:", plain)]
    return sorted(slips)


def _slip_within(text: str, start: int, end: int, node: nodes.Element) -> _Slip | None:
    source = text[start:end]
    if isinstance(node, nodes.problematic):
        is_pair = source == "**" and "**" in text[end:].replace(" **k", "")
        return _Slip(start, _BROKEN_MARKUP if "`" in source or is_pair else _UNCLOSED_MARKUP, source[:2])
    # A later pair closes an earlier one that failed to, and swallows the words between.
    if isinstance(node, nodes.literal) and re.search(r"[^`]``[^`]", source[2:-2]) and source.count("``") % 2:
        return _Slip(start, _BROKEN_MARKUP, "``")
    if isinstance(node, nodes.literal) and re.search(r"[^`\s]``\w.*\s``[^`]", source[2:-2]):
        return _Slip(start, _BROKEN_MARKUP, "``")
    if isinstance(node, nodes.strong) and re.search(r"[^*\\]\*\*.*[^*\\]\*\*", source[2:-2]):
        return _Slip(start, _BROKEN_MARKUP, "**")
    if isinstance(node, interpreted | nodes.reference) and re.search(
        r"`.*[^\\]`.*[^!-~].*`", source, re.DOTALL
    ):
        return _Slip(start, _BROKEN_MARKUP, "`")
    if isinstance(node, interpreted) and node["role"] != "literal" and source.endswith("``"):
        return _Slip(start, _BROKEN_MARKUP, "`")
    lost_address = re.search(r"<(?:https?://|\.+/)[^<>]+> ?`", source)
    if lost_address and (node.get("role") == "" or "refname" in node or node.get("anonymous")):
        return _Slip(start, _BROKEN_LINK)
    return None


def _repaired_line(page: RstPage, prose: Prose, line: int, start: int) -> str | None:
    """Pair the delimiters from left to right, and offer the result if docutils then reads it cleanly."""
    row = prose.text[start:].partition("\n")[0]
    column = page.column_of(line, row)
    spans_lines = any("\n" in prose.text[span.start : span.end] for span in prose.spans)
    if column is None or spans_lines or any(map(_may_be_unrelated, _PAIR.finditer(row))):
        return None
    repaired = _PAIR.sub(_respaced, row)
    if repaired == row or _slips(read_prose(repaired)):
        return None
    return page.line(line)[:column] + repaired + page.line(line)[column + len(row) :]


def _may_be_unrelated(pair: re.Match[str]) -> bool:
    """In "**kwargs or **options" the second mark opens a word, and closes nothing."""
    before, after = pair.string[pair.start() - 1 : pair.start()], pair.string[pair.end() : pair.end() + 1]
    touches_word = re.search(r"\w", before + after, re.ASCII)
    inner = pair["literal"] or ((pair["role"] or pair["other"]) and pair["text"])
    return bool(touches_word and (not inner or inner != inner.strip()))


def _respaced(pair: re.Match[str]) -> str:
    if pair["literal"]:
        markup = f"``{pair['literal'].strip()}``"
    elif pair["bold"]:
        markup = f"**{pair['bold'].strip()}**"
    else:
        role, text = pair["role"] or pair["other"], pair["text"].strip()
        if pair["link"]:
            text = re.sub(r"(?<=\S)<(?=[^<]*>$)", " <", text)
        markup = f"{f':{role}:' if role else ''}`{text}`{pair['link'] or ''}"
    before, after = pair.string[pair.start() - 1 : pair.start()], pair.string[pair.end() : pair.end() + 1]
    starts, ends = (_is_markup(text) for text in (f"{before}``x``", f"``x``{after}"))
    gap = "\\ " if re.match(r"s\b", pair.string[pair.end() :], re.ASCII) else " "  # a plural
    return f"{'' if starts else ' '}{markup}{'' if ends else gap}"


def _is_markup(text: str) -> bool:
    return [span.node.astext() for span in read_prose(text).spans] == ["x"]
