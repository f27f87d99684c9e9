"""Check boxes that are no tasks: example rows, and the boxes of an issue template."""

import re
from collections import Counter

from tracker.parsing.task_lists.items import Item

_MOST_EXAMPLES = 3
_EXAMPLE_FOLLOWS = re.compile(
    r"(?:\b(?:ex|e\.?g|example(?: rows?)?|sample|for instance|like (?:this|so)|format|ej|ejemplo|exempl[eo]"
    r"|esempio|beispiel|przykład|örnek|contoh|ví dụ|(?:на)?пример|(?:на)?приклад|مثال)"
    r"|示例|例如|比如|格式|格式如下|例|예시?)\W*$|^\W*for maintainers\W*$",
    re.IGNORECASE,
)
_MADE_UP_LOGIN = re.compile(
    r"(?:example|your|my|github)[-_]?(?:github[-_]?)?(?:user(?:name)?|name|handle|login|id)|username",
    re.IGNORECASE,
)
_STATEMENT = re.compile(
    r"(?:Yes, )?I(?:['’](?:ve|m|d|ll))? [a-z]+\b.* |(?:My|This) (?:issue|bug|report|request|problem|is) "
    r"|The (?:issue|bug|problem) (?:is|has|still) |我(?![们的])"
)
_TEMPLATE_HEADING = re.compile(
    r"(?:version|first|initial|pre-?flight|preliminary|submission) check(?:s|list)?$|^checks$"
    r"|^is there an existing issue|^(?:are you|would you be) willing",
    re.IGNORECASE,
)


def is_from_a_template(items: list[Item], heading: str) -> bool:
    """Return whether the boxes are those that the issue's author had to tick, as "I searched the issues"."""
    statements = [item for item in items if _STATEMENT.match(item.title)]
    return len(statements) > len(items) / 2 or bool(_TEMPLATE_HEADING.search(heading))


def without_examples(items: list[Item], line_above: str, titles: Counter[str]) -> list[Item]:
    """Return the items that are no examples. ``titles`` counts the titles of all lists in the text."""
    if not items:
        return []
    first = items[0]
    is_repeated = titles[first.title] > 1
    if _EXAMPLE_FOLLOWS.search(line_above):
        if len(items) <= _MOST_EXAMPLES and len(items) < titles.total():
            return []
        if is_repeated:
            items = items[1:]
    elif len(items) == 1 and is_repeated and not first.url and _is_instruction(line_above):
        return []
    return [item for item in items if not any(map(_MADE_UP_LOGIN.fullmatch, item.logins))]


def _is_instruction(line: str) -> bool:
    """Return whether the line, in any language, is a whole sentence that leads up to what follows."""
    return line.endswith((":", "：")) and len(line.encode()) > 60
