"""Reads parameter lists line by line, because docutils does not see a malformed one as a list."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tracker.lint.formats.page import Page, ParameterItem, ParameterList, Signature, indent_of
from tracker.lint.python.signatures import parse_signature

HEADING = "heading"  # the kind of a signature that is only a heading
_BULLET = re.compile(r"\s*[-*+] +(?=\S)")
_NAME = r"(?:\\?\*){0,2}[A-Za-z_](?:\\?\w)*"
_HEAD = re.compile(
    rf"(?P<open>\*\*|`+)? ?(?P<names>{_NAME}(?:\** ?[,，、/] ?\**{_NAME})*) ?(?P<close>\*\*|`+)?\s*", re.ASCII
)
_UNDERLINE = re.compile(r"([^\w\s])\1{2,}\s*")


class Parts(NamedTuple):
    """The first line of an item, in parts. Joined, they give the line again."""

    bullet: str
    head: re.Match[str]
    brackets: str
    separator: str
    description: str


def split_item(line: str) -> Parts | None:
    """Return the parts of a line like "- **name** (type) - description", or None for any other line."""
    bullet = _BULLET.match(line)
    head = bullet and _HEAD.match(line, bullet.end())
    if not (bullet and head):
        return None
    rest = line[head.end() :]
    brackets = _brackets(rest)
    separator = re.match(
        r"\s*(?:：\s*|:(?!\w+:`)\s*)?(?:[-–—－]+(?:\s+|$)|[-–—－](?![\d-]))?", rest[len(brackets) :]
    )
    assert separator
    if not (head["open"] or brackets or separator[0].strip()):
        return None
    return Parts(bullet[0], head, brackets, separator[0], rest[len(brackets) + separator.end() :])


def _brackets(text: str) -> str:
    """Return the brackets that the text starts with, and all that is in them, or ""."""
    depth = 0
    for end, char in enumerate(text, 1):
        if char in "(（":
            depth += 1
        elif char in ")）":
            depth -= 1
        if depth <= 0:
            return text[:end] if end > 1 else ""
    return ""


def section_lines(page: Page, headings: Sequence[str]) -> list[int]:
    """Return the lines that have one of these headings: as a title, in bold or before a colon."""
    names = "|".join(map(re.escape, headings))
    pattern = re.compile(rf"\s*\**(?:{names})(?: ?\d+)?[\s*:：]*")
    return [line for line, text in enumerate(page.lines, 1) if names and pattern.fullmatch(text)]


def parameter_lists(page: Page) -> list[ParameterList]:
    """Return one list for each signature. A second section, such as keyword arguments, joins the first."""
    lists: dict[int, ParameterList] = {}
    for start in section_lines(page, page.profile.parameter_headings):
        signature = _owner(page, start)
        found = lists.setdefault(signature.line if signature else start, ParameterList(start, signature, []))
        found.items.extend(_items(page, start))
    return list(lists.values())


def _owner(page: Page, start: int) -> Signature | None:
    """Return the signature that a list belongs to. A heading like ``insert(index)`` counts as one."""
    outline = page.outline
    signature = next((found for found in reversed(outline.signatures) if found.line < start), None)
    signature_line = signature.line if signature else 0
    method_headings = [
        heading
        for heading in outline.headings
        if signature_line < heading.line < start and re.match(r"[a-z_]|\w+\(", heading.text, re.ASCII)
    ]
    if not method_headings:
        return signature
    heading = method_headings[-1]
    try:
        name, parameters, has_brackets = parse_signature(page.line(heading.line).replace("\\_", "_"))
    except SyntaxError:
        return None
    return Signature(heading.line, HEADING, name, parameters) if has_brackets else None


def _items(page: Page, start: int) -> Iterator[ParameterItem]:
    rows: list[tuple[int, list[str]]] = []
    first_line = start + 2 if _UNDERLINE.fullmatch(page.line(start + 1)) else start + 1
    for number in range(first_line, len(page.lines) + 1):
        line = page.line(number).expandtabs()
        # A bullet is nested only if it is indented as far as the text of the one above.
        depth = indent_of(rows[-1][1][0]) + 2 if rows else len(line)
        if not line.strip():
            continue
        if _BULLET.match(line) and indent_of(line) < depth:
            rows.append((number, [line]))
        elif _is_heading(page, number):
            break
        elif rows and indent_of(line) >= depth:
            rows[-1][1].append(line.strip())
    for number, (first, *rest) in rows:
        parts = split_item(first)
        names = re.findall(r"\w+", parts.head["names"].replace("\\", "")) if parts else []
        description = " ".join([parts.description if parts else "", *rest])
        yield ParameterItem(
            number, names, parts.brackets[1:-1] if parts and parts.brackets else None, description
        )


def _is_heading(page: Page, number: int) -> bool:
    profile, line = page.profile, page.line(number)
    known = (*profile.parameter_headings, *profile.return_headings, *profile.example_headings)
    in_bold = re.fullmatch(r"\*\*[^*]+\*\*[:：]?\s*", line)
    return bool(in_bold or _UNDERLINE.fullmatch(page.line(number + 1)) or line.lstrip("*").startswith(known))
