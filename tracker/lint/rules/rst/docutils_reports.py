"""Turns docutils' own warnings and errors into findings that say what to do."""

import re
from collections.abc import Iterator

from docutils.utils import column_width

from tracker.lint.findings import Finding, Fix, Severity
from tracker.lint.formats import RST
from tracker.lint.formats.page import indent_of
from tracker.lint.formats.rst.directives import KNOWN, PYTHON_OBJECTS
from tracker.lint.formats.rst.reader import RstPage
from tracker.lint.rules import page_rule, register_fault
from tracker.lint.rules.spelling import misspelt

_WARNING_LEVEL = 2
_SHORT_UNDERLINE = register_fault(
    "heading-underline/short-underline",
    Severity.STYLE,
    "This line is shorter than its heading. Make it longer. A Chinese character is two columns wide.",
    "标题的装饰线比标题短。请加长，一个汉字按两个字符计。",
)
_UNEXPECTED_INDENT = register_fault(
    "block-layout/unexpected-indent",
    Severity.ERROR,
    "This line is indented without a blank line above it. Add one, or align it with the text above.",
    "这一行有缩进，但上方没有空行。请加一个空行，或与上文对齐。",
)
_UNEXPECTED_UNINDENT = register_fault(
    "block-layout/unexpected-unindent",
    Severity.WARNING,
    "The block above ends without a blank line. Add one, or indent this line to continue the block.",
    "上方的内容块结束后没有空行。请加一个空行；如果是续行，请缩进。",
)
_NO_BLANK_LINE = register_fault(
    "block-layout/no-blank-line",
    Severity.STYLE,
    "Put a blank line between this and the block above.",
    "请在这一行与上方的内容块之间加一个空行。",
)
_MISSPELT_DIRECTIVE = register_fault(
    "directive-syntax/misspelt-directive",
    Severity.WARNING,
    "Sphinx has no directive “{name}”. Did you mean {known}?",
    "Sphinx 没有“{name}”指令。是否应为 {known}？",
)
_REPORTS = {
    r'Content block expected for the "(?P<name>.*)" directive': register_fault(
        "block-layout/empty-directive",
        Severity.ERROR,
        "The {name} directive has no content. Indent the text that belongs to it, after a blank line.",
        "{name} 指令没有内容。请在空行之后缩进属于它的文字。",
    ),
    r"Literal block expected": register_fault(
        "block-layout/no-literal-block",
        Severity.WARNING,
        "The :: above starts a code block, but no indented text follows. Indent it, or write one colon.",
        "上方的 :: 表示代码块开始，但后面没有缩进的内容。请缩进代码块，或只写一个冒号。",
    ),
    r'Error in "(?P<name>.*)" directive: (?:maximum \d+ argument|invalid option block)': register_fault(
        "block-layout/content-as-arguments",
        Severity.ERROR,
        "The content of the {name} directive is read as its arguments. Put a blank line before it.",
        "{name} 指令把内容当成了参数。请在内容之前加一个空行。",
    ),
    r"Unexpected section title": register_fault(
        "block-layout/indented-heading",
        Severity.ERROR,
        "A heading or a dividing line cannot be inside an indented block. Remove its indent.",
        "标题或分隔线不能位于缩进的内容块中。请顶格书写。",
    ),
    r"Inconsistent title style|A level \d+ section cannot": register_fault(
        "heading-underline/skipped-level",
        Severity.ERROR,
        "This heading skips a level. Underline it with the character that this page uses for its level.",
        "这个标题跳过了一级。请改用本页同级标题所用的装饰符号。",
    ),
    r"Missing matching underline|(?:Incomplete|Invalid) section title"
    r"|Title overline & underline": register_fault(
        "heading-underline/stray-line",
        Severity.ERROR,
        "This line does not make a heading. Put the title directly above it, or make it the same as "
        "the line over the title.",
        "这条装饰线没有对应的标题。请把标题紧贴在它上方，或使上下两条线一致。",
    ),
    r"malformed hyperlink target": register_fault(
        "directive-syntax/malformed-target",
        Severity.ERROR,
        "This target is read as a comment. Write “.. _name:” or “.. _name: address”, with an ASCII colon.",
        "这个链接目标会被当作注释。请写成“.. _名称:”或“.. _名称: 地址”，并使用半角冒号。",
    ),
    r'Duplicate explicit target name: "(?P<name>.*)"': register_fault(
        "label-wrong/duplicate-target",
        Severity.WARNING,
        "This page defines the target “{name}” twice. Rename one.",
        "本页两次定义了目标“{name}”。请改掉其中一个。",
    ),
    r"Malformed table": register_fault(
        "block-layout/malformed-table",
        Severity.ERROR,
        "This table cannot be read. Align every row with its borders. "
        "A Chinese character is two columns wide.",
        "无法解析这个表格。请使每一行与边框对齐，一个汉字按两个字符计。",
    ),
}
_OTHER_REPORT = register_fault(
    "block-layout/other-report",
    Severity.ERROR,
    "docutils cannot read this: {reason}",
    "docutils 无法解析此处：{reason}",
)
_OTHER_DIRECTIVE_REPORT = register_fault(
    "directive-syntax/other-report", Severity.ERROR, *_OTHER_REPORT.message
)
_DOUBLE_UNDERSCORE = register_fault(
    "label-wrong/double-underscore",
    Severity.ERROR,
    "A label must start with exactly one underscore. Write “.. _name:”.",
    "标签开头必须恰好有一个下划线。请写成“.. _名称:”。",
)
_OBJECT = re.compile(rf"\s*\.\. +(?:py:)?(?:{'|'.join(PYTHON_OBJECTS)})::", re.IGNORECASE)


