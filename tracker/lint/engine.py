"""Runs the rules over pages, and keeps what a change introduced."""

from collections import Counter
from collections.abc import Iterator, Mapping

from tracker.lint.findings import Finding, Message, Severity
from tracker.lint.profiles import Profile
from tracker.lint.rst import Page
from tracker.lint.rules import RULES

MAX_PAGE_BYTES = 1_000_000

_TOO_LARGE = Message(
    "This page is over 1 MB and was not checked. Split it.", "本页超过 1 MB，未做检查。请拆分。"
)
_NOT_TEXT = Message(
    "This page is not UTF-8 text and was not checked. Save it as UTF-8.",
    "本页不是 UTF-8 文本，未做检查。请以 UTF-8 编码保存。",
)
_UNPARSABLE = Message(
    "docutils gave up on this page, so it was not checked. Look for very deep nesting or a broken table.",
    "docutils 无法解析本页，未做检查。请查看是否有过深的嵌套或损坏的表格。",
)


def new_findings(
    before: Mapping[str, bytes], after: Mapping[str, bytes], profile: Profile | None
) -> Iterator[Finding]:
    """Findings in the pages after a change that they did not have before it, wherever they moved."""
    moved_from = {content: path for path, content in before.items() if path not in after}
    for path, content in sorted(after.items()):
        findings = _check(path, content, profile)
        old_path = path if path in before else moved_from.get(content)
        old_findings = _check(old_path, before[old_path], profile) if findings and old_path else []
        known = Counter(identity for _, identity in old_findings)
        for finding, identity in findings:
            known[identity] -= 1
            if known[identity] < 0:
                yield finding


def _check(path: str, content: bytes, profile: Profile | None) -> list[tuple[Finding, tuple[Message, str]]]:
    """Each finding, with what makes it the same finding on another line."""

    def unreadable(message: Message) -> list[tuple[Finding, tuple[Message, str]]]:
        return [(Finding(path, 1, "page-unreadable", Severity.ERROR, message), (message, ""))]

    if len(content) > MAX_PAGE_BYTES:
        return unreadable(_TOO_LARGE)
    try:
        page = Page(path, content.decode("utf-8-sig").replace("\r\n", "\n"))
    except UnicodeDecodeError:
        return unreadable(_NOT_TEXT)
    try:
        page.document  # noqa: B018
    except Exception:  # Whatever one page does to the parser, the others are still checked.
        return unreadable(_UNPARSABLE)
    findings = sorted({found for rule in RULES for found in rule(page, profile)})
    return [
        (found, (found.message, "".join(page.lines[found.line - 1 : found.line]).strip()))
        for found in findings
    ]
