import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from tracker.lint.findings import Finding, Severity
from tracker.lint.formats import MARKDOWN
from tracker.lint.rules import page_rule, register_fault

if TYPE_CHECKING:
    from tracker.lint.formats.markdown import MarkdownPage

_UNCLOSED_FENCE = register_fault(
    "block-layout/unclosed-fence",
    Severity.ERROR,
    "This code block is never closed. End it with a line of {fence}, indented as this one is.",
    "这个代码块没有闭合。请用一行 {fence} 结束它，缩进与本行一致。",
)


@page_rule(MARKDOWN)
def unclosed_fences(page: "MarkdownPage") -> Iterator[Finding]:
    for token in page.tokens:
        if token.type == "fence" and token.map:
            start, end = token.map
            if end - start - 1 == len(token.content.removesuffix("\n").split("\n")) * bool(token.content):
                # The end of a list item or a quote closes it too, perhaps where it should.
                yield _UNCLOSED_FENCE.warning_if(token.level).at(start + 1, fence=token.markup)
            elif re.search(rf"^{token.markup}\w", token.content, re.MULTILINE):
                # It ran on, and took the next block's closing fence.
                yield _UNCLOSED_FENCE.as_warning().at(start + 1, fence=token.markup)
