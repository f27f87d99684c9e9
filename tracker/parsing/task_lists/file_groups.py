"""Numbered groups that are not written as a Markdown list: a line such as ``(3) Storage``, and its files."""

import re
from dataclasses import replace

from lxml.html import HtmlElement

from tracker.parsing import markdown
from tracker.parsing.task_lists.items import Item, item_from_markdown
from tracker.parsing.task_lists.row_paths import files_in_lines

_NUMBERED = re.compile(r"\(?([0-9]{1,8})[.)] +(\S.*)")


def groups_in(block: HtmlElement) -> list[Item]:
    """Return the groups in a code block, a paragraph or a heading. Files may follow in a code block."""
    lines = block.text_content().splitlines()
    # A code block's text starts on the line after its fence.
    first_line = markdown.line_number(block[0] if block.tag == "pre" and len(block) else block)
    groups: list[Item] = []
    for offset, line in enumerate(lines, 1 if block.tag == "pre" else 0):
        if numbered := _NUMBERED.fullmatch(line.strip()):
            place = None if first_line is None else first_line + offset
            groups.append(replace(item_from_markdown(numbered[2]), number=numbered[1], line=place))
        elif groups:
            groups[-1].files += files_in_lines(line)
    following = block.getnext()
    if groups and block.tag != "pre" and following is not None and following.tag == "pre":
        groups[-1].files += files_in_lines(following.text_content())
    return groups
