"""What the author of a comment says, without what they quote or strike out."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from tracker.parsing.ids import MAX_CHARACTERS
from tracker.parsing.text import plain, single_spaced
from tracker.parsing.writing import is_ours

if TYPE_CHECKING:
    from lxml.html import HtmlElement

MAX_READ = 4000  # characters of one comment, without what it quotes
PASTED = "\ue001"  # starts each line of a code block

_QUOTE = re.compile(r"(?:^>.*\n)++", re.MULTILINE)
_FENCE = re.compile(r"^```[^`\n]*\n.*?^```", re.MULTILINE | re.DOTALL)
_MAIL_QUOTE = re.compile(r"-+\s*(?:原始邮件|回复的原邮件|Original)|On .+ wrote:|在 .+写道|发件人:|From:")
_SHORT_COMMENT = 200  # characters


class CommentText(NamedTuple):
    lines: tuple[str, ...] = ()  # without code blocks and tables
    # With code blocks and tables. Code and emphasis are in backticks, and an address follows its link.
    marked_lines: tuple[str, ...] = ()
    unread: str = ""  # the end of a very long comment


def reading_cost(body: str) -> int:
    """Returns how many characters ``comment_text`` would parse. This is much faster than parsing them."""
    return min(len(_shortened(body)), MAX_READ)


@lru_cache(maxsize=1)  # A comment is read for its commands, and then for its prose.
def comment_text(body: str) -> CommentText:
    # Imported here, because lxml and markdown-it are slow to load and many callers read no comment.
    from tracker.parsing import markdown

    text = _shortened(body)
    start = text if len(text) <= MAX_READ else text[:MAX_READ].rpartition("\n")[0]
    not_said = markdown.STRUCK | {"blockquote"}

    def marked(element: "HtmlElement") -> str | None:
        if element.tag == "pre":
            return "".join(f"\n{PASTED}{line}" for line in element.text_content().splitlines()) + "\n"
        if element.tag == "tr":
            cells = (single_spaced(markdown.text_of(cell, not_said, marked)) for cell in element)
            return "| " + " | ".join(cells)
        if element.tag not in ("a", "code", "strong", "em", "b", "i"):
            return None
        inner = markdown.text_of(element, not_said, marked)
        address = element.get("href")
        return f"`{inner}` <{address}>" if address and address != inner else f"`{inner}`"

    root = markdown.parse(start)
    return CommentText(
        _lines_of(markdown.text_of(root, not_said | {"pre", "table"})),
        _lines_of(markdown.text_of(root, not_said, marked)),
        text[len(start) :],
    )


def _shortened(body: str) -> str:
    """Returns the body with long quotes and code cut short. It is empty for a comment of our own."""
    if is_ours(body):
        return ""
    if len(body) > _SHORT_COMMENT:
        body = _QUOTE.sub("> quote\n", body)
    if len(body) > MAX_READ:
        body = _FENCE.sub("```\n```", body)
    return body


def _lines_of(text: str) -> tuple[str, ...]:
    """Returns the lines that are not empty, up to the start of a quoted e-mail."""
    lines = []
    for line in map(single_spaced, plain(text).splitlines()):
        if _MAIL_QUOTE.match(line):
            break
        if 0 < len(line) <= MAX_CHARACTERS:
            lines.append(line)
    return tuple(lines)