@page_rule(RST)
def parser_reports(page: RstPage) -> Iterator[Finding]:
    for report in page.document.parse_messages:
        reason = " ".join(report.children[0].astext().split())
        if report["level"] >= _WARNING_LEVEL or reason.startswith("Possible title underline"):
            line = min(report.get("line") or 1, len(page.lines))
            yield from _explained(page, line, reason, report["level"])


def _explained(page: RstPage, line: int, reason: str, level: int) -> Iterator[Finding]:
    text = page.line(line)
    if re.match(r"Inline \w+|Multiple roles|Mismatch: both", reason):
        return  # inline_markup.py reports these, on the exact line.
    if page.outline.includes and reason.startswith("Inconsistent title style"):
        return  # The included text may hold the level between.
    if name := re.match(r'Unknown directive type "(.*)"', reason):
        if known := misspelt(name[1].lower(), KNOWN):
            yield _MISSPELT_DIRECTIVE.at(line, name=name[1], known=known)
    elif reason.startswith("Title underline"):
        yield _SHORT_UNDERLINE.at(line, _lengthened(text, page.line(line - 1)))
    elif reason.startswith("Possible title underline"):
        # A short underline of under four characters makes no heading at all. It may not be meant as one.
        if re.fullmatch(r"([-=~^#*+'])\1+|:::", text.rstrip()):
            yield _SHORT_UNDERLINE.as_warning().at(line, _lengthened(text, page.line(line - 1)))
    elif reason.startswith("Title overline too short"):
        title = page.line(line + 1)
        overline = _lengthened(text, title)
        yield _SHORT_UNDERLINE.at(line, Fix(line, line + 2, (overline, title, overline)))
    elif reason.startswith("Unexpected indentation"):
        # Docutils names the paragraph's last line in some blocks, and the indented one in others.
        indent = indent_of(text)
        if indent_of(page.line(line - 1)) == indent and indent_of(page.line(line + 1)) > indent:
            line += 1
        yield _UNEXPECTED_INDENT.at(line)
    elif "ends without a blank line" in reason:
        if _OBJECT.match(page.line(line - 1)):
            return  # Docutils warns about text directly after a signature, but renders it well.
        if _starts_a_block(page, line):
            yield _NO_BLANK_LINE.at(line, f"\n{text}")
        else:
            yield _UNEXPECTED_UNINDENT.at(line)
    elif re.match(r"\s*\.\. +__", text):
        yield _DOUBLE_UNDERSCORE.at(line, re.sub("__+", "_", text, count=1))
    else:
        yield _from_reason(line, text, reason, level)


def _from_reason(line: int, text: str, reason: str, level: int) -> Finding:
    """Return the finding that ``_REPORTS`` has for this reason, or else one that quotes docutils."""
    for pattern, fault in _REPORTS.items():
        if match := re.match(pattern, reason):
            fix = None
            if re.match(r"\s*\.\. _.*：", text):  # a target with a full-width colon
                fix = re.sub(r"\s*：\s*", ": ", text, count=1).rstrip()
            return fault.at(line, fix, **match.groupdict())
    fault = _OTHER_DIRECTIVE_REPORT if "directive" in reason else _OTHER_REPORT
    return fault.warning_if(level == _WARNING_LEVEL).at(line, reason=reason)


def _lengthened(old: str, title: str) -> str:
    """Return the underline ``old``, made at least as wide as the title."""
    return old[: indent_of(old)] + old.strip()[:1] * max(column_width(title.rstrip()), len(old.strip()))


def _starts_a_block(page: RstPage, line: int) -> bool:
    """Return whether a directive or a heading starts here. If so, only a blank line is missing."""
    is_heading = any(heading.line == line for heading in page.outline.headings)
    return is_heading or page.line(line).lstrip().startswith(".. ")
