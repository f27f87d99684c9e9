import re
from collections.abc import Iterator

from tracker.lint.findings import Finding, Message, Severity
from tracker.lint.profiles import Profile
from tracker.lint.rst import Page

_WARNING_LEVEL = 2
# An extension or the project's configuration may define these, and Sphinx may read the file.
_NOT_THE_AUTHORS_FAULT = re.compile(
    r"Unknown (?:directive type|interpreted text role)|Undefined substitution|File and URL access"
)
_UNCLOSED = Message(
    "Inline markup that starts with {mark} is never closed. Close it, and put a space outside each end.",
    "以 {mark} 开始的行内标记没有闭合。请补上结束标记，并在标记两端的外侧各留一个空格。",
)
_KNOWN = [
    (r"Inline literal start", "inline-markup", Severity.ERROR, _UNCLOSED.format(mark="``")),
    (r"Inline strong start", "inline-markup", Severity.ERROR, _UNCLOSED.format(mark="**")),
    (r"Inline emphasis start", "inline-markup", Severity.WARNING, _UNCLOSED.format(mark="*")),
    (r"Inline interpreted text", "inline-markup", Severity.ERROR, _UNCLOSED.format(mark="`")),
    (r"Inline substitution_reference", "inline-markup", Severity.WARNING, _UNCLOSED.format(mark="|")),
    (
        r"Title (?:under|over)line too short",
        "heading-underline",
        Severity.WARNING,
        Message(
            "The heading's line is shorter than the heading. Lengthen it; a Chinese character counts twice.",
            "标题的装饰线比标题短。请加长，一个汉字按两个字符计。",
        ),
    ),
    (
        r'Unknown target name: "(?P<name>.*)"',
        "ref-unresolved",
        Severity.WARNING,
        Message(
            "{name}_ reads as a link, but this page has no such target. Define it, or write {name}\\_.",
            "{name}_ 会被当作链接，但本页没有这个目标。请定义该目标，或写成 {name}\\_。",
        ),
    ),
    (
        r'Content block expected for the "(?P<name>.*)" directive',
        "block-layout",
        Severity.ERROR,
        Message(
            "The {name} directive has no content. Indent the text that belongs to it.",
            "{name} 指令没有内容。请缩进属于它的文字。",
        ),
    ),
    (
        r"Unexpected indentation",
        "block-layout",
        Severity.ERROR,
        Message(
            "This line is indented without a blank line above it. Add one, or align it with the text above.",
            "这一行有缩进，但上方没有空行。请加一个空行，或与上文对齐。",
        ),
    ),
    (
        r".* ends without a blank line",
        "block-layout",
        Severity.WARNING,
        Message(
            "The block above ends without a blank line. Add one, or indent this line to continue the block.",
            "上方的内容块结束后没有空行。请加一个空行；如果是续行，请缩进。",
        ),
    ),
]
_OTHER = Message("docutils cannot read this: {reason}", "docutils 无法解析此处：{reason}")


def parser_errors(page: Page, profile: Profile | None) -> Iterator[Finding]:
    """What docutils itself reports as it parses the page and resolves its links."""
    for report in page.document.parse_messages + page.document.transform_messages:
        reason = " ".join(report.children[0].astext().split())
        line = report.get("line") or 1
        if report["level"] < _WARNING_LEVEL or _NOT_THE_AUTHORS_FAULT.match(reason):
            continue
        if reason.startswith("Explicit markup ends") and _follows_signature(page, line):
            continue
        for pattern, rule, severity, message in _KNOWN:
            if match := re.match(pattern, reason):
                yield Finding(page.path, line, rule, severity, message.format(**match.groupdict()))
                break
        else:
            rule = "directive-syntax" if "directive" in reason else "block-layout"
            severity = Severity.ERROR if report["level"] > _WARNING_LEVEL else Severity.WARNING
            yield Finding(page.path, line, rule, severity, _OTHER.format(reason=reason))


def _follows_signature(page: Page, line: int) -> bool:
    """Text straight after a signature draws a warning, but renders well."""
    return page.lines[line - 2].lstrip().startswith(".. py:")
