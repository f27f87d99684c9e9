"""Code blocks that are never closed."""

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
    "This code block is never closed. End it with a line of {fence} that has the same indent as this line.",
    "这个代码块没有闭合。请用一行 {fence} 结束它，缩进与本行一致。",
)


@page_rule(MARKDOWN)
def unclosed_fences(page: "MarkdownPage") -> Iterator[Finding]:
    for token in page.tokens:
        if token.type != "fence" or not token.map:
            continue
        start, end = token.map
        code_lines = token.content.removesuffix("\n").split("\n") if token.content else []
        has_closing_fence = end - start - 1 != len(code_lines)
        if not has_closing_fence:
            # The end of a list item or a quote also closes it, and that may be the right place.
            is_nested = token.level > 0
            yield _UNCLOSED_FENCE.warning_if(is_nested).at(start + 1, fence=token.markup)
        elif re.search(rf"^{token.markup}\w", token.content, re.MULTILINE):
            # It contains the start of the next block, so it was closed by the fence of that block.
            yield _UNCLOSED_FENCE.as_warning().at(start + 1, fence=token.markup)
