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
    "The {mark} near “{near}” will be shown as plain text. Close the markup, with a space outside each end "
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


class _Mistake(NamedTuple):
    offset: int
    fault: Fault
    mark: str = ""


@page_rule(RST)
def inline_markup(page: RstPage) -> Iterator[Finding]:
    for prose in page.prose:
        if not _MARKUP.search(prose.text):
            continue
        # Keep only the first mistake on each line, since it often causes the others.
        by_line = {page.line_of(prose, mistake.offset): mistake for mistake in reversed(_mistakes(prose))}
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


def _mistakes(prose: Prose) -> list[_Mistake]:
    """Return the mistakes in this text, in the order of their positions."""
    mistakes = [mistake for span in prose.spans if (mistake := _mistake_in_markup(prose.text, *span))]
    # What is left is plain text to docutils, so any markup in it is broken.
    plain = _QUOTED.sub(lambda quoted: " " * len(quoted[0]), masked(prose))
    for found in _LOST_ROLE.finditer(plain):
        role = found["name"] or found["bare"] or found["unquoted"]
        mistakes.append(_Mistake(found.start(), _BROKEN_ROLE, role))
    for found in re.finditer("`+", plain):
        mistakes.append(_Mistake(found.start(), _BROKEN_MARKUP, found[0]))
    for found in _LOST_BOLD.finditer(plain):
        mistakes.append(_Mistake(found.start(), _BROKEN_MARKUP, "**"))
    for found in re.finditer(r"\[[^\[\]]+\]\(https?:", plain):
        mistakes.append(_Mistake(found.start(), _MARKDOWN_LINK))
    return sorted(mistakes)


def _mistake_in_markup(text: str, start: int, end: int, node: nodes.Element) -> _Mistake | None:
    markup = text[start:end]
    if isinstance(node, nodes.problematic):
        is_pair = markup == "**" and "**" in text[end:].replace(" **k", "")
        return _Mistake(start, _BROKEN_MARKUP if "`" in markup or is_pair else _UNCLOSED_MARKUP, markup[:2])
    # Unclosed markup can be closed by the end of later markup. It then takes in all the words between.
    if isinstance(node, nodes.literal) and re.search(r"[^`]``[^`]", markup[2:-2]) and markup.count("``") % 2:
        return _Mistake(start, _BROKEN_MARKUP, "``")
    if isinstance(node, nodes.literal) and re.search(r"[^`\s]``\w.*\s``[^`]", markup[2:-2]):
        return _Mistake(start, _BROKEN_MARKUP, "``")
    if isinstance(node, nodes.strong) and re.search(r"[^*\\]\*\*.*[^*\\]\*\*", markup[2:-2]):
        return _Mistake(start, _BROKEN_MARKUP, "**")
    if isinstance(node, interpreted | nodes.reference) and re.search(
        r"`.*[^\\]`.*[^!-~].*`", markup, re.DOTALL
    ):
        return _Mistake(start, _BROKEN_MARKUP, "`")
    if isinstance(node, interpreted) and node["role"] != "literal" and markup.endswith("``"):
        return _Mistake(start, _BROKEN_MARKUP, "`")
    lost_address = re.search(r"<(?:https?://|\.+/)[^<>]+> ?`", markup)
    if lost_address and (node.get("role") == "" or "refname" in node or node.get("anonymous")):
        return _Mistake(start, _BROKEN_LINK)
    return None


def _repaired_line(page: RstPage, prose: Prose, line: int, start: int) -> str | None:
    """Return the line with its marks paired from left to right, or None if that leaves a mistake."""
    row = prose.text[start:].partition("\n")[0]
    column = page.column_of(line, row)
    spans_lines = any("\n" in prose.text[span.start : span.end] for span in prose.spans)
    if column is None or spans_lines or any(map(_may_be_unrelated, _PAIR.finditer(row))):
        return None
    repaired = _PAIR.sub(_respaced, row)
    if repaired == row or _mistakes(read_prose(repaired)):
        return None
    return page.line(line)[:column] + repaired + page.line(line)[column + len(row) :]


def _may_be_unrelated(pair: re.Match[str]) -> bool:
    """Return whether the two marks may not be a pair, as in "**kwargs or **options"."""
    before, after = pair.string[pair.start() - 1 : pair.start()], pair.string[pair.end() : pair.end() + 1]
    touches_word = re.search(r"\w", before + after, re.ASCII)
    if not touches_word:
        return False
    if pair["literal"]:
        inner = pair["literal"]
    elif pair["role"] or pair["other"]:
        inner = pair["text"]
    else:
        return True
    return inner != inner.strip()


def _respaced(pair: re.Match[str]) -> str:
    """Return the markup with no space inside its marks, and a space outside where docutils needs one."""
    if pair["literal"]:
        markup = f"``{pair['literal'].strip()}``"
    elif pair["bold"]:
        markup = f"**{pair['bold'].strip()}**"
    else:
        role, text = pair["role"] or pair["other"], pair["text"].strip()
        if pair["link"]:
            text = re.sub(r"(?<=\S)<(?=[^<]*>$)", " <", text)
        markup = f"`{text}`{pair['link'] or ''}"
        if role:
            markup = f":{role}:{markup}"
    before, after = pair.string[pair.start() - 1 : pair.start()], pair.string[pair.end() : pair.end() + 1]
    if not _is_markup(f"{before}``x``"):
        markup = f" {markup}"
    if not _is_markup(f"``x``{after}"):
        is_plural = re.match(r"s\b", pair.string[pair.end() :], re.ASCII)
        markup += "\\ " if is_plural else " "  # An escaped space is not shown.
    return markup


def _is_markup(text: str) -> bool:
    return [span.node.astext() for span in read_prose(text).spans] == ["x"]
