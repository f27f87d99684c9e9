"""House style for Chinese prose."""

import re
from collections.abc import Callable, Iterator

from tracker.lint.findings import Fault, Finding, Severity
from tracker.lint.formats.page import MASK, Page, ParameterItem, ProseLine

_SPACING = Fault(
    "cjk-spacing",
    Severity.STYLE,
    "Put a space between Chinese and Latin letters or digits, as in “{near}”.",
    "请在中文与英文或数字之间加空格，如“{near}”处。",
)
_MARK = Fault(
    "punctuation",
    Severity.STYLE,
    "Write a full-width mark in Chinese text, as in “{near}”.",
    "中文句子中请使用全角标点，如“{near}”处。",
)
_MIXED = Fault(
    "punctuation",
    Severity.STYLE,
    "This list mixes separators near “{near}”. Use one kind throughout.",
    "“{near}”附近的列举混用了不同的分隔符。请统一。",
)
_NO_STOP = Fault("punctuation", Severity.STYLE, "End this entry with 。", "请在这一条的末尾加上句号。")

# A class this wide takes milliseconds to compile, so the patterns see every Chinese character as 中.
_HAN = re.compile("[\u4e00-\u9fff]+")
_TOUCHING = re.compile(r"(?<=[A-Za-z0-9])(?=中)|(?<=中)(?=[A-Za-z0-9])")
_ASCII_MARK = re.compile(
    r"[,;:](?:(?<=中.)(?![:/]|[a-z]+:) *|(?<![:,;].) *(?=中))|[.?!](?<=中.)(?<!^中.)(?: +|$|(?=中))"
    r"|\.(?<=[A-Za-z]\d\d\.) +(?=\w+ 中)"
)
_MIXED_LIST = re.compile(
    r"[a-z]\w*, ?[a-z]\w*[，、][a-z]\w*[，、。]|[，、][a-z]\w*[，、][a-z]\w*, ?[a-z]", re.ASCII
)
_FULL_WIDTH = str.maketrans(",;:.?!", "，；：。？！")
_PATH = re.compile(r"[\w.-]*/[\w./-]*\.[a-z]{2,4}\b")


def house_style(page: Page) -> Iterator[Finding]:
    items = {item.line: item for found in page.outline.parameter_lists for item in found.items}
    for words in page.prose_lines:
        text, has_chinese = _HAN.subn(lambda run: "中" * len(run[0]), words.text)
        if has_chinese:
            text = _PATH.sub(lambda path: MASK * len(path[0]), text) if "/" in text else text
            yield from _spacing(page, words, text)
            yield from _punctuation(page, words, text, items.get(words.line))


def _spacing(page: Page, words: ProseLine, text: str) -> Iterator[Finding]:
    gaps = list(_TOUCHING.finditer(text))
    # The project's own hook has these comments.
    is_skipped = "dochooks: skip-line" in page.line(words.line) or "skip-next-line" in page.line(
        words.line - 1
    )
    if gaps and not is_skipped:
        yield _edited(_SPACING, page, words, gaps, lambda _: " ")


def _punctuation(page: Page, words: ProseLine, text: str, item: ParameterItem | None) -> Iterator[Finding]:
    if text.endswith(":") and page.line(words.line).rstrip().endswith("::"):
        text = text[:-1] + MASK  # It opens a literal block.
    # Entries have their own rule for what stands before the description.
    start = max(len(text) - len(item.description), 0) if item else 0
    if marks := [mark for mark in _ASCII_MARK.finditer(text, start) if not _in_brackets(mark)]:
        yield _edited(_MARK, page, words, marks, lambda mark: mark.rstrip().translate(_FULL_WIDTH))
    elif "," in text and (mixed := _MIXED_LIST.search(text, start)):
        yield _MIXED.at(words.line, near=mixed[0])
    elif item and page.line(words.line).endswith(item.description) and text[-1].isalnum():
        yield _NO_STOP.at(words.line, f"{page.line(words.line)}。")


def _in_brackets(mark: re.Match[str]) -> bool:
    """Shapes, calls and quotations keep their own marks."""
    before = mark.string[: mark.start()]
    return sum(map(before.count, "([{")) > sum(map(before.count, ")]}")) or before.count('"') % 2 == 1


def _edited(
    fault: Fault, page: Page, words: ProseLine, places: list[re.Match[str]], new: Callable[[str], str]
) -> Finding:
    line, fix = page.line(words.line), None
    if words.column is not None:
        for place in reversed(places):
            line = line[: words.column + place.start()] + new(place[0]) + line[words.column + place.end() :]
        fix = line
    near = words.text[max(places[0].start() - 6, 0) : places[0].end() + 6]
    return fault.at(words.line, fix, near=re.sub(f"{MASK}+", "…", near).strip())
