"""House style for Chinese prose."""

import re
from collections.abc import Callable, Iterator

from tracker.lint.findings import Fault, Finding, Severity
from tracker.lint.formats.page import MASK, Page, ParameterItem, ProseLine
from tracker.lint.rules import page_rule, register_fault

_MISSING_SPACE = register_fault(
    "cjk-spacing/missing-space",
    Severity.STYLE,
    "Put a space between Chinese and Latin letters or digits, near “{near}”.",
    "请在中文与英文或数字之间加空格，如“{near}”处。",
    opt_in=True,
)
_ASCII_MARK = register_fault(
    "punctuation/ascii-mark",
    Severity.STYLE,
    "Use full-width punctuation in Chinese text, near “{near}”.",
    "中文句子中请使用全角标点，如“{near}”处。",
    opt_in=True,
)
_MIXED_SEPARATORS = register_fault(
    "punctuation/mixed-separators",
    Severity.STYLE,
    "This list mixes separators near “{near}”. Use one kind throughout.",
    "“{near}”附近的列举混用了不同的分隔符。请统一。",
    opt_in=True,
)
_NO_FULL_STOP = register_fault(
    "punctuation/no-full-stop",
    Severity.STYLE,
    "End this entry with 。",
    "请在这一条的末尾加上句号。",
    opt_in=True,
)

# This range takes milliseconds to compile. So we replace every Chinese character by 中, and match that.
_HAN = re.compile("[\u4e00-\u9fff]+")
_TOUCHING = re.compile(r"(?<=[A-Za-z0-9])(?=中)|(?<=中)(?=[A-Za-z0-9])")
_MARK_IN_CHINESE = re.compile(
    r"[,;:](?:(?<=中.)(?![:/]|[a-z]+:) *|(?<![:,;].) *(?=中))|[.?!](?<=中.)(?<!^中.)(?: +|$|(?=中))"
    r"|\.(?<=[A-Za-z]\d\d\.) +(?=\w+ 中)"
)
_MIXED_LIST = re.compile(
    r"[a-z]\w*, ?[a-z]\w*[，、][a-z]\w*[，、。]|[，、][a-z]\w*[，、][a-z]\w*, ?[a-z]", re.ASCII
)
_FULL_WIDTH = str.maketrans(",;:.?!", "，；：。？！")
_PATH = re.compile(r"[\w.-]*/[\w./-]*\.[a-z]{2,4}\b")


@page_rule()
def house_style(page: Page) -> Iterator[Finding]:
    items = {item.line: item for found in page.outline.parameter_lists for item in found.items}
    for prose in page.prose_lines:
        text, has_chinese = _HAN.subn(lambda run: "中" * len(run[0]), prose.text)
        if has_chinese:
            if "/" in text:
                text = _PATH.sub(lambda path: MASK * len(path[0]), text)
            yield from _spacing(page, prose, text)
            yield from _punctuation(page, prose, text, items.get(prose.line))


def _spacing(page: Page, prose: ProseLine, text: str) -> Iterator[Finding]:
    gaps = list(_TOUCHING.finditer(text))
    # PaddlePaddle's own pre-commit hook is turned off with these comments.
    line, line_above = page.line(prose.line), page.line(prose.line - 1)
    is_skipped = "dochooks: skip-line" in line or "skip-next-line" in line_above
    if gaps and not is_skipped:
        yield _edited(_MISSING_SPACE, page, prose, gaps, lambda _: " ")


def _punctuation(page: Page, prose: ProseLine, text: str, item: ParameterItem | None) -> Iterator[Finding]:
    if text.endswith(":") and page.line(prose.line).rstrip().endswith("::"):
        text = text[:-1] + MASK  # It opens a literal block.
    # In a parameter list, param-format checks the part before the description.
    start = max(len(text) - len(item.description), 0) if item else 0
    if marks := [mark for mark in _MARK_IN_CHINESE.finditer(text, start) if not _in_brackets(mark)]:
        yield _edited(_ASCII_MARK, page, prose, marks, lambda mark: mark.rstrip().translate(_FULL_WIDTH))
    elif "," in text and (mixed := _MIXED_LIST.search(text, start)):
        yield _MIXED_SEPARATORS.at(prose.line, near=mixed[0])
    elif item and page.line(prose.line).endswith(item.description) and text[-1].isalnum():
        yield _NO_FULL_STOP.at(prose.line, f"{page.line(prose.line)}。")


def _in_brackets(mark: re.Match[str]) -> bool:
    """Return whether the mark is in brackets or quotes. Shapes, calls and quotations keep ASCII marks."""
    before = mark.string[: mark.start()]
    opened = sum(before.count(bracket) for bracket in "([{")
    closed = sum(before.count(bracket) for bracket in ")]}")
    return opened > closed or before.count('"') % 2 == 1


def _edited(
    fault: Fault, page: Page, prose: ProseLine, places: list[re.Match[str]], new: Callable[[str], str]
) -> Finding:
    """Return a finding whose fix replaces the text at each of the places by ``new(text)``."""
    line, fix = page.line(prose.line), None
    if prose.column is not None:
        for place in reversed(places):
            line = line[: prose.column + place.start()] + new(place[0]) + line[prose.column + place.end() :]
        fix = line
    near = prose.text[max(places[0].start() - 6, 0) : places[0].end() + 6]
    return fault.at(prose.line, fix, near=re.sub(f"{MASK}+", "…", near).strip())
