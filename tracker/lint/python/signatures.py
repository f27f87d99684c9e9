"""Python signatures as documentation writes them. They are parsed, never evaluated."""

import ast
import re
import warnings
from typing import NamedTuple

from tracker.lint.formats.page import Parameter

_SIGNATURE = re.compile(r"(?P<name>[\w.]+)\s*(?:\[.*?\])?\s*(?:\((?P<list>.*?)\)\s*(?:->.+)?)?")
STRING = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""
_DESCRIBED_OBJECT = re.compile(rf"({STRING})|<[^<>]*(?:<[^<>]*>[^<>]*)*>")
_NAMELESS = re.compile(rf"\*|/|\.\.\.|\d+|{STRING}|\([\w, ]*\)")
_TOKEN = re.compile(rf"{STRING}|[()\[\]{{}},]|[^()\[\]{{}},'\"]+|.")
_INNER_TYPES = re.compile(r"(?<!Union)(?<!Optional)\[[^\[\]]*\]|\([^()]*\)| of \w+")
# For each word in a documented type, the built-in types that it allows.
_ALLOWED_TYPES: dict[str, list[str]] = {
    "bool": ["bool"],
    "str": ["str"],
    "string": ["str"],
    "dict": ["dict"],
    "int": ["int"],
    "float": ["float", "int"],
    "list": ["list", "tuple"],
    "tuple": ["list", "tuple"],
    "optional": [],
    "union": [],
    "or": [],
    "none": [],
}


class Constant(NamedTuple):
    """The value of a literal. It is wrapped, because the value itself can be None."""

    value: object


class Parsed(NamedTuple):
    name: str
    parameters: list[Parameter]
    has_brackets: bool


def parse_signature(text: str) -> Parsed:
    """Return the name and the parameters, or raise SyntaxError."""
    match = _SIGNATURE.fullmatch(text.strip())
    if not match:
        raise SyntaxError
    # A decorator factory may be shown with both its calls.
    listed = re.sub(r"\)\(\w*$", "", match["list"] or "")
    parts = split_list(_DESCRIBED_OBJECT.sub(lambda found: found[1] or "...", listed))
    parameters = [_parameter(part) for part in parts if not _NAMELESS.fullmatch(part)]
    return Parsed(match["name"], parameters, match["list"] is not None)


def split_list(text: str) -> list[str]:
    """Return the items between top-level commas, without Sphinx's square brackets around optional ones."""
    parts, depth, optional = [""], 0, 0
    tokens = _TOKEN.findall(text.replace("\\*", "*"))
    for token, following in zip(tokens, [*tokens[1:], ""], strict=False):
        if depth == 0 and token == "[" and (following == "," or not re.search("[:=]", parts[-1])):
            optional += 1
            parts.append("")
        elif depth == 0 and token == "]" and optional:
            optional -= 1
            parts.append("")
        elif depth == 0 and token == ",":
            parts.append("")
        else:
            if token in "([{":
                depth += 1
            elif token in ")]}":
                depth -= 1
            parts[-1] += token
    if depth or optional or re.search(r"(?:^|,)\s*,", re.sub(STRING, "x", text)):
        raise SyntaxError
    return [part.strip() for part in parts if part.strip()]


def _parameter(text: str) -> Parameter:
    # Each is parsed alone, because docs use orders and names that Python itself would refuse.
    match = re.fullmatch(
        r"(\*{0,2})\s*([^\W\d]\w*)\s*(?:\.\.\.)?\s*(?::([^=]+(?:\[.*\])?))?\s*(?:=(.*))?", text
    )
    if not match:
        raise SyntaxError
    stars, name, annotation, default = match.groups()
    if default is not None:
        _expression(default)
    return Parameter(stars + name, default and default.strip(), annotation and annotation.strip())


def _expression(text: str) -> ast.expr:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text.strip(), mode="eval").body


def literal(text: str | None) -> Constant | None:
    """Return the value of a plain literal, or None if the text is anything else."""
    try:
        return Constant(ast.literal_eval(_expression(text or "")))
    except (SyntaxError, ValueError, TypeError):
        return None


def same_value(one: object, other: object) -> bool:
    if isinstance(one, list | tuple) and isinstance(other, list | tuple):
        return list(one) == list(other)
    return one == other


def last_name(dotted_name: str) -> str:
    return dotted_name.rpartition(".")[2]


def builtin_types(written: str) -> set[str]:
    """Return the built-in types that a documented type allows. Return none if it names any other type."""
    allowed: set[str] = set()
    outermost = re.sub(STRING, "literal", written)
    while (inner := _INNER_TYPES.search(outermost)) is not None:
        outermost = outermost.replace(inner[0], "")
    for word in re.findall(r"[a-z_][\w.]*", outermost.lower(), re.ASCII):
        types = _ALLOWED_TYPES.get(word.rstrip("0123456789"))
        if types is None:
            return set()
        allowed.update(types)
    return allowed
