"""Docutils' inline parser, extended to record the position of each piece of markup."""

import re
from functools import cache
from types import SimpleNamespace
from typing import Any, NamedTuple

from docutils import nodes, utils
from docutils.parsers.rst.states import Inliner

from tracker.lint.formats.rst.settings import settings

_MARK = re.compile(r"[`*|]|_(?![^\W_])")


class interpreted(nodes.Inline, nodes.TextElement):
    """Text in single backticks. Every role is accepted, and none is run."""


class Span(NamedTuple):
    start: int
    end: int
    node: nodes.Element


class Prose(NamedTuple):
    """A paragraph, a title, a term or a table's cell."""

    line: int
    text: str
    spans: list[Span]
    parent: nodes.Element


class RecordingInliner(Inliner):
    def __init__(self) -> None:
        super().__init__()
        self.prose: list[Prose] = []

    def init_customizations(self, settings: Any) -> None:
        """Reuse the compiled patterns, and skip the search for bare addresses, which no rule needs."""
        self.patterns = _patterns()

    def parse(self, text: str, lineno: int, memo: Any, parent: nodes.Element) -> tuple[list[Any], list[Any]]:
        found: list[Any] = [nodes.Text(utils.escape2null(text))]
        if _MARK.search(text):
            found, _ = super().parse(text, lineno, memo, parent)
        spans, position = [], 0
        for node in found:
            if isinstance(node, nodes.Text):
                position += len(node)
            elif not (isinstance(node, nodes.target) and not node.children):
                start = max(text.find(node.rawsource, position), position)
                position = start + len(node.rawsource)
                spans.append(Span(start, position, node))
        self.prose.append(Prose(lineno, text, spans, parent))
        return found, []

    def interpreted(self, rawsource: str, text: str, role: str, lineno: int) -> tuple[list[Any], list[Any]]:
        return [interpreted(rawsource, text, role=role.lower())], []


@cache
def _patterns() -> Any:
    inliner = Inliner()
    inliner.init_customizations(settings())
    return inliner.patterns


def read_prose(text: str) -> Prose:
    """Return the markup of a text that is parsed alone. Rules use this to test a fix."""
    inliner, document = RecordingInliner(), utils.new_document("", settings())
    inliner.init_customizations(None)
    inliner.parse(text, 1, SimpleNamespace(document=document, language=None), document)
    return inliner.prose[0]


def title_and_target(text: str) -> tuple[str, str]:
    """Return the two parts of Sphinx's ``title <target>``. Without the brackets, the title is ""."""
    match = re.fullmatch(r"(.+?)\s*(?<!\x00)<([^<]*)>", text, re.DOTALL)
    title, target = match.groups() if match else ("", text)
    return nodes.unescape(title), " ".join(nodes.unescape(target).split())
